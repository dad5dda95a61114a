"""Judges a line that only one of two runs has."""

import re
from collections.abc import Sequence
from functools import cached_property

from grader.compare import words
from grader.compare.context import Context
from grader.compare.screen import Shown
from grader.compare.wording.line import marks_in, words_in
from grader.compare.wording.meaning import resembles_an_answer
from grader.compare.wording.restate import Likeness, LineJudge
from grader.compare.wording.vocabulary import NEGATIONS
from grader.model.transcript import Transcript

_BRACKETS = ("[]", "{}")


class Extras:
    """Says what a line without a partner amounts to: nothing, presentation or another answer."""

    def __init__(
        self, golden: Transcript, run: Transcript, lines: LineJudge, context: Context
    ) -> None:
        self._golden, self._run, self._lines, self._context = golden, run, lines, context
        self._golden_stderr = set(words.plain_lines(golden.stderr))
        self._opening = set(words.plain_lines(run.printed[0]))
        self._on_stderr = _messages_on_stderr(golden, run)

    def missing(self, expected: Sequence[Shown], at: int) -> Likeness:
        """Judge that the student's run lacks the golden line `expected[at]`."""
        text = expected[at].text
        if not text:
            return self._blank(expected, at, is_golden=True)
        if text in self._on_stderr:
            return Likeness.SAME
        wording = self._context.wording
        is_replaced = text == wording.refusal and self._has_as_many_lines(expected[at].turn)
        is_optional = text in wording.optional_lines
        return Likeness.RESTATED if is_replaced or is_optional else Likeness.OTHER

    def added(self, actual: Sequence[Shown], at: int) -> Likeness:
        """Judge that the student's run has the line `actual[at]` besides."""
        row = actual[at]
        if not row.text:
            return self._blank(actual, at, is_golden=False)
        if row.text in self._golden_stderr:
            return Likeness.SAME
        return Likeness.RESTATED if self._is_aside(row) else Likeness.OTHER

    def has_stray_value(self, row: Shown) -> bool:
        """Return whether an added line shows something that was computed from the input."""
        is_fixed = not row.text or row.text in self._golden_stderr or self._is_banner(row)
        return not is_fixed and bool(self._lines.read_own(row.text).values)

    def _has_as_many_lines(self, turn: int) -> bool:
        """Return whether the run printed no fewer lines in a turn than the reference."""
        texts = ("".join(each.printed[turn : turn + 1]) for each in (self._golden, self._run))
        wanted, found = (sum(map(bool, words.plain_lines(text))) for text in texts)
        return found >= wanted

    def _is_banner(self, row: Shown) -> bool:
        """Return whether every run prints a line before its first read, as it does a menu."""
        precedes_read = row.turn < len(self._run.planned_lines)
        is_constant = precedes_read and row.text in self._context.habits.constant_lines
        return is_constant and row.text in self._opening

    def _is_aside(self, row: Shown) -> bool:
        """Return whether a line is a banner, a remark or a labelled debugging line."""
        habits, wording = self._context.habits, self._context.wording
        line = self._lines.read_own(row.text)
        if row.text in _BRACKETS and self._is_list_for_debugging(row):
            return True
        if line.is_drawing:
            is_like_answer = not set(marks_in(row.text)).isdisjoint(self._drawn_marks())
            return row.text in habits.constant_lines and not is_like_answer
        if row.text[0] + row.text[-1] in _BRACKETS:
            return self._is_list_for_debugging(row)
        if not line.words:
            return row.text == "None" and row.text in habits.constant_lines  # print(main())
        if self._is_banner(row):
            return True
        if self._golden.stderr and not (self._golden.output or line.values):
            return True  # The reference only complains, and the words of a complaint are free.
        if resembles_an_answer(line.words, wording):
            return False
        precedes_read = row.turn < len(self._run.planned_lines)
        is_constant = habits.constant_words.issuperset(line.words)
        return precedes_read or (is_constant and NEGATIONS.isdisjoint(line.words))

    def _is_list_for_debugging(self, row: Shown) -> bool:
        """Return whether a line in brackets is unlike all that the reference prints."""
        return bool(self._golden.output) and row.text[0] not in self._golden.output

    @cached_property
    def _ends_figures_with_blank_line(self) -> bool:
        """Return whether a call prints several times, and the run adds a blank line after each."""
        code, wanted, found = self._context.case_input, self._golden.output, self._run.output
        statements = re.findall(r"(?m)(?:^|; )[\w.]+\(", code) if isinstance(code, str) else ()
        at_end, inside = (
            count(found) - count(wanted) for count in (_breaks_at_end, _breaks_inside)
        )
        return 0 < inside <= at_end * (len(statements) - 1) and at_end > 0

    def _drawn_marks(self) -> set[str]:
        """Return the characters of those golden lines that hold a picture, or a part of one."""
        optional = self._context.wording.optional_lines
        lines = (line for line in words.plain_lines(self._golden.output) if line not in optional)
        return {mark for line in lines if not words_in(line) for mark in line}

    def _blank(self, rows: Sequence[Shown], at: int, *, is_golden: bool) -> Likeness:
        """Judge a blank line: free beside a read or at an end, and substance inside a figure."""
        before, after = (_neighbour(rows, at, step) for step in (-1, 1))
        if not (before and after):
            return Likeness.SAME
        read = self._lines.read_golden if is_golden else self._lines.read_own
        optional = self._context.wording.optional_lines
        if after in optional and words_in(after) and rows[at].turn < len(self._golden.typed):
            return Likeness.SAME  # It sets off a menu, and so is beside a read.
        if any(read(text).words or text in optional for text in (before, after)):
            return Likeness.RESTATED
        if not is_golden and self._ends_figures_with_blank_line:
            return Likeness.RESTATED
        is_figure = any("  " in text or not text.strip()[:1].isalnum() for text in (before, after))
        is_from_input = "\n\n" in self._context.given.strip()
        return Likeness.OTHER if is_golden or is_figure or is_from_input else Likeness.RESTATED


def _breaks_at_end(text: str) -> int:
    return text.count("\n", len(text.rstrip()))


def _breaks_inside(text: str) -> int:
    return text.strip().count("\n")


def _neighbour(rows: Sequence[Shown], at: int, step: int) -> str:
    """Return the nearest text in one direction, or "" if a read or the end comes first."""
    for near in range(at + step, at + 20 * step, step):
        if not 0 <= near < len(rows) or rows[near].turn != rows[at].turn:
            return ""
        if rows[near].text:
            return rows[near].text
    return "*"  # So many blank lines in a row are a figure of their own.


def _messages_on_stderr(golden: Transcript, run: Transcript) -> set[str]:
    """Return the golden lines that the run sent to standard error.

    It must have sent nothing else there, or it could list every answer and have one picked out.
    """
    sent = [line for line in words.plain_lines(run.stderr) if line]
    wanted = iter(words.plain_lines("\n".join((*golden.printed, golden.stderr))) if sent else ())
    return set(sent) if all(line in wanted for line in sent) else set()
