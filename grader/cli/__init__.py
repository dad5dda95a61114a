"""The `grade` command. Each subcommand is a module with `add_arguments` and `run`."""

from __future__ import annotations

import argparse
import gc
import importlib
import io
import os
import sys
from typing import NoReturn

from grader.errors import GraderError
from grader.report.inert import inert
from grader.run import interpreter

# Each subcommand, with its module in this package.
COMMANDS = {
    "class": "classroom",
    "kit": "kit",
    "new": "new",
    "build": "build",
    "audit": "audit",
    "export": "export",
    "doctor": "doctor",
    "schema": "schema",
}


def main() -> NoReturn:
    """Run `grade`. Without a subcommand, it grades one submission."""
    argv = sys.argv[1:]
    if argv and argv[0] in COMMANDS:
        sys.exit(_exit_status_of(COMMANDS[argv[0]], f"grade {argv[0]}", argv[1:]))
    _grade_once_and_exit("submission", "grade")


def check_main(engine: str) -> NoReturn:
    """Run the kit's `check.py`. `engine` is the kit's folder with the grader and the suite."""
    _grade_once_and_exit("check", "python check.py", engine=engine)


def explain(error: Exception) -> str:
    """Return the message for an error that kept a command from finishing."""
    if isinstance(error, GraderError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    import traceback

    return "The grader itself failed:\n" + "".join(traceback.format_exception(error))


def _grade_once_and_exit(module: str, prog: str, **defaults: str) -> NoReturn:
    """Run a command whose process lives for one grading, so that it has nothing to tidy up."""
    interpreter.start_fork_server_early()
    gc.disable()
    status = _exit_status_of(module, prog, sys.argv[1:], **defaults)
    sys.stderr.flush()
    os._exit(status)  # Taking the interpreter apart would be a tenth of the whole time.


def _exit_status_of(module: str, prog: str, argv: list[str], **defaults: str) -> int:
    """Run a command. Whatever goes wrong in it gives status 2, and never a grade."""
    _set_up_streams()
    try:
        status = _parse_and_run(module, prog, argv, defaults)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 2
    except Exception as error:
        print(f"grade: {inert(explain(error))}", file=sys.stderr)
        return 2
    return status


def _set_up_streams() -> None:
    """Make sure that any text can be printed, and on Windows that it is printed as UTF-8.

    There a pipe or a file would get an old code page, which has no box-drawing characters.
    """
    wants_utf8 = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # In an editor such as IDLE it is not.
            stream.reconfigure(encoding="utf-8" if wants_utf8 else None, errors="backslashreplace")


def _parse_and_run(module: str, prog: str, argv: list[str], defaults: dict[str, str]) -> int:
    command = importlib.import_module(f"{__name__}.{module}")
    # A module's docstring is its help: the first paragraph above the options, the rest below.
    description, _, epilog = (command.__doc__ or "").partition("\n\n")
    parser = argparse.ArgumentParser(
        prog,
        description=description,
        epilog=epilog,
        # The help is written for 100 columns, and asking the terminal costs an import.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100),
    )
    command.add_arguments(parser)
    parser.set_defaults(**defaults)
    status: int = command.run(parser.parse_args(argv))
    return status
