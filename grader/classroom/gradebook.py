"""The class's own gradebook, the feedback archive, and what a regrade changed."""

from __future__ import annotations

import contextlib
import csv
import io
import zipfile
from pathlib import Path

from grader import storage
from grader.classroom.policy import Policy
from grader.classroom.students import Student
from grader.classroom.table import as_csv
from grader.errors import GraderError
from grader.intake.files import is_safe_name

_FIRST = ["student", "id", "score", "max_score", "status", "raw_score"]
_LAST = ["days_late", "late_penalty", "adjustment", "reason", "note"]


def gradebook(students: list[Student], policy: Policy) -> str:
    names = [*(skill.name for skill in policy.suite.skills), *policy.by_hand]
    parts = [f"{name} points" if name in _FIRST + _LAST else name for name in names]
    rows: list[list[object]] = [[*_FIRST, *parts, *_LAST]]
    for student in students:
        figures: list[object] = [None] * (len(parts) + len(_LAST))
        if final := student.final:
            figures = [student.summary["score"], *student.summary["skills"], *final.marks.values()]
            figures += [final.days_late, final.penalty, final.adjustment, final.reason]
        who = [student.owner.student, student.owner.id]
        rows.append([*who, student.score, policy.max_score, student.status, *figures, student.note])
    return as_csv(rows)


def moved(old: Path, new: str) -> list[str]:
    """A line for each student whose score differs from that in the earlier gradebook."""

    def scores(text: str) -> dict[tuple[str, str], str]:
        return {
            (row["student"], row["id"]): row["score"] for row in csv.DictReader(io.StringIO(text))
        }

    before = {}
    with contextlib.suppress(OSError, KeyError, csv.Error):  # There is none, or it is not ours.
        before = scores(old.read_text("utf-8-sig", "replace"))
    return [
        f"{who[0]}: {before[who] or 'no score'} -> {score or 'no score'}"
        for who, score in scores(new).items()
        if before.get(who, score) != score
    ]


def write_feedback_zip(path: Path, students: list[Student], folder: Path) -> None:
    with (
        storage.replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for student in students:
            name = student.owner.feedback if is_safe_name(student.owner.feedback) else ""
            if student.status != "missing":
                content = storage.read_bytes(f"{folder}/{student.stem}.txt")
                archive.writestr(name or f"{student.stem}.txt", content)


def make_folder(out: Path, sources: list[str]) -> None:
    if any(out.resolve() == Path(source).resolve() for source in sources):
        raise GraderError("--out must be a folder of its own, not one of the sources.")
    (out / "students").mkdir(parents=True, exist_ok=True)
    for left_by_a_kill in (*out.glob("*.????????.part"), *out.glob("students/*.????????.part")):
        left_by_a_kill.unlink()
