"""Python code that calls into a program, perhaps in several forms of which one must work."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import NamedTuple

from grader.model.transcript import END_OF_INPUT, Crash, Transcript
from grader.run.inside.loading import compile_call
from grader.run.request import Execute, Script
from grader.shapes import Entry
from grader.suite.case import Case, FormsOf


class Snippet(NamedTuple):
    script: Script  # Rewritten to keep its value and watch its arguments.
    callee: str = ""  # The name of the function or method that its last statement calls.

    @classmethod
    def parse(cls, text: str) -> Snippet:
        """Make one from its text. Raise SyntaxError where that is not Python."""
        if not (statements := ast.parse(text.strip()).body):
            raise SyntaxError("it is empty")
        *steps, last = statements
        callee, assignment = "", ""
        if isinstance(last, ast.Expr):
            assignment = "__value__ = "
            if isinstance(last.value, ast.Call):
                callee = ast.unparse(last.value.func).rpartition(".")[2]
                _watch_arguments(last.value)
        parts = "\n".join(map(ast.unparse, steps)), assignment + ast.unparse(last)
        return cls(Script(text.strip(), *parts, compile_call(*parts)), callee)

    @property
    def text(self) -> str:
        return self.script.text

    def run(self, case: Case, execute: Execute, *, may_read_to_end: bool = False) -> Transcript:
        return execute(case.request(script=self.script, may_read_to_end=may_read_to_end))


def load_snippets(entry: Entry, key: str, forms_of: FormsOf) -> tuple[Snippet, ...]:
    """Return the forms of the code under one key of a case."""
    try:
        return tuple(map(Snippet.parse, forms_of(key)))
    except (SyntaxError, ValueError) as error:
        entry.fail(key, f"`{key}` is not valid Python: {getattr(error, 'msg', error)}.")


def run_best_form(
    forms: tuple[Snippet, ...],
    case: Case,
    execute: Execute,
    count_faults: Callable[[Transcript], int],
) -> Transcript:
    """Return the run of the first form that works, or else of the one that got furthest."""
    tried = []
    for form in forms:
        run = form.run(case, execute, may_read_to_end=END_OF_INPUT in case.golden.typed)
        if run.stop or not (faults := count_faults(run)):
            return run
        tried.append(((_progress(run.crash), -faults), run))
    return max(tried, key=lambda attempt: attempt[0])[1]


def _progress(crash: Crash | None) -> tuple[int, ...]:
    """Return a key that is greater for the form which fits the program better."""
    if not crash:
        return (True,)
    # A crash without frames comes from the form: a name is missing, or takes other arguments.
    has_the_name = crash.name not in ("NameError", "AttributeError")
    return False, crash.call_line, bool(crash.frames), has_the_name


def _watch_arguments(call: ast.Call) -> None:
    """Put `__watch__(name, ...)` around each argument that could be changed."""

    def watched(name: str | None, argument: ast.expr) -> ast.expr:
        if not name or isinstance(argument, ast.Constant | ast.Starred):
            return argument
        return ast.Call(ast.Name("__watch__"), [ast.Constant(name), argument], [])

    call.args = [watched(str(number), argument) for number, argument in enumerate(call.args, 1)]
    for keyword in call.keywords:
        keyword.value = watched(keyword.arg, keyword.value)
