"""Grades a program: runs it, compares what it did, and scores it.

A single submission, a class, the self-check, the pytest plugin and every platform call `grade`.
"""

import functools

from grader.batching import run_together
from grader.compare.context import Context
from grader.errors import GraderError
from grader.model.program import Program
from grader.model.transcript import Transcript
from grader.model.verdict import Verdict
from grader.run.batch import Batcher
from grader.run.request import Request
from grader.run.runner import Runner
from grader.run.sandbox import Sandbox
from grader.run.soundness import check_toolchain
from grader.schedule import Schedule
from grader.suite import Suite
from grader.suite.case import Case, by_kind
lazy from grader.model.result import Result
lazy from grader.questions import grade_questions
lazy from grader.readings import best_reading
lazy from grader.score import score
lazy from grader.suite.rules import broken_rules


class UnprotectedError(GraderError):
    def __init__(self, *_: object) -> None:
        super().__init__(
            "This machine cannot keep a program away from your files or from the answers "
            "(`grade doctor` says more). To run other people's code anyway, add --unprotected."
        )


def grade(
    program: Program, suite: Suite, sandbox: Sandbox, *, trusted: bool = False, jobs: int = 1
) -> Result:
    """Grade a program, on up to `jobs` cores.

    Unless it is `trusted`, it runs only where the machine can keep it from other files.
    """
    if suite.questions:
        grade_one = functools.partial(grade, sandbox=sandbox, trusted=trusted, jobs=jobs)
        return grade_questions(program, suite, grade_one)
    protections = sandbox.launcher(program.language).protections
    if not (trusted or "files" in protections or program.digest() in suite.own_programs):
        raise UnprotectedError
    runs = run_program(suite.runner(program, sandbox), suite, sandbox, jobs)
    result = assess(program, suite, runs)
    if not result.full_marks:
        check_toolchain(program.language, runs, sandbox)
    return result._replace(protections=protections)


def run_program(runner: Runner, suite: Suite, sandbox: Sandbox, jobs: int = 1) -> list[Transcript]:
    """Run every case of the suite, and return their transcripts in its order."""
    context = Context()  # Enough to choose among the forms of a call.

    def attempt(sandbox: Sandbox, case: Case) -> Transcript:
        return case.kind.run(case, functools.partial(runner.run, sandbox), context)

    batcher, schedule = Batcher(runner, sandbox), Schedule(attempt, sandbox, jobs)
    runs: dict[str, Transcript] = {}
    # Public cases are done with first, so that nothing of a hidden one can reach their feedback.
    for is_hidden in (False, True):
        if cases := [case for case in suite.cases if case.hidden == is_hidden]:
            done = run_together(batcher, cases)
            runs |= zip((case.name for case in cases), schedule.run(cases, done), strict=True)
            runs |= _followed_up(runner, sandbox, suite, runs, is_hidden=is_hidden)
    return [runs[case.name] for case in suite.cases]


def _followed_up(
    runner: Runner, sandbox: Sandbox, suite: Suite, runs: dict[str, Transcript], *, is_hidden: bool
) -> dict[str, Transcript]:
    """Return the hidden or the public runs, after `Kind.follow_up` has seen all runs so far."""

    def execute(request: Request) -> Transcript:
        return runner.run(sandbox, request._replace(is_hidden=is_hidden))

    done = [case for case in suite.cases if case.name in runs]
    followed: dict[str, Transcript] = {}
    for kind, places in by_kind(done).items():
        cases = [done[at] for at in places]
        own_runs = kind.follow_up(cases, [runs[case.name] for case in cases], execute, Context())
        pairs = zip(cases, own_runs, strict=True)
        followed |= {case.name: run for case, run in pairs if case.hidden == is_hidden}
    return followed


def assess(program: Program, suite: Suite, runs: list[Transcript]) -> Result:
    """Compare and score a program's transcripts. This runs nothing."""
    reading, verdicts = best_reading(program, suite, runs)
    if suite.accepted:
        verdicts = [
            Verdict() if run.fingerprint(case.name) in suite.accepted else verdict
            for case, run, verdict in zip(suite.cases, runs, verdicts, strict=True)
        ]
    if any(case.rules for case in suite.cases):
        broken = map(Verdict, broken_rules(program, suite))
        verdicts = list(map(Verdict.plus, verdicts, broken, strict=True))
    # A waived case passes, but is no evidence that an aspect which a skill `judges` is right.
    waived = Verdict(inconclusive=tuple(a for skill in suite.skills for a in skill.judges))
    verdicts = [
        waived if case.name in suite.waived else verdict
        for case, verdict in zip(suite.cases, verdicts, strict=True)
    ]
    return score(suite, program, runs, verdicts, reading)
