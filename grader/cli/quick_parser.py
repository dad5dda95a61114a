"""Reads a plain command line from the declarations that argparse would get, without argparse.

Importing and setting up argparse is a tenth of a whole grading. It still gets everything that is
not plain: help, errors, abbreviations and `--option=value`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class QuickParser:
    def __init__(self, **known: str) -> None:
        self._values: dict[str, Any] = dict(known)
        self._options: dict[str, tuple[str, dict[str, Any]]] = {}

    def add_argument(self, *names: str, **how: Any) -> None:
        name = names[0].lstrip("-").replace("-", "_")
        if how.keys() <= {"action", "choices", "default", "help", "metavar", "nargs"}:
            self._values[name] = False if "action" in how else how.get("default")
            self._options |= {n if n.startswith("-") else "": (name, how) for n in names}

    def parse(self, argv: list[str]) -> Any:
        """The values as attributes, or None if argparse must have a look."""
        values, options, words = dict(self._values), dict(self._options), iter(argv)
        for word in words:
            if (key := word if word.startswith("-") else "") not in options:
                return None
            name, how = options.pop(key)
            if "action" in how:
                values[name] = True
                continue
            value = values[name] = next(words, "-") if key else word
            if value.startswith("-") or value not in how.get("choices", [value]):
                return None
        is_complete = "" not in options or "nargs" in options[""][1]
        return type("Arguments", (), values) if is_complete else None
