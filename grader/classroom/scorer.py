"""Takes each student from their raw score to their final one, by the policy and the marks."""

import copy

from grader.classroom.marking.marks import Edits, Held, Key, Sort, later_of, override
from grader.classroom.marking.refs import person_of, refs_of
from grader.classroom.notes import Concern, Note
from grader.classroom.owner import Owner
from grader.classroom.policy import FinalScore, Policy
from grader.classroom.students import Student
from grader.shapes import Entry


class Scorer:
    """Applies a policy to one class. `at` is always a position in `owners`.

    It reads the marks anew each time, so it follows any change but one to the policy's own parts.
    """

    def __init__(self, policy: Policy, owners: list[Owner]) -> None:
        self.policy, self.owners = policy, owners
        self.refs = refs_of(owners, policy.marks.students())
        self._written = policy.entries(owners)

    def entry(self, at: int) -> Entry:
        """Return a student's part of the policy file, with what was decided in the review."""
        written, marks = self._written[at], self.policy.marks
        settings, typed = (marks.values(sort, self.refs[at]) for sort in (Sort.SETTING, Sort.MARK))
        if not (settings or typed):
            return written
        entry = copy.copy(written)
        entry.place, entry.places = "In the review", {}
        entry["marks"] = dict(written.get("marks", {}))
        for target, stored in ((entry, settings), (entry["marks"], typed)):
            for name, own in stored.items():
                target[name] = later_of(own, target.get(name))
                if target[name] is None:
                    del target[name]
        if not self.policy.deadlines.deadline:  # It has been taken out of the file since.
            entry.pop("extension", None)
        return entry

    def scored(self, at: int, student: Student) -> Student:
        """Return a student with their marking, their final score and all notes."""
        ref = self.refs[at]
        if student.raw_score is None:
            return student._replace(ref=ref, notes=student.findings)
        marking = self.policy.marks.marking_of(ref, student.code)
        final = self.policy.final(student.raw_score, student.owner, self.entry(at), marking.items)
        notes = [*student.findings, *self._notes_on(final, student.owner)]
        if marking.is_stale:
            notes.append(Note(Concern.CHANGED, "The work has changed since it was marked."))
        return student._replace(ref=ref, marking=marking, final=final, notes=tuple(notes))

    def all_scored(self, students: list[Student]) -> list[Student]:
        return [self.scored(at, student) for at, student in enumerate(students)]

    def marks_of(self, at: int) -> dict[str, float | None]:
        """Return a student's mark for each criterion, whether or not they have been graded."""
        items = self.policy.marks.marking_of(self.refs[at], "").items
        return self.policy.marks_from(self.entry(at), items)

    def typed_mark(self, at: int, criterion: str, mark: float | str | None, code: str) -> Edits:
        """Return the edit that gives a student a mark, or with None takes a typed one away."""
        in_file = self._written[at].get("marks", {}).get(criterion)
        return {Key(Sort.MARK, criterion, self.refs[at]): Held(override(mark, in_file), code)}

    def setting(self, at: int, name: str, value: object) -> Edits:
        """Return the edit that sets one of the policy's keys for a student, or with None none."""
        stored = override(value, self._written[at].get(name))
        return {Key(Sort.SETTING, name, self.refs[at]): Held(stored)}

    def basis(self) -> str:
        """Return a text that changes with all in the policy that calls for grading again."""
        policy, entries = self.policy, map(self.entry, range(len(self.owners)))
        own = [(policy.deadlines.cut_off(entry), entry.get("program", "")) for entry in entries]
        usual = policy.deadlines.cut_off(Entry()), ""
        unusual = [(at, pair) for at, pair in enumerate(own) if pair != usual]
        zone = str(policy.deadlines.zone)
        return repr((sorted(policy.waived), policy.accepted, zone, usual, unusual))

    def unused(self) -> list[str]:
        """Return what has been entered and is kept, but fits nothing in the class as it is now."""
        policy, present = self.policy, set(self.refs)
        marks, cases = policy.marks, {case.name for case in policy.suite.cases}
        given = {name for who in marks.students() for name in marks.values(Sort.MARK, who)}
        given |= {item.criterion for item in marks.rubric() if item.criterion}
        gone = (person_of(who).name for who in marks.students() if who not in present)
        return [
            *(f"All for {name}, who is not surely one of these students" for name in gone),
            *(f"Marks for {name}, which is no criterion" for name in given - {*policy.by_hand}),
            *(
                f"A waiver of {name}, which is no case"
                for name in {*marks.values(Sort.WAIVER)} - cases
            ),
        ]

    def _notes_on(self, final: FinalScore, owner: Owner) -> list[Note]:
        notes = []
        if final.is_undated:
            advice = "enter it in the review, or set `submitted` in the policy"
            notes.append(
                Note(Concern.UNDATED, f"Marked late, but the download has no time: {advice}.")
            )
        elif final.days_late:
            notes.append(Note(Concern.LATE, f"Late by {final.days_late} day(s)."))
        elif owner.late and not self.policy.deadlines.penalises_lateness():
            notes.append(Note(Concern.LATE, "Marked late by the LMS. The policy has no penalty."))
        if final.unmarked:
            notes.append(Note(Concern.UNMARKED, f"Not marked yet: {', '.join(final.unmarked)}."))
        return notes
