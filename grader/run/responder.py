"""Decides what to type whenever a program waits for input."""

from abc import ABC, abstractmethod
from collections import deque
from typing import NamedTuple

from grader.model.transcript import END_OF_INPUT

_ENDS_OF_INPUT = 3  # A program that asks again after this many will ask for ever.
_CLOSING_PAUSES = 1  # Such as "Press Enter to close".


class Reply(NamedTuple):
    line: str  # Or END_OF_INPUT.
    is_extra: bool = False  # It answers a question that the program should not have asked.
    has_enter: bool = True

    def keys(self) -> bytes:
        """Return what is sent to the program, which for the end of input is nothing."""
        if self.line == END_OF_INPUT:
            return b""
        return self.line.encode() + (b"\n" if self.has_enter else b"")


class Responder(ABC):
    """The person at the keyboard, for one run."""

    needs_turns = False  # Its replies depend on the output, so they cannot be typed ahead.

    @abstractmethod
    def reply(self, printed: str) -> Reply | None:
        """Return what to type after this output, or None to stop the program as waiting."""

    @abstractmethod
    def next_reply(self, printed: str = "") -> Reply:
        """Return what to offer a program that may be waiting, without counting it as typed."""

    @abstractmethod
    def replies_in_advance(self) -> tuple[Reply, ...]:
        """Return all the replies, for a program whose reads cannot be seen."""

    @abstractmethod
    def every_reply(self) -> tuple[Reply, ...]:
        """Return every reply that `reply` would give, even past the planned lines, for a batch."""

    @abstractmethod
    def allow_reading_to_end(self) -> None:
        """Let the program read past the last line, and find the end of input there."""


class ScriptedResponder(Responder):
    """Types fixed lines. After them comes the end of input if that is allowed, or one Enter."""

    def __init__(
        self, lines: tuple[str, ...] = (), *, may_read_to_end: bool = False, last_enter: bool = True
    ) -> None:
        self._replies = deque(map(Reply, lines))
        if lines and lines[-1] and not last_enter:
            self._replies[-1] = Reply(lines[-1], has_enter=False)
            may_read_to_end = True
        self._may_read_to_end = may_read_to_end
        self._reads_past_end = 0

    def reply(self, printed: str) -> Reply | None:
        if self._replies:
            return self._replies.popleft()
        self._reads_past_end += 1
        allowed = _ENDS_OF_INPUT if self._may_read_to_end else _CLOSING_PAUSES
        return self.next_reply() if self._reads_past_end <= allowed else None

    def next_reply(self, printed: str = "") -> Reply:
        if self._replies:
            return self._replies[0]
        return Reply(END_OF_INPUT) if self._may_read_to_end else Reply("", is_extra=True)

    def replies_in_advance(self) -> tuple[Reply, ...]:
        return tuple(self._replies)

    def every_reply(self) -> tuple[Reply, ...]:
        if self._may_read_to_end:
            return *self._replies, *[Reply(END_OF_INPUT)] * _ENDS_OF_INPUT
        return *self._replies, *[Reply("", is_extra=True)] * _CLOSING_PAUSES

    def allow_reading_to_end(self) -> None:
        self._may_read_to_end = True
