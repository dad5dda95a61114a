"""One run of a program, as a case asks for it. It holds no answer."""

from collections.abc import Callable
from typing import NamedTuple

from grader.model.frozen import FrozenMap
from grader.model.limits import Limits
from grader.model.transcript import Transcript
from grader.run.responder import Responder

DEFAULT_TIME = 1_736_942_400  # Noon UTC on Wednesday 15 January 2025, in seconds since 1970.


class Provisions(NamedTuple):
    """What an exercise provides to every run of every program."""

    files: FrozenMap[str, str] = FrozenMap()  # They replace the program's copies of them.
    modules: FrozenMap[str, bytes] = FrozenMap()  # Finished files of the starter, if it lacks them.
    setup: str = ""  # Python code that runs before every call.
    own_builtins: tuple[str, ...] = ()  # Python's built-ins that students write themselves.
    data_files: tuple[str, ...] = ()  # Files that the reference names, and so starts without.
    reads_clock: bool = False  # Whether the reference does.
    libraries: tuple[str, ...] = ()  # Modules of the reference's that are loaded in advance.


class Script(NamedTuple):
    """Python code that calls into the program, and what to report of it."""

    text: str  # As the instructor wrote it.
    steps: str  # All statements but the last.
    last: str  # It sets `__value__`, and has `__watch__(name, ...)` around each argument.
    compiled: bytes = b""  # The two, for the Python that loaded the exercise.
    wanted_arguments: tuple[str, ...] = ()  # To be reported even if they have not changed.
    repeat_within: float = 0  # If it took fewer CPU seconds than this, it is made a second time.
    in_between: str = ""  # Code to run before that second time.
    is_reference: bool = False  # Then changes in objects, and in its variables, are looked for.


class Request(NamedTuple):
    responder: Responder
    limits: Limits
    args: tuple[str, ...] = ()
    files: FrozenMap[str, str] = FrozenMap()  # Put beside the program's own.
    writes: tuple[str, ...] = ()  # The files to collect afterwards.
    seed: int = 0
    time: int = DEFAULT_TIME  # What the clock says at the start.
    script: Script | None = None  # Without one, the whole program runs.
    is_hidden: bool = False

    @property
    def imports(self) -> bool:
        """Whether it is a call that may import a module, and so could replace a part of one."""
        return self.script is not None and "import" in self.script.text


Execute = Callable[[Request], Transcript]  # Runs one particular program in one sandbox.
