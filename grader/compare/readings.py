"""Holds a submission to one reading of the assignment: the one that suits it best."""

from __future__ import annotations

from grader.compare import Context, judge
from grader.model.result import Verdict
from grader.model.suite import Suite
from grader.model.transcript import Transcript


def best_reading(suite: Suite, runs: list[Transcript]) -> tuple[int, list[Verdict]]:
    context = Context(suite.prompts, _spelling(suite, runs))
    judged: dict[tuple[int, int], Verdict] = {}
    best: tuple[tuple[float, float], int, list[Verdict]] = ((float("inf"), 0), 0, [])
    for reading in _likeliest_first(suite, runs):
        verdicts, faults, distance = [], 0, 0
        for index, (case, run) in enumerate(zip(suite.cases, runs, strict=True)):
            key = index, case.expected.index(case.accepted(reading))
            verdict = judged.get(key) or judged.setdefault(key, judge(case, reading, run, context))
            verdicts.append(verdict)
            faults += sum(_weight(finding.aspect) for finding in verdict.findings)
            distance += verdict.distance
            if (faults, distance) >= best[0]:
                break
        else:
            best = (faults, distance), reading, verdicts
        if not best[0][0]:
            break
    return best[1], best[2]


def _weight(aspect: str) -> int:
    """Right content with other faults is a nearer reading than wrong content."""
    return 10 if aspect in ("children", "answer") else 1


def _likeliest_first(suite: Suite, runs: list[Transcript]) -> list[int]:
    """A good first guess ends the search early, and large outputs are then parsed only once."""

    def gap(reading: int) -> int:
        return sum(
            abs(run.printed[-1].count("\n") - case.accepted(reading)[0].printed[-1].count("\n"))
            for case, run in zip(suite.cases, runs, strict=True)
            if len(case.expected) > 1
        )

    return sorted(range(len(suite.readings)), key=gap)


def _spelling(suite: Suite, runs: list[Transcript]) -> int | None:
    spelt = [
        (case.compare, text[:500])
        for case, run in zip(suite.cases, runs, strict=True)
        if case.compare.spellings and not case.calls
        for text in run.printed[-2:]
    ]
    if not spelt:
        return None
    return spelt[0][0].spelling_of("".join(text for _, text in spelt))
