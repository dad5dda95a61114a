"""Reports a function that is never right once, though its cases have names of their own.

Otherwise each named case is a problem, since its name says which part of the task went wrong.
"""

from grader.model.result import Problem
from grader.model.verdict import Cause, Finding
from grader.score.checks import Check
from grader.suite import Suite
from grader.suite.case import Case

type _Function = tuple[str, str]


def without_repeats(problems: list[Problem], suite: Suite, failed: list[Check]) -> list[Problem]:
    """Return the problems with one for each such function. One with another hint stays too."""
    wrong = {check.case.name for check in failed if _is_wrong_value(check.finding)}
    functions = {case.name: _function(case) for case in suite.cases}
    public = [case.name for case in suite.cases if case.kind.subject and not case.hidden]
    never_right = {functions[name] for name in public}
    never_right -= {functions[name] for name in public if name not in wrong}
    kept: list[Problem] = []
    places: dict[_Function, int] = {}  # Of each function's first problem in `kept`.
    for problem in problems:
        function = functions[problem.case]
        if function not in never_right or not _is_wrong_value(problem.finding):
            kept.append(problem)
            continue
        at = places.setdefault(function, len(kept))
        if at == len(kept) or problem.hint not in ("", kept[at].hint):
            kept.append(problem)
        else:
            lost = {*kept[at].skills, *problem.skills}
            skills = tuple(skill.name for skill in suite.skills if skill.name in lost)
            kept[at] = kept[at]._replace(skills=skills)
    return kept


def _is_wrong_value(finding: Finding | None) -> bool:
    return finding is not None and finding.cause is Cause.VALUE and not finding.is_presentation


def _function(case: Case) -> _Function:
    """Return a key that tells `Circle(1).area()` from `Square(1).area()`."""
    return case.subject, case.kind.code.partition("(")[0]
