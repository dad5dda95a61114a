"""Text, line by line. In a dialogue, it tells a wrong answer from one presented otherwise."""

from grader.compare.base import Comparison
from grader.compare.context import Context
from grader.model.transcript import END_OF_INPUT
from grader.model.verdict import Aspect, Cause, Finding, Verdict
lazy from grader.compare import screen, words
lazy from grader.compare.screen import Shown
lazy from grader.compare.tolerance import Tolerance, same_line
lazy from grader.compare.turns import Side
lazy from grader.compare.wording.align import first_mismatch
lazy from grader.compare.wording.extras import Extras
lazy from grader.compare.wording.layout import Layout
lazy from grader.compare.wording.restate import Likeness, LineJudge

_LINES_AT_A_GLANCE = 20
_OTHER_ORDER = "It prints the right lines, but in another order."


class Text(Comparison):
    NAME = "text"

    def compare_text(self, expected: str, actual: str, context: Context) -> Verdict:
        return compare_lines(words.plain_lines(expected), words.plain_lines(actual), self.tolerance)

    def compare_file(self, expected: str, actual: str, context: Context) -> Verdict:
        """Compare a written file. A program may read it next, so only an underline may differ."""
        wanted, found = words.plain_lines(expected), words.plain_lines(actual)
        if not (verdict := compare_lines(wanted, found, self.tolerance)).findings:
            return verdict
        layout = Layout(wanted)
        at = layout.underline
        if at is None or at >= len(found) or not layout.is_other_underline(at, found[at]):
            return verdict
        found[at] = wanted[at]
        if (of_the_rest := compare_lines(wanted, found, self.tolerance)).findings:
            return of_the_rest
        return Verdict((verdict.findings[0]._replace(is_presentation=True),), distance=1)

    def compare_answers(self, expected: Side, actual: Side, context: Context) -> Verdict:
        lines = LineJudge(context, self.tolerance)
        extras = Extras(expected.run, actual.run, lines, context)
        if not (mismatch := first_mismatch(expected.answers, actual.answers, lines, extras)):
            return Verdict()
        wanted = None if mismatch.expected is None else expected.answers[mismatch.expected]
        found = None if mismatch.actual is None else actual.answers[mismatch.actual]
        finding = _in_dialogue(expected, wanted, actual, found)
        if mismatch.likeness is Likeness.RESPELT:
            finding = finding._replace(cause=Cause.DECIMALS)
        if mismatch.likeness is not Likeness.OTHER:
            return Verdict((finding._replace(is_presentation=True),), distance=1)
        if wanted and found and _has_same_lines(expected, actual):
            finding = finding._replace(message=f"{finding.message} {_OTHER_ORDER}")
        longest = max(len(expected.answers), len(actual.answers))
        return Verdict((finding,), distance=longest - (mismatch.expected or mismatch.actual or 0))


def compare_lines(expected: list[str], actual: list[str], tolerance: Tolerance | None) -> Verdict:
    """Return a verdict that shows the first line which differs, if one does."""
    at = words.first_difference(expected, actual)
    while at < min(len(expected), len(actual)) and same_line(expected[at], actual[at], tolerance):
        at += 1
    if at == len(expected) == len(actual):
        return Verdict()
    wanted, found = (lines[at] if at < len(lines) else None for lines in (expected, actual))
    column = words.first_difference(wanted or "", found or "")
    if wanted is None:
        message = f"The output should end, but it goes on with {words.line_in_words(found or '')}."
    elif found is None:
        missing = words.line_in_words(wanted)
        message = f"Line {at + 1} of the output should be {missing}, but the output ends before it."
    else:
        message = f"Line {at + 1} of the output is {_instead(wanted, found)}"
    finding = Finding(
        Aspect.ANSWER,
        _cause(wanted, found),
        message,
        evidence=f"{at} {words.clipped(found or '', column)}",
        expected=words.excerpt(expected, at, column),
        actual=words.excerpt(actual, at, column),
    )
    return Verdict((finding,), distance=max(len(expected), len(actual)) - at)


def _in_dialogue(
    expected: Side, wanted: Shown | None, actual: Side, found: Shown | None
) -> Finding:
    """Return the finding that a dialogue has the line `found` in place of `wanted`."""
    row = found or wanted or screen.Shown("")
    column = words.first_difference(wanted.text, found.text) if wanted and found else 0
    if wanted and found:
        did = f"prints {_instead(wanted.text, found.text)}"
    elif wanted:
        did = f"should print {words.line_in_words(wanted.text)}, but it does not."
    elif row.turn == len(actual.run.typed) < len(expected.run.planned_lines):
        did = f"should read another line, but it prints {words.line_in_words(row.text)} and ends."
    elif row.text and any(line[:2] == (row.text, row.turn) for line in expected.answers):
        did = f"prints {words.line_in_words(row.text)} more often than it should."
    else:
        did = f"prints {words.line_in_words(row.text)}, which the assignment does not ask for."
    typed = [line for line in actual.run.planned_lines[: row.turn] if line != END_OF_INPUT]
    who = f"After {words.line_in_words(typed[-1])} is typed, your" if typed else "Your"
    place = f" That is line {row.row + 1} of the output." if row.row >= _LINES_AT_A_GLANCE else ""
    return Finding(
        Aspect.ANSWER,
        _cause(wanted, found),
        f"{who} program {did}{place}",
        evidence=f"{words.clipped(wanted.text if wanted else '', column)} | "
        + words.clipped(found.text if found else "", column),
        expected=screen.excerpt(expected.run, (wanted or row).row, column, marked=bool(wanted)),
        actual=screen.excerpt(actual.run, row.row, column, marked=bool(found)),
        turn=row.turn,
    )


def _has_same_lines(expected: Side, actual: Side) -> bool:
    """Return whether two runs have the same lines of text. Of a figure's rows, that says little."""
    wanted, found = ([row.text for row in side.answers if row.text] for side in (expected, actual))
    is_text = all(any(map(str.isalnum, line)) for line in wanted)
    return is_text and wanted != found and sorted(wanted) == sorted(found)


def _cause(wanted: object, found: object) -> Cause:
    if wanted is None:
        return Cause.EXTRA_LINE
    return Cause.MISSING_LINE if found is None else Cause.WRONG_LINE


def _instead(wanted: str, found: str) -> str:
    """Return the end of a sentence that sets a line beside the right one."""
    column = words.first_difference(wanted, found)
    has, needs = (words.line_in_words(line, column) for line in (found, wanted))
    unseen = words.invisible_difference(wanted, found) if wanted and found else ""
    return f"{has}, but it should be {needs}.{unseen}"
