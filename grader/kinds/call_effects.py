"""Judges what a call does besides giving a value: what it prints, and the state that it keeps."""

import re

from grader.compare import words
from grader.compare.context import Context
from grader.model.transcript import Transcript
from grader.model.value import Value
from grader.model.verdict import Aspect, Cause, Finding, Verdict
from grader.suite.case import Case
lazy from grader.compare.values.difference import brief

_MORE_LINES = (Cause.PRINTS, Cause.EXTRA_LINE, Cause.WRONG_LINE)
_KEPT_STATE = (
    "It keeps something from the earlier call: look for a list or a counter outside the function, "
    "or in a default argument."
)


def name_of(case: Case) -> str:
    """Return what the start of a sentence calls a case.

    That is "f()" for "f() (2)", which reads as a second call. A name such as "an empty list" is
    nothing that gives a value, and one that was cut short is hard to read.
    """
    if case.kind.code not in case.name and ("(" not in case.name or case.name.endswith("...")):
        return "The call"
    return re.sub(r"(?<=\)) \(\d+\)$", "", case.name)


def wrong_second_call(case: Case, run: Transcript, context: Context) -> Finding | None:
    """Find that a call which was right once gives no right value when it is made again."""
    if not (second := run.second_call):
        return None
    did = f"raises {second.error}"
    if second.value:
        for golden in sum(case.expected, ()):
            wrong = case.compare.compare_value("", golden.value or Value(), second.value, context)
            if not wrong or wrong.is_presentation:
                return None
        did = f"gives {brief(second.value, second.value.root)}"
    message = f"{name_of(case)} is right the first time, but called again later it {did}."
    return Finding(Aspect.STATE, Cause.SECOND_CALL, f"{message} {_KEPT_STATE}", evidence=did)


def judge_printed(case: Case, golden: Transcript, run: Transcript, context: Context) -> Verdict:
    """Judge what a call printed. If printing is not its answer, extra lines are presentation."""
    verdict = case.compare.judge_printed(name_of(case), golden, run, context)
    has_other_answer = golden.crash or golden.arguments or golden.files or golden.value != Value()
    lines = iter(words.plain_lines(run.output))
    only_adds = all(line in lines for line in words.plain_lines(golden.output))
    is_stray = bool(has_other_answer or not context.wording.ever_prints) and only_adds
    findings = (
        finding._replace(
            aspect=Aspect.PROMPTS if finding.aspect == Aspect.PROMPTS else Aspect.PRINTED,
            is_presentation=finding.is_presentation or (is_stray and finding.cause in _MORE_LINES),
        )
        for finding in verdict.findings
    )
    return verdict._replace(findings=tuple(findings))
