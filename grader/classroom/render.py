"""Turns a stored record into what students and staff read. Pure functions, which run nothing."""

from __future__ import annotations

import re
from typing import NamedTuple

from grader.classroom.excerpts import CaseExcerpts, excerpts_of
from grader.classroom.policy import FinalScore, Policy
from grader.classroom.record import LONGEST_SOURCE_SHOWN, GradedWork, shown_case
from grader.classroom.students import Student
from grader.model.result import Problem, Result
from grader.model.verdict import Status
from grader.report import View, json_result, text
from grader.report.inert import as_json, inert, shortened
from grader.suite import Suite

_LINE = r" ?\(?(?:on|detected at) line \d+\)?"


class Feedback(NamedTuple):
    """The contents of the two files that go back to a student."""

    text: str
    json: str


class StaffView(NamedTuple):
    """One student's work as the class report shows it, with hidden cases in the open."""

    case: str  # The one that `transcript` and `diff` are of.
    report: str
    source: str
    fix: str
    transcript: str
    diff: str


def feedback(student: Student, work: GradedWork | None, policy: Policy) -> Feedback:
    """Return what a student is told, which gives no hidden case away."""
    who = {"student": student.owner.student, "id": student.owner.id}
    if work and student.final:
        public = work.result.for_students()
        final = {"final_score": student.score, "final_max_score": policy.max_score}
        data = {**json_result.as_data(public), **who, **final}
        report = text.write(public, View()) + _final_score_text(student.final, policy)
    else:
        data = {**json_result.without_score(student.fault), **who}
        report = inert(f"Not graded. {student.fault}") + "\n"
    return Feedback(report, as_json(data, indent=None))


def staff_view(work: GradedWork, suite: Suite) -> StaffView:
    """Return what staff see of work that was graded with `suite`."""
    result = work.result
    excerpts = work.excerpts or _excerpts_of_stored_run(result, suite)
    return StaffView(
        case=shown_case(result).name,
        report=text.write(result, View()) if result.problems else "",
        source=source_listing(work),
        fix=work.fix,
        transcript=excerpts.transcript.as_text(),
        diff=excerpts.diff.as_text(),
    )


def source_listing(work: GradedWork) -> str:
    """Return the source files as one text, each under its name."""
    listing = "\n".join(f"--- {file.name}\n{file.text}" for file in work.sources)
    return shortened(listing, LONGEST_SOURCE_SHOWN)


def distinct_problems(result: Result) -> dict[str, Problem]:
    """Return each known mistake, and each other problem that does not just follow from those.

    Students whose problems have the same key went wrong in the same way.
    """
    found: dict[str, Problem] = {}
    explained: set[str] = set()
    for problem in sorted(result.problems, key=lambda p: (not p.mistake, not p.pointers)):
        follows = explained.issuperset(problem.skills) or (explained and not problem.whole_program)
        if problem.mistake or not follows:
            found.setdefault(cause_of(problem), problem)
            explained.update(problem.skills)
    return found


def cause_of(problem: Problem) -> str:
    """Return words that complete "41 students ...", and are true of all who share them."""
    finding = problem.finding
    slips = sorted({str(pointer.slip) for pointer in problem.pointers if pointer.slip})
    if problem.mistake or slips:
        return problem.mistake or "; and ".join(slips)
    if unreadable := re.match(r"Python cannot read .*?\((\w+Error: .*)\)\.", finding.message):
        return f"write code that Python cannot read ({re.sub(_LINE, '', unreadable[1])})"
    if finding.status is Status.CRASHED and finding.evidence:
        return f"crash with {finding.evidence} on {problem.case}"
    evidence = f": {finding.evidence}" if finding.evidence else ""
    return f"go wrong alike on {problem.case} ({finding.group}{evidence})"


def review_note(work: GradedWork) -> str:
    """Return why staff should look at this work, or "" if nothing calls for it."""
    if work.entry_is_empty:
        return f"{work.sources[0].name} is empty."
    failed = [case for case in work.result.cases if not case.passed]
    if failed and all(case.hidden for case in failed):
        return "Passes every public case, and fails hidden ones."
    return work.result.review


def _excerpts_of_stored_run(result: Result, suite: Suite) -> CaseExcerpts:
    shown = shown_case(result)
    if not shown.run:
        return CaseExcerpts()
    if not result.problems:
        return excerpts_of(shown.run, None)
    part, case = next((p, c) for p in suite.split() for c in p.cases if c.name == shown.name)
    return excerpts_of(shown.run, case.accepted(part.reading_in(result.reading))[0])


def _final_score_text(final: FinalScore, policy: Policy) -> str:
    """Return the lines that lead from the raw score to the final one, if the policy has a say."""
    lines = [
        f"{name}: {'not marked yet' if mark is None else mark} / {policy.by_hand[name]}"
        for name, mark in final.marks.items()
    ]
    if final.penalty:
        lines.append(f"Late by {final.days_late} day(s): -{final.penalty}")
    if final.adjustment:
        lines.append(f"Adjustment: {final.adjustment:+} ({final.reason})")
    total = f"Final score: {final.score} / {policy.max_score}"
    return inert("\n".join(["", *lines, total, ""])) if lines else ""
