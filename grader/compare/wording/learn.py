"""Learns which of the reference's output is fixed, and which changes with the input."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from grader.compare import words
from grader.compare.screen import Shown, rows_of
from grader.compare.wording.line import (
    LABEL,
    Line,
    marks_in,
    phrases_of,
    read_line,
    spaced_words,
    split_label,
    words_in,
)
from grader.compare.wording.model import Family, Phrases, Wording, Words
from grader.compare.wording.vocabulary import REFUSALS
from grader.model.transcript import Transcript

_LINES_AT_EACH_END = 100  # Only these are learnt from. Lines of other families must be exact.
_LONGEST_LINE = 1000


def learn(literals: Sequence[str], goldens: Sequence[tuple[str, Transcript]]) -> Wording:
    """Return the wording of a reference with these strings, from each case's input and run."""
    phrases = phrases_of(literals)
    # Runs that print alike still count apart if they write other files: the answer is in those.
    distinct = {(golden.printed, golden.files): (given, golden) for given, golden in goldens}
    complaints = {golden.stderr.strip() for _, golden in goldens if golden.exit_status}
    samples = [_Sample(given, golden, phrases) for given, golden in distinct.values()]
    written = "\n".join(literals)
    prompts = {prompt for sample in samples for prompt in sample.prompts}
    families = _families(samples, written)
    return Wording(
        literals=tuple(literals),
        phrases=phrases,
        families=frozendict(families),
        answers=_possible_answers(families.values(), phrases, prompts),
        optional_lines=frozenset(
            [
                *_banners(samples),
                *_sole_heading(samples),
                *_menus(samples),
                *_dividers(samples, written),
                *_closing_lines(samples),
                *_retry_messages(samples, written),
            ]
        ),
        refusal=_sole_refusal(samples, written),
        prompts=frozenset(map(words.squeezed, prompts)),
        fixed_prompts=frozenset(_fixed_prompts(samples, written)),
        complaints=tuple(sorted(words_in(c.casefold()) for c in complaints if c and c in written)),
        ever_prints=any(printed != ("",) for printed, _ in distinct),
    )


def literals_shown(literals: Iterable[str], goldens: Iterable[Transcript]) -> list[str]:
    """Return the pieces of the reference's strings that these runs print, and so are no secret."""
    shown = "\n".join(golden.output + golden.stderr for golden in goldens)
    pieces = dict.fromkeys(piece.strip() for literal in literals for piece in literal.split("\0"))
    return [piece for piece in pieces if piece and piece in shown]


class _Sample:
    """One golden run, with its lines read."""

    def __init__(self, given: str, golden: Transcript, phrases: Phrases) -> None:
        rows = rows_of(golden)
        self.prompts = [row.text.strip() for row in rows if row.is_unfinished]
        self.rows = [row for row in rows if row.text.strip() and not row.is_unfinished]
        del self.rows[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
        self.given, self.writes_files = given, bool(golden.files)
        given = spaced_words(given)
        self.lines = [read_line(row.text[:_LONGEST_LINE], phrases, given) for row in self.rows]
        self.families = Counter(line.family for line in self.lines)
        self.texts = Counter(row.text for row in self.rows)


def _families(samples: list[_Sample], written: str) -> dict[str, Family]:
    members: dict[str, set[Line]] = {}
    for sample in samples:
        for line in sample.lines:
            members.setdefault(line.family, set()).add(line)
    families = {}
    for name, lines in members.items():
        one = min(lines)
        is_always_there = len({sample.families[name] for sample in samples}) == 1
        families[name] = Family(
            words=one.words,
            fixed_gaps=frozenset(_fixed_gaps(lines, written if len(samples) == 1 else None)),
            is_list=len(set(map(_separators, lines))) > 1,
            is_padded=any(re.search(r"  |\t", gap) for line in lines for gap in line.gaps),
            is_choice=not is_always_there or (len(samples) == 1 and not one.values),
        )
    return families


def _fixed_gaps(lines: set[Line], written: str | None) -> Iterator[str]:
    """Find the gaps that have one spelling.

    One run cannot show that a row of stars or spaces varies, so then it must be `written` out.
    """
    spellings: dict[str, set[str]] = {}
    for line in lines:
        spellings.setdefault(LABEL, set()).add(split_label(line.gaps[0])[0].strip())
        for name, gap in zip(line.gap_names(), line.gaps, strict=True):
            spellings.setdefault(name, set()).add(gap)
    for name, (gap, *others) in spellings.items():
        repeats = (match[0] for match in re.finditer(r"([\W_])\1+", gap))
        if name and not others and (written is None or all(run in written for run in repeats)):
            yield name


def _separators(line: Line) -> tuple[str, ...]:
    """Return what stands between a line's values, apart from the spaces of a computed text."""
    between = zip(line.gaps[1:-1], line.values[1:], strict=True)
    return tuple(gap for gap, after in between if not (gap == " " and after[0].isalpha()))


def _possible_answers(
    families: Iterable[Family], phrases: Phrases, prompts: set[str]
) -> tuple[Words, ...]:
    """Return the fixed words of each family, and of each string that no case has printed."""
    answers = {family.words for family in families if family.words}
    seen = spaced_words(" ".join([*map(" ".join, answers), *prompts]).casefold())
    unseen = (" ".join(phrase).casefold() for found in phrases.values() for phrase in found)
    answers.update(words_in(text) for text in unseen if f" {text} " not in seen)
    return tuple(sorted(answers))


def _banners(samples: list[_Sample]) -> Iterator[str]:
    """Find the lines that every case prints alike, and that only greet, head or underline."""
    if not samples:
        return
    first, *others = samples
    for at, (row, line) in enumerate(zip(first.rows, first.lines, strict=True)):
        if any(sample.texts[row.text] != first.texts[row.text] for sample in others):
            continue
        if line.is_drawing:
            near = first.rows[max(0, at - 1) : at] + first.rows[at + 1 : at + 2]
            if (others or first.prompts) and not _is_part_of_picture(row, near):
                yield row.text
        elif (first.prompts and row.turn == 0) or (_is_heading(row, line) and others):
            yield row.text


def _closing_lines(samples: list[_Sample]) -> set[str]:
    """Return the line that ends every run, if it only says goodbye or that a file was written."""
    if len(samples) < 2 or not all(sample.rows for sample in samples):
        return set()
    if len({sample.lines[-1].family for sample in samples}) > 1 or not samples[0].lines[-1].words:
        return set()
    is_farewell = any(sample.rows[1:] for sample in samples) and all(
        sample.prompts and not sample.lines[-1].values for sample in samples
    )
    is_receipt = all(
        sample.writes_files
        and all(v.isalpha() and v in sample.given for v in sample.lines[-1].values)
        for sample in samples
    )
    return {sample.rows[-1].text for sample in samples} if is_farewell or is_receipt else set()


def _dividers(samples: list[_Sample], written: str) -> set[str]:
    """Return the one line such as "-----", if it never changes and only stands between text."""
    dividers: set[str] = set()
    in_pictures: set[str] = set()
    for sample in samples:
        for at, row in enumerate(sample.rows):
            if re.fullmatch(r"([-=_~])\1{4,}", row.text) and (samples[1:] or row.text in written):
                near = sample.rows[max(0, at - 1) : at] + sample.rows[at + 1 : at + 2]
                is_framing = any(row.text[0] in (one.text[0], one.text[-1]) for one in near)
                is_among_text = near and all(words_in(one.text) for one in near) and not is_framing
                (dividers if is_among_text else in_pictures).add(row.text)
    has_dialogue = all(sample.prompts for sample in samples)
    return dividers - in_pictures if has_dialogue and len(dividers | in_pictures) == 1 else set()


def _sole_heading(samples: list[_Sample]) -> set[str]:
    """Return the heading of a listing, unless there are several and one has to be chosen."""
    pairs = (pair for sample in samples for pair in zip(sample.rows, sample.lines, strict=True))
    headings = {row.text for row, line in pairs if _is_heading(row, line) and not line.values}
    return headings if len(headings) == 1 and len(samples) > 1 else set()


def _is_part_of_picture(row: Shown, neighbours: list[Shown]) -> bool:
    """Return whether a line such as "-----" belongs to a frame or figure, and is no divider."""
    return not neighbours or any(
        set(marks_in(near.text)) & set(row.text) or near.text.endswith("|") for near in neighbours
    )


def _is_heading(row: Shown, line: Line) -> bool:
    return row.text.endswith(":") and bool(line.words) and not line.has_computed_words


def _retry_messages(samples: list[_Sample], written: str) -> Iterator[str]:
    """Find the message that comes whenever a question is asked again, if there is only one."""
    said: dict[str, set[tuple[str, ...]]] = {}
    for sample in samples:
        by_turn: dict[int, list[str]] = {}
        for row, line in zip(sample.rows, sample.lines, strict=True):
            is_fixed = line.words and not line.has_computed_words
            by_turn.setdefault(row.turn, []).append(row.text if is_fixed else "")
        for turn, prompt in enumerate(sample.prompts[1:], 1):
            if prompt == sample.prompts[turn - 1]:
                said.setdefault(prompt, set()).add(tuple(by_turn.get(turn, ())))
    for messages, *others in said.values():
        if not others and len(messages) == 1 and messages[0] and messages[0] in written:
            yield messages[0]


def _menus(samples: list[_Sample]) -> Iterator[str]:
    """Find the lines that come before the first question, and again whenever that is asked."""
    if samples and all(sample.prompts for sample in samples):
        for row in samples[0].rows:
            counts = ((s.texts[row.text], s.prompts.count(s.prompts[0])) for s in samples)
            if row.turn == 0 and all(shown == asked for shown, asked in counts):
                yield row.text


def _sole_refusal(samples: list[_Sample], written: str) -> str:
    """Return the one line, such as "Invalid choice", with which input is refused before a read."""
    refusals = {
        (row.text, row.turn < len(sample.prompts))
        for sample in samples
        for row, line in zip(sample.rows, sample.lines, strict=True)
        if not REFUSALS.isdisjoint(line.words)
    }
    if len(refusals) > 1:
        return ""
    return next((text for text, precedes_read in refusals if precedes_read and text in written), "")


def _fixed_prompts(samples: list[_Sample], written: str) -> Iterator[int]:
    """Find the turns at which all of several runs ask a question that is written out."""
    if len(samples) > 1:
        for turn, prompts in enumerate(zip(*(s.prompts for s in samples), strict=False)):
            if len(set(prompts)) == 1 and prompts[0] in written:
                yield turn
