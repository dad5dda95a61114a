"""Compares returned values, and says how they differ in their own terms."""

import re

from grader.compare import words
from grader.compare.tolerance import Tolerance
from grader.compare.values.difference import SHORT, Difference, contrast
from grader.compare.values.display import show
from grader.compare.values.walk import first_difference
from grader.model.value import Node, Shape, Value
from grader.model.verdict import Aspect, Cause, Finding

_PLAIN_TO_SEE = (Shape.SEQUENCE, Shape.SET)  # If short, no message says where they differ.
_DEFAULT_TEXT = r"<(?:[\w<>]{1,99}\.){1,9}(\w{1,99}) object at 0x\w+>"


def wrong_value(
    name: str,
    expected: Value,
    actual: Value,
    tolerance: Tolerance | None,
    *,
    any_order: bool = False,
) -> Finding | None:
    """Compare what the call `name` returned. With `any_order`, its items' order is free."""
    difference = first_difference(expected, actual, tolerance, any_order=any_order)
    if not difference:
        return None
    message = f"{name} gives {_explained(expected, actual, difference)}"
    if actual.root is None:
        message += " Does it always `return` a result?"
    if isinstance(actual.root, str) and (plain := re.fullmatch(_DEFAULT_TEXT, actual.root)):
        message += f" That is what Python shows where `{plain[1]}` has no `__str__`"
        message += " or, for `repr`, no `__repr__`."
    as_numbers = _bools_as_numbers(expected), _bools_as_numbers(actual)
    has_bools = as_numbers != (expected, actual)
    only_in_bools = has_bools and not first_difference(*as_numbers, tolerance, any_order=any_order)
    evidence = _evidence(actual, difference)
    return Finding(Aspect.ANSWER, Cause.VALUE, message, evidence, is_presentation=only_in_bools)


def wrong_arguments(
    name: str, expected: Value, actual: Value, tolerance: Tolerance | None
) -> Finding | None:
    """Compare what the call `name` left of its arguments."""
    difference = first_difference(expected, actual, tolerance)
    if not difference:
        return None
    message = f"{name} leaves what it was given as {_explained(expected, actual, difference)}"
    evidence = _evidence(actual, difference)
    return Finding(Aspect.ARGUMENTS, Cause.ARGUMENTS, message, evidence=evidence)


def why_not_comparable(value: Value) -> str:
    """Say what in a reference's value cannot be compared and what to do instead, or return ""."""
    for node in value.nodes:
        if node.shape is Shape.OPAQUE:
            return f"{node.type_name}, which cannot be compared. {node.text}"
        if node.shape is Shape.OBJECT and node.text:
            return f"a `{node.type_name}` object, which cannot be compared. {node.text}"
    return ""


def _bools_as_numbers(value: Value) -> Value:
    """Return a value with 1 for `True` and 0 for `False`, which Python calls equal."""
    numbers = {"True": "1/1", "False": "0/1"}
    nodes = (
        Node(Shape.NUMBER, "int", (numbers[node.text],))
        if node.type_name == "bool" and node.text in numbers
        else node
        for node in value.nodes
    )
    return value._replace(nodes=tuple(nodes))


def _explained(expected: Value, actual: Value, difference: Difference) -> str:
    """Return the end of a sentence that says what the value is, and what it should be."""
    if difference.is_whole_value:
        return difference.fault
    wanted, found = (show(value, value.root, 2 * SHORT) for value in (expected, actual))
    if max(len(wanted), len(found)) > SHORT or wanted == found:
        start = f"{words.clipped(found)} (cut short)" if len(found) > SHORT else found
        return f"{start}. {difference.sentence()}{difference.remark}"
    if all(node.shape in _PLAIN_TO_SEE and not node.text for node in expected.nodes):
        return contrast(wanted, found)
    return f"{contrast(wanted, found)} {difference.sentence()}{difference.remark}"


def _evidence(actual: Value, difference: Difference) -> str:
    shown = show(actual, actual.root, 2 * SHORT)
    return shown if len(shown) <= SHORT else words.clipped(difference.sentence(), width=200)
