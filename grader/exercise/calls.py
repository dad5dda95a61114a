"""Rewrites a call so that running it keeps its value and its changeable arguments."""

from __future__ import annotations

import ast

from grader.model.suite import Call

_CHANGEABLE = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.Name)


def prepare(text: str) -> Call:
    """Raises SyntaxError where the text is not Python."""
    tree = ast.parse(text.strip())
    if not tree.body:
        raise SyntaxError("it is empty")
    last = tree.body[-1]
    if isinstance(last, ast.Expr):
        value = last.value
        if isinstance(value, ast.Call):
            value.args = [_kept(argument) for argument in value.args]
            for keyword in value.keywords:
                keyword.value = _kept(keyword.value)
        tree.body[-1] = ast.Assign([ast.Name("__value__", ast.Store())], value, lineno=0)
    return Call(text.strip(), ast.unparse(tree))


def _kept(argument: ast.expr) -> ast.expr:
    if isinstance(argument, _CHANGEABLE):
        return ast.Call(ast.Name("__keep__", ast.Load()), [argument], [])
    return argument
