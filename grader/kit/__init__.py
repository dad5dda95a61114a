"""What students get: the starter, the handout and a self-check that needs no install."""

from __future__ import annotations

from pathlib import Path

from grader.exercise.model import ExerciseFile
from grader.golden.public import public_copy
from grader.kit import engine, handout, leaks
from grader.suite import Suite

TEMPLATES = Path(__file__).parent / "templates"


def kit_files(exercise: ExerciseFile, suite: Suite) -> dict[str, bytes]:
    """Return the content of each file in a kit, by its path. Hidden cases are left out."""
    files = {name: text.encode(errors="surrogateescape") for name, text in suite.files.items()}
    for part in suite.split():
        files |= part.starter.saved_files()
    pages, public = handout.render(exercise, suite), public_copy(suite)
    leaks.check_contents(exercise, public, pages)
    return {
        **pages,
        **_requirements(suite),  # For editors, which offer to install them.
        **files,
        "test_exercise.py": (TEMPLATES / "test_exercise.py.txt").read_bytes(),
        **public.test_files,
        **checker_files(public, engine.FOLDER),
    }


def checker_files(suite: Suite, folder: str) -> dict[str, bytes]:
    """Return `check.py`, and under `folder` the engine and the suite that it runs."""
    script = (TEMPLATES / "check.py.txt").read_text("utf-8").replace(engine.FOLDER, folder)
    contents = engine.pack(suite) | _requirements(suite)
    packed = {f"{folder}/{name}": content for name, content in contents.items()}
    return {"check.py": script.encode(), **packed}


def _requirements(suite: Suite) -> dict[str, bytes]:
    """Return the file from which pip installs the suite's libraries, if it has any."""
    lines = "".join(f"{text}\n" for text in suite.requires)
    return {"requirements.txt": lines.encode()} if lines else {}
