"""Rewrites the f-strings that only Python 3.12 and later can read, such as f"{row["name"]}".

Students write them at home without knowing. Each becomes a call of `format`, on the same lines.
"""

from __future__ import annotations

import re

_STRING_START = re.compile(r"""(?i)(r?[bf]?|[bf]r|u)('''|\"\"\"|'|")""")
_IN_CODE = re.compile(r"#[^\n]*|\w+|[=!<>]=|(?s:.)")
_BETWEEN_STRINGS = re.compile(r"(?:[ \t]|\\\r?\n)*")
_BETWEEN_STRINGS_IN_BRACKETS = re.compile(r"(?:\s|\\\r?\n|#[^\n]*\n)*")


def with_older_f_strings(source: str) -> str:
    """Return a source with every f-string rewritten. Raise ValueError if one is not well formed."""
    return _Reader(source).code(until="")


class _Reader:
    """Goes through a source once. Each method returns the new text for what it has read."""

    def __init__(self, source: str) -> None:
        self._source, self._at = source, 0

    def code(self, until: str) -> str:
        """Read up to one of these characters outside brackets, or to the end if there are none."""
        pieces, depth = [], 0
        while self._at < len(self._source):
            if _STRING_START.match(self._source, self._at):
                pieces.append(self._strings(is_in_brackets=bool(depth or until)))
                continue
            piece = self._match(_IN_CODE)
            if until and not depth and len(piece) == 1 and piece in until:
                return "".join(pieces)
            depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
            pieces.append(piece)
            self._at += len(piece)
        if until:
            raise ValueError("an f-string is not closed")
        return "".join(pieces)

    def _strings(self, *, is_in_brackets: bool) -> str:
        """Read strings that stand side by side. A call cannot do so, and needs a plus."""
        start, pieces, has_f_string = self._at, [], False
        between = _BETWEEN_STRINGS_IN_BRACKETS if is_in_brackets else _BETWEEN_STRINGS
        while opening := _STRING_START.match(self._source, self._at):
            self._at = opening.end()
            has_f_string |= "f" in opening[1].lower()
            pieces.append(self._string(opening[1].lower(), opening[2]))
            gap = self._match(between)
            if not _STRING_START.match(self._source, self._at + len(gap)):
                break
            self._at += len(gap)
            pieces.append(f" +{gap}")
        return f"({''.join(pieces)})" if has_f_string else self._source[start : self._at]

    def _string(self, prefix: str, quote: str) -> str:
        values: list[str] = []
        text = self._text(quote, prefix, values)
        self._at += len(quote)
        literal = f"{prefix.replace('f', '')}{quote}{text}{quote}"
        return f"{literal}.format({', '.join(values)})" if "f" in prefix else literal

    def _text(self, end: str, prefix: str, values: list[str]) -> str:
        """Read the text of a string or a format up to `end`, and add its fields to `values`."""
        pieces = []
        while not self._source.startswith(end, self._at):
            piece = self._source[self._at : self._at + 2]
            if not piece or (piece[0] == "\n" and len(end) == 1):
                raise ValueError("a string is not closed")
            is_doubled = piece in ("{{", "}}") and end != "}"
            if "f" in prefix and piece[0] == "{" and not is_doubled:
                pieces.append(self._field(prefix, values))
                continue
            if piece == "\\N" and "r" not in prefix:
                piece = self._match(re.compile(r"\\N(?:\{[^}]*\})?"))
            elif not (is_doubled or (piece[0] == "\\" and piece[1:] not in "{}")):
                piece = piece[0]
            if "f" in prefix and piece == "}":
                raise ValueError("a single } in an f-string")
            pieces.append(piece)
            self._at += len(piece)
        return "".join(pieces)

    def _field(self, prefix: str, values: list[str]) -> str:
        start = self._at = self._at + 1
        value, label = self.code(until="}:!="), ""
        if not value.strip():
            raise ValueError("an empty field in an f-string")
        if equals := self._match(re.compile(r"(?:= *)?")):  # As in {total=}.
            self._at += len(equals)
            values.append(repr(self._source[start : self._at]))
            label = "{}"
        values.append(f"({value})")
        rest = self._text("}", prefix, values)
        self._at += 1
        return f"{label}{{{rest or ('!r' if equals else '')}}}"

    def _match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._source, self._at)
        return found[0] if found else ""
