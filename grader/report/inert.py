"""Keeps students' text as text, wherever a report ends up."""

from __future__ import annotations


def visible(text: str) -> str:
    """One line, with escape codes and other invisible characters spelt out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def inert(text: str) -> str:
    """Lines that neither a terminal nor a CI log will act on."""
    lines = [visible(line) for line in text.split("\n")]
    lines = [
        line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line for line in lines
    ]
    return "\n".join(lines).replace("##[", "## [").replace("##vso[", "## vso[")


def as_json(data: object, indent: int | None = 2) -> str:
    """The same data, but printed in a CI log it holds no command."""
    import json

    return json.dumps(data, indent=indent).replace("##", "#\\u0023") + "\n"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 20] + "\n[cut to fit]"
