"""Text in which every character counts, apart from the platform's line ends."""

from __future__ import annotations

from grader.compare import Context
from grader.compare.text import compare_lines
from grader.model.result import Finding, Verdict
from grader.model.suite import Case


def compare_output(expected: str, actual: str, case: Case, context: Context) -> Verdict:
    expected, actual = expected.replace("\r\n", "\n"), actual.replace("\r\n", "\n")
    if expected == actual + "\n" or actual == expected + "\n":
        fault = (
            "lacks the line break at its end" if actual < expected else "has an extra line break"
        )
        return Verdict((Finding("answer", "last line break", f"The output {fault}."),))
    wanted, found = (text.split("\n") if text else [] for text in (expected, actual))
    return compare_lines(wanted, found)
