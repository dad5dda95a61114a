"""Where two values first differ, and how, in words."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from grader.compare import words
from grader.compare.pairing import Pairing
from grader.compare.values.display import WHOLE, show
from grader.model.value import Item, Value

SHORT = 60  # Characters. A longer value is not shown whole, only the place where it differs.
_LONGEST_PLACE = 100
_ROOM = 120  # Characters to show of a part.


class Place(NamedTuple):
    """A way down from the whole value, as its last step and the place before that."""

    parent: Place | None
    step: str  # "[2]", "['key']", ".name", or words such as "row 3".
    noun: str = ""  # What to call the place, if all of its steps are of this sort.

    def __str__(self) -> str:
        places: list[Place] = []
        place: Place | None = self
        while place:
            places.append(place)
            place = place.parent
        text = ""
        for step, run in itertools.groupby(place.step for place in reversed(places)):
            if text and not step.startswith(("[", ".")):
                text += ", "
            count = len(list(run))
            text += step * count if count < 4 else f"{step} ({count} times)"
        text = words.clipped(text, len(text) - _LONGEST_PLACE // 2, _LONGEST_PLACE)
        is_uniform = self.noun and all(place.noun == self.noun for place in places)
        return f"the {self.noun} {text}" if is_uniform else text


class Difference(NamedTuple):
    place: Place | None  # None for the whole value.
    fault: str  # What is there, and what should be: "3, where 4 is right."
    verb: str = "has"
    is_whole_value: bool = False  # `fault` shows both values in full.
    remark: str = ""  # For the student, and no part of the evidence.

    def sentence(self) -> str:
        subject = f"At {self.place} it" if self.place else "It"
        return f"{subject} {self.verb} {self.fault}"


class Explainer:
    """Puts into words the differences between two particular values."""

    def __init__(self, expected: Value, actual: Value) -> None:
        self._expected, self._actual = expected, actual

    def are_short(self, expected: Item, actual: Item) -> bool:
        """Return whether both items are short enough to be shown whole."""
        texts = show(self._expected, expected, _ROOM), show(self._actual, actual, _ROOM)
        return max(map(len, texts)) <= SHORT

    def mismatch(self, place: Place | None, expected: Item, actual: Item) -> Difference:
        """Say that one item stands where another should."""
        return Difference(place, self._contrast(expected, actual), is_whole_value=not place)

    def wrong_length(
        self,
        place: Place | None,
        expected: Sequence[Item],
        actual: Sequence[Item],
        noun: str,
        differs_at: int,
    ) -> Difference:
        """Say how many items there are, and which is the first that is missing or too many."""
        count = f"1 {noun}" if len(actual) == 1 else f"{len(actual)} {noun}s"
        if len(actual) < len(expected):
            first = f"should be {brief(self._expected, expected[differs_at])}"
        else:
            first = f"should not be {brief(self._actual, actual[differs_at])}"
        fault = f"{count}, not {len(expected)}. {noun.title()} {differs_at} {first}."
        return Difference(place, fault, remark=" (The first is 0.)" if differs_at else "")

    def left_over(
        self,
        place: Place | None,
        pairing: Pairing,
        expected: Sequence[Item],
        actual: Sequence[Item],
        noun: str,
    ) -> Difference | None:
        """Say which member or key is missing or too many, if one is."""
        missing, extra = pairing.missing, pairing.extra
        if missing is not None and extra is not None:
            return Difference(place, noun + self._contrast(expected[missing], actual[extra]))
        if missing is not None:
            fault = f"{noun}{brief(self._expected, expected[missing])}."
            return Difference(place, fault, verb="lacks")
        if extra is not None:
            fault = f"{noun}{brief(self._actual, actual[extra])}, which should not be there."
            return Difference(place, fault)
        return None

    def _contrast(self, expected: Item, actual: Item) -> str:
        for room in (_ROOM, WHOLE):  # Two long members may start alike.
            wanted, found = show(self._expected, expected, room), show(self._actual, actual, room)
            if wanted != found:
                break
        return contrast(wanted, found)


def brief(value: Value, item: Item) -> str:
    """Return the start of an item's text."""
    return words.clipped(show(value, item, _ROOM))


def contrast(expected: str, actual: str) -> str:
    """Return "ACTUAL, where EXPECTED is right.", each clipped around their first difference."""
    at = words.first_difference(expected, actual)
    text = f"{words.clipped(actual, at)}, where {words.clipped(expected, at)} is right."
    if (expected + actual).isascii():
        return text
    return text + words.invisible_difference(expected, actual)
