"""Makes many calls into a program that is loaded once, for as long as none leaves anything behind.

So each call finds what it would find in a process of its own. Whatever is out of the ordinary ends
the batch, and the grader makes that call alone.
"""

from __future__ import annotations

import _signal
import _thread
import builtins
import sys
from time import process_time

from grader.run.inside import BATCH_CUT, BATCH_FULL, BATCH_VOID, chance, clock, crash
from grader.run.inside.calls import Caller
from grader.run.inside.endless import Prover
from grader.run.inside.keyboard import Keyboard, flush
from grader.run.inside.state import State
from grader.run.inside.whereabouts import FIRST_LOOK, is_importing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, ModuleType
    from typing import Any, NoReturn

    from grader.run.inside.calls import Finish
    from grader.run.inside.loading import Statement
    from grader.run.inside.messages import BatchOrder, CallOrder
    from grader.run.inside.report import Report


class BatchCaller(Caller):
    """Loads the program, makes the calls, and sends a message for each and one for the end."""

    def __init__(
        self,
        module: ModuleType,
        statements: list[Statement],
        order: BatchOrder,
        finish: Finish,
        report: Report,
        folder: str,
    ) -> None:
        super().__init__(module, statements, order["calls"][0][1], finish)
        self._batch, self._report, self._folder = order, report, folder
        self._reports: list[dict[str, str]] = []
        self._ending = BATCH_VOID  # What giving up means at this point.
        self._prover = Prover(folder, self._give_up)
        self._timer = _Timer(self._prover, self._give_up)
        self._timer.start(order["load_seconds"])

    def _after_loading(self) -> NoReturn:
        has_drawn = chance.has_drawn()  # Then what it holds depends on the case's seed.
        self._ready_for_call()
        try:
            if has_drawn:
                self._give_up()
            state = State([self._module], self._folder)
        except Exception:
            self._give_up()
        self._printed = _Printed(self._batch["most_characters"], self._give_up)
        self._ending = BATCH_CUT
        Keyboard.instead = clock.instead_of_sleep = self._give_up
        self._make_calls(state)

    def _make_calls(self, state: State) -> NoReturn:
        surroundings, modules = _surroundings(), len(sys.modules)
        setup, room = self._later_setup, self._batch["most_in_all"]
        for seed, order in self._batch["calls"]:
            if room < 0 or process_time() > self._batch["seconds_in_all"]:
                break
            report = self._report_of(seed, order, setup)
            if len(sys.modules) != modules:  # Its own modules must be watched from the start.
                modules = len(sys.modules)
                if self._has_own_module_outside(state):
                    self._end(BATCH_VOID)
            if not state.is_unchanged() or _surroundings() != surroundings:
                self._end(BATCH_VOID)
            size = sum(map(len, report.values()))
            if size > self._batch["most_characters"]:
                self._give_up()
            self._reports.append(report)
            self._names, setup, room = self._new_names(), self._setup, room - size
        self._end(BATCH_FULL)

    def _report_of(self, seed: int, order: CallOrder, setup: list[Any]) -> dict[str, str]:
        """Make one call. Return its report, with its crash and all that it printed."""
        self._take(order)
        chance.start(seed)
        clock.rewind()
        self._timer.start(self._batch["call_seconds"])
        report, error = self._call(setup)
        if isinstance(error, (SystemExit, MemoryError, OSError)):
            self._give_up()
        if error:
            report |= crash.describe(error, self._folder)
        return report | self._printed.take()

    def _has_own_module_outside(self, state: State) -> bool:
        files = ((m, getattr(m, "__dict__", {}).get("__file__")) for m in [*sys.modules.values()])
        own = (m for m, file in files if str(file).startswith(self._folder))
        return not all(map(state.includes, own))

    def _give_up(self, *_: object) -> NoReturn:
        self._end(self._ending)

    def _end(self, ending: str) -> NoReturn:
        self._timer.start(0)
        if ending != BATCH_VOID:
            self._printed.stop()
            self._report.send(*self._reports)
        if ending == BATCH_FULL:
            self._finish({"ending": ending}, None)
        self._report.abort({"ending": ending})


def _surroundings() -> tuple[object, ...]:
    """Return what a call or its setup may replace outside the program, and its threads."""
    return sys.stdin, sys.stdout, sys.stderr, builtins.input, builtins.print, _thread._count()


class _Timer:
    """Gives up on what computes for too long, or is proven endless. Imports do not count."""

    def __init__(self, prover: Prover, give_up: Any) -> None:
        self._prover, self._give_up = prover, give_up
        self._has_looked = False
        if sys.platform != "win32":  # It has no timer for CPU time. The case's limit still holds.
            _signal.signal(_signal.SIGVTALRM, self._look)

    def start(self, seconds: float) -> None:
        """Allow this much time from now. 0 stops the timer."""
        if self._has_looked:
            self._has_looked = False
            self._prover.stop()
        if sys.platform != "win32":
            _signal.setitimer(_signal.ITIMER_VIRTUAL, min(FIRST_LOOK, seconds), seconds)

    def _look(self, _: int, frame: FrameType | None) -> None:
        if is_importing(frame):
            return
        if self._has_looked:
            self._give_up()
        self._has_looked = True
        self._prover.follow(frame)


class _Printed:
    """Keeps what is written to standard output and error, in place of sending it."""

    def __init__(self, most: int, give_up: Any) -> None:
        self._most, self._give_up = most, give_up
        self._streams: list[Any] = [sys.__stdout__, sys.__stderr__]
        self._output, self._errors = bytearray(), bytearray()
        for stream, kept in zip(self._streams, (self._output, self._errors), strict=True):
            stream.buffer.raw.write = lambda data, kept=kept: self._keep(kept, data)

    def take(self) -> dict[str, str]:
        """Return the fields for what has been written since the last time."""
        flush(self._streams)
        if not (self._output or self._errors):
            return {}
        fields = {"printed": self._output.hex(), "stderr": self._errors.hex()}
        del self._output[:], self._errors[:]
        return fields

    def stop(self) -> None:
        for stream in self._streams:
            del stream.buffer.raw.write

    def _keep(self, kept: bytearray, data: bytes) -> int:
        kept += data
        if len(kept) > self._most:
            self._give_up()
        return len(data)
