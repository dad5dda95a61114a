"""The outline of a program: its scopes, the names bound in them, and its blocks of code."""

import ast
from collections import defaultdict
from typing import NamedTuple

type Position = tuple[int, int]  # Line and column.
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
# No more than this many bindings or meanings of one name are followed, so that work stays linear.
MOST_CHOICES = 64


class WhileTrue(ast.While):
    """Stands in `Block.syntax` for a loop whose condition is a true constant."""


class Block:
    """Code that is judged or left out as one: a function, a class body or a top-level statement."""

    def __init__(self, node: ast.AST, file: str, parent: Block | None = None) -> None:
        self.node = node
        self.file = file
        self.parent = parent  # The block that defines it. A top-level statement has none.
        self.line: int = getattr(node, "lineno", 1)
        self.name: str = getattr(node, "name", "") if parent else ""
        self.is_function = bool(parent) and isinstance(node, FUNCTIONS)
        self.is_class = bool(parent) and isinstance(node, ast.ClassDef)
        self.children: list[Block] = []
        self.syntax: dict[type[ast.AST], int] = {}  # The first line with each kind of node.
        self.mentions: list[ast.expr] = []  # Names and attributes that are read, and lambdas.
        self.imports: list[ast.alias] = []
        self.changed: list[ast.Name] = []  # As `xs` is by `xs.append(1)` and `xs[0] = 1`.
        self.returns: list[ast.expr] = []
        if parent:
            parent.children.append(self)


class Binding(NamedTuple):
    """One place that gives a name a value."""

    source: ast.AST | None  # The expression, definition, parameter or import, if that says what.
    block: Block
    position: Position
    replaces: bool  # It always runs, so that earlier bindings are gone.


class Scope:
    """The names of a module, class, function or comprehension."""

    def __init__(self, node: ast.AST, parent: Scope | None = None) -> None:
        self.node = node
        self.parent = parent
        self.module: Scope = parent.module if parent else self
        self.is_class = isinstance(node, ast.ClassDef)
        self.bindings: dict[str, list[Binding]] = {}
        self.declared: dict[str, Scope] = {}  # Where its `global` and `nonlocal` names live.
        self.starred: list[str] = []  # The modules of its `from m import *`.

    def owner(self, name: str) -> Scope | None:
        """Return the scope around this one that binds a name. Class bodies are passed over."""
        scope = self.parent
        for _ in range(MOST_CHOICES):
            if not scope:
                break
            if not scope.is_class and (name in scope.declared or name in scope.bindings):
                return scope.declared.get(name, scope)
            scope = scope.parent
        return None

    def visible(self, name: str, position: Position | None = None) -> list[Binding]:
        """Return the bindings of a name that may hold at a position, or else at the scope's end."""
        bindings = self.bindings.get(name, [])
        if len(bindings) > MOST_CHOICES:
            return bindings[-MOST_CHOICES:]
        if position:
            bindings = [binding for binding in bindings if binding.position <= position]
        last = max((b.position for b in bindings if b.replaces), default=(0, 0))
        return [b for b in bindings if b.position >= last]


class Site(NamedTuple):
    """Where a node stands."""

    scope: Scope
    block: Block
    is_conditional: bool = False
    loop_end: Position | None = None  # In a loop, a name may have been bound further down.


class Outline:
    """All that `reader.read` finds in a program."""

    def __init__(self, entry: str, *, as_main: bool) -> None:
        self.entry = entry  # The name of the main module.
        self.as_main = as_main
        self.modules: dict[str, Scope] = {}
        self.statements: dict[str, list[Block]] = {}  # By module.
        self.blocks: list[Block] = []
        self.bodies: dict[ast.AST, Site] = {}  # The inside of each function, lambda and class.
        self.sites: dict[ast.AST, Site] = {}  # Of names and parameters.
        self.parents: dict[ast.AST, ast.AST] = {}
        self.imported: dict[ast.alias, str] = {}  # The dotted name that each import binds.
        self.import_modules: dict[ast.alias, str] = {}  # And the module that it loads.
        # By attribute name, the object and the value of each `a.b = c`.
        self.stores: dict[str, list[tuple[ast.expr, ast.AST | None]]] = defaultdict(list)

    def is_called(self, node: ast.AST) -> bool:
        """Return whether a node is what a call calls."""
        parent = self.parents.get(node)
        return isinstance(parent, ast.Call) and parent.func is node


def end_of(node: ast.AST) -> Position:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)


def decorator_names(node: ast.AST) -> set[str]:
    """Return the last word of each decorator of a definition: "setter" for `@size.setter`."""
    decorators = getattr(node, "decorator_list", ())
    return {getattr(each, "id", None) or getattr(each, "attr", "") for each in decorators}
