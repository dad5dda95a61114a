"""The rules that first courses set, checked on a Python program without running it.

`sources` parses the files, `reader` finds their `scopes`, `resolver` says what each name may stand
for, and `graph` links the code that uses other code. `uses`, `own_calls` and `recursion` judge the
part that a case reaches. Only what is sure breaks a "no" rule, and whatever is possible satisfies a
"must".
"""

import ast
import functools
import re
import symtable
import sys
from collections.abc import Container

from grader.compare.rules import own_calls, recursion, sources, uses
from grader.compare.rules.graph import Graph
from grader.compare.rules.reach import blocks_named, reached_by_case, reached_from
from grader.compare.rules.reader import read
from grader.compare.rules.scopes import Block
from grader.model.program import Program
from grader.model.verdict import Aspect, Cause, Finding

FORMS = (
    "no NAME, [FUNCTION] must use NAME, [FUNCTION] must be recursive, [FUNCTION] must call FUNCTION"
)
_RULE = re.compile(
    r"(?:(?:(?P<function>[\w.]+) )?(?:must be|is) )?recursive"
    r"|(?:(?P<caller>[\w.]+)(?:\(\))? )?must call (?P<callee>[\w.]+)(?:\(\))?"
    r"|(?:(?P<user>[\w.]+)(?:\(\))? (?=must))?(?P<verb>no|must use|uses?) (?:import (?=\w))?"
    r"(?P<name>while True|[\w.]+)(?:\(\))?(?: loops?)?"
)


def is_rule(text: str) -> bool:
    """Return whether a text has one of the `FORMS` of a rule."""
    return bool(_RULE.fullmatch(text.replace("`", "")))


@functools.lru_cache(maxsize=1 << 14)  # Every submission of a class meets the same cases.
def names_in(code: str) -> frozenset[str]:
    """Return the names and attribute names that a call's code may take from a program.

    Its own variables are left out: a student's demonstration may have some of the same names.
    """
    code = code.strip()
    try:
        tables = [symtable.symtable(code, "<call>", "exec")]
    except SyntaxError:  # Running the call reports that.
        return frozenset()
    own = {symbol.get_name() for symbol in tables[0].get_symbols() if symbol.is_local()}
    names = set()
    for table in tables:
        tables += table.get_children()
        names |= {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()} - own
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, ast.ImportFrom) and node.module not in sys.stdlib_module_names:
            names |= {alias.name for alias in node.names}
    return frozenset(names)


def broken(
    rule: str,
    program: Program,
    exercise_files: Container[str],
    *,
    called: frozenset[str] | None = None,
) -> Finding | None:
    """Return a finding if the program breaks the rule. `exercise_files` are not its own work.

    `called` holds the `names_in` a case's setup and call. None means that the whole program is run.
    """
    match = _RULE.fullmatch(rule.replace("`", ""))
    assert match, "rules are checked when the exercise is loaded"
    graph = _graph(sources.own_files(program, exercise_files), as_main=called is None)
    if not graph:
        return Finding(Aspect.RULES, Cause.UNREADABLE, "Python cannot read your program.")
    message = f'Your program breaks the rule "{rule}"'
    name = match["name"] or "recursion"
    start = match["function"] or match["caller"] or match["user"]
    if match["verb"] != "no":
        blocks = _may_reach(graph, start, called)
        if match["callee"]:
            is_kept = own_calls.is_possible(graph, blocks, match["callee"], caller=start)
        else:
            is_kept = _may_use(graph, blocks, name, called)
        return None if is_kept else Finding(Aspect.RULES, Cause.RULE, message + ".", topic=rule)
    if not (places := _sure_uses(graph, name, called)):
        return None
    file, line = min(places)
    return Finding(
        Aspect.RULES,
        Cause.RULE,
        f"{message} on line {line} of {file}.",
        topic=rule,
        file=file,
        line=line,
    )


@functools.lru_cache(maxsize=2)  # One program, as it is run and as it is called.
def _graph(files: sources.Files, *, as_main: bool) -> Graph | None:
    """Return the graph of a program, or None if its main file cannot be parsed."""
    modules = sources.parse(files)
    return Graph(read(modules, as_main=as_main)) if modules else None


def _may_reach(graph: Graph, function: str | None, called: frozenset[str] | None) -> set[Block]:
    """Return what the `function` that a rule names may reach, or else what the case may."""
    if function:
        return reached_from(graph, blocks_named(graph, function), surely=False)
    return reached_by_case(graph, called, surely=False)


def _may_use(graph: Graph, blocks: set[Block], name: str, called: frozenset[str] | None) -> bool:
    """Return whether these blocks of a case may use `name`."""
    if name == "recursion":
        return recursion.is_possible(graph, blocks)
    return uses.is_possible(graph, blocks, name) or bool(uses.handed_over(graph, called, name))


def _sure_uses(graph: Graph, name: str, called: frozenset[str] | None) -> list[tuple[str, int]]:
    """Return the file and line of each place where the case surely uses `name`."""
    blocks = reached_by_case(graph, called, surely=True)
    if name == "recursion":
        return [(block.file, block.line) for block in recursion.sure_cycle(graph, blocks)]
    return uses.sure_places(graph, blocks, name) + uses.handed_over(graph, called, name)
