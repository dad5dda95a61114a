"""Runs one job in a new interpreter, where there is no fork server."""

import marshal
import os
import sys

from grader.run.inside import console, keyboard, program
from grader.run.inside.warm import WarmModules


def main(clean: set[str]) -> None:
    """Run the job in the file that argv[1] names, and report to the one that argv[2] names."""
    with open(sys.argv[1], "rb") as file:
        memory, libraries, job = marshal.load(file)
    report = os.open(sys.argv[2], os.O_WRONLY | getattr(os, "O_BINARY", 0))
    try:
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    except ImportError, ValueError, OSError:
        pass  # Windows has no such limit, and macOS may refuse it.
    console.install()
    keyboard.install()
    if job["tests"]:
        program.allow_tests()
    program.prepare(clean)
    _load(libraries)
    program.Run(os.getcwd(), report).start(**job)


def _load(libraries: tuple[str, ...]) -> None:
    """Load libraries as the fork server does: off the clock, and without the program's files."""
    warm, own_folder = WarmModules(), sys.path.pop(0)
    warm.load_libraries(libraries)
    sys.path.insert(0, own_folder)
    warm.reveal(())
