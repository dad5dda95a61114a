"""Writes report.html: one offline file, which students' text reaches only as JSON."""

from __future__ import annotations

import base64
import hashlib
import json
from pathlib import Path
from typing import BinaryIO

from grader.classroom import render
from grader.classroom.disagreement import Disagreement
from grader.classroom.policy import Policy
from grader.classroom.record import GradedWork
from grader.classroom.students import Student
from grader.model.result import Problem
from grader.report.inert import inert
from grader.report.text import explanation

_PAGE = Path(__file__).parent / "page"


class HtmlReport:
    """A report that is written as students finish, so that the workers need not wait for it."""

    def __init__(self, file: BinaryIO, policy: Policy) -> None:
        self._file, self._policy = file, policy
        self._script = _page_part("report.js")
        self._examples: dict[str, tuple[int, dict[str, object]]] = {}  # By cause, with whose it is.
        digest = base64.b64encode(hashlib.sha256(self._script.encode()).digest()).decode()
        page = _page_part("report.html").replace("@style@", _page_part("report.css"))
        file.write(page.replace("@digest@", digest).encode())

    def add(self, at: int, work: GradedWork) -> None:
        """Write the details of the student at position `at`. A browser parses them when opened."""
        view = render.staff_view(work, self._policy.suite)
        # The example of a cause is the first in the class, whoever finishes first.
        self._examples |= {
            key: (at, _example(problem))
            for key, problem in render.distinct_problems(work.result).items()
            if key not in self._examples or at < self._examples[key][0]
        }
        self._write_block(f"detail-{at}", view._asdict())

    def finish(
        self,
        students: list[Student],
        disagreements: list[Disagreement],
        similar: list[dict[str, object]] | None,
    ) -> None:
        """Write the overview of the whole class, and the script that shows it."""
        suite = self._policy.suite
        causes = dict.fromkeys(key for student in students for key in student.causes)
        overview = {
            "title": suite.title,
            "max_score": self._policy.max_score,
            "skills": [{"name": skill.name, "points": skill.points} for skill in suite.skills],
            "cases": [{"name": case.name, "hidden": case.hidden} for case in suite.cases],
            "students": [_row(student) for student in students],
            "disagreements": [disagreement.as_text() for disagreement in disagreements],
            "groups": [self._group(key) for key in causes],
            "similar": similar,
        }
        self._write_block("overview", overview)
        self._file.write(f"<script>{self._script}</script>\n".encode())

    def _group(self, key: str) -> dict[str, object]:
        first, example = self._examples[key]
        return {"key": key, **example, "first": first}

    def _write_block(self, name: str, data: object) -> None:
        text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
        self._file.write(f'<script type="application/json" id="{name}">{text}</script>\n'.encode())


def _page_part(name: str) -> str:
    return (_PAGE / name).read_text("utf-8")


def _example(problem: Problem) -> dict[str, object]:
    return {
        "heading": inert(render.cause_of(problem)),
        "case": problem.case,
        "example": explanation(problem),
    }


def _row(student: Student) -> dict[str, object]:
    return {
        "name": student.owner.student,
        "id": student.owner.id,
        "status": student.status,
        "note": student.note,
        "score": student.score,
        "raw": student.raw_score,
        "skills": student.skill_scores,
        "failed": student.failed_cases,
        "causes": student.causes,
    }
