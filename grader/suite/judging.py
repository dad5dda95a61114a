"""Judges one run of one case, whatever its kind."""

import re

from grader.compare.context import Context
from grader.compare.ending import shows_crash
from grader.model.transcript import Transcript
from grader.model.verdict import Aspect, Cause, Finding, Presentation, Verdict
from grader.suite.case import Case
lazy from grader.compare.turns import split_into_turns


def judge(case: Case, reading: int, run: Transcript, context: Context) -> Verdict:
    """Return the verdict against the nearest of the answers that a reading accepts."""
    accepted = case.accepted(reading)
    if run.crash and run.crash.is_passed_over and not accepted[0].crash:
        run = run._replace(crash=None, exit_status=0)  # A notebook is judged by what it did do.
    # A program that spells things otherwise elsewhere may not repeat the reference here.
    if not (context.spelling or case.compare.HAS_LAST_WORD):
        for golden in accepted:
            if case.kind.is_plainly_right(run, golden):
                return Verdict(inconclusive=case.inconclusive)
    context = context._replace(
        case_input=case.kind.code or case.inputs.lines,
        given=case.given,
        public_name="" if case.hidden else case.name,
    )
    verdicts = (_judge_against(case, golden, run, context) for golden in accepted)
    return min(verdicts, key=_farness)


def _farness(verdict: Verdict) -> tuple[int, int, int]:
    wrong = sum(not finding.is_presentation for finding in verdict.findings)
    return wrong, len(verdict.findings), verdict.distance


def _judge_against(case: Case, golden: Transcript, run: Transcript, context: Context) -> Verdict:
    if (case.any_exit_status or Aspect.ENDING in case.ignore) and not shows_crash(run):
        run = run._replace(exit_status=golden.exit_status)
    if run.typed_ahead:
        run = split_into_turns(golden, run)
    verdict = case.kind.judge(case, golden, run, context)
    is_fatal = any(finding.is_fatal for finding in verdict.findings)
    for name in () if is_fatal else case.writes:
        verdict = verdict.plus(_judge_file(name, case, golden, run, context))
    judged = (finding for finding in verdict.findings if finding.aspect not in case.ignore)
    if case.presentation is Presentation.FREE:
        judged = (finding for finding in judged if not finding.is_presentation)
    return verdict._replace(findings=tuple(judged))


def _judge_file(
    name: str, case: Case, golden: Transcript, run: Transcript, context: Context
) -> Verdict:
    expected, actual = golden.files.get(name), run.files.get(name)
    if expected is None and actual is None:
        return Verdict()
    if expected is None or actual is None:
        fault = f"does not write {name}" if actual is None else f"should not write {name}"
        return Verdict((Finding(Aspect.FILES, Cause.FILE, f"Your program {fault}.", topic=fault),))
    verdict = case.compare.compare_file(expected, actual, context)
    findings = (
        finding._replace(
            aspect=Aspect.FILES,
            message=_about_file(finding.message, name),
            topic=f"{finding.group} in {name}",
        )
        for finding in verdict.findings
    )
    return verdict._replace(findings=tuple(findings))


def _about_file(message: str, name: str) -> str:
    """Return a message about output as one about a file."""
    if re.match(r"Line \d+ of the output ", message):
        return message.replace("the output", name, 1).replace("the output ends", "the file ends")
    return f"In {name}: {message}"
