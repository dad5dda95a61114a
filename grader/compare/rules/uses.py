"""Looks for the uses of a NAME: a kind of syntax, or a library's function, method or module."""

import ast
import functools
import sys
from collections.abc import Iterator

from grader.compare.rules import library
from grader.compare.rules.graph import Graph, Mention
from grader.compare.rules.meanings import Meaning, Sort, bodies
from grader.compare.rules.scopes import Block, WhileTrue

_LOOPS = (ast.For, ast.AsyncFor, ast.While, ast.comprehension)
_SYNTAX: dict[str, tuple[type[ast.AST], ...]] = {
    "loop": _LOOPS,
    "loops": _LOOPS,
    "for": (ast.For, ast.AsyncFor, ast.comprehension),
    "while": (ast.While,),
    "while True": (WhileTrue,),
    "comprehension": (ast.comprehension,),
    "comprehensions": (ast.comprehension,),
    "global": (ast.Global,),
    "lambda": (ast.Lambda,),
    "class": (ast.ClassDef,),
    "try": (ast.Try,),
    "break": (ast.Break,),
    "continue": (ast.Continue,),
}
_IMPORTS = ("import", "imports")
type _Place = tuple[str, int]


def sure_places(graph: Graph, blocks: set[Block], name: str) -> list[_Place]:
    """Return the file and line of each sure use of `name` in these blocks."""
    if name in _SYNTAX:
        return _syntax_places(blocks, name)
    name = _spelt_out(name)
    places = list(_import_places(graph, blocks, name))
    for block in blocks:
        for mention in graph.mentions[block]:
            if _surely_is(graph, blocks, mention, name):
                places.append((block.file, mention.node.lineno))
    return places


def is_possible(graph: Graph, blocks: set[Block], name: str) -> bool:
    """Return whether these blocks may use `name`. Importing it is not enough."""
    if name in _SYNTAX:
        return bool(_syntax_places(blocks, name))
    if name in _IMPORTS:
        return any(_import_places(graph, blocks, name))
    name = _spelt_out(name)
    return any(
        _may_be(meaning, name) and not _is_only_named(graph, mention)
        for block in blocks
        for mention in graph.mentions[block]
        for meaning in mention.meanings
    )


def handed_over(graph: Graph, called: frozenset[str] | None, name: str) -> list[_Place]:
    """Return the places that give a case the library's function itself, as `largest = max` does."""
    main = graph.outline.modules[graph.outline.entry]
    return [
        (binding.block.file, binding.position[0])
        for own_name in called or ()
        for binding in main.visible(own_name)
        for meaning in graph.resolver.of(binding.source)
        if meaning.sort is Sort.LIBRARY and _may_be(meaning, _spelt_out(name))
    ]


def _is_only_named(graph: Graph, mention: Mention) -> bool:
    """Return whether a mention is `m = max` and no more. A constant such as `math.pi` is used."""
    node = mention.node
    return isinstance(node, ast.Name) and node.id in library.BUILTINS and graph.is_idle(node)


def _spelt_out(name: str) -> str:
    """Return "numpy.sum" for "np.sum"."""
    first, dot, rest = name.partition(".")
    return library.USUAL_ALIASES.get(first, first) + dot + rest


def _syntax_places(blocks: set[Block], name: str) -> list[_Place]:
    kinds = _SYNTAX[name]
    return [(b.file, b.syntax[kind]) for b in blocks for kind in kinds if kind in b.syntax]


def _import_places(graph: Graph, blocks: set[Block], name: str) -> Iterator[_Place]:
    """Yield the imports of a module, except those that serve only code which is not judged."""
    mentioned = _all_names(graph)
    for block in graph.outline.blocks:
        for alias in block.imports:
            module = graph.outline.import_modules[alias]
            is_unused = (alias.asname or alias.name).partition(".")[0] not in mentioned
            if module == "__future__" or not (block in blocks or (is_unused and not block.parent)):
                continue
            is_named = f".{name}." in f".{module}." and not graph.resolver.is_own_module(module)
            if is_named or name in _IMPORTS:
                yield block.file, alias.lineno


@functools.lru_cache(maxsize=2)
def _all_names(graph: Graph) -> set[str]:
    """Return every name in the program, even under its main guard or in an annotation."""
    nodes = (node for scope in graph.outline.modules.values() for node in ast.walk(scope.node))
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def _may_be(meaning: Meaning, name: str) -> bool:
    """Return whether a meaning fits `name`. "sqrt" and "math" both fit `math.sqrt`."""
    if meaning.sort is Sort.MEMBER:
        owner, _, attribute = name.rpartition(".")
        return attribute == meaning.path and owner not in sys.stdlib_module_names
    if meaning.sort is Sort.LIBRARY and meaning.path.startswith(f"{name}."):
        return True
    if meaning.sort is Sort.METHOD and f"builtins.{meaning.path}" == name:
        return True
    is_foreign = meaning.sort in (Sort.LIBRARY, Sort.STARRED, Sort.METHOD)
    return is_foreign and f".{meaning.path}".endswith(f".{name}")


def _surely_is(graph: Graph, blocks: set[Block], mention: Mention, name: str) -> bool:
    fitting = [meaning for meaning in mention.meanings if _may_be(meaning, name)]
    if not fitting:
        return False
    is_called = graph.outline.is_called(mention.node)
    if any(meaning.sort in (Sort.LIBRARY, Sort.STARRED) for meaning in fitting):
        return is_called or not all(map(_is_limit, fitting))
    if isinstance(mention.node, ast.Name):
        return False  # It holds a method, which is judged where it is taken from its object.
    if _may_be_own_attribute(graph, blocks, mention):
        return False
    owner, _, attribute = name.rpartition(".")
    if owner and all(meaning.sort is Sort.MEMBER for meaning in fitting):
        return library.types_with(attribute) == [owner]
    return is_called or attribute in library.COMMON_METHODS


def _is_limit(meaning: Meaning) -> bool:
    """Return whether it is a constant such as `sys.float_info.max`, and not a function."""
    return meaning.path.count(".") > 1 and meaning.path.endswith((".max", ".min"))


def _may_be_own_attribute(graph: Graph, blocks: set[Block], mention: Mention) -> bool:
    meanings = mention.meanings
    if bodies(meanings, Sort.FUNCTION, Sort.CLASS, Sort.INSTANCE):
        return True
    if all(
        m.sort is Sort.METHOD and library.is_common_type(m.path.rpartition(".")[0])
        for m in meanings
    ):
        return False
    if getattr(mention.node, "attr", "") in graph.data_attributes:
        return True
    is_unknown = any(meaning.sort is not Sort.METHOD for meaning in meanings)
    return is_unknown and any(rival in blocks for rival in mention.rivals)
