"""Learns from the golden outputs how an exercise's trees are drawn."""

from __future__ import annotations

from grader.compare import words
from grader.compare.tree.drawing import read_golden
from grader.compare.tree.rows import BARS, RowReader
from grader.model.suite import Comparison, TreeStyle

_LINES = 300


def learn(outputs: list[str], how: Comparison) -> TreeStyle:
    samples = ["\n".join(text.split("\n", _LINES)[:_LINES]) for text in outputs]
    whole = [len(sample) == len(text) for sample, text in zip(samples, outputs, strict=True)]
    reader = RowReader(how.but(labels={}, style=TreeStyle()))
    rows = [reader.read(line) for sample in samples for line in words.plain_lines(sample)]
    nested = [row for row in rows if row.text and row.column + len(row.connector)] or rows
    bracketed = all(row.text[:1] in ("[", "(", "{") for row in nested)
    connectors = [row.connector for row in nested if row.connector]
    connector = connectors[0] if len(connectors) == len(nested) and connectors else ""
    style = TreeStyle(bracketed, middle=connector, last=connector)
    # The first guess tells only which lines are nodes. Every connector counts as its own.
    root = last = middle = bar = ""
    depth, labelled_middle = 1, False
    for sample, is_whole in zip(samples, whole, strict=True):
        tree = read_golden(sample, how.but(style=style.but(middle=connector and "?", last="?")))
        if not tree:
            continue
        root, depth = tree.rows[0].connector, max(depth, max(tree.depths) + 1)
        for node, row in enumerate(tree.rows):
            if not tree.is_last(node):
                middle, labelled_middle = row.connector, labelled_middle or bool(row.labels)
            elif node and (is_whole or not last):
                last = row.connector
            if row.bars:
                bar = next(mark for mark in tree.lines[tree.places[node]] if mark in BARS)
    on_last_only = bool(how.labels) and not labelled_middle
    return TreeStyle(bracketed, root, middle or last, last or middle, bar, on_last_only, depth)
