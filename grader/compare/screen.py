"""A run as the rows of a terminal: what stood where, and what had been typed by then."""

from typing import NamedTuple

from grader.compare import words
from grader.model.transcript import Transcript

_ROWS_BEFORE, _ROWS_AFTER = 8, 2  # Of the row at fault, in an excerpt.
_CUT = "  ..."


class Shown(NamedTuple):
    """One printed line, without colour or trailing blanks."""

    text: str
    turn: int = 0  # How many lines had been typed.
    row: int = 0  # Of the screen, from 0.
    is_unfinished: bool = False  # The cursor stood behind it when the program read a line.


def rows_of(run: Transcript) -> list[Shown]:
    """Return every line that a run printed. Each read has one unfinished line, perhaps empty."""
    rows: list[Shown] = []
    for turn, printed in enumerate(run.printed):
        texts = words.uncoloured(printed).split("\n")
        rows += (Shown(text.rstrip(" \t\r"), turn, at) for at, text in enumerate(texts, len(rows)))
        if turn < len(run.typed):
            rows[-1] = rows[-1]._replace(is_unfinished=True)
    return rows


def as_text(rows: list[Shown]) -> str:
    return "\n".join(row.text for row in rows)


def excerpt(run: Transcript, row: int, column: int = 0, *, marked: bool = True) -> tuple[str, ...]:
    """Return the dialogue as the student would see it around a row, with "..." where it goes on."""
    lines = words.plain_lines(run.screen())
    chosen = range(max(0, min(row, len(lines)) - _ROWS_BEFORE), row + _ROWS_AFTER + 1)
    shown = words.marked(lines, chosen, {row} if marked else set(), column)
    before = (_CUT,) if chosen.start else ()
    after = (_CUT,) if chosen.stop < len(lines) else ()
    return (*before, *shown, *after)
