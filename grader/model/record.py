"""Frozen records.

`dataclasses` would do, but importing it and generating its methods takes about as long as all
the rest of a grading.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from typing_extensions import Self, dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda cls: cls


_KINDS: dict[str, type[Record]] = {}


@dataclass_transform(frozen_default=True)
class Record:
    """Annotate the fields, as in a dataclass. Class attributes are their defaults."""

    if TYPE_CHECKING:
        _fields: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls) -> None:
        cls._fields = tuple(cls.__annotations__)
        _KINDS[cls.__name__] = cls

    def __init__(self, *values: Any, **named: Any) -> None:
        self.__dict__.update(zip(self._fields, values, strict=False), **named)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            getattr(self, field) == getattr(other, field) for field in self._fields
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return type(self)(**{**self.__dict__, **changes})


def to_plain(value: Any) -> Any:
    """Records as data that JSON can hold, without the fields that have their default."""
    if isinstance(value, Record):
        kind = type(value)
        fields = {k: to_plain(v) for k, v in vars(value).items() if v != getattr(kind, k, ...)}
        return {"/": kind.__name__, **fields}  # No file or skill can be called "/".
    if isinstance(value, dict):
        return {key: to_plain(item) for key, item in value.items()}
    return [to_plain(item) for item in value] if isinstance(value, tuple | list) else value


def from_plain(value: Any) -> Any:
    if isinstance(value, dict):
        fields = {key: from_plain(item) for key, item in value.items() if key != "/"}
        return _KINDS[value["/"]](**fields) if "/" in value else fields
    return tuple(from_plain(item) for item in value) if isinstance(value, list) else value
