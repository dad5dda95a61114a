"""Finds an exercise by name or by path."""

from __future__ import annotations

import os

from grader.errors import ExerciseError

DEFAULT = "nim-tree"
_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
INSTALLED = os.path.join(_PACKAGE, "bundled")


def bundled_folder() -> str:
    """Inside the package when installed, beside it in a checkout."""
    return os.path.join(
        INSTALLED if os.path.isdir(INSTALLED) else os.path.dirname(_PACKAGE), "cases"
    )


def locate(name: str) -> str:
    bundled = os.path.join(bundled_folder(), name + ".yaml")
    if os.path.basename(name) == name and os.path.isfile(bundled):
        return bundled
    for path in (name, os.path.join(name, "exercise.yaml")):
        if os.path.isfile(path):
            return os.path.abspath(path)
    names = sorted(n[:-5] for n in os.listdir(bundled_folder()) if n.endswith(".yaml"))
    raise ExerciseError(
        f"There is no exercise file {name}, and no bundled exercise of that name "
        f"(there are {', '.join(names)})."
    )
