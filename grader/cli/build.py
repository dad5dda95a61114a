"""Run the reference, and write the golden outputs and the starter.

examples:
  grade build --exercise week1.yaml
  grade build --exercise week1.yaml --check
"""

import os
from argparse import ArgumentParser, Namespace

from grader.cli import options
from grader.exercise.locate import locate
from grader.golden.builder import Builder


def add_arguments(parser: ArgumentParser) -> None:
    options.add_exercise(parser)
    about = "write nothing; exit with status 1 if something is out of date"
    parser.add_argument("--check", action="store_true", help=about)


def run(args: Namespace) -> int:
    builder = Builder(locate(args.exercise))
    name = builder.file.name
    if args.check:
        builder.check_libraries()
        stale = builder.stale()
        for path in stale:
            print(f"{_short(path)} is out of date. Run `grade build`.")
        if not stale:
            print(f"{name} is up to date.")
        return 1 if stale else 0
    built = builder.write()
    written = ", ".join(map(_short, built.written)) or "nothing, as it is an installed exercise"
    count = sum(len(exercise.suite.cases) for exercise in builder.file.exercises)
    print(f"Recorded {count} {'case' if count == 1 else 'cases'} of {name}. Wrote {written}.")
    for path in built.set_aside:
        print(f"Kept {_short(path)}, which may have been edited by hand.")
    if built.set_aside:
        print("To make an edit last, put it in the reference, or name your own `starter`.")
    return 0


def _short(path: str) -> str:
    """Return the path relative to the current folder, if it lies inside it."""
    return path.removeprefix(os.getcwd() + os.sep)
