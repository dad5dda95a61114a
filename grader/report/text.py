"""The readable report: the score by skill, then each problem once."""

from grader.model.result import CaseResult, Problem, Result, SkillResult
from grader.model.verdict import Cause, Status
from grader.report import View
from grader.report.inert import inert
from grader.report.lines import BLANK, BOLD, GREEN, RED, Line, paragraph, rendered, wrapped
lazy from grader.report.problem_text import explanation, problem_lines
lazy from grader.report.transcripts import details

GRADED_EXITS_ZERO = False
_MOST_PROBLEMS = 8


def write(result: Result, view: View) -> str:
    """Return the report for a terminal."""
    lines = [*_scores(result), *_problems(result, view)]
    if view.transcript or view.diff:
        lines += map(Line, details(result, view))
    return "".join(rendered(line, view) for line in lines)


def scores(result: Result, view: View) -> str:
    """Return the start of the report, which the search for advice cannot change."""
    return "".join(rendered(line, view) for line in _scores(result))


def not_graded(message: str, max_score: float | None) -> str:
    """Return nothing, for the message is on standard error already."""
    return ""


def of_skill(result: Result, skill: str) -> str:
    """Return as plain text the problems that cost a skill points."""
    problems = [problem for problem in result.problems if skill in problem.skills]
    return "\n\n".join(f"{inert(p.case)}:\n{explanation(p)}" for p in problems[:_MOST_PROBLEMS])


def of_case(result: Result, case: CaseResult) -> str:
    """Return as plain text why a case failed."""
    problems = [explanation(problem) for problem in result.problems if problem.case == case.name]
    return "\n\n".join(problems) or inert(case.message) or "A hidden case fails."


def _scores(result: Result) -> list[Line]:
    """Return the report's first part: the total, a row for each skill, and the count of cases."""
    at = f" at {result.commit[:10]}" if result.commit else ""
    heading = f"{result.exercise}: {result.entry}{at} scores {result.score} / {result.max_score}"
    lines = [*paragraph(heading, colour=BOLD), BLANK]
    name_width = max(len(skill.name) for skill in result.skills)
    for skill in result.skills:
        lines += _skill(skill, name_width)
    return [*lines, BLANK, *paragraph(_summary(result))]


def _skill(skill: SkillResult, name_width: int) -> list[Line]:
    """Return a skill's row, with its description wrapped in the last column."""
    is_done = skill.score == skill.max_score
    box, colour = ("[x]", GREEN) if is_done else ("[ ]", RED)
    row = f"  {box} {skill.name:{name_width}}  {skill.score:>5} / {skill.max_score:<5} "
    first, *rest = wrapped(skill.about, " " * len(row))
    return [Line(text, colour) for text in ((row + first.strip()).rstrip(), *rest)]


def _summary(result: Result) -> str:
    passed = sum(case.passed for case in result.cases)
    notes = [f"{passed} of {len(result.cases)} cases pass."]
    if nearly := sum(case.has_right_answer for case in result.cases):
        right = f"{passed + nearly} of {len(result.cases)} cases have the right answer."
        notes = [right, f"In {nearly} of them, the presentation differs."]
    if hidden := [c.passed or c.has_right_answer for c in result.cases if c.hidden]:
        verb = "have it" if nearly else "pass"
        notes.append(f"Of the hidden ones, {sum(hidden)} of {len(hidden)} {verb}.")
    if result.withheld_cases:
        notes.append(f"Another {result.withheld_points} points rest on hidden cases.")
    if skipped := sum(case.status is Status.SKIPPED for case in result.cases):
        notes.append(f"{skipped} were skipped, as it was stuck.")
    if result.review:
        notes.append("A person should look at this result.")
    return " ".join(notes)


def _problems(result: Result, view: View) -> list[Line]:
    """Return the report's second part: the first problems, and how to see more."""
    if not result.problems:
        return []
    shown = [_next_step(result)] if view.next_step_only else [*result.problems[:_MOST_PROBLEMS]]
    lines: list[Line] = []
    hints_shown = set()
    for number, problem in enumerate(shown, 1):
        opening = "Fix this next:" if view.next_step_only else f"{number}."
        heading = f"{opening} {problem.case} ({_cost(problem)})"
        lines += [BLANK, *paragraph(heading, colour=BOLD)]
        lines += problem_lines(problem, with_hint=problem.hint not in hints_shown)
        hints_shown.add(problem.hint)
    if more := len(result.problems) - len(shown):
        advice = " Add --all to see every one." if view.next_step_only else ""
        lines += [BLANK, Line(f"{more} more to fix after that.{advice}")]
    return lines + _how_to_see_first(shown, view)


def _cost(problem: Problem) -> str:
    skills = ", ".join(problem.skills)
    return f"presentation, in {skills}" if problem.finding.is_presentation else f"costs {skills}"


def _next_step(result: Result) -> Problem:
    """Return the problem to fix first. Functions come in the exercise's order, helpers first."""
    first = min(result.problems, key=_order_of_work)
    if first.whole_program or first.hidden:
        return first
    places = {case.name: at for at, case in enumerate(result.cases)}
    alike = (
        problem
        for problem in result.problems
        if _order_of_work(problem) == _order_of_work(first)
        and not (problem.whole_program or problem.hidden)
    )
    return min(alike, key=lambda problem: places.get(problem.case, 0))


def _order_of_work(problem: Problem) -> tuple[int, ...]:
    """Return a key that puts faults first, then the stubs from the top down, then presentation."""
    finding = problem.finding
    place = (finding.cell, finding.cell_line or finding.line)
    return finding.is_presentation, *(place if finding.cause is Cause.NOT_WRITTEN else (0, 0))


def _how_to_see_first(shown: list[Problem], view: View) -> list[Line]:
    """Return the command that shows the first problem's case in full, where that would help."""
    first = shown[0]
    if not view.command or first.hidden or view.transcript or view.diff:
        return []
    # Double quotes work in every shell, so long as the name needs nothing escaped.
    if set(first.case) & set('"$`\\!%'):
        return []
    opening = "To see that case in full:" if len(shown) == 1 else "To see the first in full:"
    return [BLANK, Line(opening), Line(f'  {view.command} --case "{first.case}" --transcript')]
