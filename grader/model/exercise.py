"""An exercise as its file describes it, before the reference has been run."""

from __future__ import annotations

from grader.model.program import Program
from grader.model.record import Record
from grader.model.suite import Call, Suite


class Mistake(Record):
    name: str
    hint: str
    loses: tuple[str, ...]
    programs: tuple[Program, ...]  # The same mistake made under each reading.


class Origin(Record):
    """What building and auditing need to know of a case, and grading does not."""

    place: str  # File and line.
    exit_status: int | None = None
    any_of: Call | None = None
    generated: bool = False
    entry: dict[str, object] = {}  # Its keys as written, with those that it inherits.


class Exercise(Record):
    path: str
    suite: Suite  # Without golden outputs.
    origins: tuple[Origin, ...]  # One per case.
    readings: tuple[Program, ...]  # The reference first.
    also_right: tuple[Program, ...]
    mistakes: tuple[Mistake, ...]
    starter: Program
    template: str  # Where the starter that is cut from the reference is kept, if it is.
    handout: str
    sources: tuple[str, ...]  # Every file that the golden outputs depend on.

    @property
    def reference(self) -> Program:
        return self.readings[0]
