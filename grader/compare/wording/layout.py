"""Finds lines that are only set out otherwise, as the rest of the golden output shows."""

import re
from collections.abc import Sequence
from functools import cached_property

from grader.compare.wording.line import words_in
from grader.compare.wording.restate import LineJudge

_UNDERLINE = r"([-=_~])\1{2,}"
_LEAST_REPORT_LINES = 2


class Layout:
    """How the lines of one golden output are set out."""

    def __init__(self, expected: Sequence[str]) -> None:
        self._expected = expected

    def is_other_underline(self, at: int, text: str) -> bool:
        """Return whether the golden line `at` underlines a title, and `text` does so too."""
        if at != self.underline or not re.fullmatch(_UNDERLINE, text):
            return False
        title, wanted = self._expected[at - 1], self._expected[at]
        return text[0] == wanted[0] and len(title) in (len(wanted), len(text))

    def is_only_indented(self, at: int, text: str, lines: LineJudge) -> bool:
        """Return whether `text` is the golden line `at`, indented by a triple-quoted string."""
        wanted = self._expected[at]
        if text.lstrip() != wanted or len(wanted) < 2 or self._has_indents:
            return False
        own = lines.read_own(text)
        return bool(own.words) and not own.values

    @cached_property
    def _has_indents(self) -> bool:
        return any(line[:1].isspace() for line in self._expected)

    @cached_property
    def underline(self) -> int | None:
        """The place of the one underline, if a title is above it and a report with figures below.

        Without a report, drawing it may be the task. Several may be a frame, or a bar chart.
        """
        lines = self._expected
        places = [at for at, line in enumerate(lines) if re.fullmatch(_UNDERLINE, line)]
        if len(places) != 1 or places == [0]:
            return None
        at = places[0]
        report = [line for line in lines[at + 1 :] if line]
        has_title = bool(words_in(lines[at - 1]))
        has_figures = any(re.search(r"\d", line) for line in report)
        return at if has_title and has_figures and len(report) >= _LEAST_REPORT_LINES else None
