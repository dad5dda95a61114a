"""Reads `requires`. Its entries are handed to pip, so only names and versions are let through."""

import sys
from collections.abc import Collection

from grader.model.requirement import canonical, parse
from grader.run.inside import LIBRARIES
from grader.shapes import Entry

# By the name that is imported, well-known libraries that pip calls something else.
PIP_NAMES = {
    "Bio": "biopython", "bs4": "beautifulsoup4", "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil", "docx": "python-docx", "mpl_toolkits": "matplotlib",
    "PIL": "Pillow", "pylab": "matplotlib", "pyplot": "matplotlib", "skimage": "scikit-image",
    "sklearn": "scikit-learn", "yaml": "PyYAML",
}  # fmt: skip
_FILE_ENDINGS = (".txt", ".py", ".whl", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz", ".xz",
                 ".txz", ".tlz", ".lz", ".lzma")  # fmt: skip
_EXAMPLES = 'Write a name as pip does, such as pandas, numpy>=1.26 or "pandas[excel]>=2,<4".'


def requires_of(top: Entry) -> tuple[str, ...]:
    """Return the requirements, each without spaces."""
    requires = []
    for text in top.get("requires", ()):
        wanted = parse(text)
        if not wanted or wanted.name.lower().endswith(_FILE_ENDINGS):
            top.fail("requires", f"`{text}` is not the name of a library. {_EXAMPLES}")
        if fault := _misnamed(wanted.name):
            top.fail("requires", fault)
        requires.append(str(wanted))
    return tuple(dict.fromkeys(requires))


def library_names(requires: tuple[str, ...]) -> set[str]:
    """Return the required libraries' names as pip compares them, without versions."""
    return {canonical(wanted.name) for wanted in filter(None, map(parse, requires))}


def with_pytest_if_used(requires: tuple[str, ...], modules: Collection[str]) -> tuple[str, ...]:
    """Return the required libraries, with pytest among them if it is one of the loaded modules."""
    is_lacking = "pytest" in modules and "pytest" not in library_names(requires)
    return (*requires, "pytest") if is_lacking else requires


def _misnamed(name: str) -> str:
    """Say why pip would install nothing, or a stranger's package, under this name."""
    module, dot, _ = name.lower().partition(".")
    if module in sys.stdlib_module_names:
        return f"`{name}` comes with Python, so leave it out of `requires`."
    by_module = {imported.lower(): library for imported, library in PIP_NAMES.items()}
    if module in by_module or (dot and module in LIBRARIES):
        return f"`{name}` is what you import. For pip, write `{by_module.get(module, module)}`."
    return ""
