"""Turns verdicts into a result: points by skill, and each cause once. Pure functions."""

from __future__ import annotations

from grader.model.program import Program
from grader.model.result import CaseResult, Finding, Problem, Result, SkillResult, Verdict
from grader.model.suite import Case, Suite
from grader.model.transcript import STOPS, Transcript
from grader.score.checks import Check, checks_of
from grader.score.points import earned, points, total


def score(
    suite: Suite, program: Program, runs: list[Transcript], verdicts: list[Verdict], reading: int
) -> Result:
    checks = checks_of(suite, verdicts)
    shares = earned(suite, checks)
    skills = tuple(
        SkillResult(skill.name, total([share], skill.points), points(skill.points), skill.about)
        for skill, share in zip(suite.skills, shares, strict=True)
    )
    failed: dict[int, list[Check]] = {}
    for check in checks:
        if check.finding:
            failed.setdefault(check.case, []).append(check)
    cases = tuple(
        _case_result(case, runs[index], verdicts[index], failed.get(index, []), reading)
        for index, case in enumerate(suite.cases)
    )
    problems = _problems(suite, program, [check for check in checks if check.finding], runs)
    most = sum(skill.points for skill in suite.skills)
    reviews = (p for p in problems if p.finding.review and not p.hidden)
    return Result(
        suite.name,
        suite.title,
        program.folder + program.entry,
        total(shares, most),
        points(most),
        skills,
        cases,
        problems,
        review=next((problem.finding.message for problem in reviews), ""),
        reading=suite.readings[reading],
        commit=program.commit,
        withheld_cases=suite.withheld_cases,
        withheld_points=points(suite.withheld_points),
    )


def _case_result(
    case: Case, run: Transcript, verdict: Verdict, failed: list[Check], reading: int
) -> CaseResult:
    findings = [check.finding for check in failed if check.finding]
    if not findings and (run.stop or run.crash):
        # It costs nothing here, but a case that did not end well did not pass.
        findings = [finding for finding in verdict.findings if finding.status != "failed"]
    findings.sort(key=lambda finding: (finding.status == "failed", finding.aspect == "prompts"))
    status, message = (findings[0].status, findings[0].message) if findings else ("passed", "")
    if findings and run.stop:
        status = STOPS[run.stop]
    lost = tuple(check.skill for check in failed)
    golden = case.accepted(reading)[0]
    return CaseResult(case.name, status, message, case.hidden, case.skills, lost, run, golden)


def _problems(
    suite: Suite, program: Program, failed: list[Check], runs: list[Transcript]
) -> tuple[Problem, ...]:
    def size(check: Check) -> tuple[bool, bool, int]:
        case = suite.cases[check.case]
        return case.hidden, runs[check.case].stop == "cut", case.size()

    causes: dict[str, Problem] = {}
    first_of_skill: set[str] = set()
    for check in sorted(failed, key=size) if failed else ():
        case, finding = suite.cases[check.case], check.finding
        assert finding
        if finding.status == "skipped" and check.skill in first_of_skill:
            continue
        # A hidden case is told apart, so that it can never lend its skill to a public message.
        cause = finding.cause + " (hidden)" * (case.hidden and finding.cause not in causes)
        if cause in causes:
            skills = dict.fromkeys((*causes[cause].skills, check.skill))
            causes[cause] = causes[cause].but(skills=tuple(skills))
        else:
            causes[cause] = _problem(suite, program, case, check.skill, finding)
        first_of_skill.add(check.skill)
    order = [skill.name for skill in suite.skills]
    problems = [p.but(skills=tuple(sorted(p.skills, key=order.index))) for p in causes.values()]
    problems.sort(key=lambda p: (p.hidden, p.finding.status == "skipped", order.index(p.skills[0])))
    return tuple(problems)


def _problem(suite: Suite, program: Program, case: Case, skill: str, finding: Finding) -> Problem:
    kind = (
        finding.evidence if finding.status == "crashed" else f"{finding.cause} {finding.evidence}"
    )
    signature = f"{case.name} | {kind}".strip()
    if finding.file:
        finding = finding.but(file=program.folder + finding.file)
    hint = suite.hints.get(signature)
    mistake, text = (hint.mistake, hint.text) if hint else ("", "")
    return Problem(
        case.name,
        (skill,),
        finding,
        case.input,
        case.args,
        signature,
        mistake,
        text,
        case.hidden,
        bool(case.calls),
    )
