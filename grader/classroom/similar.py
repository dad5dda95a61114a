"""Finds pairs of submissions that look alike, for a person to judge. No score changes."""

from __future__ import annotations

import io
import itertools
import os
from collections import Counter
from collections.abc import Iterable
from typing import Any

import copydetect

from grader.errors import GraderError
from grader.intake.files import LONGEST_SOURCE, is_clutter, language_of
from grader.intake.notebooks import LARGEST_NOTEBOOK, with_scripts
from grader.languages.notebook_script import listing
from grader.languages.python import as_module_file, is_notebook
from grader.suite import Suite

_NOISE = 25  # Characters of normalised code. Shorter matches are chance.
_LEAST_SHARE = 0.6
_LEAST_FINGERPRINTS = 20
_CROWD = 12  # Where more share a fingerprint, only neighbours are paired: all pairs is quadratic.
_MOST_PAIRS = 100

_Source = tuple[str, str]  # Whose it is, and its text.


def past_solutions(folder: str, suite: Suite) -> list[_Source]:
    """Read every source file under a folder."""
    if not os.path.isdir(folder):
        raise GraderError(f"There is no folder {folder}.")
    found = []
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in sorted(names)):
            name = os.path.relpath(path, folder).replace(os.sep, "/")
            if language_of(name, suite.languages) and not is_clutter(name):
                found.append((f"{name} (past)", _code_in(path)))
    return found


def _code_in(path: str) -> str:
    if is_notebook(path):
        with open(path, "rb") as notebook:
            return listing(with_scripts({path: notebook.read(LARGEST_NOTEBOOK)})[path])
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read(LONGEST_SOURCE)


def similar_pairs(
    current: list[_Source], past: list[_Source], suite: Suite
) -> list[dict[str, object]]:
    """Return the most alike pairs as the report shows them. Each has a current source in it."""
    sources = [*current, *past]
    starter = (
        listing(content) if is_notebook(name) else content.decode(errors="replace")
        for name, content in suite.starter.files.items()
    )
    handed_out = (*starter, *suite.files.values())
    boilerplate = [mark for text in handed_out for mark in _fingerprint(text, suite, []).hashes]
    marks = (set(_fingerprint(text, suite, boilerplate).hashes) for _, text in sources)
    found = []
    for one, other in _likeliest_pairs(marks, len(current))[: 3 * _MOST_PAIRS]:
        share, shown = _compare(sources[one], sources[other], suite, boilerplate)
        if share >= _LEAST_SHARE:
            found.append((share, shown))
    found.sort(key=lambda item: -item[0])
    return [shown for _, shown in found[:_MOST_PAIRS]]


def _likeliest_pairs(marks: Iterable[set[int]], current: int) -> list[tuple[int, int]]:
    """Rank pairs of positions by how much of the smaller one's fingerprints they share.

    `marks` has each source's fingerprints. Those from position `current` on are past solutions.
    """
    holders: dict[int, list[int]] = {}
    sizes = []
    for at, own in enumerate(marks):
        sizes.append(len(own))
        if len(own) >= _LEAST_FINGERPRINTS:
            for mark in own:
                holders.setdefault(mark, []).append(at)
    shared: Counter[tuple[int, int]] = Counter()
    for group in holders.values():
        shared.update(pair for pair in _pairs_among(group) if pair[0] < current)
    return sorted(shared, key=lambda pair: (-shared[pair] / min(sizes[at] for at in pair), pair))


def _pairs_among(group: list[int]) -> Iterable[tuple[int, int]]:
    return itertools.combinations(group, 2) if len(group) <= _CROWD else itertools.pairwise(group)


def _compare(
    one: _Source, other: _Source, suite: Suite, boilerplate: list[int]
) -> tuple[float, dict[str, object]]:
    """Return the larger share that either source has of the other, and the two side by side."""
    fingerprints = [_fingerprint(text, suite, boilerplate) for _, text in (one, other)]
    _, shares, spans = copydetect.compare_files(*fingerprints)
    share = min(1, float(max(shares)))
    sides = [_side(one, spans[0]), _side(other, spans[1])]
    return share, {"percent": round(100 * share), "sides": sides}


def _fingerprint(text: str, suite: Suite, boilerplate: list[int]) -> Any:
    name = as_module_file(suite.entry)  # It tells the language.
    return copydetect.CodeFingerprint(name, _NOISE, 1, boilerplate, fp=io.StringIO(text))


def _side(source: _Source, spans: Any) -> dict[str, object]:
    """Return a source's name, and its text in pieces of which every second one is shared."""
    name, text = source
    edges = [0, *sorted(int(edge) for row in spans for edge in row), len(text)]
    return {"name": name, "pieces": [text[a:b] for a, b in itertools.pairwise(edges)]}
