"""An exercise as its file describes it, before the reference has been run."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from grader.model.program import Program
from grader.shapes import Entry
from grader.suite import Suite


class Generated(Protocol):
    """Supplies generated inputs and lists of tests, and keeps them with the golden outputs."""

    def draw(self, strategies: Entry, count: int) -> list[dict[str, Any]]:
        """Return up to `count` sets of values, with one value for each named strategy."""

    def kept(self, key: str, make: Callable[[], tuple[str, ...]]) -> tuple[str, ...]:
        """Return what was made for this key before, or else make it."""


class Mistake(NamedTuple):
    name: str
    hint: str
    loses: tuple[str, ...]
    programs: tuple[Program, ...]  # The same mistake made under each reading.


class Origin:
    """What building and auditing need to know of a case, and grading does not."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry  # Its keys as written, with those that it inherits.

    @property
    def place(self) -> str:
        """The file and line."""
        return self.entry.place

    @property
    def exit_status(self) -> int | None:
        """The status that the reference should end with, if the case says."""
        return self.entry.get("exit")

    @property
    def generated(self) -> bool:
        return "generate" in self.entry

    @property
    def uses_count(self) -> bool:
        return self.generated or "student_tests" in self.entry


class Exercise(NamedTuple):
    path: str
    suite: Suite  # Without golden outputs.
    origins: tuple[Origin, ...]  # One per case.
    readings: tuple[Program, ...]  # The reference first.
    also_right: tuple[Program, ...]
    mistakes: tuple[Mistake, ...]
    template: frozendict[str, bytes]  # The starter that is cut from the reference, by its paths.
    handout: str
    question: str  # Its name, if it is one of several.
    folders: tuple[str, ...]  # Those whose every file is among `sources`.
    sources: tuple[str, ...]  # Every file that the golden outputs depend on.

    @property
    def reference(self) -> Program:
        return self.readings[0]

    def work_files(self) -> list[str]:
        """Return the reference's files that students write, other than their own tests."""
        suite, reference = self.suite, self.reference
        tests = {os.path.basename(o.entry.get("student_tests", "")) for o in self.origins}
        if not suite.is_project:
            return [] if reference.entry in tests else [reference.entry]
        finished = {*suite.provisions.modules, *suite.files, *tests}
        if suite.entry in finished:
            finished.add(reference.entry)
        return [name for name in reference.sources() if name not in finished]

    def right_programs(self) -> list[tuple[str, Program]]:
        """Return the readings and then the other right programs, as messages name each."""
        names = [
            f'The reading "{name}"' if name else "The reference" for name in self.suite.readings
        ]
        others = [("A program in `also_right`", program) for program in self.also_right]
        return [*zip(names, self.readings, strict=True), *others]


class ExerciseFile(NamedTuple):
    """All that one file describes: an exercise, or one for each of its questions."""

    path: str
    name: str
    title: str
    handout: str
    exercises: tuple[Exercise, ...]

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(path for one in self.exercises for path in one.sources))

    @property
    def inputs(self) -> tuple[str, ...]:
        """Every file that the instructor has written for it."""
        return *self.sources, self.handout, *(one.handout for one in self.exercises)
