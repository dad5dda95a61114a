"""Grades a class into a results folder. A command or a server calls `grade_class`."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from grader.classroom import gradebook, render
from grader.classroom.advising import Advising
from grader.classroom.class_run import ClassRun
from grader.classroom.disagreement import Disagreement, Disagreements
from grader.classroom.html_report import HtmlReport
from grader.classroom.journal import Journal
from grader.classroom.lms_gradebook import LmsGradebook
from grader.classroom.people import people_in
from grader.classroom.policy import Policy
from grader.classroom.pool import LocalPool, Pool
from grader.classroom.publisher import Progress, Publisher
from grader.classroom.results_folder import ResultsFolder
from grader.classroom.roll import Roll
from grader.classroom.sources import discover
from grader.classroom.students import Student
from grader.classroom.table import read_table
from grader.classroom.worker import Assignment
from grader.errors import GraderError
from grader.run.libraries import check_installed
from grader.run.parallel import cores
from grader.search.effort import Effort
from grader.suite import Suite

# Told, once the gradebook is written, which scores have moved and how many programs are searched.
OnScores = Callable[[ResultsFolder, list[gradebook.MovedScore], int], object]
# Given each student's name and source, returns the pairs that look alike.
_FindSimilar = Callable[[list[tuple[str, str]]], list[dict[str, object]]]


class ClassOptions(NamedTuple):
    """What to grade, and how. Each field but `suite` is the option of `grade class` so named."""

    sources: tuple[str, ...]
    out: Path
    suite: Suite  # From `golden.current_suite`.
    jobs: int | None = None
    roster: str | None = None
    gradebook: str | None = None
    column: str | None = None
    policy: str | None = None
    similar: bool = False
    past: str | None = None
    cluster: str | None = None
    unprotected: bool = False
    regrade: bool = False
    explain: bool = False

    def inputs(self) -> list[str]:
        """Return the paths that the run reads, and so must not write."""
        optional = (self.roster, self.gradebook, self.policy, self.past)
        return [*self.sources, *self.suite.secrets, *filter(None, optional)]


class LmsImport(NamedTuple):
    """How the LMS's gradebook was filled in."""

    heading: str  # Of the column that got the scores.
    without_row: list[Student]  # Those with a score for whom it has no row.


class GradedClass(NamedTuple):
    """What grading a class came to. Its files are in `folder`."""

    folder: ResultsFolder
    policy: Policy
    students: list[Student]
    reused: int  # How many have work that an earlier run graded.
    disagreements: list[Disagreement]
    moved: list[gradebook.MovedScore]
    lms_import: LmsImport | None
    damaged_records: int  # In the journal. Their work was graded again.
    fixes: int  # How many students' programs a search has made right.


def grade_class(
    options: ClassOptions, progress: Progress | None = None, on_scores: OnScores | None = None
) -> GradedClass:
    """Grade a class and write its results folder. Nothing is printed.

    Whatever is wrong with the options raises GraderError or OSError before anyone is graded.
    A fault in one submission becomes that student's status.
    """
    folder, suite = ResultsFolder(options.out, options.inputs()), options.suite
    if not options.cluster:  # There it is the workers' libraries that count.
        check_installed(suite.requires)
    policy = Policy(options.policy or folder.kept_policy(), suite)
    lms = None
    if options.gradebook:
        lms = LmsGradebook(read_table(options.gradebook), options.column, suite)
    roster = people_in(read_table(options.roster)) if options.roster else None
    find_similar = _similarity_search(options, suite)
    roll = Roll(roster, lms.people if lms else [])
    handins = discover(list(options.sources), suite, (str(options.out),), roll.ids())
    run = ClassRun(handins, roll, policy)
    disagreements = Disagreements()
    assignment = _assignment(options, policy.suite)
    advising = Advising(assignment, Effort.FOR_STAFF if options.explain else Effort.QUICK)

    with (
        folder.opened(options.sources, fills_lms_gradebook=bool(lms)),
        closing(_pool(options, assignment)) as pool,
        closing(_journal(options, folder, policy.suite, pool)) as journal,
    ):
        with folder.writing(folder.report) as file:
            report = HtmlReport(file, policy)
            publisher = Publisher(folder, report, policy, disagreements, progress)
            publish = functools.partial(publisher.graded, advising=advising, total=len(run))
            students = run.grade(pool, journal, publish, advising)
            pool.close()  # Its threads would keep the next pool's workers from being forked.
            lms_import = _write_lms_import(folder, lms, students, policy) if lms else None
            # Late, so that a run which is cut short still has the old scores to compare with.
            moved = gradebook.replace_gradebook(folder, students, policy)
            if on_scores:
                on_scores(folder, moved, len(advising.wrong))
            publish = functools.partial(publisher.advised, with_fix=options.explain)
            students = run.advise(options.jobs or cores(), publish)
            similar = find_similar(_source_listings(students, journal)) if find_similar else None
            report.finish(students, disagreements.large(), similar)
        folder.write_feedback_zip(students)
        journal.close_keeping((*(student.key for student in students), *advising.keys))
    return GradedClass(
        folder=folder,
        policy=policy,
        students=students,
        reused=run.reused,
        disagreements=disagreements.large(),
        moved=moved,
        lms_import=lms_import,
        damaged_records=journal.damaged,
        fixes=publisher.fixes,
    )


def _assignment(options: ClassOptions, suite: Suite) -> Assignment:
    secrets = tuple(os.path.abspath(path) for path in (*options.sources, str(options.out)))
    return Assignment(suite, secrets, trusted=options.unprotected)


def _pool(options: ClassOptions, assignment: Assignment) -> Pool:
    if not options.cluster:
        return LocalPool(assignment, options.jobs or cores())
    with _needing_extra("cluster"):
        from grader.classroom.cluster import ClusterPool
    return ClusterPool(assignment, options.cluster)


def _journal(options: ClassOptions, folder: ResultsFolder, suite: Suite, pool: Pool) -> Journal:
    return Journal(
        folder.journal, suite, pool.installed, trusted=options.unprotected, afresh=options.regrade
    )


def _similarity_search(options: ClassOptions, suite: Suite) -> _FindSimilar | None:
    """Return the search for look-alikes, if one is asked for, with the past solutions read."""
    if not (options.similar or options.past):
        return None
    with _needing_extra("similarity"):
        from grader.classroom.similar import past_solutions, similar_pairs
    past = past_solutions(options.past, suite) if options.past else []
    return lambda current: similar_pairs(current, past, suite)


@contextmanager
def _needing_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into advice on what to install."""
    try:
        yield
    except ImportError as error:
        advice = f'In the grader\'s folder, run: pip install ".[{extra}]"'
        raise GraderError(f"This option needs {error.name}. {advice}") from error


def _source_listings(students: list[Student], journal: Journal) -> list[tuple[str, str]]:
    return [
        (student.owner.student, render.source_listing(journal.get(student.key)))
        for student in students
        if student.key
    ]


def _write_lms_import(
    folder: ResultsFolder, lms: LmsGradebook, students: list[Student], policy: Policy
) -> LmsImport:
    filled, without_row = lms.filled(students, policy.max_score)
    folder.write(folder.lms_import, filled)
    return LmsImport(lms.heading, without_row)
