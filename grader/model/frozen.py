"""Immutable, hashable building blocks that the standard library of Python 3.10 lacks."""

from __future__ import annotations

from collections.abc import ItemsView, Iterable, Iterator, Mapping, ValuesView
from enum import Enum
from typing import TypeVar

Key = TypeVar("Key")
Item = TypeVar("Item")


class FrozenMap(Mapping[Key, Item]):
    """A dictionary that cannot be changed, so that a record which holds it can be hashed."""

    def __init__(self, pairs: Mapping[Key, Item] | Iterable[tuple[Key, Item]] = ()) -> None:
        self._pairs = dict(pairs)

    def __getitem__(self, key: Key) -> Item:
        return self._pairs[key]

    def __iter__(self) -> Iterator[Key]:
        return iter(self._pairs)

    def __len__(self) -> int:
        return len(self._pairs)

    # The inherited versions of these three are several times as slow.
    def items(self) -> ItemsView[Key, Item]:
        return self._pairs.items()

    def values(self) -> ValuesView[Item]:
        return self._pairs.values()

    def __eq__(self, other: object) -> bool:
        return self._pairs == (other._pairs if type(other) is FrozenMap else other)

    def __hash__(self) -> int:
        return hash(frozenset(self._pairs.items()))

    def __repr__(self) -> str:
        return f"FrozenMap({self._pairs})"


class StrEnum(str, Enum):
    """An enum whose members are their own text, as `enum.StrEnum` is from Python 3.11."""

    def __str__(self) -> str:
        return str(self.value)


class Configured:
    """The base of languages, comparisons and kinds of case: behaviour, with fixed settings.

    A subclass takes its settings as keywords and keeps each under its own name. Two with the same
    settings are then equal, and `model.plain` can store one in a kit.
    """

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self):
            raise AttributeError(f"{type(self).__name__}.{name} cannot be changed")
        super().__setattr__(name, value)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((type(self), *vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"
