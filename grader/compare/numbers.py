"""Text whose decimal numbers may differ within a tolerance."""

from __future__ import annotations

import math
import re

from grader.compare import Context, words
from grader.compare.text import compare_lines
from grader.model.result import Verdict
from grader.model.suite import Case

_NUMBER = re.compile(r"(-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)")
_DEFAULT_TOLERANCE = 1e-6


def compare_output(expected: str, actual: str, case: Case, context: Context) -> Verdict:
    tolerance = _DEFAULT_TOLERANCE if case.compare.tolerance is None else case.compare.tolerance

    def same(wanted: str, found: str) -> bool:
        one, other = _NUMBER.split(wanted), _NUMBER.split(found)
        return one[::2] == other[::2] and all(
            a == b or (not _is_whole(a + b) and is_close(float(a), float(b), tolerance))
            for a, b in zip(one[1::2], other[1::2], strict=True)
        )

    return compare_lines(words.plain_lines(expected), words.plain_lines(actual), same)


def is_close(expected: float, actual: float, tolerance: float) -> bool:
    """Within the tolerance, or as near as floating point can tell a large number."""
    return math.isclose(expected, actual, rel_tol=1e-9, abs_tol=tolerance * (1 + 1e-9))


def _is_whole(digits: str) -> bool:
    return digits.replace("-", "").isdigit()
