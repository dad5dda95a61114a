"""What is kept of grading one submission: a record that is small enough to store for everyone."""

from __future__ import annotations

from typing import NamedTuple

from grader.classroom.excerpts import CaseExcerpts, excerpts_of
from grader.errors import GraderError
from grader.languages.notebook_script import listing
from grader.languages.python import is_notebook
from grader.model.program import Program
from grader.model.result import CaseResult, Result
from grader.model.transcript import Transcript

LONGEST_SOURCE_SHOWN = 30_000  # Characters, in all of a submission's files together.
_LARGEST_RUN = 10_000  # Characters, in a run and its golden run together.


class SourceFile(NamedTuple):
    name: str
    text: str


class GradedWork(NamedTuple):
    """A submission's result, with what staff need to see of its source and its runs.

    The result has no golden runs, which are in the suite, and only the run of `shown_case`. Where
    even that is large, `excerpts` stands in for it.
    """

    result: Result
    sources: tuple[SourceFile, ...]  # The entry first. Cut short where they are long.
    entry_is_empty: bool = False
    excerpts: CaseExcerpts | None = None
    fix: str = ""  # For staff: a diff that makes the program right.


class Fault(NamedTuple):
    """Why a student has no result. It is never stored, so the next run tries again."""

    message: str

    @classmethod
    def of(cls, error: Exception, when_unexpected: str = "The grader failed") -> Fault:
        """Return the fault for an error. One of the grader's own explains itself."""
        if isinstance(error, GraderError):
            return cls(str(error))
        return cls(f"{when_unexpected}: {error!r}")


def record_of(result: Result, program: Program) -> GradedWork:
    """Return what is to be kept of a program and its full result."""
    shown = shown_case(result)
    excerpts = None
    golden = shown.golden if result.problems else None
    if shown.run and _size(shown.run) + _size(golden) > _LARGEST_RUN:
        # The difference may lie anywhere in it, so it must be found before the run is dropped.
        excerpts = excerpts_of(shown.run, golden)
    cases = tuple(
        case._replace(run=case.run if case is shown and not excerpts else None, golden=None)
        for case in result.cases
    )
    return GradedWork(
        result=result._replace(cases=cases),
        sources=_sources(program),
        entry_is_empty=not (result.score or program.source.strip()),
        excerpts=excerpts,
    )


def shown_case(result: Result) -> CaseResult:
    """Return the case that staff see in full: that of the first problem, or else the first."""
    if not result.problems:
        return result.cases[0]
    named = (case for case in result.cases if case.name == result.problems[0].case)
    failed = (case for case in result.cases if not case.passed)  # A missing file is no case.
    return next(named, None) or next(failed)


def _size(run: Transcript | None) -> int:
    return len(repr(run))


def _sources(program: Program) -> tuple[SourceFile, ...]:
    """Return as much of the source files as can be shown, and enough more to tell it was cut."""
    files = program.sources()
    kept = []
    room = LONGEST_SOURCE_SHOWN + 1
    for name in sorted(files, key=lambda name: name != program.entry):
        content = files[name]
        text = listing(content) if is_notebook(name) else content.decode("utf-8-sig", "replace")
        text = text[:room]
        kept.append(SourceFile(name, text))
        room -= len(name) + len(text)
        if room <= 0:
            break
    return tuple(kept)
