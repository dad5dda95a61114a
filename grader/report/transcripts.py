"""Whole transcripts and full diffs, for those who ask."""

import difflib
from collections.abc import Iterator

from grader.compare.steps import shown_step, statements_as_typed
from grader.compare.values.display import show
from grader.compare.words import first_difference, plain_lines
from grader.model.result import Result
from grader.model.transcript import Transcript
from grader.report import View

_WINDOW = 60  # difflib is quadratic, so it is shown only this many lines at a time.
_CONTEXT = 3


def details(result: Result, view: View) -> Iterator[str]:
    """Yield the transcripts and diffs of the failing cases, or of all if none fails."""
    failing = [case for case in result.cases if not case.passed and case.run]
    for case in failing or result.cases:
        if case.run and view.transcript:
            yield from ("", f"Transcript of {case.name}:")
            yield from (f"  {line}" for line in shown(case.run))
        if case.run and case.golden and view.diff and failing:
            yield from ("", f"Diff of {case.name} (- expected, + yours):")
            yield from diff(shown(case.golden._replace(call=case.run.call)), shown(case.run))


def shown(run: Transcript) -> list[str]:
    """Return a run as lines to read: the call, the screen, the value or crash, and the files."""
    if run.parts:
        return [line for step in run.parts for line in shown_step(step)]
    lines = statements_as_typed(run.call) + plain_lines(run.screen())
    if run.value and run.value.root is not None:
        lines.append(show(run.value, run.value.root))
    if run.failed_test:
        lines += run.failed_test.steps
    if run.crash:
        lines.append(run.crash.summary)
    for name, text in run.files.items():
        lines += [f"[the file {name}]", *plain_lines(text)]
    if run.stderr.strip():
        lines += ["[standard error]", *plain_lines(run.stderr)]
    return lines


def diff(expected: list[str], actual: list[str]) -> list[str]:
    """Return every changed line with a little context, in time that grows linearly."""
    rows = list(_aligned(expected, actual))
    changed = (at for at, row in enumerate(rows) if row[0] != " ")
    kept = sorted({near for at in changed for near in range(at - _CONTEXT, at + _CONTEXT + 1)})
    lines, previous = [], -1
    for at in (at for at in kept if 0 <= at < len(rows)):
        if at > previous + 1:
            lines.append("  ...")
        lines.append(rows[at])
        previous = at
    return lines


def _aligned(expected: list[str], actual: list[str]) -> Iterator[str]:
    """Yield all lines of both sides, each after "- ", "+ " or two spaces."""
    one = other = 0
    while one < len(expected) or other < len(actual):
        left, right = expected[one : one + _WINDOW], actual[other : other + _WINDOW]
        if same := first_difference(left, right):
            yield from (f"  {line}" for line in left[:same])
            one, other = one + same, other + same
            continue
        *blocks, end = difflib.SequenceMatcher(None, left, right, False).get_matching_blocks()
        start = 0, 0
        for a, b, size in blocks or [end]:
            yield from (f"- {line}" for line in left[start[0] : a])
            yield from (f"+ {line}" for line in right[start[1] : b])
            yield from (f"  {line}" for line in left[a : a + size])
            start = a + size, b + size
            if min(start) > _WINDOW // 2:
                break
        one, other = one + start[0], other + start[1]
