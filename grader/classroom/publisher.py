"""Writes out each student as they finish: first with their score, and again with any advice."""

from collections.abc import Callable

from grader.classroom import render
from grader.classroom.advising import Advising
from grader.classroom.disagreement import Disagreements
from grader.classroom.pages.report_file import ReportFile
from grader.classroom.policy import Policy
from grader.classroom.record import GradedWork
from grader.classroom.results_folder import ResultsFolder
from grader.classroom.saved import Example
from grader.classroom.students import Student
from grader.report.problem_text import explanation

type Progress = Callable[[int, int], object]  # Told how many students are done, and of how many.


class Publisher:
    """Writes each student's feedback and page, and gathers what the class has in common."""

    def __init__(
        self, folder: ResultsFolder, report: ReportFile, policy: Policy, progress: Progress | None
    ) -> None:
        self._folder, self._report, self._policy, self._progress = folder, report, policy, progress
        self._done = self._awaiting = self._advised = 0
        self.disagreements = Disagreements()
        self.examples: dict[str, Example] = {}  # By cause.
        self.fixes = 0

    def graded(
        self, at: int, student: Student, work: GradedWork | None, *, advising: Advising, total: int
    ) -> None:
        """Write a student's feedback. If advice is to come, their page of the report waits."""
        self._folder.write_feedback(student, render.feedback(student, work, self._policy))
        if work:
            self.disagreements.add(at, student, work.result)
        if student.key in advising.wrong:
            self._awaiting += 1
        else:
            self._add_page(at, student, work)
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
            self._add_page(at, student, work)
            self.fixes += bool(work.fix)
            if work.fix and with_fix:
                self._folder.write_fix(student, work.fix)
        self._advised += 1
        if self._progress:
            self._progress(self._advised, self._awaiting)

    def _add_page(self, at: int, student: Student, work: GradedWork | None) -> None:
        self._report.add(self._report.page_of(student, work))
        problems = render.distinct_problems(work.result) if work else {}
        for cause, problem in problems.items():
            # The example is the first in the class, whoever finishes first.
            if cause not in self.examples or at < self.examples[cause].student:
                self.examples[cause] = Example(at, problem.case, explanation(problem))
