"""One student's page: the source with what is said of each line, the cases, and the score."""

from collections import defaultdict
from typing import Any, NamedTuple

from markupsafe import Markup

from grader.classroom import render as texts
from grader.classroom.excerpts import CaseExcerpts
from grader.classroom.marking.marks import Comment
from grader.classroom.pages.colouring import coloured
from grader.classroom.pages.templating import render
from grader.classroom.policy import Policy
from grader.classroom.record import LONGEST_SOURCE_SHOWN, GradedWork, SourceFile
from grader.classroom.source_lines import line_of_comment, line_of_finding
from grader.classroom.students import Student
from grader.model.result import CaseResult, Problem, Result
from grader.report.problem_text import explanation
from grader.score.points import points, worth_of_cases

_MOST_PROBLEMS = 20
_SHARE_FOR_PRESENTATION = 0.1


class Listing(NamedTuple):
    name: str
    lines: list[Markup]
    faults: dict[int, list[str]]  # What the grader says of a line, by its number.
    comments: dict[int, list[Comment]]


class ProblemView(NamedTuple):
    problem: Problem
    explanation: str
    cause: str  # Its group, unless it only follows from another problem.
    excerpts: CaseExcerpts | None


class StudentPages:
    """Makes the pages of the students under one policy."""

    def __init__(self, policy: Policy) -> None:
        self._policy, self._waived = policy, set(policy.waived)
        self._worth = worth_of_cases(policy.suite)
        self._rows: dict[tuple[CaseResult, float], Markup] = {}

    def page(self, student: Student, work: GradedWork | None, editing: Any = None) -> str:
        """Return a student's page. `editing` has what the review's forms need, if it has any."""
        choices = [
            Listing(f.name, coloured(f.name.partition(" (")[0], f.text), {}, {})
            for f in student.choices
        ]
        values = {"student": student, "policy": self._policy, "editing": editing, "work": work}
        if not work:
            return render("student", **values, choices=choices, comments=[])
        listings = [_listing(file, work.result, student) for file in work.sources]
        placed = {c.id for listing in listings for own in listing.comments.values() for c in own}
        lost = self._points_lost(work.result)
        rows: dict[bool, list[Markup]] = {True: [], False: []}
        for case in work.result.cases:
            is_plain = case.passed and not lost[case.name] and case.name not in self._waived
            rows[is_plain].append(self._row(case, points(lost[case.name])))
        return render(
            "student",
            **values,
            choices=choices,
            listings=listings,
            is_cut=sum(len(f.name) + len(f.text) for f in work.sources) > LONGEST_SOURCE_SHOWN,
            comments=[comment for comment in student.marking.comments if comment.id not in placed],
            problems=_problems(work),
            notable_rows=Markup("".join(rows[False])),
            passed_rows=Markup("".join(rows[True])),
            passed=len(rows[True]),
        )

    def _row(self, case: CaseResult, lost: float) -> Markup:
        """Return a case's row. Most are the same for most students."""
        if (case, lost) in self._rows:
            return self._rows[case, lost]
        worth = points(sum(self._worth[case.name].values()))
        row = render("case_row", case=case, worth=worth, lost=lost, waived=self._waived)
        if len(self._rows) < 20 * len(self._worth):
            self._rows[case, lost] = Markup(row)
        return Markup(row)

    def _points_lost(self, result: Result) -> dict[str, float]:
        """Share out what each skill has lost among the cases that lost it."""
        lost: dict[str, float] = defaultdict(float)
        for skill in (skill for skill in result.skills if skill.score < skill.max_score):
            own = [case for case in result.cases if skill.name in case.skills]
            # If none failed it, there was nothing to judge it by, and so all of them count.
            blamed = [case for case in own if skill.name in case.lost] or own
            weights = {case.name: self._weight(case, skill.name) for case in blamed}
            total = sum(weights.values())
            for name, weight in weights.items():
                lost[name] += (skill.max_score - skill.score) * weight / total
        return lost

    def _weight(self, case: CaseResult, skill: str) -> float:
        worth = self._worth[case.name].get(skill) or 1  # The starter passes it, or it weighs 0.
        return worth * _SHARE_FOR_PRESENTATION if case.has_right_answer else worth


def _listing(file: SourceFile, result: Result, student: Student) -> Listing:
    listing = Listing(file.name, coloured(file.name, file.text), {}, {})
    for problem in result.problems[:_MOST_PROBLEMS]:
        if line := line_of_finding(problem.finding, file):
            listing.faults.setdefault(line, []).append(problem.finding.message)
        for pointer in problem.pointers:
            if f"/{pointer.file}".endswith(f"/{file.name}"):
                listing.faults.setdefault(pointer.line, []).append(pointer.text)
    for comment in student.marking.comments:
        if line := line_of_comment(comment, file):
            listing.comments.setdefault(line, []).append(comment)
    return listing


def _problems(work: GradedWork) -> list[ProblemView]:
    causes = {id(problem): key for key, problem in texts.distinct_problems(work.result).items()}
    excerpts = {own.case: own for own in work.excerpts}
    return [
        ProblemView(p, explanation(p), causes.get(id(p), ""), excerpts.get(p.case))
        for p in work.result.problems[:_MOST_PROBLEMS]
    ]
