"""Judges whether one line gives the answer of a golden line, presented otherwise."""

import re
from decimal import Decimal
from enum import IntEnum
from functools import cached_property
from itertools import islice

from grader.compare.context import Context
from grader.compare.tolerance import Tolerance, same_line
from grader.compare.wording.line import (
    HEAD,
    LABEL,
    TAIL,
    TOKEN,
    Line,
    marks_in,
    read_line,
    spaced_words,
    split_label,
    token_words,
    which_are_fixed,
    words_in,
)
from grader.compare.wording.meaning import says_the_same
from grader.compare.wording.model import Family
from grader.compare.wording.vocabulary import FILLERS

_NOISY_DIGITS = 14  # A number with this many was printed as floating point left it.
_GARBAGE = r"[\x00-\x08\x0e-\x1f\x7f\ufffd]"  # What reading past the end of a string prints.
_LONGEST_LINE = 20_000


class Likeness(IntEnum):
    """How like a golden line another is, from best to worst."""

    SAME = 0
    RESTATED = 1
    RESPELT = 2  # A number has more or fewer decimals, which may hide that it is rounded wrongly.
    OTHER = 3


class LineJudge:
    """Compares lines within one case."""

    def __init__(self, context: Context, tolerance: Tolerance | None) -> None:
        self._context, self._tolerance = context, tolerance

    @cached_property
    def _given(self) -> str:
        return spaced_words(self._context.given)

    def read_golden(self, text: str) -> Line:
        return read_line(text, self._context.wording.phrases, self._given)

    def read_own(self, text: str) -> Line:
        """Split a line by the strings of the student's own program."""
        return read_line(text[:_LONGEST_LINE], self._context.habits.phrases, self._given)

    def likeness(self, expected: str, actual: str) -> Likeness:
        if same_line(expected, actual, self._tolerance):
            return Likeness.SAME
        if not (expected and actual) or max(len(expected), len(actual)) > _LONGEST_LINE:
            return Likeness.OTHER
        if re.search(_GARBAGE, actual):
            return Likeness.OTHER
        wanted = self.read_golden(expected)
        if wanted.words and not wanted.values:
            actual = self._without_echo(actual)
        if wanted.is_drawing:  # Only a divider may have another length.
            is_divider = expected in self._context.wording.optional_lines
            return Likeness.RESTATED if is_divider and {*actual} == {*expected} else Likeness.OTHER
        found = self._with_values_of(wanted, actual)
        rest = actual if found else self._without_echo(actual)
        if rest != actual and self._may_restate_input(wanted, actual):
            found = self._with_values_of(wanted, rest)
        if not found:
            return Likeness.OTHER
        pairs = zip(wanted.values, found.values, strict=True)
        of_values = max((self._of_value(*pair) for pair in pairs), default=Likeness.SAME)
        if (wanted.values and wanted.gaps == found.gaps) or of_values is Likeness.OTHER:
            return of_values
        is_restated = self._has_same_sense(wanted, found)
        return max(of_values, Likeness.RESTATED) if is_restated else Likeness.OTHER

    def _may_restate_input(self, wanted: Line, text: str) -> bool:
        """Return whether a line could be "7 days is 168" for "Hours: 168".

        Where several numbers were typed, the first of a sentence may be the one that it picks.
        """
        is_sentence = bool(wanted.words) and text.partition(" ")[2][:1].isalpha()
        typed = (token for token in TOKEN.finditer(self._context.given) if token["number"])
        return is_sentence and len(list(islice(typed, 2))) == 1

    def _without_echo(self, text: str) -> str:
        """Return a line without a typed number at its start, as in "7 is odd"."""
        first, _, rest = text.partition(" ")
        return rest if first[-1:].isdigit() and first in self._context.given.split() else text

    def _with_values_of(self, wanted: Line, text: str) -> Line | None:
        """Split a line at the values that it should have. None if it has more or fewer."""
        values: list[re.Match[str]] = []
        unexplained = []  # The places, among its words, of those that the golden line lacks.
        words, known, count = token_words(text), set(wanted.words), 0
        for token in TOKEN.finditer(text):
            if not token["word"] or (token[0],) == wanted.values[len(values) : len(values) + 1]:
                values.append(token)
            elif token[0].casefold() not in known:
                unexplained.append(count)
            count += bool(token["word"])
        if len(values) > len(wanted.values) == 1 and not wanted.has_computed_words:
            values = _named_numbers(values, wanted)
        if len(values) != len(wanted.values):
            return None
        if unexplained:
            is_own = which_are_fixed(words, self._context.habits.phrases, self._given)
            if not all(is_own[at] for at in unexplained):
                return None
        return Line.around(text, values)

    def _of_value(self, expected: str, actual: str) -> Likeness:
        if same_line(expected, actual, self._tolerance):
            return Likeness.SAME
        if not (expected[-1].isdigit() and actual[-1].isdigit()):
            return Likeness.OTHER
        return _of_number(expected, actual)

    def _has_same_sense(self, wanted: Line, found: Line) -> bool:
        """Return whether the text around equal values differs only in presentation."""
        wording = self._context.wording
        if not (family := wording.families.get(wanted.family)):
            return False
        gaps = zip(wanted.gap_names(), wanted.gaps, found.gaps, strict=True)
        for name, needs, has in gaps:
            if needs != has and not self._may_differ(wanted, family, name, needs, has):
                return False
        constant = self._context.habits.constant_words
        return says_the_same(wanted, found, family, wording, constant)

    def _may_differ(self, line: Line, family: Family, name: str, needs: str, has: str) -> bool:
        """Return whether the gap called `name` may be `has` where the reference's is `needs`."""
        if name == HEAD and not needs and re.search(r"\w[:=]? $", has):
            return not family.is_padded  # A label before a bare answer.
        if name.startswith(HEAD) and family.words and _has_other_label(family, needs, has):
            return True
        if line.has_computed_words and (not family.words or self._may_be_input(needs, has)):
            return False
        if not name:
            return _is_same_separator(family, needs, has)
        if name == TAIL and family.is_list:
            return False  # A list must not end in its separator.
        return name in family.fixed_gaps

    def _may_be_input(self, needs: str, has: str) -> bool:
        """Return whether what differs in a gap beside computed words may come from the input."""
        marks = set(marks_in(needs)) ^ set(marks_in(has))
        if any(needs.strip() in literal for literal in self._context.wording.literals):
            marks -= set(needs)
        if "  " in needs + has:
            marks.add("  ")
        return any(mark in self._context.given for mark in marks)


def _named_numbers(numbers: list[re.Match[str]], wanted: Line) -> list[re.Match[str]]:
    """Return those numbers of a sentence that stand beside a word of the golden line.

    For "Months: 9" that is the 9 in "Saving 500 takes 9 months". The right value has no say.
    """
    gaps = Line.around(numbers[0].string, numbers).gaps
    beside = [words_in(gap.casefold()) for gap in gaps]
    if not all(beside[1:-1]) or not all(number["number"] for number in numbers):
        return []  # A list or a formula, of which each part counts.
    names = set(wanted.words) - FILLERS
    named = []
    for number, before, after in zip(numbers, beside, beside[1:], strict=False):
        label = [word for word in before if word != "is"][-1:]
        if not names.isdisjoint((*label, *after[:1])):
            named.append(number)
    return named


def _has_other_label(family: Family, needs: str, has: str) -> bool:
    """Return whether two starts of a line differ only in a fixed label."""
    (label, rest), (_, own_rest) = split_label(needs), split_label(has)
    return bool(label) and rest == own_rest and LABEL in family.fixed_gaps


def _is_same_separator(family: Family, needs: str, has: str) -> bool:
    """Return whether what stands between two values differs only in idle spaces."""
    if family.is_padded:
        return False
    if family.is_list:
        return needs == re.sub(" +", " ", has)
    if family.words and words_in(has) and not marks_in(has):
        return needs.strip() in ("/", "=")  # As in "2 out of 3".
    return "".join(needs.split()) == "".join(has.split()) and bool(has)


def _of_number(expected: str, actual: str) -> Likeness:
    """Compare two spellings of a number. "2.50" and "007" are formats that the task asks for."""
    is_noisy = [len(text.lstrip("-0.")) > _NOISY_DIGITS for text in (expected, actual)]
    if any(is_noisy) and "." in expected + actual and same_line(expected, actual, Tolerance(0)):
        return Likeness.SAME if is_noisy[0] else Likeness.RESTATED
    if re.search(r"^-?0\d|\.\d+0$|[eE]", expected) or re.search(r"^-?0\d|[eE]", actual):
        return Likeness.OTHER
    return Likeness.RESPELT if Decimal(expected) == Decimal(actual) else Likeness.OTHER
