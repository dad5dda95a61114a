"""Reports where a program that is long in computing spends its time."""

from __future__ import annotations

import _signal
import sys

from grader.run.inside.endless import Prover, own_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

    from grader.run.inside.report import Report

FIRST_LOOK = 0.008  # Seconds of computing, which few cases need.
_IMPORT_SYSTEM = "<frozen importlib"
_LOOKS_PER_LIMIT = 8


class _FirstSeen(int):
    """Marks a frame with the number of the look that first found it.

    It sits in `f_trace`, for a reference to the frame would keep its variables alive.
    """

    def __call__(self, *_: object) -> None:
        return None


def watch(folder: str, cpu_limit: float, report: Report) -> None:
    """Report a few times within the limit where the program is, and end it if it is endless.

    A place is "LINE FILE", or "" during an import.
    """
    if sys.platform == "win32":
        return  # It has no timer for CPU time.
    looks = 0
    prover = Prover(folder, lambda place: report.abort({"place": place, "endless": "yes"}))

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal looks
        looks += 1
        prover.stop()
        try:
            if not sys.gettrace():
                report.send({"place": _lasting_place(frame, looks, folder)})
                prover.follow(frame)
        except (OSError, RecursionError):
            pass  # It has closed the descriptor or filled the stack, and must not crash for that.

    _signal.signal(_signal.SIGVTALRM, look)
    interval = cpu_limit / _LOOKS_PER_LIMIT
    _signal.setitimer(_signal.ITIMER_VIRTUAL, min(FIRST_LOOK, interval), interval)


def stop() -> None:
    """Stop looking, so that no report is interrupted."""
    if sys.platform != "win32":
        _signal.setitimer(_signal.ITIMER_VIRTUAL, 0)


def is_importing(frame: FrameType | None) -> bool:
    """Return whether a frame runs as part of an import."""
    while frame and not frame.f_code.co_filename.startswith(_IMPORT_SYSTEM):
        frame = frame.f_back
    return frame is not None


def _lasting_place(frame: FrameType | None, looks: int, folder: str) -> str:
    """Return the line of the program's innermost frame that has lasted for half of the looks."""
    place = ""
    is_in_import = False
    while frame:
        is_in_import |= frame.f_code.co_filename.startswith(_IMPORT_SYSTEM)
        if name := own_file(frame, folder):
            if not isinstance(frame.f_trace, _FirstSeen):
                frame.f_trace = _FirstSeen(looks)
            if not (place or is_in_import) and 2 * frame.f_trace <= looks + 1:
                place = f"{_line_of(frame)} {name}"
        frame = frame.f_back
    return place


def _line_of(frame: FrameType) -> int:
    """Return a frame's line. The jump at the end of a loop may have none of its own."""
    before = (line for start, _, line in frame.f_code.co_lines() if line and start <= frame.f_lasti)
    return [frame.f_code.co_firstlineno, *before][-1]
