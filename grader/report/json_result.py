"""The JSON result. Scripts depend on its names: add to them, and never change one."""

from __future__ import annotations

from grader.model.result import Problem, Result
from grader.report import View
from grader.report.inert import as_json

SCHEMA = 1


def write(result: Result, view: View) -> str:
    return as_json(as_data(result, view.transcript))


def as_data(result: Result, transcripts: bool = False) -> dict[str, object]:
    cases = [
        {"name": c.name, "status": c.status, "message": c.message, "hidden": c.hidden}
        | ({"transcript": c.run.screen()} if transcripts and c.run else {})
        for c in result.cases
    ]
    return {
        "schema": SCHEMA,
        "exercise": result.exercise,
        "score": result.score,
        "max_score": result.max_score,
        "skills": [
            {"name": s.name, "score": s.score, "max_score": s.max_score} for s in result.skills
        ],
        "cases": cases,
        "problems": [_problem(problem) for problem in result.problems],
        "file": result.entry,
        "commit": result.commit or None,
        "reading": result.reading or None,
        "needs_review": result.review or None,
        "hidden_points": result.withheld_points,
        "protections": result.protections,
    }


def not_graded(message: str, max_score: float | None) -> str:
    return as_json(without_score(message))


def without_score(message: str) -> dict[str, object]:
    return {"schema": SCHEMA, "score": None, "not_graded": message}


def _problem(problem: Problem) -> dict[str, object]:
    finding = problem.finding
    return {
        "case": problem.case,
        "skills": problem.skills,
        "message": finding.message,
        "hint": problem.hint or None,
        "mistake": problem.mistake or None,
        "typed": problem.typed,
        "expected": finding.expected,
        "actual": finding.actual,
        "file": finding.file or None,
        "line": finding.line or None,
    }
