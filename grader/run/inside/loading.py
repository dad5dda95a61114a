"""Runs a program's top level before a call, whether or not it has a main guard."""

import _ast
import builtins
import marshal
import sys
lazy from collections.abc import Callable
lazy from types import CodeType, ModuleType
lazy from typing import Any, NoReturn

from grader.run.inside.keyboard import Keyboard

# Whether it is a `def`, a `class` or an import; the variables that it sets; and its code.
type Statement = tuple[bool, set[str], CodeType]

_DEFINITIONS = (
    _ast.FunctionDef,
    _ast.AsyncFunctionDef,
    _ast.ClassDef,
    _ast.Import,
    _ast.ImportFrom,
)
_FUTURE_ANNOTATIONS = 0x1000000
_TOP_LEVEL_AWAIT, _COROUTINE = 0x2000, 0x80
_VERSION = b"%x " % sys.hexversion


_event_loop: list[Any] = []  # One for all of a notebook's cells, once it has awaited something.


def is_notebook(path: str) -> bool:
    """Return whether a program's file holds the script of a notebook."""
    return path.lower().endswith((".ipynb", ".ipynb.txt"))


def execute(code: CodeType, names: dict[str, Any]) -> None:
    """Run a top-level statement, which in a notebook may await."""
    coroutine = eval(code, names)
    if code.co_flags & _COROUTINE:
        if not _event_loop:
            _event_loop.append(__import__("asyncio").new_event_loop())
        _event_loop[0].run_until_complete(coroutine)


def compile_statements(source: bytes, path: str) -> list[Statement]:
    """Compile each top-level statement on its own."""
    tree: Any = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    flags = _TOP_LEVEL_AWAIT if is_notebook(path) else 0
    # A misplaced `global` or `__future__` is an error only when the file is compiled whole.
    if not flags and (b"global" in source or b"__future__" in source):
        compile(tree, path, "exec", dont_inherit=True)
    statements = []
    for node in tree.body:
        code = compile(_ast.Module([node], []), path, "exec", flags, dont_inherit=True)
        flags |= code.co_flags & _FUTURE_ANNOTATIONS
        defines = isinstance(node, _DEFINITIONS)
        statements.append((defines, set() if defines else _variables_set_by(node), code))
    return statements


def compile_call(steps: str, last: str) -> bytes:
    """Compile a call ahead of its runs, for `code_of_call`. Return b"" to leave it to each run."""
    parts = code_of_call(steps, last)
    try:
        return _VERSION + marshal.dumps(parts, 2)  # Later formats are not repeatable.
    except ValueError:  # This one cannot hold every constant, such as the slice in `items[:2]`.
        return b""


def code_of_call(steps: str, last: str, compiled: bytes = b"") -> tuple[CodeType, CodeType]:
    """Return a call's two parts. They are compiled now, unless this Python has done so before."""
    if compiled.startswith(_VERSION):
        parts: tuple[CodeType, CodeType] = marshal.loads(compiled[len(_VERSION) :])
        return parts
    last = "\n" * len(steps.splitlines()) + last
    return compile(steps, "<call>", "exec", optimize=0), compile(last, "<call>", "exec", optimize=0)


def _variables_set_by(statement: _ast.AST) -> set[str]:
    names = set()
    nodes: list[object] = [statement]
    for node in nodes:
        if isinstance(node, _ast.Name) and isinstance(node.ctx, _ast.Store):
            names.add(node.id)
        elif isinstance(node, list):
            nodes += node
        elif isinstance(node, _ast.AST) and not isinstance(
            node, (*_DEFINITIONS, _ast.comprehension)
        ):
            nodes += vars(node).values()
    return names


class Failures:
    """The errors of a notebook's statements, by the names that those would have set."""

    def __init__(self) -> None:
        self._by_name: dict[str, BaseException] = {}

    def add(self, error: BaseException, variables: set[str], code: CodeType) -> None:
        if isinstance(error, SystemExit):
            return
        names = vars(error).get("unset_names", variables)
        if isinstance(error, ImportError):
            names = ["*"] if ("*",) in code.co_consts else code.co_names
        elif any(isinstance(item, type(code)) for item in code.co_consts):  # It may be a class.
            names = names or code.co_names[-1:]
        if isinstance(error, NameError):
            error = self.cause_of(error.name or "") or error
        self._by_name.update(dict.fromkeys(names, error))

    def cause_of(self, name: str) -> BaseException | None:
        """Return the error that has left a name unset, if one has."""
        if error := self._by_name.get(name):
            vars(error)["__report__"] = {"missing": name}
        elif error := self._by_name.get("*"):  # That may have set any name, or not.
            vars(error)["__report__"] = {}
        return error


class Loader:
    """Runs a module's statements, leaves out its dialogue, and goes on with `then`.

    An exception could not get us out of a dialogue, because a bare `except:` would catch it. So
    the read never returns: loading goes on from inside it, with the next statement.
    """

    def __init__(
        self, module: ModuleType, statements: list[Statement], then: Callable[[], NoReturn]
    ) -> None:
        self._names, self._statements, self._then = vars(module), iter(statements), then
        self._module = module
        self._has_asked = False
        self._being_set: set[str] = set()  # By the statement that is running.
        self._unknown: set[str] = set()  # Variables that depend on what would have been typed.
        self.error: BaseException | None = None  # The first that a skipped read did not cause.
        self._failures = Failures() if is_notebook(self._names.get("__file__", "")) else None

    def cause_of(self, error: BaseException) -> BaseException | None:
        """Return the error in loading that explains why a call has missed a name, if one does."""
        if not self._failures:
            return self.error if isinstance(error, NameError) else None
        is_of_module = isinstance(error, AttributeError) and error.obj is self._module
        if is_of_module or isinstance(error, NameError):
            return self._failures.cause_of(getattr(error, "name", ""))
        return None

    def load(self) -> NoReturn:
        Keyboard.instead = self._skip_read
        for defines, variables, code in self._statements:
            self._being_set = variables
            if self._has_asked and not defines and self._is_dialogue(code):
                self._unknown |= self._being_set
                continue
            try:
                execute(code, self._names)
                self._unknown -= self._being_set
            except BaseException as error:
                if self._failures:
                    self._failures.add(error, variables, code)
                if self._has_asked:
                    self._unknown |= self._being_set
                elif not isinstance(error, SystemExit):
                    self.error = self.error or error
        Keyboard.instead = None
        self._then()

    def _is_dialogue(self, code: CodeType) -> bool:
        """Return whether a statement after a read belongs to the main program.

        It does if it uses what was not typed. So does `list = ...`, which in a real run would hide
        the built-in only after the functions had been used.
        """
        needs_input = not (self._unknown - self._being_set).isdisjoint(code.co_names)
        return needs_input or any(hasattr(builtins, name) for name in self._being_set)

    def _skip_read(self) -> NoReturn:
        self._has_asked = True
        self._unknown |= self._being_set
        # The reader that we are inside of is locked, so later reads need another.
        sys.stdin = Keyboard.stream()
        self.load()
