"""Writes out each student as they finish: first with their score, and again with any advice."""

from __future__ import annotations

from collections.abc import Callable

from grader.classroom import render
from grader.classroom.advising import Advising
from grader.classroom.disagreement import Disagreements
from grader.classroom.html_report import HtmlReport
from grader.classroom.policy import Policy
from grader.classroom.record import GradedWork
from grader.classroom.results_folder import ResultsFolder
from grader.classroom.students import Student

Progress = Callable[[int, int], object]  # Told how many students are done, and of how many.


class Publisher:
    def __init__(
        self,
        folder: ResultsFolder,
        report: HtmlReport,
        policy: Policy,
        disagreements: Disagreements,
        progress: Progress | None,
    ) -> None:
        self._folder, self._report, self._policy = folder, report, policy
        self._disagreements, self._progress = disagreements, progress
        self._done = self._awaiting = self._advised = 0
        self.fixes = 0

    def graded(
        self, at: int, student: Student, work: GradedWork | None, *, advising: Advising, total: int
    ) -> None:
        """Write a student's feedback. If advice is to come, their page of the report waits."""
        self._folder.write_feedback(student, render.feedback(student, work, self._policy))
        if work:
            self._disagreements.add(at, student, work.result)
            if student.key in advising.wrong:
                render.staff_view(work, self._policy.suite)  # If that fails, it must be now.
                self._awaiting += 1
            else:
                self._report.add(at, work)
        self._done += 1
        if self._progress:
            self._progress(self._done, total)

    def advised(
        self, at: int, student: Student, work: GradedWork | None, *, with_fix: bool
    ) -> None:
        """Write a student's feedback again, their page, and if it is wanted the fix."""
        if work:
            if any(problem.pointers or problem.smaller for problem in work.result.problems):
                self._folder.write_feedback(student, render.feedback(student, work, self._policy))
            self._report.add(at, work)
            self.fixes += bool(work.fix)
            if work.fix and with_fix:
                self._folder.write_fix(student, work.fix)
        self._advised += 1
        if self._progress:
            self._progress(self._advised, self._awaiting)
