"""Turns a returned value into inert text, without calling any of the program's methods."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DEEPEST = 60
_MOST_ITEMS = 1_000_000
# Their own text is their value.
_SELF_DESCRIBING = ("decimal", "fractions", "datetime", "pathlib")


def render(value: Any, parents: tuple[int, ...] = ()) -> str:
    """Python-like text that is the same for equal values: sets and dictionaries are sorted."""
    kind = type(value)
    if value is None or kind is bool:
        return repr(value)
    for plain in (int, float, str, bytes, complex):
        if issubclass(kind, plain):
            if plain is int and int.bit_length(value) > 10_000:
                return hex(int.__index__(value))  # Python refuses so many decimal digits.
            return plain.__repr__(value)
    if id(value) in parents:
        return "..."
    parents = (*parents, id(value))
    if len(parents) == _DEEPEST:
        return _flattened(value, parents)

    def each(items: Any) -> list[str]:
        return [render(item, parents) for item in items]

    if issubclass(kind, list):
        return f"[{', '.join(each(list.__iter__(value)))}]"
    if issubclass(kind, tuple):
        items = each(tuple.__iter__(value))
        return f"({', '.join(items)}{',' * (len(items) == 1)})"
    if issubclass(kind, dict):
        pairs = (": ".join(each(pair)) for pair in dict.items(value))
        return f"{{{', '.join(sorted(pairs))}}}"
    for collection in (set, frozenset):
        if issubclass(kind, collection):
            items = sorted(each(collection.__iter__(value)))
            return f"{{{', '.join(items)}}}" if items else "set()"
    if kind.__module__.partition(".")[0] in _SELF_DESCRIBING:
        return f"{kind.__name__}({str(value)!r})"
    if kind.__module__ == "numpy":
        return render(value.tolist(), parents)
    if kind.__module__ in ("builtins", "collections", "itertools") and hasattr(kind, "__iter__"):
        limited = (item for _, item in zip(range(_MOST_ITEMS), value, strict=False))
        name = "iterator" if hasattr(kind, "__next__") else kind.__name__
        return f"{name}([{', '.join(each(limited))}])"
    if issubclass(kind, type) or kind.__name__ in ("function", "method", "module"):
        return f"{kind.__name__}({getattr(value, '__name__', '')!r})"
    return _instance(value, parents)


def _instance(value: Any, parents: tuple[int, ...]) -> str:
    kind = type(value)
    slots = [name for base in kind.__mro__ for name in vars(base).get("__slots__", ())]
    fields = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    fields.update(getattr(value, "__dict__", {}))
    if "_name_" in fields:  # A member of an enumeration.
        return f"{kind.__name__}({fields['_name_']!r})"
    shown = sorted((name, item) for name, item in fields.items() if not name.startswith("__"))
    return f"{kind.__name__}({', '.join(f'{k}={render(v, parents)}' for k, v in shown)})"


def _flattened(value: Any, parents: tuple[int, ...]) -> str:
    """Python's parser stops at 200 brackets, so what lies deeper is compared as one string."""
    return f"deeper({render(value, (*parents[:-1], 0)).encode().hex()!r})"
