"""Takes hidden tests out of a file, along with the data and helpers that only they use."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Collection, Iterable

from grader.testfiles.reading import FUNCTIONS, is_test


def first_line(statement: ast.stmt) -> int:
    """Return the line on which a statement starts, which may be that of a decorator."""
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))


def tests_by_line(tree: ast.Module) -> dict[int, ast.stmt]:
    """Return the test functions and methods of a file, by their first lines."""
    classes = (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    bodies = [tree.body, *(node.body for node in classes)]
    return {first_line(node): node for body in bodies for node in body if is_test(node)}


def body_of(function: ast.stmt, lines: list[str]) -> str:
    """Return the text of a function's statements."""
    if not isinstance(function, FUNCTIONS) or function.body[0].lineno == function.lineno:
        return "; ".join(map(ast.unparse, getattr(function, "body", ())))
    return textwrap.dedent("\n".join(lines[first_line(function.body[0]) - 1 : function.end_lineno]))


def without_tests(text: str, first_lines: Collection[int]) -> str:
    """Return a file without the tests that start on these lines."""
    tree = ast.parse(text)
    gone = {test for line, test in tests_by_line(tree).items() if line in first_lines}
    while unused := _used_only_by(gone, tree):
        gone |= unused
    lines: list[str | None] = list(text.split("\n"))
    for statement in gone:
        start = first_line(statement) - 1
        while start and (lines[start - 1] or "#").lstrip().startswith("#"):  # Or blank.
            start -= 1
        end = statement.end_lineno or 0
        lines[start:end] = [None] * (end - start)
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef) and gone.issuperset(node.body) and _is_kept(node, lines):
            lines[node.body[0].lineno - 1] = " " * node.body[0].col_offset + "pass"
    return "\n".join(line for line in lines if line is not None)


def _is_kept(node: ast.stmt, lines: list[str | None]) -> bool:
    return lines[node.lineno - 1] is not None


def _used_only_by(gone: set[ast.stmt], tree: ast.Module) -> set[ast.stmt]:
    """Return the top-level definitions that are of no more use, once these statements are gone."""
    were_used = _names_in(gone, skipped=())
    unused = set()
    for statement in set(tree.body) - gone:
        defined = _defined_by(statement)
        if isinstance(statement, ast.ClassDef) and not gone.isdisjoint(statement.body):
            # A class with a base of the file's own may inherit public tests.
            has_tests = any(is_test(inner) and inner not in gone for inner in statement.body)
            own_classes = {node.name for node in tree.body if isinstance(node, ast.ClassDef)}
            is_suspect = not has_tests and own_classes.isdisjoint(_names_in(statement.bases, ()))
        else:
            is_suspect = not defined.isdisjoint(were_used) and not _runs_by_itself(statement)
        if is_suspect and defined.isdisjoint(_names_in(tree.body, skipped=gone | {statement})):
            unused.add(statement)
    return unused


def _runs_by_itself(statement: ast.stmt) -> bool:
    """Return whether it is a test, holds one, or is a fixture that every test gets."""
    nodes = list(ast.walk(statement))
    has_test = any(is_test(node) for node in nodes if isinstance(node, ast.stmt))
    return has_test or any(isinstance(n, ast.keyword) and n.arg == "autouse" for n in nodes)


def _defined_by(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return {name}
    return set()


def _names_in(roots: Iterable[ast.AST], skipped: Collection[ast.AST]) -> set[str]:
    """Return the names that some code uses. Parameters and strings may name fixtures."""
    names, nodes = set(), list(roots)
    for node in nodes:  # The list grows.
        if node not in skipped:
            nodes += ast.iter_child_nodes(node)
            match node:
                case ast.Name(id=name) | ast.arg(arg=name) | ast.Constant(value=str(name)):
                    names.add(name)
    return names
