"""Each problem once, at the smallest case that shows it, with a hint if it is a known mistake."""

import re
from typing import NamedTuple
lazy from difflib import get_close_matches

from grader.model.program import Program
from grader.model.result import Problem
from grader.model.transcript import Stop, Transcript
from grader.model.verdict import Cause, Finding, Status
from grader.score.checks import Check
from grader.suite import Suite
from grader.suite.case import Case
lazy from grader.score.repeats import without_repeats

_CASES_IN_A_SIGNATURE = 3
_MOST_FILES, _START_OF_FILE = 3, 1000  # Of those that a case gives. The second is in characters.
_MOST_NAMES, _MISSPELT_LIKENESS = 1000, 0.8
# Many mistakes end in these ways, so that they say little about which one was made.
_WEAK_CAUSES = (*Stop, Cause.EXTRA_QUESTION, Cause.MISSING_LINE, Cause.EXITS, Cause.EXIT_STATUS)


class _Sighting(NamedTuple):
    """A finding, with the case that showed it and the skill that it cost."""

    case: Case
    skill: str
    finding: Finding
    call: str  # The form of the case's call that was made.


def problems_of(
    suite: Suite,
    program: Program,
    failed: list[Check],
    runs: list[Transcript],
    lost_skills: list[str],
) -> tuple[Problem, ...]:
    """Return the problems behind the failed checks, in the order in which to report them."""
    calls = {case.name: run.call for case, run in zip(suite.cases, runs, strict=True)}
    sightings = [
        _Sighting(c.case, c.skill, c.finding, calls[c.case.name]) for c in failed if c.finding
    ]
    groups: dict[str, list[_Sighting]] = {}
    explained: set[str] = set()
    for sighting in sorted(sightings, key=_clearest_first):
        if not _is_skipped(sighting.finding) or sighting.skill not in explained:
            groups.setdefault(_group(sighting.finding), []).append(sighting)
            explained.add(sighting.skill)
    order = [skill.name for skill in suite.skills]
    problems = [_problem(suite, program, group) for group in groups.values()]
    problems.sort(key=lambda problem: (*_gravest_first(problem), order.index(problem.skills[0])))
    if len(problems) > 1:
        problems = without_repeats(problems, suite, failed)
    if problems:  # A skill that had nothing to judge was lost to whatever went wrong first.
        lost = {*problems[0].skills, *(name for name in lost_skills if name not in explained)}
        problems[0] = problems[0]._replace(skills=tuple(sorted(lost, key=order.index)))
    return tuple(problems)


def _group(finding: Finding) -> str:
    """Return a key that is equal within one problem. All faults in presentation make one."""
    return "presentation" if finding.is_presentation else finding.group


def _gravest_first(problem: Problem) -> tuple[bool, bool, bool]:
    return problem.hidden, _is_skipped(problem.finding), problem.finding.is_presentation


def _is_skipped(finding: Finding) -> bool:
    return finding.status is Status.SKIPPED


def _clearest_first(sighting: _Sighting) -> tuple[object, ...]:
    case = sighting.case
    shows_little = _is_skipped(sighting.finding) or sighting.finding.cause is Cause.DECIMALS
    return case.hidden, shows_little, not case.kind.RUNS_WHOLE_PROGRAM, case.size()


def _problem(suite: Suite, program: Program, group: list[_Sighting]) -> Problem:
    case, _, finding, call = group[0]
    signatures = _signatures([seen for seen in group if seen.case.hidden == case.hidden])
    hint = next(filter(None, map(suite.hints.get, signatures)), None)
    # Either later cases go wrong in another way than the mistake's, or nothing is particular to it.
    is_weak = all(seen.finding.cause in _WEAK_CAUSES for seen in group)
    is_guess = signatures[0] not in suite.hints or is_weak
    case_hint = "" if finding.is_presentation else case.hint
    skills = {sighting.skill for sighting in group}
    if finding.cause is Cause.UNCALLABLE and (name := _misspelt(finding.evidence, program, suite)):
        finding = finding._replace(message=f"{finding.message} You have one called `{name}`.")
    return Problem(
        case=case.name,
        skills=tuple(skill.name for skill in suite.skills if skill.name in skills),
        finding=finding._replace(file=program.root + finding.file) if finding.file else finding,
        typed=case.inputs.lines if case.kind.TYPES_INPUT else (),
        args=case.inputs.args,
        files=tuple(
            (name, text[:_START_OF_FILE])
            for name, text in list(case.inputs.files.items())[:_MOST_FILES]
        ),
        signatures=signatures,
        mistake=hint.mistake if hint else "",
        hint=hint.text if hint else case_hint,
        is_guess=bool(hint) and is_guess,
        call="" if case.kind.code in case.name else call,
        hidden=case.hidden,
        whole_program=case.kind.RUNS_WHOLE_PROGRAM,
    )


def _misspelt(missing: str, program: Program, suite: Suite) -> str:
    """Return a function or class of the program whose name is near a missing one, or ""."""
    text = b"\n".join(program.sources().values()).decode(errors="replace")
    defined = set(re.findall(r"(?m)^[ \t]*(?:def|class)[ \t]+(\w{1,100})", text))
    if missing in defined:
        return ""
    public_code = "\n".join(case.kind.code for case in suite.cases if not case.hidden)
    spare = {name.lower(): name for name in sorted(defined - set(re.findall(r"\w+", public_code)))}
    near = get_close_matches(missing.lower(), list(spare)[:_MOST_NAMES], 1, _MISSPELT_LIKENESS)
    return spare[near[0]] if near else ""


def _signatures(group: list[_Sighting]) -> tuple[str, ...]:
    """Return texts that say where and how a program goes wrong, the one with most cases first.

    Two mistakes can first go wrong alike. The next cases that they fail tell them apart.
    """
    places = list(dict.fromkeys(map(_place_and_way, group)))[:_CASES_IN_A_SIGNATURE]
    return tuple(" || ".join(places[:count]) for count in range(len(places), 0, -1))


def _place_and_way(sighting: _Sighting) -> str:
    finding = sighting.finding
    # A crash's group names the student's own function, which must not matter.
    group = "" if finding.status is Status.CRASHED else f"{finding.group} "
    return f"{sighting.case.name} | {group}{finding.evidence}".strip()
