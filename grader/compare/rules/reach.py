"""Finds the blocks of a program that a case reaches. The rest only demonstrates or tests."""

import ast
import functools
from collections import defaultdict
from collections.abc import Iterable

from grader.compare.rules import library
from grader.compare.rules.graph import Graph
from grader.compare.rules.meanings import Sort, bindings_read, bodies, only
from grader.compare.rules.scopes import Block, decorator_names

_MOST_CHANGED = 8
_SHOWING = ("__str__", "__repr__")
_ASKS_TO_SHOW = frozenset({"print", "str", "repr", "format"})


def reached_by_case(graph: Graph, called: frozenset[str] | None, *, surely: bool) -> set[Block]:
    """Return the blocks that a case surely reaches, or else all that it may reach.

    Where it reaches nothing that the program defines, all functions and classes are judged.
    """
    outline = graph.outline
    if called is None:
        starts, methods = outline.statements[outline.entry], list(_SHOWING)
        has_start = not _only_defines(graph)
    else:
        starts = [block for name in called for block in _definitions(graph, name)]
        methods = [*called, *_SHOWING] if called & _ASKS_TO_SHOW else list(called)
        has_start = bool(starts)
    if not has_start:
        starts = starts + _all_definitions(graph)
    return reached_from(graph, starts, surely=surely, methods=methods)


def blocks_named(graph: Graph, name: str) -> list[Block]:
    """Return the top-level function of this name, or else such methods and nested functions.

    For "Stack.push" it is the method that this class has or inherits.
    """
    owner, _, member = name.rpartition(".")
    if owner:
        for path in graph.outline.modules:
            classes = graph.resolver.attribute(only(Sort.MODULE, path), owner)
            if methods := bodies(graph.resolver.attribute(classes, member), Sort.FUNCTION):
                return [body.block for body in methods]
        return []
    if found := [block for block in _definitions(graph, name) if block.parent]:
        return found
    return graph.methods_named(name) + [b for b in graph.outline.blocks if b.name == name]


def reached_from(
    graph: Graph, starts: Iterable[Block], *, surely: bool, methods: Iterable[str] = ()
) -> set[Block]:
    """Return the blocks that `starts` lead to. `methods` are called on objects of any class."""
    changers = _changers(graph)
    pending, reached = list(starts), set()
    # Importing a module runs it. For a call, what it only demonstrates is left out.
    unloaded = dict(graph.outline.statements) if graph.outline.as_main else {}
    asked: set[str] = set()
    waiting: dict[Block | None, list[Block]] = defaultdict(list)  # Methods, for their class.

    def ask_for(names: Iterable[str]) -> None:
        for name in set(names) - asked:
            asked.add(name)
            for method in graph.methods_named(name):
                (pending if method.parent in reached else waiting[method.parent]).append(method)

    ask_for(methods)
    while pending:
        if (block := pending.pop()) in reached:
            continue
        reached.add(block)
        links = graph.links[block]
        pending += [*links.needs, *waiting.pop(block, ()), *changers.get(block, ())]
        pending += _implied(block)
        for module in _own_imports(graph, block):
            pending += unloaded.pop(module, ())
        if surely:
            ask_for(links.methods - library.COMMON_METHODS)
        else:
            ask_for(links.methods)
            pending += _perhaps_implied(graph, block)
            pending += [other for other in links.may_call if other.name not in links.methods]
    return reached


def may_hand_on(graph: Graph, block: Block) -> set[Block]:
    """Return the blocks through which this one may call: tables of functions, and decorators."""
    if not block.parent:
        decorated = [child for child in block.children if _is_registered(child)]
        return {*decorated, *_changers(graph).get(block, ())}
    return {other for other in graph.links[block].needs if not other.parent}


def _definitions(graph: Graph, name: str) -> list[Block]:
    """Return the blocks that define a top-level name: the main file's, or else another's."""
    for path, module in graph.outline.modules.items():
        meanings = graph.resolver.attribute(only(Sort.MODULE, path), name)
        blocks = [body.block for body in bodies(meanings, Sort.FUNCTION, Sort.CLASS)]
        blocks += [binding.block for binding in module.visible(name) if not binding.block.parent]
        if blocks:
            return blocks
    return []


def _only_defines(graph: Graph) -> bool:
    """Return whether running the main file does no more than define things."""
    definitions = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    return not any(
        (ast.Call in block.syntax and not isinstance(block.node, definitions))
        or _own_imports(graph, block)
        for block in graph.outline.statements[graph.outline.entry]
    )


def _all_definitions(graph: Graph) -> list[Block]:
    """Return the main file's functions and classes, with their methods."""
    found = []
    for name in graph.outline.modules[graph.outline.entry].bindings:
        found += [block for block in _definitions(graph, name) if block.parent]
    return found + [method for block in set(found) if block.is_class for method in block.children]


def _implied(block: Block) -> list[Block]:
    """Return the blocks that run with this one, though it does not name them."""
    implied = [block.parent] if block.parent else []
    if block.is_class:
        implied += [child for child in block.children if _is_implicit(child)]
    return implied


def _perhaps_implied(graph: Graph, block: Block) -> list[Block]:
    """Return the functions that a decorator, a library's base class or printing may call."""
    if not block.is_class:
        return [child for child in block.children if _is_registered(child)]
    bases = graph.resolver.bases(graph.outline.bodies[block.node])
    if any(not base.body and not base.path.startswith(("builtins.", "abc.")) for base in bases):
        return block.children
    return [child for child in block.children if child.name in _SHOWING]


def _is_implicit(method: Block) -> bool:
    """Return whether Python calls a method by itself, as it does `__len__` and setters."""
    is_special = method.name.startswith("__") and method.name.endswith("__")
    return (is_special and method.name not in _SHOWING) or "setter" in decorator_names(method.node)


def _is_registered(function: Block) -> bool:
    """Return whether a decorator may have stored a function, to call it under no name."""
    decorators = getattr(function.node, "decorator_list", ())
    names = (getattr(decorator, "func", decorator) for decorator in decorators)
    words = {getattr(name, "id", None) or getattr(name, "attr", "") for name in names}
    return bool(words - {"cache", "lru_cache", "wraps", "dataclass"})


def _own_imports(graph: Graph, block: Block) -> list[str]:
    """Return the student's modules that a block imports."""
    outline = graph.outline
    paths = {outline.import_modules[alias] for alias in block.imports}
    paths |= {outline.imported[alias] for alias in block.imports}
    return [path for path in paths if path in outline.modules]


@functools.lru_cache(maxsize=2)
def _changers(graph: Graph) -> dict[Block, set[Block]]:
    """Return, for each top-level statement, the later ones that fill in what it defines."""
    changed = {block: _definers_changed(graph, block) for block in graph.outline.blocks}
    changers: dict[Block, set[Block]] = defaultdict(set)
    for statement in graph.outline.blocks:
        if statement.parent or _demonstrates(statement):
            continue
        running = [statement]
        if isinstance(statement.node, ast.Expr):  # As `fill_table()`.
            running += [block for block in graph.links[statement].needs if block.is_function]
        for block in running:
            for definer in changed[block]:
                changers[definer].add(statement)
    return changers


def _definers_changed(graph: Graph, block: Block) -> list[Block]:
    """Return the top-level statements that define the variables which a block changes."""
    definers = {}
    for name in block.changed:
        for binding in bindings_read(graph.outline, name)[-2:]:
            if not binding.block.parent and not isinstance(binding.source, ast.alias):
                definers[binding.block] = True
    return list(definers)[:_MOST_CHANGED]


def _demonstrates(statement: Block) -> bool:
    names = {getattr(node, "id", "") for node in statement.mentions}
    return ast.Assert in statement.syntax or bool(names & {"print", "input"})
