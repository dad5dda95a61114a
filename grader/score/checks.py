"""A check is one skill in one case. It passes, fails, or had nothing to judge."""

from typing import NamedTuple

from grader.model.verdict import Aspect, Finding, Presentation, Status, Verdict
from grader.suite import Skill, Suite
from grader.suite.case import Case

FULL, _PRESENTED_OTHERWISE, _NONE = 10, 9, 0  # Credit is counted in tenths.
_FAULTLESS = Verdict()
# A skill that judges any other aspect is about presentation, so a fault in that costs it all.
_OF_CONTENT = (Aspect.ANSWER, Aspect.FILES)


class Check(NamedTuple):
    case: Case
    skill: str
    credit: int | None  # Up to FULL, or None where there was nothing to judge.
    finding: Finding | None = None
    inconclusive: bool = False  # It passed, on too little evidence to earn points alone.


def checks_of(suite: Suite, verdicts: list[Verdict]) -> list[Check]:
    """Return a check for each skill of each case."""
    skills = {skill.name: skill for skill in suite.skills}
    checks = []
    paid_for: set[str] = (
        set()
    )  # The groups of findings that cost points only once, and already did.
    for case, verdict in zip(suite.cases, verdicts, strict=True):
        if verdict == _FAULTLESS:  # As most are.
            checks += [Check(case, name, FULL) for name in case.scoring.skills]
            continue
        own_skills = [skills[name] for name in case.scoring.skills]
        unpaid = (f for f in verdict.findings if not (f.costs_once and f.group in paid_for))
        verdict = verdict._replace(findings=tuple(unpaid))
        for skill in own_skills:
            if skill.judges:
                check = _check_of_aspects(case, skill, verdict)
            else:
                check = _check_of_the_rest(case, skill, verdict, own_skills)
            if check.finding and check.finding.costs_once and case.kind.RUNS_WHOLE_PROGRAM:
                paid_for.add(check.finding.group)
            checks.append(check)
    return checks


def _without_credit(case: Case, skill: Skill, findings: list[Finding]) -> Check:
    """Return a check without credit, for the first finding of substance if there is one."""
    return Check(case, skill.name, _NONE, min(findings, key=lambda f: f.is_presentation))


def _failed(case: Case, skill: Skill, findings: list[Finding]) -> Check:
    """Return a failed check. Any number of differences in presentation cost one tenth."""
    check = _without_credit(case, skill, findings)
    is_strict = case.presentation is Presentation.STRICT
    if is_strict or not all(finding.is_presentation for finding in findings):
        return check
    return check._replace(credit=_PRESENTED_OTHERWISE)


def _check_of_aspects(case: Case, skill: Skill, verdict: Verdict) -> Check:
    """Check a skill that names the aspects which it judges."""
    judges = set(skill.judges)
    unjudged = not judges.isdisjoint(verdict.unjudged)
    if not unjudged:
        judges.add(Aspect.EVERY)
    if own := [finding for finding in verdict.findings if finding.aspect in judges]:
        is_about_content = all(finding.aspect in _OF_CONTENT for finding in own)
        return _failed(case, skill, own) if is_about_content else _without_credit(case, skill, own)
    inconclusive = not judges.isdisjoint(verdict.inconclusive)
    return Check(case, skill.name, None if unjudged else FULL, inconclusive=inconclusive)


def _check_of_the_rest(case: Case, skill: Skill, verdict: Verdict, skills: list[Skill]) -> Check:
    """Check a skill that judges whatever none of the case's other `skills` does."""
    claimed = {aspect for other in skills for aspect in other.judges}
    if own := [finding for finding in verdict.findings if finding.aspect not in claimed]:
        return _failed(case, skill, own)
    # Another skill's finding can leave this one with nothing to go on.
    stops = [finding for finding in verdict.findings if finding.status is not Status.FAILED]
    if stops and verdict.unjudged:
        return Check(case, skill.name, _NONE, stops[0])
    return Check(case, skill.name, FULL)
