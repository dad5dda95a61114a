"""Classroom 50's result.json: one test per skill, in whole numbers."""

from __future__ import annotations

import math
import os
import time

from grader.model.result import Result
from grader.report import View, text
from grader.report.inert import as_json, inert, shortened

# Any other exit status means that the platform's machinery failed.
GRADED_EXITS_ZERO = True
_LONGEST = 5000


def write(result: Result, view: View) -> str:
    limits = _whole(
        [skill.max_score for skill in result.skills], max(1, _rounded(result.max_score))
    )
    shares = [
        most * skill.score / skill.max_score if skill.max_score else 0
        for skill, most in zip(result.skills, limits, strict=True)
    ]
    lost = result.score < result.max_score
    scores = _whole(shares, min(_rounded(sum(shares)), sum(limits) - lost))
    return _document([
        {
            "test-name": inert(skill.name),
            "passed": skill.score == skill.max_score,
            "score": score,
            "max-score": most,
            "detail": shortened(text.of_skill(result, skill.name), _LONGEST),
        }
        for skill, score, most in zip(result.skills, scores, limits, strict=True)
    ])  # fmt: skip


def not_graded(message: str, max_score: float | None) -> str:
    if max_score is None:
        return ""  # No result, and an exit status that the platform takes as its own error.
    test = {"test-name": "submission", "passed": False, "score": 0, "detail": inert(message)}
    return _document([{**test, "max-score": _rounded(max_score)}])


def _document(tests: list[dict[str, object]]) -> str:
    variable = os.environ.get
    return as_json({
        "schema": "classroom50/result/v1",
        "classroom": variable("CLASSROOM", ""),
        "assignment": variable("ASSIGNMENT", ""),
        "submission": variable("SUBMISSION_TAG", ""),
        "commit": variable("COMMIT_URL", ""),
        "release": variable("RELEASE_URL", ""),
        "review": variable("REVIEW_URL") or variable("COMMIT_URL", ""),
        "datetime": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        **{key: sum(int(str(test[key])) for test in tests) for key in ("score", "max-score")},
        "tests": tests,
    })  # fmt: skip


def _rounded(amount: float) -> int:
    return math.floor(amount + 0.5 + 1e-9)


def _whole(amounts: list[float], total: int) -> list[int]:
    """Whole numbers with this total: the largest remainders are rounded up."""
    wholes = [math.floor(amount + 1e-9) for amount in amounts]
    by_remainder = sorted(range(len(amounts)), key=lambda at: wholes[at] - amounts[at])
    for at in by_remainder[: max(0, total - sum(wholes))]:
        wholes[at] += 1
    if sum(wholes) > total:
        wholes[wholes.index(max(wholes))] -= 1
    return wholes
