"""Makes the review's pages: those of the report with their forms, and the ones that only it has."""

import contextlib
from collections import Counter
from datetime import datetime
from typing import NamedTuple

from grader.classroom.marking.marks import Item
from grader.classroom.pages.templating import render
from grader.classroom.students import Student
from grader.classroom.table import as_csv
from grader.errors import GraderError
from grader.review import decisions, marking
from grader.review.desk import Desk
from grader.review.forms import Fields
from grader.shapes import Entry

_CHANGES_ON_A_PAGE = 100


class Editing(NamedTuple):
    """What the forms of a student's page need."""

    rubric: list[Item]
    earlier: list[str]  # Comments.
    entry: Entry
    seen: str  # The version of that.
    due: str
    handed_in: str


def page(path: str, desk: Desk) -> str:
    sort, _, name = path.partition("/")
    if sort == "student":
        return _student(desk.position_of(name), desk)
    if sort == "history":
        return _history(int(name) if name.isdecimal() and len(name) < 12 else None, desk)
    if path == "rows":
        return desk.rows.as_json(desk.students)
    if path == "rubric":
        return _rubric(desk)
    if path == "hand-back":
        return _hand_back(desk)
    if found := desk.pages.page(path):
        return found
    raise GraderError("There is no such page. The class may have been graded again.")


def warm_up(desk: Desk) -> None:
    """Compile a student's templates and lexer now, so that the first page is as quick as any."""
    with contextlib.suppress(GraderError):
        _student(next((at for at, one in enumerate(desk.students) if one.key), 0), desk)


def preview(action: str, fields: Fields, summary: str, after: list[Student], desk: Desk) -> str:
    """Return the dialogue that lists whose score a change would move."""
    before = {student.stem: student.score for student in desk.students}
    moves = [(one, before.get(one.stem)) for one in after if one.score != before.get(one.stem)]
    student = desk.students[desk.position_of(fields["student"])] if "student" in fields else None
    values = {"action": action, "fields": dict(fields), "summary": summary, "student": student}
    is_marked = {one.stem for one in desk.students if one.final and not one.final.unmarked}
    unmarked = [one for one in after if one.stem in is_marked and one.final and one.final.unmarked]
    return render("preview", **values, moves=moves, unmarked=len(unmarked))


def marks_sheet(desk: Desk) -> str:
    """Return a CSV file that `--marks` takes, with no marks filled in."""
    blank = [None] * (len(desk.policy.by_hand) + 1)
    header = ["student", "id", "name", "status", *desk.policy.by_hand, "comment"]
    rows = (
        [s.owner.student, s.owner.id, s.name, "to do" if s.final.unmarked else "marked", *blank]
        for s in desk.students
        if s.final
    )
    return "\ufeff" + as_csv([header, *rows])


def _student(at: int, desk: Desk) -> str:
    student, entry, policy = desk.students[at], desk.scorer.entry(at), desk.policy

    def shown(moment: datetime | None) -> str:
        if moment and moment.tzinfo and policy.deadlines.zone:
            moment = moment.astimezone(policy.deadlines.zone)
        return moment.strftime("%Y-%m-%d %H:%M") if moment else ""

    editing = Editing(
        rubric=desk.store.marks.rubric(),
        earlier=desk.earlier_comments(),
        entry=entry,
        seen=decisions.version_of(entry),
        due=shown(policy.deadlines.deadline_of(entry)),
        handed_in=shown(student.owner.submitted),
    )
    return desk.student_pages.page(student, desk.journal.work_of(student), editing)


def _rubric(desk: Desk) -> str:
    holders = Counter(item.id for student in desk.students for item in student.marking.items)
    rubric = desk.store.marks.rubric()
    return render(
        "rubric", policy=desk.policy, rubric=rubric, holders=holders, seen_of=marking.version_of
    )


def _history(before: int | None, desk: Desk) -> str:
    changes = [
        (
            change,
            f"{datetime.fromtimestamp(change.time):%d %b %H:%M}",
            desk.with_refs(change.students),
        )
        for change in desk.store.history(_CHANGES_ON_A_PAGE, before)
    ]
    return render("history", changes=changes)


def _hand_back(desk: Desk) -> str:
    has_lms = desk.saved.lms_table is not None
    without_row = [one for one in desk.pages.graded if has_lms and one.owner.row is None]
    values = {"folder": str(desk.folder.path), "unused": desk.scorer.unused()}
    return render("hand-back", the=desk.pages, without_row=without_row, **values)
