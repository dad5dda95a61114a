"""The interface between the dialogue driver and the launchers, which start processes."""

from collections.abc import Mapping
from typing import NamedTuple

from grader.model.limits import Limits
from grader.run.inside import USER_NAME

# What every program sees, whatever the grader's own environment holds.
ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "LC_ALL": "C.UTF-8",
    "TZ": "UTC",
    "TERM": "xterm",
    "PATH": "/usr/local/bin:/usr/bin:/bin",
    "USER": USER_NAME,
    "LOGNAME": USER_NAME,
    "USERNAME": USER_NAME,
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class PythonJob(NamedTuple):
    """What `inside.program.Run.start` takes, by these names, to run or call a Python program."""

    entry: str
    args: tuple[str, ...]
    seed: int
    time: int
    package: str  # What its folder is called as a package, if it imports from that.
    seal: str  # Goes before its report, so that the program cannot simply write one.
    cpu_limit: float
    is_self_contained: bool  # See `python_source`.
    call: Mapping[str, object] | None  # A `CallOrder`, or None to run the whole program.
    batch: Mapping[str, object] | None  # A `BatchOrder`: many runs to make in this process.
    tests: Mapping[str, object] | None  # A `TestOrder`: tests to run, in place of the program.
    compiled: bytes  # The entry as an earlier run compiled it. Opaque outside the sandbox.


class Job(NamedTuple):
    """One process to start: either `argv`, or `python` in our own interpreter."""

    limits: Limits
    argv: tuple[str, ...] = ()
    environment: frozendict[str, str] = frozendict()  # More variables for `argv`.
    python: PythonJob | None = None
    imports: frozenset[str] = frozenset()  # All that it imports from outside, by top-level name.
    warm_modules: tuple[str, ...] = ()  # Standard modules that it imports, worth loading once.
    announces_reads: bool = False  # It reads only through `sys.stdin`, which says when it does.

    @property
    def seal(self) -> str:
        """The random text around each message of its report. Only Python writes a report."""
        return self.python.seal if self.python else ""


class Usage(NamedTuple):
    """What a program's processes use together. Time is in seconds, and sizes are in bytes."""

    cpu: float = 0
    memory: int = 0
    disk: int = 0
    tasks: int = 0
    asleep: bool = False


class Ending(NamedTuple):
    """How a process ended, and what it wrote other than to its screen."""

    exit_status: int  # Negative for a signal.
    usage: Usage
    stderr: bytes
    report: bytes  # What a Python process says of itself: see `self_report`.


class Process:
    """A running program, seen from its keyboard and screen."""

    hides_reads = False  # There is no telling where in its output it reads.
    echoes = False  # It has taken over the terminal, and prints what is typed.
    is_out_of_step = False  # It is unknown which output came before a typed line, and which after.
    side_output = 0  # Bytes written to standard error and to the report.
    awaits_timers = False  # An event loop does not count as waiting while a timer is about due.
    kept_waiting = 0.0  # Seconds in which it waited for a player to think.

    def read(self, timeout: float) -> bytes | None:
        """Return what it prints within the timeout, which may be nothing, or None at its end."""
        raise NotImplementedError

    def type(self, data: bytes) -> None:
        """Send bytes to its keyboard."""
        raise NotImplementedError

    def end_input(self) -> None:
        """Signal the end of its input, as Ctrl-D does."""
        raise NotImplementedError

    def is_waiting(self) -> bool | None:
        """Return whether it is blocked reading the keyboard, or None if `offer` must tell."""
        return False

    def offer(self, data: bytes) -> bool:
        """Offer it bytes, or with none the end of input, and return whether it has read them."""
        raise NotImplementedError

    def usage(self) -> Usage:
        """Return what it has used so far."""
        raise NotImplementedError

    def finish(self) -> Ending:
        """End it and all that it started, if it has not ended, and return how it ended."""
        raise NotImplementedError


class Launcher:
    """Starts one process at a time, in the folder `scratch`."""

    scratch: str
    protections: tuple[str, ...]  # What a program is kept from, such as "network".
    mechanisms: tuple[str, ...]  # What keeps it from that, such as "seccomp".

    def wait_until_ready(self) -> None:
        """Wait until it can start a process. Only then are the attributes above known."""

    def start(self, job: Job) -> Process:
        raise NotImplementedError

    def abandon(self) -> None:
        """Close it, unless it tidies up by itself once this process has ended."""
        self.close()

    def close(self) -> None:
        raise NotImplementedError
