"""Proves that a `while` loop is endless, by seeing it come back to the very same state."""

import _ast
import _signal
import _thread
import os
import sys
from time import process_time
lazy from collections.abc import Callable
lazy from types import FrameType
lazy from typing import Any

from grader.run.inside import chance
from grader.run.inside.state import State

_BUDGET = 20_000  # Lines run and parts of the state looked at, in one try. That is some 10 ms.
_PURE_MODULES = ("builtins", "math", "_operator", "_bisect", "_heapq")
_IMPURE = ("input", "print", "open", "id", "hash", "eval", "exec", "__import__", "breakpoint")
_PURE_TYPES = (list, tuple, set, frozenset, dict, str, bytes, int, float, range)


class Prover:
    """Follows the program for a moment, and calls `proven` with "LINE FILE" of an endless loop.

    It stops as soon as the program does anything that may turn out otherwise the next time, such
    as reading, drawing a number or looking at the clock. It cannot see into a compiled library,
    so it proves something only of a self-contained program.
    """

    instead: Callable[[], object] | None = None  # Called in place of `proven`, if set.

    def __init__(self, folder: str, proven: Callable[[str], object]) -> None:
        self._folder, self._proven = folder, proven
        self._loops: dict[str, list[range]] = {}  # By file, the lines of each `while` loop.
        self._followed: dict[FrameType, Any] = {}  # With the `f_trace` that each had.
        self._seen: dict[tuple[FrameType, range], dict[object, State]] = {}
        self._budget, self._last_step = 0, -1
        self.seconds_spent = self._started = 0.0  # CPU time, which is charged to the program.

    def follow(self, frame: FrameType | None) -> None:
        """Try for a proof in this frame or one that called it, once the signal handler returns."""
        awaits_alarm = _signal.getitimer(_signal.ITIMER_REAL)[0]
        if sys.gettrace() or sys.getprofile() or _thread._count() or awaits_alarm:
            return
        frames: list[FrameType] = []
        while frame and (frames or own_file(frame, self._folder)):
            if own_file(frame, self._folder):
                frames.append(frame)
            frame = frame.f_back
        if any(line_of(frame) in loop for frame in frames for loop in self._loops_in(frame)):
            self._followed, self._budget = {frame: frame.f_trace for frame in frames}, _BUDGET
            self._started = process_time()
            # Every frame is traced, so that each line spends the budget. Tracing is slow.
            for frame in frames:
                frame.f_trace = self._on_line
            frames[0].f_trace_opcodes = True  # `while True: pass` never starts a line.
            sys.settrace(lambda *_: self._on_line)

    def stop(self) -> None:
        if self._followed:
            sys.settrace(None)
            sys.setprofile(None)
            for frame, before in self._followed.items():
                frame.f_trace, frame.f_trace_opcodes = before, False
            self._followed, self._seen, self._last_step = {}, {}, -1
            self.seconds_spent += process_time() - self._started

    def _on_line(self, frame: FrameType, event: str, _: object) -> None:
        if not self._followed:  # A frame has kept this from an earlier try.
            return
        try:
            sys.setprofile(self._on_call)  # Not earlier, or it would see the signal handler.
            self._budget -= 1
            if self._budget < 0:
                self.stop()
            elif event == "return":  # A `yield` is one too, and its consumer may be moving on.
                self._seen = {key: seen for key, seen in self._seen.items() if key[0] is not frame}
            elif event == "line" or (event == "opcode" and frame.f_lasti == self._last_step):
                frame.f_trace_opcodes = event == "opcode"
                self._at_line(frame)
            self._last_step = frame.f_lasti if event == "opcode" else -1
        except Exception:  # The state is opaque or too large, or the stack is nearly full.
            self.stop()

    def _at_line(self, frame: FrameType) -> None:
        line = frame.f_lineno
        for loop in self._loops_in(frame):
            if line not in loop:  # An outer `for` loop, which we cannot see, may have moved on.
                self._seen.pop((frame, loop), None)
            elif line == loop.start:
                roots = (frame.f_lasti, dict(frame.f_locals), frame.f_globals)
                state = State(roots, self._folder, most=self._budget)
                self._budget -= len(state)
                seen = self._seen.setdefault((frame, loop), {})
                if seen.setdefault((state.outline(), chance.position()), state) is not state:
                    self.stop()
                    if Prover.instead:
                        Prover.instead()
                    self._proven(f"{line} {own_file(frame, self._folder)}")

    def _on_call(self, frame: FrameType, event: str, callee: Any) -> None:
        self._budget -= 1
        is_foreign = event == "call" and not own_file(frame, self._folder)
        if is_foreign or self._budget < 0 or (event == "c_call" and not _is_pure(callee)):
            self.stop()

    def _loops_in(self, frame: FrameType) -> list[range]:
        name = own_file(frame, self._folder)
        if name not in self._loops:
            self._loops[name] = _while_loops(os.path.join(self._folder, name))
        return self._loops[name]


def own_file(frame: FrameType, folder: str) -> str:
    """Return the name of the program's file that a frame runs, or "" if it runs other code."""
    name = frame.f_code.co_filename.removeprefix(folder + os.sep)
    return "" if os.path.isabs(name) or name.startswith("<") else name


def line_of(frame: FrameType) -> int:
    """Return a frame's line. The jump at the end of a loop may have none of its own."""
    before = (line for start, _, line in frame.f_code.co_lines() if line and start <= frame.f_lasti)
    return [frame.f_code.co_firstlineno, *before][-1]


def _is_pure(function: Any) -> bool:
    """Return whether a function in C depends on, and changes, only what it is given."""
    owner = function.__self__
    if type(owner) is type(sys):
        return owner.__name__ in _PURE_MODULES and function.__name__ not in _IMPURE
    return issubclass(type(owner), _PURE_TYPES)


def _while_loops(path: str) -> list[range]:
    """Return the lines of a file's `while` loops.

    One is left out if a comprehension starts on its first line, for Python hides its state.
    """
    try:
        with open(path, "rb") as file:
            source = file.read()
        nodes: list[Any] = [compile(source, path, "exec", _ast.PyCF_ONLY_AST)]
    except Exception:
        return []
    for node in nodes:
        if isinstance(node, list):
            nodes += node
        elif isinstance(node, _ast.AST):
            nodes += vars(node).values()
    hiding = {node.lineno for node in nodes if hasattr(node, "generators")}
    loops = (node for node in nodes if isinstance(node, _ast.While) and node.lineno not in hiding)
    return [range(loop.lineno, (loop.end_lineno or 0) + 1) for loop in loops]
