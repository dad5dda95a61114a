"""What a comparison needs to know besides the two things that it compares."""

from typing import NamedTuple

from grader.compare.wording.habits import Habits
from grader.compare.wording.model import Wording


class Context(NamedTuple):
    # Of the cases that are learnt from together:
    wording: Wording = Wording()  # The reference's.
    habits: Habits = Habits()  # The submission's.
    spelling: int | None = None  # See `Comparison.spelling_in`.
    # Of the case:
    case_input: str | tuple[str, ...] = ()  # The call's text, or the typed lines.
    given: str = ""  # All of its input as one text, with arguments and files.
    public_name: str = ""  # Empty for a hidden case.
