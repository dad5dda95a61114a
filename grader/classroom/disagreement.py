"""Finds a difference that costs much of a class points, for then the exercise may be at fault."""

import json
import textwrap
from typing import NamedTuple

from grader.classroom.policy import PRESENTATION
from grader.classroom.students import Student
from grader.model.result import Problem, Result
from grader.model.verdict import Aspect, Cause, Status
from grader.report.inert import inert, visible
from grader.report.problem_text import explanation

_LARGE_SHARE = 1 / 3
_FEWEST_STUDENTS = 3
_MOST_SHOWN = 3
# A case can do without these. Where one is lost, it is the same difference whatever the details.
_SIDE_ASPECTS = (Aspect.PROMPTS, Aspect.PRINTED, Aspect.ARGUMENTS, Aspect.STATE, Aspect.RULES)
# What a call prints or changes may be the answer of another case, so that is never ignored.
_NEVER_THE_ANSWER = (Aspect.PROMPTS, Aspect.STATE, Aspect.RULES)


class Disagreement(NamedTuple):
    """One difference from the reference that many students share."""

    members: tuple[int, ...]  # Their positions in the class.
    graded: int
    student: str  # Whose work is the example: the first member's.
    problem: Problem

    @property
    def name(self) -> str:
        """A text that tells it from the class's other differences."""
        return _difference(self.problem)

    @property
    def students(self) -> int:
        return len(self.members)

    @property
    def aspect(self) -> str:
        """What not to judge in order to accept it, or "" if it is a difference in the answer."""
        finding = self.problem.finding
        if finding.aspect in _NEVER_THE_ANSWER:
            return str(finding.aspect)
        return PRESENTATION if finding.is_presentation else ""

    @property
    def can_be_accepted(self) -> bool:
        """Whether it is a way of answering, and not a crash or the like."""
        finding = self.problem.finding
        has_answered = finding.aspect != Aspect.EVERY and finding.status is Status.FAILED
        return bool(self.aspect) or has_answered

    @property
    def explanation(self) -> str:
        return explanation(self.problem)

    @property
    def remedy(self) -> str:
        """What to write in the exercise file or the policy file, if the students are right."""
        return textwrap.dedent("\n".join(self._remedy()))

    def as_text(self) -> str:
        """Return it for staff to read. It may show a hidden case."""
        example = self.explanation.replace("\n", "\n    ")
        lines = [
            f"Check the exercise: {self.students} of {self.graded} students lose points for the "
            "same difference.",
            f"  For example {visible(self.student)}, on {visible(self.problem.case)}:",
            f"    {example}",
            *self._remedy(),
        ]
        return inert("\n".join(lines))

    def _remedy(self) -> list[str]:
        if self.aspect:
            line = "presentation: free" if self.aspect == PRESENTATION else f"ignore: {self.aspect}"
        elif not self.can_be_accepted:
            line = f"waive: [{json.dumps(self.problem.case, ensure_ascii=False)}]"
            return ["  If the case is at fault, add this line to the policy file:", f"    {line}"]
        else:
            advice = "  If that is right too, save their program beside the exercise file, and add:"
            in_any_order = "  If only the order differs, give the case `compare: unordered`."
            is_about_lines = self.problem.finding.cause is Cause.WRONG_LINE
            lines = [advice, "    also_right: [{program: THEIR_FILE}]"]
            return [in_any_order, *lines] if is_about_lines else lines
        return ["  If that is right too, add this line to the exercise file:", f"    {line}"]


class Disagreements:
    """Counts the students who share each difference, as their results come in."""

    def __init__(self) -> None:
        self._graded = 0
        self._members: dict[str, list[int]] = {}
        self._examples: dict[str, tuple[int, str, Problem]] = {}

    def add(self, at: int, student: Student, result: Result) -> None:
        """Note the result of the student at position `at`. The earliest is the example."""
        self._graded += 1
        # A known mistake, or a stub, is one that the author means to cost points.
        problems = (
            problem
            for problem in reversed(result.problems)
            if not problem.mistake and problem.finding.cause is not Cause.NOT_WRITTEN
        )
        for key, problem in {_difference(problem): problem for problem in problems}.items():
            self._members.setdefault(key, []).append(at)
            if key not in self._examples or at < self._examples[key][0]:
                self._examples[key] = at, student.owner.student, problem

    def large(self) -> list[Disagreement]:
        """Return those that a large share of the class has, the commonest first.

        Of wrong answers that the very same students share, one is enough: it is mostly one bug.
        """
        least = max(_FEWEST_STUDENTS, self._graded * _LARGE_SHARE)
        members = self._members
        distinct: dict[tuple[tuple[int, ...], str], Disagreement] = {}
        for key in sorted(members, key=lambda key: (-len(members[key]), key)):
            if len(members[key]) >= least:
                example = self._examples[key][1:]
                shared = Disagreement(tuple(sorted(members[key])), self._graded, *example)
                distinct.setdefault((shared.members, shared.aspect), shared)
        return list(distinct.values())[:_MOST_SHOWN]


def _difference(problem: Problem) -> str:
    """Return a text that is equal for programs which differ from the reference in one way."""
    finding = problem.finding
    if finding.aspect == Aspect.PROMPTS:
        return finding.message
    is_side = finding.aspect in _SIDE_ASPECTS and (finding.is_presentation or finding.topic)
    return finding.group if is_side else problem.signatures[-1]
