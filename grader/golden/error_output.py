"""Picks from a right program's error output what a golden run may hold. Kits show golden runs."""

import re
from functools import cached_property

from grader.compare.wording.literals import literals_of
from grader.model.program import Program
from grader.model.transcript import Transcript

_MOST_CHARACTERS = 2000
_PYTHON_WARNING = r".+:\d+: \w*Warning: "


class ErrorOutput:
    """Tells one program's messages for its user from debugging, warnings and quoted code."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._source = b"\n".join(program.sources().values()).decode(errors="replace")

    def messages_in(self, run: Transcript) -> str:
        """Return the lines that are written out in the source, or all with which it gives up."""
        is_complaint = run.exit_status and not (run.crash or run.reported_crash)
        messages = (
            line
            for line in run.stderr.splitlines(keepends=True)
            if (is_complaint or line.strip() in self._source)
            and line.strip() not in self._lines_of_code
            and not re.match(_PYTHON_WARNING, line)
        )
        return "".join(messages)[:_MOST_CHARACTERS]

    @cached_property
    def _lines_of_code(self) -> set[str]:
        """The lines that a warning or a traceback may quote, and no string of the program has."""
        strings = "\n".join(literals_of(self._program))
        lines = map(str.strip, self._source.splitlines())
        return {line for line in lines if line not in strings}
