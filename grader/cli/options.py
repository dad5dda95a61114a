"""Options that several commands share."""

from __future__ import annotations

import argparse

from grader.exercise.locate import DEFAULT


def parser_for(prog: str, doc: str | None) -> argparse.ArgumentParser:
    """A module's docstring is its help: the first paragraph above the options, the rest below."""
    description, _, epilog = (doc or "").partition("\n\n")

    def formatter(prog: str) -> argparse.HelpFormatter:
        return argparse.RawDescriptionHelpFormatter(prog, width=80)

    return argparse.ArgumentParser(prog, None, description, epilog, formatter_class=formatter)


def add_exercise(parser: argparse.ArgumentParser) -> None:
    about = f"a bundled exercise, an exercise file or its folder (default: {DEFAULT})"
    parser.add_argument("--exercise", "-e", default=DEFAULT, metavar="NAME_OR_YAML", help=about)


def add_unprotected(parser: argparse.ArgumentParser) -> None:
    about = "run other people's code even where this machine cannot protect your files"
    parser.add_argument("--unprotected", action="store_true", help=about)


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"must be a whole number above 0, not {text!r}")
    return int(text)
