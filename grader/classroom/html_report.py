"""report.html: one offline file. Students' text reaches it only as JSON, and is shown as text."""

from __future__ import annotations

import base64
import hashlib
import json
from pathlib import Path

from grader import storage
from grader.classroom.journal import Journal
from grader.classroom.policy import Policy
from grader.classroom.students import Student

_PAGE = Path(__file__).parent / "page"


def write_report(
    path: Path,
    students: list[Student],
    policy: Policy,
    journal: Journal,
    similar: list[dict[str, object]] | None,
) -> None:
    style, script = ((_PAGE / name).read_text("utf-8") for name in ("report.css", "report.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = (_PAGE / "report.html").read_text("utf-8").replace("@style@", style)
    groups: dict[str, dict[str, object]] = {}
    with storage.replacing(path) as file:
        file.write(page.replace("@digest@", digest).encode())
        # One block per student, streamed out here and parsed by the browser only when opened.
        for at, student in enumerate(students):
            if student.key:
                outcome = journal.get(student.key)
                file.write(_block(f"detail-{at}", outcome["detail"]))
                for cause in outcome["summary"]["causes"]:
                    groups.setdefault(cause["key"], {**cause, "first": at})
        suite = policy.suite
        overview = {
            "title": suite.title,
            "max_score": policy.max_score,
            "skills": [{"name": skill.name, "points": skill.points} for skill in suite.skills],
            "cases": [{"name": case.name, "hidden": case.hidden} for case in suite.cases],
            "students": list(map(_row, students)),
            "groups": list(groups.values()),
            "similar": similar,
        }
        file.write(_block("overview", overview) + f"<script>{script}</script>\n".encode())


def _row(student: Student) -> dict[str, object]:
    summary = student.summary
    return {
        "name": student.owner.student,
        "id": student.owner.id,
        "status": student.status,
        "note": student.note,
        "score": student.score,
        "raw": summary.get("score"),
        **{key: summary.get(key, []) for key in ("skills", "failed", "causes")},
    }


def _block(name: str, data: object) -> bytes:
    inert = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{inert}</script>\n'.encode()
