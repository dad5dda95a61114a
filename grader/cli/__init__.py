"""The `grade` command. Each subcommand is a module with `add_arguments` and `run`."""

from __future__ import annotations

import gc
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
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
    from grader.cli.options import parser_for

    module = __import__(f"{__name__}.{name}", fromlist=["_"])
    parser = parser_for(prog, module.__doc__)
    module.add_arguments(parser)
    parser.set_defaults(**known)
    status: int = module.run(parser.parse_args(argv))
    return status
