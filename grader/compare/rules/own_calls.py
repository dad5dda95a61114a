"""Looks for calls of a function or method that the student has defined."""

from grader.compare.rules import uses
from grader.compare.rules.graph import Graph, Mention
from grader.compare.rules.meanings import Sort, bodies
from grader.compare.rules.reach import blocks_named
from grader.compare.rules.scopes import Block


def is_possible(graph: Graph, blocks: set[Block], name: str, *, caller: str | None) -> bool:
    """Return whether these blocks may call `name`. That it calls itself is not enough."""
    callees = set(blocks_named(graph, name))
    if not callees:  # Then it may be a library's, or in a file of the exercise.
        return uses.is_possible(graph, blocks, name)
    if caller and caller != name and not callees.isdisjoint(blocks_named(graph, caller)):
        return True  # The caller is that very function: a class inherits it.
    bare_name = name.rpartition(".")[2]
    return any(
        _may_mean(mention, callees, bare_name) and not graph.is_idle(mention.node)
        for block in blocks - callees
        for mention in graph.mentions[block]
    )


def _may_mean(mention: Mention, callees: set[Block], name: str) -> bool:
    """Return whether a mention names a callee, or an unknown object's attribute of its name."""
    if known := bodies(mention.meanings, Sort.FUNCTION, Sort.CLASS):
        return any(body.block in callees for body in known)
    is_unknown = any(meaning.sort in (Sort.MEMBER, Sort.UNKNOWN) for meaning in mention.meanings)
    return is_unknown and getattr(mention.node, "attr", "") == name
