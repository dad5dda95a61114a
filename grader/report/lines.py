"""The lines of the readable report: their width, their colour and where they break."""

from typing import NamedTuple
lazy import re
lazy import textwrap

from grader.report import View
from grader.report.inert import inert, visible

WIDTH = 80
GREEN, RED, YELLOW, BOLD = "32", "31", "33", "1"  # A terminal's codes.


class Line(NamedTuple):
    """One line of the report."""

    text: str
    colour: str = ""


BLANK = Line("")


def rendered(line: Line, view: View) -> str:
    if line.colour and view.colour:
        return f"\x1b[{line.colour}m{inert(line.text)}\x1b[0m\n"
    return inert(line.text) + "\n"


def paragraph(text: str, indent: str = "", *, colour: str = "") -> list[Line]:
    return [Line(line, colour) for line in wrapped(text, indent)]


def wrapped(text: str, indent: str) -> list[str]:
    """Return a text as indented lines that fit in `WIDTH`."""
    text = visible(text)
    if len(indent + text) <= WIDTH:
        return [indent + text]
    # A short list such as [1, 2, 4] stays on one line.
    glued = re.sub(r"\[[^][]{1,40}\]", lambda group: group[0].replace(" ", "\0"), text)
    # So does a quotation whose spaces may be the point.
    glued = re.sub(r'"[^"]*"', lambda quoted: _with_spaces_kept(quoted[0]), glued)
    lines = textwrap.wrap(glued, max(20, WIDTH - len(indent)), break_on_hyphens=False)
    return [indent + line.replace("\0", " ") for line in lines]


def _with_spaces_kept(quoted: str) -> str:
    has_odd_spaces = quoted[1:-1] != " ".join(quoted[1:-1].split())
    return quoted.replace(" ", "\0") if has_odd_spaces and len(quoted) < WIDTH - 10 else quoted
