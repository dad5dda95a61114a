"""Keeps the values in the latest assertion. `testfiles.rewrite` has a test file hand them over."""

from __future__ import annotations

import os

from grader.run.inside.values.encode import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_SCALARS = {int, float, complex, str, bytes, bool, type(None), range}
_CONTAINERS = (list, tuple, set, frozenset, dict)
_MOST_PARTS = 100  # Of a value, that are looked at.
_LONGEST_VALUE = 20_000  # Characters.
_LONGEST_VARIABLE = 80
_MOST_VARIABLES = 30


class Operands:
    def __init__(self, test_files: tuple[str, ...], folder: str) -> None:
        self._test_files = {os.path.join(folder, *name.split("/")) for name in test_files}
        self.clear()

    def clear(self) -> None:
        self._line = 0
        self._values: list[object] = []
        self.tampering = ""

    def note(self, line: int, position: int, value: object, allows_any: bool = False) -> object:
        """Note an operand of the assertion that starts on a line, and return it."""
        if position == 0:
            self._line, self._values = line, []
        if (line, position) == (self._line, len(self._values)):
            self._values.append(value)
            if position == 1 and not allows_any and self._has_wildcard(*self._values):
                self.tampering = "gives an object that claims to equal anything"
        return value

    def report(self) -> dict[str, str]:
        """Return the fields for the operands. One that cannot be written is left out."""
        fields = {"assertion": str(self._line)}
        for position, value in enumerate(self._values):
            try:
                text = "" if hasattr(value, "__next__") else encode(value)  # That may be endless.
            except Exception:
                continue
            if len(text) < _LONGEST_VALUE:
                fields[f"operand {position}"] = text
        return fields

    def _has_wildcard(self, one: object, other: object) -> bool:
        """Return whether one side holds an object that equals anything, and the other no such."""
        if type(one) in _SCALARS and type(other) in _SCALARS:
            return False
        left, right = _objects_in(one), _objects_in(other)
        alone = (v for kind, v in (left | right).items() if (kind in left) != (kind in right))
        return any(map(self._equals_anything, alone))

    def _equals_anything(self, value: object) -> bool:
        code = getattr(type(value).__eq__, "__code__", None)
        if code and code.co_filename in self._test_files:
            return False
        try:
            answer = value == object()
            return answer is True or (type(answer) is int and answer != 0)
        except Exception:
            return False


def variables_in(frame: FrameType) -> dict[str, str]:
    """Return a field for each variable of a test that is short, plain data."""
    fields = {}
    for name, value in list(frame.f_locals.items())[:_MOST_VARIABLES]:
        is_plain = type(value) in _SCALARS or (
            type(value) in _CONTAINERS and not _objects_in(value)
        )
        is_short = not (type(value) in (str, *_CONTAINERS) and len(value) > _LONGEST_VARIABLE)
        try:
            if is_plain and is_short and len(text := repr(value)) <= _LONGEST_VARIABLE:
                fields[f"variable {name}"] = text
        except (ValueError, RecursionError):  # A number or a list too large to write.
            continue
    return fields


def _objects_in(value: object) -> dict[type, object]:
    """Return one object of each class that is not plain data, from the start of a value."""
    found: dict[type, object] = {}
    parts: list[Any] = [value]
    for part in parts:  # The list grows.
        if type(part) in _CONTAINERS:
            items = part.values() if type(part) is dict else part
            parts += (item for _, item in zip(range(_MOST_PARTS - len(parts)), items, strict=False))
        elif type(part) not in _SCALARS:
            found[type(part)] = part
    return found
