"""Exact arithmetic on points: whole numbers all the way, and one rounding at the end."""

from __future__ import annotations

from math import lcm

from grader.model.suite import Skill, Suite
from grader.score.checks import FULL, Check

_UNIT = 1_000_000
Share = tuple[int, int]  # Points, as a numerator and a denominator. `fractions` is slow to import.


def earned(suite: Suite, checks: list[Check]) -> list[Share]:
    by_skill: dict[str, list[Check]] = {skill.name: [] for skill in suite.skills}
    for check in checks:
        by_skill[check.skill].append(check)
    has_own_work = any(c.credit and c.skill not in suite.cases[c.case].given for c in checks)
    return [_share(suite, skill, by_skill[skill.name], has_own_work) for skill in suite.skills]


def _share(suite: Suite, skill: Skill, checks: list[Check], has_own_work: bool) -> Share:
    if not has_own_work or not any(check.credit and not check.slight for check in checks):
        return 0, 1
    parts: dict[object, list[Check]] = {}
    for check in checks:
        if check.credit is not None:
            part = suite.cases[check.case].part or check.case
            parts.setdefault("" if skill.all_or_nothing else part, []).append(check)
    got = most = 0
    for members in parts.values():
        cases = [suite.cases[check.case] for check in members]
        credit = min(check.credit or 0 for check in members)
        # What the starter holds earns nothing, though breaking it costs its share.
        if credit < FULL or not all(skill.name in case.given for case in cases):
            weight = round(max(case.weight for case in cases) * _UNIT)
            got, most = got + weight * credit, most + weight * FULL
    full = round(skill.points * _UNIT)
    return (full * got, _UNIT * most) if most else (full, _UNIT)


def total(shares: list[Share], most: float) -> float:
    """Rounded half up to hundredths, but never up to full marks."""
    denominator = lcm(*(below for _, below in shares))
    numerator = sum(above * (denominator // below) for above, below in shares)
    if numerator * _UNIT + len(shares) * denominator > round(most * _UNIT) * denominator:
        return points(most)
    hundredths = (200 * numerator + denominator) // (2 * denominator)
    return points(max(0, min(hundredths, round(most * 100) - 1)) / 100)


def points(amount: float) -> float:
    """To hundredths, and whole where it can be: 85, not 85.0."""
    amount = round(amount, 2)
    return int(amount) if amount == int(amount) else amount
