"""Checks those who handed in against the lists that the instructor has."""

from collections import Counter
from typing import NamedTuple

from grader.classroom.ids import Id
from grader.classroom.matching import Matching, match
from grader.classroom.owner import Owner
from grader.classroom.people import Person
from grader.classroom.policy import Policy
from grader.classroom.teams import Teams


class Attendance(NamedTuple):
    """Who is in the class."""

    owners: list[Owner]  # Those who handed in, in their order, and then the missing.
    handins: list[int]  # Which hand-in each of the former has. A team's members share one.
    doubts: dict[int, str]  # What the instructor should check, by position in `owners`.


class Roll(NamedTuple):
    """The people on the roster, if there is one, and those in the LMS's gradebook."""

    roster: list[Person] | None
    gradebook: list[Person]

    def ids(self) -> list[Id]:
        """Return the ids of everyone on either list."""
        return [one for person in (*self.gradebook, *(self.roster or ())) for one in person.ids]

    def call(self, owners: list[Owner], policy: Policy) -> Attendance:
        """Add what the lists know to those who handed in, and find the missing and the doubtful."""
        roster, gradebook = self.roster or [], self.gradebook
        owners, handins = self._with_team_members(owners)
        # Either list may have the id by which the other knows a student.
        helped = _all_known_as(owners, gradebook, match(owners, gradebook), policy)
        on_roster = match(helped, roster)
        owners = _all_known_as(owners, roster, on_roster, policy)
        in_gradebook = match(owners, gradebook)

        doubts = {}
        if roster:
            unlisted = set(range(len(owners))) - set(on_roster.pairs)
            doubts = dict.fromkeys(unlisted, "Not on the roster.")
        doubts |= _doubts(helped, roster, on_roster) | _doubts(owners, gradebook, in_gradebook)

        owners = _all_known_as(owners, gradebook, in_gradebook, policy)
        for at, person in in_gradebook.pairs.items():
            if not (at in on_roster.doubts and on_roster.doubts[at].is_conflict):
                owners[at] = owners[at]._replace(row=gradebook[person].row)
        missing = _missing(_absent(roster, on_roster), _absent(gradebook, in_gradebook), policy)
        return Attendance(owners + missing, handins, doubts)

    def _with_team_members(self, owners: list[Owner]) -> tuple[list[Owner], list[int]]:
        """Return the owners with each team's members in its place, and where each came from."""
        in_gradebook, on_roster = Teams(self.gradebook), Teams(self.roster or [])
        students, origins = [], []
        for at, owner in enumerate(owners):
            for student in in_gradebook.members_of(owner) or on_roster.members_of(owner) or [owner]:
                students.append(student)
                origins.append(at)
        return students, origins


def _doubts(owners: list[Owner], people: list[Person], found: Matching) -> dict[int, str]:
    """Return the questions of a matching, and one for both of two owners who fit one person."""
    doubts = {at: doubt.question for at, doubt in found.doubts.items()}
    owner_of = {person: owner for owner, person in found.pairs.items()}
    unmatched = [at for at in range(len(owners)) if at not in found.pairs and at not in doubts]
    for at, person in match([owners[at] for at in unmatched], people).pairs.items():
        if person in owner_of:
            one, other = unmatched[at], owner_of[person]
            doubts[one] = f"May be the same student as {owners[other].student}."
            doubts[other] = f"May be the same student as {owners[one].student}."
    return doubts


def _absent(people: list[Person], found: Matching) -> list[Person]:
    """Return the people with no work, except where there is doubtful work enough for them all."""
    present = set(found.pairs.values())
    for candidates, works in Counter(doubt.people for doubt in found.doubts.values()).items():
        if works >= len(candidates):
            present |= candidates
    return [person for at, person in enumerate(people) if at not in present]


def _missing(on_roster: list[Person], in_gradebook: list[Person], policy: Policy) -> list[Owner]:
    """Return the absent people of both lists, and those who are on both only once."""

    def as_owner(person: Person) -> Owner:
        return _known_as(Owner(person.name, has_name=person.has_name), person, policy)

    missing = list(map(as_owner, on_roster))
    on_both = match(missing, in_gradebook)
    missing = _all_known_as(missing, in_gradebook, on_both, policy)
    return missing + list(map(as_owner, _absent(in_gradebook, on_both)))


def _all_known_as(
    owners: list[Owner], people: list[Person], found: Matching, policy: Policy
) -> list[Owner]:
    return [
        _known_as(owner, people[found.pairs[at]], policy) if at in found.pairs else owner
        for at, owner in enumerate(owners)
    ]


def _known_as(owner: Owner, person: Person, policy: Policy) -> Owner:
    """Return an owner with the name, ids and time that a list has for them."""
    if person.ids and not owner.id:
        owner = owner._replace(id=person.ids[0].text, id_kind=person.ids[0].kind)
    if person.submitted and not owner.submitted:
        owner = owner._replace(submitted=policy.deadlines.time_of(person.submitted))
    if person.has_name:
        owner = owner._replace(listed_name=person.name)
    return owner._replace(listed_ids=person.ids + owner.listed_ids)
