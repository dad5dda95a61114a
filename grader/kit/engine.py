"""Packs the installed grader and its pure-Python dependencies, with their licences."""

import json
from importlib import metadata, util
from pathlib import Path

from grader.errors import GraderError
from grader.model.plain import to_plain
from grader.suite import Suite

FOLDER = ".grader"
_DEPENDENCIES = ("pexpect", "ptyprocess", "pyseccomp")
# What grading one submission against a ready suite needs.
_PARTS = (
    "*.py", "model/*.py", "languages/*.py", "intake/*.py", "run/**/*.py", "compare/**/*.py",
    "suite/*.py", "kinds/*.py", "score/*.py", "report/*.py", "golden/__init__.py",
    "golden/public.py", "golden/wordings.py", "cli/__init__.py", "cli/check.py",
    "cli/command.py", "cli/grade_one.py", "exercise/__init__.py", "exercise/locate.py",
    "outputs/*.py", "testfiles/*.py", "search/*.py", "golden/limits.py", "golden/recording.py",
    "golden/error_output.py", "exercise/model.py", "testfiles/java/*.java",
)  # fmt: skip


def pack(suite: Suite) -> dict[str, bytes]:
    """Return the files of the engine and the suite, by their paths within its folder."""
    files = {"suite.json": json.dumps(to_plain(suite._replace(secrets=()))).encode()}
    files |= _sources("grader", _PARTS) | _licences("fair-grader")
    for name in _DEPENDENCIES:
        files |= _sources(name, ("*.py",)) | _licences(name)
    return files


def _sources(module: str, patterns: tuple[str, ...]) -> dict[str, bytes]:
    """Return an installed package's files that match the patterns, or a lone module's file."""
    spec = util.find_spec(module)
    if not spec or not spec.origin:
        raise GraderError(f"The package {module} is not installed, and the kit needs it.")
    origin = Path(spec.origin)
    if not spec.submodule_search_locations:
        return {origin.name: origin.read_bytes()}
    paths = sorted(path for pattern in patterns for path in origin.parent.glob(pattern))
    return {path.relative_to(origin.parent.parent).as_posix(): path.read_bytes() for path in paths}


def _licences(distribution: str) -> dict[str, bytes]:
    """Return an installed distribution's licence, as one file."""
    installed = metadata.distribution(distribution)
    texts = [path.read_text("utf-8") for path in installed.files or () if "LICEN" in path.name]
    if not texts:  # It ships no licence file, so pass on what it declares.
        facts = ("Name", "Version", "Author", "License", "Home-page")
        texts = [f"{fact}: {installed.metadata[fact]}" for fact in facts]
    return {f"licences/{distribution}.txt": "\n".join(texts).encode()}
