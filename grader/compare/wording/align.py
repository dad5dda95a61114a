"""Pairs the lines of a run with the golden ones, passing over what is only presentation."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.compare import words
from grader.compare.screen import Shown
from grader.compare.wording.extras import Extras
from grader.compare.wording.layout import Layout
from grader.compare.wording.line import words_in
from grader.compare.wording.restate import Likeness, LineJudge

_DETOURS = 2000  # Steps beyond one for each line, which keeps the search linear.


class Mismatch(NamedTuple):
    """Where two runs part. None stands for a line that is not there."""

    expected: int | None
    actual: int | None
    likeness: Likeness = Likeness.OTHER


class _Step(NamedTuple):
    expected: int  # How many lines of each are dealt with.
    actual: int
    worst: Mismatch | None = None  # The first of the worst differences that were passed over.
    # A path with both a reworded line and an added value is given up: any of several lines
    # could be the answer, and picking the right one would be a guess.
    has_own_label: bool = False
    has_stray_value: bool = False


def first_mismatch(
    expected: Sequence[Shown], actual: Sequence[Shown], lines: LineJudge, extras: Extras
) -> Mismatch | None:
    """Return the first difference in substance, or else the first in presentation, or None."""
    wanted = [row.text for row in expected]
    same, layout = words.first_difference(wanted, [row.text for row in actual]), Layout(wanted)
    stack, seen = [_Step(same, same)], set()
    stuck = stack[0]
    for _ in range(len(expected) + len(actual) + _DETOURS):
        if not stack:
            break
        step = stack.pop()
        if step[:2] in seen or (step.has_own_label and step.has_stray_value):
            continue
        if step[:2] == (len(expected), len(actual)):
            return step.worst
        seen.add(step[:2])
        stuck = max(stuck, step, key=lambda each: each.expected)
        stack += reversed(list(_next_steps(step, expected, actual, lines, extras, layout)))
    blamed = _blamed(stuck, expected, actual)
    if blamed.expected is None and blamed.actual is not None:
        return Mismatch(None, _first_stray(blamed.actual, expected, actual))
    return blamed


def _first_stray(extra: int, expected: Sequence[Shown], actual: Sequence[Shown]) -> int:
    """Return which copy of an extra line to blame: the first in a turn that should have none."""
    text = actual[extra].text
    turns = {row.turn for row in expected if row.text == text}
    if not text or actual[extra].turn not in turns:
        return extra
    strays = (at for at, row in enumerate(actual) if row.text == text and row.turn not in turns)
    return min(extra, next(strays, extra))


def _blamed(stuck: _Step, expected: Sequence[Shown], actual: Sequence[Shown]) -> Mismatch:
    """Return the lines at which the search got no further, without the blank ones before them."""
    rest = (at for at in range(stuck.actual, len(actual)) if actual[at].text)
    if stuck.expected == len(expected):
        return Mismatch(None, next(rest, stuck.actual))
    is_spacing = stuck.actual < len(actual) and _is_same_text(expected, actual, stuck)
    found = stuck.actual if is_spacing else next(rest, None)
    wanted, after = expected[stuck.expected], next(rest, None)
    if found is None or actual[found].turn > wanted.turn:
        return Mismatch(stuck.expected, None)
    if actual[found].turn < wanted.turn:
        return Mismatch(None, found)
    is_extra = not is_spacing and after is not None and actual[after].text == wanted.text
    is_swap = is_extra and any(row.text == actual[found].text for row in expected[stuck.expected :])
    return Mismatch(None if is_extra and not is_swap else stuck.expected, found)


def _is_same_text(expected: Sequence[Shown], actual: Sequence[Shown], step: _Step) -> bool:
    """Return whether the next lines that are not blank agree."""
    wanted = next((row.text for row in expected[step.expected :] if row.text), None)
    return wanted == next((row.text for row in actual[step.actual :] if row.text), "")


def _next_steps(
    step: _Step,
    expected: Sequence[Shown],
    actual: Sequence[Shown],
    lines: LineJudge,
    extras: Extras,
    layout: Layout,
) -> Iterator[_Step]:
    """Yield the ways to go on, the likeliest first."""
    wanted = step.expected if step.expected < len(expected) else None
    found = step.actual if step.actual < len(actual) else None
    if wanted is not None and found is not None:
        needs, has = expected[wanted], actual[found]
        likeness = lines.likeness(needs.text, has.text)
        if likeness is Likeness.SAME:
            yield _advanced(step, Mismatch(wanted, found), likeness)
            return
        if layout.is_other_underline(wanted, has.text) or layout.is_only_indented(
            wanted, has.text, lines
        ):
            likeness = Likeness.RESTATED
        if likeness is not Likeness.OTHER and has.turn >= needs.turn:  # Or it is a coincidence.
            has_own_label = step.has_own_label or _words(needs) != _words(has)
            labelled = step._replace(has_own_label=has_own_label)
            yield _advanced(labelled, Mismatch(wanted, found), likeness)
    alone = []
    if found is not None and (likeness := extras.added(actual, found)) is not Likeness.OTHER:
        has_stray_value = step.has_stray_value or extras.has_stray_value(actual[found])
        passed = step._replace(has_stray_value=has_stray_value)
        alone.append(_advanced(passed, Mismatch(None, found), likeness))
    if wanted is not None and (likeness := extras.missing(expected, wanted)) is not Likeness.OTHER:
        # That a blank line is missing is likelier than that the line after it was added.
        position = len(alone) if expected[wanted].text else 0
        alone.insert(position, _advanced(step, Mismatch(wanted, None), likeness))
    yield from alone


def _words(row: Shown) -> tuple[str, ...]:
    return words_in(row.text.casefold())


def _advanced(step: _Step, over: Mismatch, likeness: Likeness) -> _Step:
    """Return the step after passing over a pair of lines, or a single one."""
    is_worst = likeness > (step.worst.likeness if step.worst else Likeness.SAME)
    return step._replace(
        expected=step.expected + (over.expected is not None),
        actual=step.actual + (over.actual is not None),
        worst=over._replace(likeness=likeness) if is_worst else step.worst,
    )
