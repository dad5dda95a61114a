"""The instructor's decisions: those in the policy file, and those made in the review."""

import copy
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from grader.classroom.deadlines import Deadlines
from grader.classroom.marking.marks import Item, Marks, Sort
from grader.classroom.matching import match_keys
from grader.classroom.owner import Owner
from grader.exercise.yaml_file import read_yaml
from grader.model.verdict import Presentation
from grader.score.points import points
from grader.shapes import Entry, Fields, Flag, MapOf, Number, OneOrMore, YamlShape, nearest
from grader.suite import Suite
from grader.suite.case import Case

_TEXT, _POINTS = YamlShape(), Number(0, 1e6)
_STUDENT = Fields({
    "extension": (_TEXT, "A later deadline, or a length such as `2 days`."),
    "submitted": (_TEXT, "When it was handed in, where the download does not say."),
    "marks": (MapOf(_POINTS), "Points marked by hand."),
    "adjust": (Number(-1e6, 1e6), "Points to add or take off."),
    "reason": (_TEXT, "Why. The student sees this."),
    "program": (_TEXT, "Which to grade, where there is more than one."),
})  # fmt: skip
_POLICY = Fields({
    "deadline": (_TEXT, "Such as 2027-03-01 23:59."),
    "timezone": (_TEXT, "Such as Europe/Paris."),
    "late_penalty": (Fields({
        "percent_per_day": (Number(0, 100), "Taken off the score for each day begun."),
        "grace_minutes": (Number(0, 1e6), "Lateness that is overlooked."),
        "at_most_percent": (Number(0, 100), "The largest penalty."),
    }, required=("percent_per_day",)), "What lateness costs."),
    "last_commit_before_deadline": (Flag(), "Grade each repository as it was at the deadline."),
    "waive": (OneOrMore(_TEXT), "Cases that count as passed for everyone."),
    "by_hand": (MapOf(_POINTS), "What is marked by hand, with its points."),
    "students": (MapOf(_STUDENT), "By name or id."),
})  # fmt: skip
FULL_MARKS = "full"  # In place of a typed mark: whatever its criterion is worth.
PRESENTATION = "presentation"  # In place of an aspect: all differences in presentation.


class FinalScore(NamedTuple):
    """A student's score under the policy, and what went into it."""

    score: float
    marks: dict[str, float | None]  # Marked by hand. None where that is still to do.
    typed: tuple[str, ...]  # The criteria whose marks do not come from items.
    days_late: int
    penalty: float
    adjustment: float
    reason: str  # For the adjustment.
    extension: str
    credit: float  # What rubric items add to the raw score.
    is_undated: bool  # It is late and that costs points, but nobody has said how late.

    @property
    def unmarked(self) -> list[str]:
        return [name for name, mark in self.marks.items() if mark is None]


class Policy:
    """A checked policy file, or the defaults where there is none, with `marks` on top of it.

    Methods that take an `entry` want the student's own part of the file, which `entries` finds.
    """

    def __init__(self, path: str | None, suite: Suite, marks: Marks) -> None:
        self.path, self.marks = path, marks
        self._top = top = read_yaml(path, _POLICY) if path else Entry()
        self.by_hand: dict[str, float] = dict(top.get("by_hand", {}))
        self.criteria_in_file = tuple(self.by_hand)
        for name, most in marks.values(Sort.CRITERION).items():
            self.by_hand.setdefault(name, most)
        self.max_raw_score = points(sum(skill.points for skill in suite.skills))
        self.max_score = points(self.max_raw_score + sum(self.by_hand.values()))
        self.deadlines = Deadlines(top)
        self.waived_in_file: tuple[str, ...] = top.get("waive", ())
        self.waived = self._waivers(suite)
        self.accepted = dict(sorted(marks.values(Sort.ACCEPTED).items()))
        self.suite = self._with_decisions(suite)
        for entry in top.get("students", {}).values():
            self.check(entry)

    def entries(self, owners: list[Owner]) -> list[Entry]:
        """Return each student's own entry. One that fits nobody is an error: it would be lost."""
        written: Entry = self._top.get("students", Entry())
        keys = list(written)
        teams = list(dict.fromkeys(owner.team for owner in owners if owner.team))
        pairs = match_keys([*owners, *(Owner(name, number) for name, number in teams)], keys)
        for at in set(range(len(keys))) - set(pairs.values()):
            known = (name for owner in owners for name in (owner.student, owner.id) if name)
            advice = nearest(keys[at], dict.fromkeys(known))[:300]
            written.fail(
                keys[at], f"`{keys[at]}` is not the name or id of just one student. {advice}"
            )
        found = {at: written[keys[key]] for at, key in pairs.items()}
        of_team = {team: found.get(at) for at, team in enumerate(teams, len(owners))}
        return [_merged(of_team.get(owner.team), found.get(at)) for at, owner in enumerate(owners)]

    def final(
        self, raw: float, owner: Owner, entry: Entry, items: Sequence[Item] = ()
    ) -> FinalScore:
        """Return the raw score, credit and marks, less the late penalty, plus the adjustment."""
        marks = self.marks_from(entry, items)
        credited = _with_items(raw, "", items, self.max_raw_score)
        earned = sum(Decimal(str(amount or 0)) for amount in (credited, *marks.values()))
        submitted = self.deadlines.submitted(owner, entry)
        days_late = self.deadlines.days_late(submitted, entry)
        penalty = earned * self.deadlines.penalty_percent(days_late) / 100
        adjustment = entry.get("adjust", 0)
        return FinalScore(
            score=_rounded(max(Decimal(0), earned - penalty + Decimal(str(adjustment)))),
            marks=marks,
            typed=tuple(entry.get("marks", ())),
            days_late=days_late,
            penalty=_rounded(penalty),
            adjustment=adjustment,
            reason=entry.get("reason", ""),
            extension=entry.get("extension", ""),
            credit=points(credited - raw),
            is_undated=self.deadlines.penalises_lateness()
            and owner.late
            and not (submitted or "extension" in entry),
        )

    def marks_from(self, entry: Entry, items: Sequence[Item]) -> dict[str, float | None]:
        """Return each criterion's mark: the typed one, or else its points less those of items."""
        marks: dict[str, float | None] = {}
        for name, most in self.by_hand.items():
            typed = entry.get("marks", {}).get(name)
            if typed == FULL_MARKS:
                marks[name] = most
            elif typed is not None:
                marks[name] = typed if typed <= most else None  # Its points have been lowered.
            elif any(item.criterion == name for item in items):
                marks[name] = _with_items(most, name, items, most)
            else:
                marks[name] = None
        return marks

    def _waivers(self, suite: Suite) -> tuple[str, ...]:
        names = [case.name for case in suite.cases]
        for name in self.waived_in_file:
            if name not in names:
                self._top.fail("waive", f"there is no case `{name}`. {nearest(name, names[:200])}")
        waived = {*self.waived_in_file, *self.marks.values(Sort.WAIVER)}
        return tuple(name for name in names if name in waived)

    def _with_decisions(self, suite: Suite) -> Suite:
        """Return the suite with the waivers, and the differences that are accepted."""
        accepted = self.accepted.values()
        aspects = tuple(sorted({one["aspect"] for one in accepted if "aspect" in one}))
        return suite._replace(
            cases=tuple(_accepting(case, aspects) for case in suite.cases),
            waived=self.waived,
            accepted=frozenset(output for one in accepted for output in one.get("outputs", ())),
        )

    def check(self, entry: Entry) -> None:
        """Raise ExerciseError if anything is wrong with one student's entry."""
        if entry.get("adjust") and not entry.get("reason"):
            entry.fail("adjust", "an adjustment needs a `reason`.")
        for name, mark in entry.get("marks", {}).items():
            if name not in self.by_hand:
                entry.fail("marks", f"`{name}` is not in `by_hand`. {nearest(name, self.by_hand)}")
            if mark > self.by_hand[name]:
                entry.fail("marks", f"`{name}` is worth at most {self.by_hand[name]}, not {mark}.")
        self.final(0, Owner(""), entry)  # Its dates must be readable before anyone is graded.


def _accepting(case: Case, aspects: tuple[str, ...]) -> Case:
    if PRESENTATION in aspects:
        case = case._replace(presentation=Presentation.FREE)
    return case._replace(ignore=case.ignore + tuple(a for a in aspects if a != PRESENTATION))


def _with_items(start: float, criterion: str, items: Sequence[Item], most: float) -> float:
    """Return some points plus those of a criterion's items, kept between 0 and `most`."""
    total = start + sum(item.points for item in items if item.criterion == criterion)
    return points(min(max(total, 0), most))


def _merged(of_team: Entry | None, own: Entry | None) -> Entry:
    """Return a team's entry with a member's own on top of it."""
    if not (of_team and own):
        return own or of_team or Entry()
    merged = copy.copy(of_team)
    merged.update(own)
    merged.places = of_team.places | own.places
    merged["marks"] = {**of_team.get("marks", {}), **own.get("marks", {})}
    return merged


def _rounded(amount: Decimal) -> float:
    return points(float(amount.quantize(Decimal("0.01"), ROUND_HALF_UP)))
