"""The `grade` command. Each subcommand is a module with `add_arguments` and `run`."""

from __future__ import annotations

import gc
import io
import os
import sys

from grader.cli.quick_parser import QuickParser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import NoReturn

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
    argv = sys.argv[1:]
    if argv and argv[0] in COMMANDS:
        end(lambda: _run(COMMANDS[argv[0]], f"grade {argv[0]}", argv[1:]))
    hurry()
    end(lambda: _run("submission", "grade", argv))


def check_main(engine: str) -> NoReturn:
    """The kit's `check.py`."""
    hurry()
    end(lambda: _run("check", "python check.py", sys.argv[1:], engine=engine))


def hurry() -> None:
    """For a process that grades once and ends."""
    from grader.run.interpreter import warm_up

    warm_up()
    gc.disable()


def end(action: Callable[[], int]) -> NoReturn:
    """Runs a command and exits. Whatever goes wrong in it is status 2, and never a grade."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # In an editor such as IDLE it is not.
            stream.reconfigure(errors="backslashreplace")
    try:
        status = action()
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        status = 2
    except Exception as error:
        from grader.report.inert import inert

        print(f"grade: {inert(explain(error))}", file=sys.stderr)
        status = 2
    if not gc.isenabled():
        sys.stderr.flush()
        os._exit(status)  # In a hurry: taking the interpreter apart is a tenth of the whole time.
    sys.exit(status)


def explain(error: Exception) -> str:
    from grader.errors import GraderError

    if isinstance(error, GraderError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    import traceback

    return "The grader itself failed:\n" + "".join(traceback.format_exception(error))


def _run(name: str, prog: str, argv: list[str], **known: str) -> int:
    module = __import__(f"{__name__}.{name}", fromlist=["_"])
    args = None
    if name not in COMMANDS.values():
        module.add_arguments(quick := QuickParser(**known))
        args = quick.parse(argv)
    status: int = module.run(args or _parse(module, prog, argv, known))
    return status


def _parse(module: ModuleType, prog: str, argv: list[str], known: dict[str, str]) -> object:
    """A module's docstring is its help: the first paragraph above the options, the rest below."""
    import argparse

    description, _, epilog = (module.__doc__ or "").partition("\n\n")
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(prog, None, description, epilog, formatter_class=formatter)
    module.add_arguments(parser)
    parser.set_defaults(**known)
    return parser.parse_args(argv)
