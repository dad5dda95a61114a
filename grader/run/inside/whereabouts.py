"""Reports where a program that is long in computing spends its time."""

import _signal
import sys
lazy from collections.abc import Callable
lazy from types import FrameType

from grader.run.inside.endless import Prover, line_of, own_file

type Tell = Callable[[dict[str, str]], object]

FIRST_LOOK = 0.008  # Seconds of computing, which few cases need.
_IMPORT_SYSTEM = "<frozen importlib"
_LOOKS_PER_LIMIT = 8
_SHARE_FOR_PROOFS = 1 / 30  # Of the limit. More could put a slow but right program over it.


class _FirstSeen(int):
    """Marks a frame with the number of the look that first found it.

    It sits in `f_trace`, for a reference to the frame would keep its variables alive.
    """

    def __call__(self, *_: object) -> None:
        return None


def watch(
    folder: str, cpu_limit: float, send: Tell, abort: Tell, *, is_self_contained: bool
) -> None:
    """Send a few times within the limit where the program is, and abort it if it is endless.

    A place is "LINE FILE", or "" during an import.
    """
    if sys.platform == "win32":
        return  # It has no timer for CPU time.
    prover = Prover(folder, lambda place: abort({"place": place, "endless": "yes"}))
    interval = cpu_limit / _LOOKS_PER_LIMIT
    has_early_look = is_self_contained and interval > FIRST_LOOK  # It is only for a proof.
    looks = -1 if has_early_look else 0

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal looks
        looks += 1
        prover.stop()
        try:
            if looks and not sys.gettrace():
                send({"place": _lasting_place(frame, looks, folder)})
            if is_self_contained and prover.seconds_spent < cpu_limit * _SHARE_FOR_PROOFS:
                prover.follow(frame)
        except OSError, RecursionError:
            pass  # It has closed the descriptor or filled the stack, and must not crash for that.

    _signal.signal(_signal.SIGVTALRM, look)
    _signal.setitimer(_signal.ITIMER_VIRTUAL, FIRST_LOOK if has_early_look else interval, interval)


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
                place = f"{line_of(frame)} {name}"
        frame = frame.f_back
    return place
