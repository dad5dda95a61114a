"""The instructor's own function, `check(given, expected, actual)`, on inert data."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from grader.compare import Context, words
from grader.errors import ExerciseError
from grader.model.result import Finding, Verdict
from grader.model.suite import Case


def compare_output(expected: str, actual: str, case: Case, context: Context) -> Verdict:
    return consult(case, expected, words.uncoloured(actual))


def consult(case: Case, expected: object, actual: object) -> Verdict:
    given = case.calls[0].text if case.calls else list(case.input)
    try:
        answer = _load(case.compare.checker)(given, expected, actual)
    except (Exception, SystemExit) as error:
        # Its message could quote a hidden case.
        said = type(error).__name__ if case.hidden else f"{type(error).__name__}: {error}"
        where = "a hidden case" if case.hidden else f'the case "{case.name}"'
        raise ExerciseError(f"The exercise's checker failed on {where}: {said}") from error
    if answer is True:
        return Verdict()
    if answer is not False and not (isinstance(answer, str) and answer):
        raise ExerciseError(
            "A checker must return True, False or a message that says what is wrong."
        )
    message = words.clipped(answer or "The answer is not right.", width=500)
    return Verdict((Finding("answer", "checker", message, message),))


@functools.cache
def _load(source: str) -> Callable[[object, object, object], object]:
    names: dict[str, Any] = {"__name__": "checker"}
    exec(compile(source, "<checker>", "exec"), names)
    check: Callable[[object, object, object], object] = names["check"]
    return check
