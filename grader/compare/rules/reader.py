"""Reads syntax trees into an `Outline`. It keeps a stack of its own, as trees can be very deep."""

import ast
from collections import deque
from collections.abc import Iterable

from grader.compare.rules.dead_code import live_children, live_statements
from grader.compare.rules.scopes import (
    Binding,
    Block,
    Outline,
    Scope,
    Site,
    WhileTrue,
    decorator_names,
    end_of,
)
from grader.compare.rules.sources import ParsedFile

_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_LOOPS = (ast.For, ast.AsyncFor, ast.While)


def read(files: list[ParsedFile], *, as_main: bool) -> Outline:
    """Return the outline of a program. `as_main` says whether its first file's main guard holds."""
    outline = Outline(files[0].module, as_main=as_main)
    for file in files:
        _Reader(outline, file, as_main=as_main and file is files[0]).read()
    return outline


class _Reader:
    """Adds one file to an outline."""

    def __init__(self, outline: Outline, file: ParsedFile, *, as_main: bool) -> None:
        self._outline, self._file, self._as_main = outline, file, as_main
        self._stack: list[tuple[ast.AST, Site]] = []
        # Bodies wait for the scope around them, so that `nonlocal` can find its names.
        self._bodies: deque[tuple[ast.AST, Site]] = deque()
        self._values: dict[ast.AST, ast.AST] = {}  # What is assigned to a target.
        self._ends: dict[ast.AST, tuple[int, int]] = {}  # And where that takes effect.

    def read(self) -> None:
        scope = Scope(self._file.tree)
        statements = live_statements(self._file.tree.body, as_main=self._as_main)
        blocks = [Block(statement, self._file.file) for statement in statements]
        self._outline.modules[self._file.module] = scope
        self._outline.statements[self._file.module] = blocks
        self._outline.blocks += blocks
        self._bodies += [(block.node, Site(scope, block)) for block in blocks]
        while self._bodies:
            self._stack.append(self._bodies.popleft())
            while self._stack:
                self._visit(*self._stack.pop())

    def _push(self, parent: ast.AST, children: Iterable[ast.AST | None], site: Site) -> None:
        for child in reversed(list(children)):
            if child:
                self._outline.parents[child] = parent
                self._stack.append((child, site))

    def _visit(self, node: ast.AST, site: Site) -> None:
        site.block.syntax.setdefault(type(node), getattr(node, "lineno", 0))
        if isinstance(node, ast.While) and isinstance(node.test, ast.Constant) and node.test.value:
            site.block.syntax.setdefault(WhileTrue, node.lineno)
        if isinstance(node, ast.Name):
            self._name(node, site)
        elif isinstance(node, _Function):
            self._function(node, site)
        elif isinstance(node, ast.ClassDef):
            self._push(node, [*node.decorator_list, *node.bases, *node.keywords], site)
            self._bind(node.name, node, site, end_of(node))
            self._body(node, site)
        elif isinstance(node, _Comprehension):
            self._comprehension(node, site)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self._import(node, site)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            self._declare(node, site.scope)
        elif not isinstance(node, ast.Constant):
            self._note_assignment(node, site)
            self._note_use(node, site)
            self._push(node, live_children(node, as_main=self._as_main), _inside(node, site))

    def _name(self, node: ast.Name, site: Site) -> None:
        if isinstance(node.ctx, ast.Load):
            self._outline.sites[node] = site
            site.block.mentions.append(node)
        elif isinstance(node.ctx, ast.Store):
            parent = self._outline.parents[node]
            while isinstance(parent, ast.NamedExpr) and isinstance(site.scope.node, _Comprehension):
                site = site._replace(scope=site.scope.parent or site.scope.module)
            if isinstance(parent, ast.AugAssign | ast.NamedExpr):
                site = site._replace(is_conditional=True)  # The old value may still matter.
            self._bind(node.id, self._values.get(node), site, self._ends.get(node, end_of(node)))

    def _bind(self, name: str, source: ast.AST | None, site: Site, at: tuple[int, int]) -> None:
        scope = site.scope.declared.get(name, site.scope)
        replaces = scope is site.scope and not site.is_conditional
        binding = Binding(source=source, block=site.block, position=at, replaces=replaces)
        scope.bindings.setdefault(name, []).append(binding)

    def _declare(self, node: ast.Global | ast.Nonlocal, scope: Scope) -> None:
        for name in node.names:
            owner = scope.module if isinstance(node, ast.Global) else scope.owner(name)
            if owner and owner is not scope:
                scope.declared[name] = owner

    def _note_assignment(self, node: ast.AST, site: Site) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, value, node)
            case ast.AnnAssign(target):
                self._assign(target, node, node)
            case ast.NamedExpr(target, value):
                self._assign(target, value, node)
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                self._bind(name, None, site, (node.lineno, node.col_offset))
            case ast.MatchStar(name=str(name)) | ast.MatchMapping(rest=str(name)):
                self._bind(name, None, site, (node.lineno, node.col_offset))

    def _assign(self, target: ast.AST, value: ast.AST | None, statement: ast.AST) -> None:
        """Note what a target gets, pairing the two sides of `a, b = c, d`."""
        self._ends[target] = end_of(statement)
        if value:
            self._values[target] = value
        if isinstance(target, ast.Tuple | ast.List):
            values = value.elts if isinstance(value, ast.Tuple | ast.List) else []
            is_paired = len(values) == len(target.elts)
            for at, part in enumerate(target.elts):
                self._assign(part, values[at] if is_paired else None, statement)

    def _note_use(self, node: ast.AST, site: Site) -> None:
        match node:
            case ast.Attribute(ctx=ast.Load()):
                site.block.mentions.append(node)
            case ast.Attribute(owner, name, ast.Store()):
                self._outline.stores[name].append((owner, self._values.get(node)))
                _note_change(owner, site)
            case ast.Subscript(owner, ctx=ast.Store()):
                _note_change(owner, site)
            case ast.Expr(ast.Call(ast.Attribute(owner, name))) if name != "clear":
                _note_change(owner, site)
            case ast.Call(ast.Name("getattr" | "__import__")):
                site.block.mentions.append(node)
            case ast.Return(ast.expr() as value):
                site.block.returns.append(value)

    def _function(self, node: _Function, site: Site) -> None:
        signature = node.args
        decorators = getattr(node, "decorator_list", [])
        self._push(node, [*decorators, *signature.defaults, *signature.kw_defaults], site)
        for decorator in decorators:  # `@show.register` adds to `show`.
            if isinstance(called := getattr(decorator, "func", decorator), ast.Attribute):
                _note_change(called.value, site)
        if isinstance(node, ast.Lambda):
            site.block.mentions.append(node)
        elif not decorator_names(node) & {"setter", "deleter"}:
            self._bind(node.name, node, site, end_of(node))
        self._parameters(signature, self._body(node, site))

    def _parameters(self, signature: ast.arguments, inside: Site) -> None:
        positional = [*signature.posonlyargs, *signature.args]
        for parameter in [*positional, *signature.kwonlyargs, signature.vararg, signature.kwarg]:
            if parameter:
                self._outline.sites[parameter] = inside
                self._bind(parameter.arg, parameter, inside, (0, 0))
        defaults = [
            *zip(reversed(positional), reversed(signature.defaults), strict=False),
            *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        ]
        for parameter, default in defaults:
            if default:
                self._bind(parameter.arg, default, inside, (0, 0))

    def _body(self, node: _Function | ast.ClassDef, site: Site) -> Site:
        """Give a definition its scope and block, and queue its body."""
        inside = Site(Scope(node, site.scope), Block(node, self._file.file, site.block))
        self._outline.bodies[node] = inside
        self._outline.blocks.append(inside.block)
        if isinstance(node, ast.Lambda):
            inside.block.returns.append(node.body)
            self._bodies.append((node.body, inside))
        else:
            body = live_statements(node.body, as_main=self._as_main)
            self._bodies += [(statement, inside) for statement in body]
        return inside

    def _comprehension(self, node: _Comprehension, site: Site) -> None:
        """Read it in a scope of its own, except for the first iterable."""
        site.block.syntax.setdefault(ast.comprehension, node.generators[0].target.lineno)
        inside = Site(
            scope=Scope(node, site.scope),
            block=site.block,
            is_conditional=True,
            loop_end=site.loop_end or end_of(node),
        )
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        for generator in node.generators:
            parts += [generator.target, *generator.ifs]
        self._push(node, [*parts, *(generator.iter for generator in node.generators[1:])], inside)
        self._push(node, [node.generators[0].iter], site)

    def _import(self, node: ast.Import | ast.ImportFrom, site: Site) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                module, name = alias.name, alias.name.partition(".")[0]
                path = module if alias.asname else name
            else:
                module, name = self._absolute(node), alias.name
                path = f"{module}.{name}".lstrip(".")
            site.block.imports.append(alias)
            self._outline.imported[alias] = path
            self._outline.import_modules[alias] = module
            if name == "*":
                site.scope.module.starred.append(module)
            else:
                self._bind(alias.asname or name, alias, site, end_of(node))

    def _absolute(self, node: ast.ImportFrom) -> str:
        """Return the full name of the module in `from ..m import x`."""
        parts = self._file.module.split(".")
        if self._file.file.endswith("/__init__.py"):
            parts.append("__init__")
        package = parts[: -node.level] if node.level else []
        return ".".join([*package, node.module] if node.module else package)


def _inside(node: ast.AST, site: Site) -> Site:
    """Return the site of a node's children."""
    if isinstance(node, _LOOPS):
        return site._replace(is_conditional=True, loop_end=site.loop_end or end_of(node))
    if isinstance(node, ast.Match) or hasattr(node, "orelse"):
        return site._replace(is_conditional=True)
    return site


def _note_change(owner: ast.expr, site: Site) -> None:
    while isinstance(owner, ast.Attribute | ast.Subscript):
        owner = owner.value
    if isinstance(owner, ast.Name):
        site.block.changed.append(owner)
