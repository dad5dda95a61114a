"""The policy's part on time: when each student's work is due, and what lateness costs."""

import re
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from zoneinfo import ZoneInfo

from grader.classroom.dates import days_begun, later_by, parse_moment
from grader.classroom.owner import Owner
from grader.shapes import Entry

# Any cut-off makes intake read a local clone through git, which gives the time of its commit.
_FAR_OFF = "2099-01-01T00:00:00Z"


class Deadlines:
    """The checked dates of a policy file, whose keys are in `top`.

    Methods that take an `entry` want one student's own part of that file.
    """

    def __init__(self, top: Entry) -> None:
        self._top = top
        self.zone = self._time_zone()
        self.deadline: datetime | None = None
        if "deadline" in top:
            self.deadline = self._moment(top, "deadline")
            self.zone = self.zone or self.deadline.tzinfo
        for key in ("late_penalty", "last_commit_before_deadline"):
            if top.get(key) and not self.deadline:
                top.fail(key, f"`{key}` needs a `deadline`.")

    def cut_off(self, entry: Entry) -> str:
        """Return the date that a repository's commit must precede, where dates matter at all."""
        deadline = self.deadline_of(entry)
        if deadline and self._top.get("last_commit_before_deadline"):
            return deadline.isoformat()
        return _FAR_OFF if "late_penalty" in self._top else ""

    def submitted(self, owner: Owner, entry: Entry) -> datetime | None:
        return self._moment(entry, "submitted") if "submitted" in entry else owner.submitted

    def time_of(self, text: str) -> datetime | None:
        """Return a time that an LMS wrote, or None if it cannot be read."""
        try:
            return parse_moment(re.sub(r"^[A-Za-z]+day, ", "", text), self.zone)
        except ValueError:
            return None

    def penalises_lateness(self) -> bool:
        return "late_penalty" in self._top

    def penalty_percent(self, days_late: int) -> Decimal:
        rule = self._top.get("late_penalty", {})
        per_day, most = rule.get("percent_per_day", 0), rule.get("at_most_percent", 100)
        return min(days_late * Decimal(str(per_day)), Decimal(str(most)))

    def days_late(self, submitted: datetime | None, entry: Entry) -> int:
        """Count the days begun since the student's deadline, once the grace has run out."""
        deadline = self.deadline_of(entry)
        if not (deadline and submitted):
            return 0
        # As timestamps, because Python subtracts times of one zone by the clock on the wall.
        handed_in = submitted.replace(tzinfo=submitted.tzinfo or self.zone)
        late = handed_in.timestamp() - deadline.timestamp()
        grace = 60 * self._top.get("late_penalty", {}).get("grace_minutes", 0)
        return days_begun(deadline.astimezone(self.zone), handed_in) if late > grace else 0

    def deadline_of(self, entry: Entry) -> datetime | None:
        """Return one student's deadline, with their extension if they have one."""
        if "extension" not in entry:
            return self.deadline
        if not self.deadline:
            entry.fail("extension", "an extension needs a `deadline`.")
        length = re.fullmatch(
            r"(?i)(\d{1,3}(?:\.\d+)?) *(minute|hour|day|week)s?", entry["extension"]
        )
        if length:
            deadline = self.deadline.astimezone(self.zone)
            return later_by(deadline, float(length[1]), length[2].lower())
        return self._moment(entry, "extension")

    def _time_zone(self) -> tzinfo | None:
        name = self._top.get("timezone")
        try:
            return (UTC if name.upper() == "UTC" else ZoneInfo(name)) if name else None
        except KeyError, ValueError, OSError:
            self._top.fail("timezone", f"`{name}` is not a time zone such as America/Chicago.")

    def _moment(self, entry: Entry, key: str) -> datetime:
        try:
            return parse_moment(entry[key], self.zone)
        except ValueError as error:
            entry.fail(key, str(error))
