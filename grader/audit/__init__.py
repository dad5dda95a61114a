"""Measures how well an exercise's cases tell right programs from wrong ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from tqdm import tqdm

from grader.audit.own_programs import Expectation, check_own_programs
from grader.audit.quick_suite import QuickSuite
from grader.audit.reach import Line, unreached_lines
from grader.audit.search import Search
from grader.exercise.model import Exercise
from grader.grading import grade
from grader.model.program import Program
from grader.mutants import Mutant, mutants
from grader.run.parallel import in_parallel
from grader.run.sandbox import Sandbox
from grader.suite import Suite
from grader.suite.case import Case

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Audit(NamedTuple):
    """What an audit found. A case "exposes" a program if the program gets it wrong."""

    expectations: list[Expectation]  # Of the exercise's own programs.
    unreached: list[Line] | None  # None unless it is Python.
    mutants: int  # How many compile.
    survivors: list[tuple[Mutant, Case | None]]  # Each with a new case that exposes it, if found.
    searched: int  # How many new inputs were tried.
    passing: int  # Submissions with full marks.
    disagreeing: list[tuple[str, Case]]  # Those that a new case exposes, by name.

    @property
    def clean(self) -> bool:
        """Whether every expectation holds, and no wrong program is known to earn full marks."""
        exposed = any(case for _, case in self.survivors)
        as_expected = all(expectation.holds for expectation in self.expectations)
        return as_expected and not exposed and not self.disagreeing


def audit(
    exercise: Exercise, suite: Suite, submissions: dict[str, Program], *, trusted: bool
) -> Audit:
    """Try the cases on the exercise's own programs, on mutants and on real submissions.

    For each mutant or submission that passes them all, look for an input that it gets wrong.
    """
    with suite.sandbox() as sandbox:
        expectations = check_own_programs(exercise, suite, sandbox)
        unreached = unreached_lines(exercise, suite, sandbox)
        survivors, compiled = _try_mutants(exercise, suite, sandbox)
        passing = _with_full_marks(submissions, suite, sandbox, trusted=trusted)
        suspects = [*(mutant.program for mutant in survivors), *passing.values()]
        cases, searched = _expose(suspects, exercise, suite, sandbox)
    of_survivors, of_passing = cases[: len(survivors)], cases[len(survivors) :]
    return Audit(
        expectations=expectations,
        unreached=unreached,
        mutants=compiled,
        survivors=list(zip(survivors, of_survivors, strict=True)),
        searched=searched,
        passing=len(passing),
        disagreeing=[(name, case) for name, case in zip(passing, of_passing, strict=True) if case],
    )


def _try_mutants(exercise: Exercise, suite: Suite, sandbox: Sandbox) -> tuple[list[Mutant], int]:
    """Return the mutants that pass every case, and how many mutants compile."""
    quick_suite = QuickSuite(exercise.reference, suite, sandbox)
    made = mutants(exercise.reference, exercise.work_files())
    caught = _with_progress(
        "Mutants", lambda twin, mutant: quick_suite.catches(mutant.program, twin), made, sandbox
    )
    survivors = [
        mutant for mutant, is_caught in zip(made, caught, strict=True) if is_caught is False
    ]
    return survivors, len(made) - caught.count(None)


def _with_full_marks(
    submissions: dict[str, Program], suite: Suite, sandbox: Sandbox, *, trusted: bool
) -> dict[str, Program]:
    """Return the submissions that earn full marks."""

    def passes(twin: Sandbox, name: str) -> bool:
        return grade(submissions[name], suite, twin, trusted=trusted).full_marks

    names = list(submissions)
    passed = _with_progress("Submissions", passes, names, sandbox)
    return {name: submissions[name] for name, did in zip(names, passed, strict=True) if did}


def _expose(
    suspects: list[Program], exercise: Exercise, suite: Suite, sandbox: Sandbox
) -> tuple[list[Case | None], int]:
    """Return for each program a new case that it fails, or None, and how many were tried."""
    if not suspects:
        return [], 0
    search = Search(exercise, suite, sandbox)
    cases = _with_progress(
        "Searching", lambda twin, program: search.expose(program, twin), suspects, sandbox
    )
    return cases, search.size


def _with_progress(
    title: str, work: Callable[[Sandbox, Item], Answer], items: list[Item], sandbox: Sandbox
) -> list[Answer]:
    """Do the work on each item in parallel, with a progress bar if there is a terminal."""
    answers = in_parallel(work, items, sandbox)
    return list(tqdm(answers, title, len(items), leave=False, disable=None))
