"""Test each protection on this machine. Exit status: 0 all hold, 1 some do not.

example:
  grade doctor
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from grader.run.doctor import examine


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--pipes", action="store_true", help="test the pipes that Windows uses")


def run(args: Namespace) -> int:
    means, trials = examine(args.pipes)
    print(f"Means in use: {', '.join(means) or 'none'}\n")
    for trial in trials:
        state, verb = ("on ", "cannot") if trial.holds else ("OFF", "CAN")
        print(f"  {state}  {trial.protection:12} a program {verb} {trial.claim}")
    if not trials[0].holds:
        print("\nUnless the answers are closed to other users, grading here needs --unprotected.")
    return 0 if all(trial.holds for trial in trials) else 1
