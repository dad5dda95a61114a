"""The dialogue driver: types a line whenever the program waits for one, within the limits."""

from __future__ import annotations

import time

from grader.model.suite import Limits
from grader.model.transcript import END_OF_INPUT, Transcript
from grader.run.inside import WAITING
from grader.run.seam import MEGABYTE, Ending, Process, Usage

_PIECE = 4000  # A terminal line holds 4,095 bytes, so a longer one is typed in pieces.
_SAMPLE_EVERY = 0.01
_FIRST_LOOK = 0.0002
_GUESS_AFTER = 0.05
_ENDS_OF_INPUT = 3  # A program that asks again after this many will ask for ever.


class Dialogue:
    def __init__(self, process: Process, lines: tuple[str, ...], may_read_to_end: bool) -> None:
        self._process = process
        self._lines = list(reversed(lines))
        self._ends_left = _ENDS_OF_INPUT if may_read_to_end else 0
        self._may_pause = not may_read_to_end
        self._pieces: list[bytes] = []
        self._screen = bytearray()
        self._printed: list[str] = []
        self._typed: list[str] = []
        self._echo = ""
        self._extra = False

    def run(self, limits: Limits, announces: bool) -> tuple[Transcript, Ending]:
        """`announces` says that the program prints WAITING before each ordinary read."""
        process = self._process
        try:
            stop = self._converse(limits, _SAMPLE_EVERY if announces else _FIRST_LOOK)
        finally:
            ending = process.finish()
        if stop == "output":
            del self._screen[limits.output :]
        self._cut()
        # The final account settles a close call, so the moment of sampling does not.
        stop = stop or _exceeded(ending.usage, limits)
        printed, typed = tuple(self._printed), tuple(self._typed)
        return Transcript(printed, typed, self._extra, process.blind, stop), ending

    def _converse(self, limits: Limits, first_look: float) -> str:
        process, screen = self._process, self._screen
        if process.blind:
            process.type("".join(line + "\n" for line in reversed(self._lines)).encode())
            process.end_input()
        started = sampled = active = time.monotonic()
        backstop = 10 * limits.cpu + 2 * limits.sleep + 10
        size = lines = 0
        slept, patience = 0.0, first_look
        while (chunk := process.read(patience)) is not None:
            now, asked = time.monotonic(), False
            if chunk:
                size, lines, active = size + len(chunk), lines + chunk.count(b"\n"), now
                searched = max(0, len(screen) - len(WAITING))
                screen += chunk
                patience = first_look
                while (place := screen.find(WAITING, searched)) >= 0:
                    del screen[place : place + len(WAITING)]
                    asked, size = not process.blind, size - len(WAITING)
            else:
                patience = min(patience * 1.5, _SAMPLE_EVERY)
                asked = process.is_waiting() in self._signs_of_waiting(now - active)
            if size + process.side_output > limits.output or lines > limits.lines:
                return "output"
            if asked:
                if not self._answer():
                    return "waiting"
                patience, active = first_look, now
            if now - sampled >= _SAMPLE_EVERY:
                usage = process.usage()
                # A long gap means that we were kept waiting, not that the program slept.
                slept += min(now - sampled, 3 * _SAMPLE_EVERY) * (usage.asleep and not chunk)
                sampled = now
                if stop := _exceeded(usage, limits):
                    return stop
                if slept > limits.sleep or now - started > backstop:
                    return "sleep" if slept > limits.sleep else "wall"
        return ""

    def _signs_of_waiting(self, quiet: float) -> tuple[bool | None, ...]:
        """On a guess we type what the case holds anyway, but never accuse it of wanting more."""
        harmless = self._lines or self._pieces or self._ends_left == _ENDS_OF_INPUT
        return (True, None) if harmless and quiet > _GUESS_AFTER else (True,)

    def _answer(self) -> bool:
        """Type what comes next. False if there is nothing left to try."""
        if not self._pieces:
            if self._lines:
                line = self._lines.pop()
            elif self._ends_left:
                line, self._ends_left = END_OF_INPUT, self._ends_left - 1
            elif self._may_pause and not self._extra:
                line, self._extra = "", True  # It may be "Press Enter to close".
            else:
                return False
            self._cut()
            self._typed.append(line)
            if line == END_OF_INPUT:
                self._process.end_input()
                return True
            data = line.encode() + b"\n"
            self._pieces = [data[at : at + _PIECE] for at in range(0, len(data), _PIECE)][::-1]
        self._process.type(self._pieces.pop())
        self._echo = self._typed[-1] if self._process.echoes else ""
        return True

    def _cut(self) -> None:
        text = self._screen.decode(errors="replace").replace("\r\n", "\n")
        self._printed.append(text.removeprefix(self._echo + "\n") if self._process.echoes else text)
        self._screen.clear()


def _exceeded(usage: Usage, limits: Limits) -> str:
    if usage.tasks > limits.processes:
        return "processes"
    if usage.memory > limits.memory * MEGABYTE:
        return "memory"
    if usage.disk >= limits.disk * MEGABYTE:
        return "disk"
    return "cpu" if usage.cpu > limits.cpu else ""
