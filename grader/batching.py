"""Runs together those of a submission's cases that can share a process."""

from __future__ import annotations

from collections.abc import Sequence

from grader.model.transcript import Transcript
from grader.run.batch import run_in_batches
from grader.run.runner import Runner
from grader.run.sandbox import Sandbox
from grader.suite.case import Case


def run_together(runner: Runner, sandbox: Sandbox, cases: Sequence[Case]) -> dict[str, Transcript]:
    """Return, by name, the runs that are as good as those of a process of their own.

    They are made from the smallest case up, so that the order in the exercise has no say.
    """
    asked = [(case, case.kind.batch_request(case)) for case in sorted(cases, key=Case.rank)]
    batched = [(case, request) for case, request in asked if request]
    runs = run_in_batches(runner, sandbox, [request for _, request in batched])
    return {
        case.name: run
        for (case, _), run in zip(batched, runs, strict=True)
        if run and (_is_right(case, run) or _is_final(case, runner))
    }


def _is_right(case: Case, run: Transcript) -> bool:
    if case.raises and case.raises.is_met_by(run.crash):
        return run.printed == case.golden.printed
    return any(run.repeats(golden) for answers in case.expected for golden in answers)


def _is_final(case: Case, runner: Runner) -> bool:
    """Return whether a wrong answer stands. It may come from what a library has remembered."""
    return not case.kind.has_other_forms and runner.is_self_contained(case.kind.code)
