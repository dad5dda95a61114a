"""Loads modules before a program starts. The fork server does so once, for all of its programs.

A program sees only the standard modules that it imports, but all of the exercise's libraries.
"""

import gc
import os
import sys
lazy from types import ModuleType

from grader.run.inside import plots


class WarmModules:
    """Modules that are loaded, but out of sight until a program that imports them starts."""

    def __init__(self) -> None:
        self._modules: dict[str, ModuleType] = {}
        self._brought_by: dict[tuple[str, ...], list[str]] = {}  # All that some imports load.
        self._for_all: set[str] = set()

    def load_libraries(self, names: tuple[str, ...]) -> None:
        """Load modules for good. If one fails, so will the programs that import it."""
        before = set(sys.modules)
        for name in names:
            try:
                __import__(name)
            except Exception:
                continue
        plots.warm_up()
        self._for_all = sys.modules.keys() - before

    def load(self, imports: tuple[str, ...]) -> None:
        """Import standard modules and hide them, noting which other modules they bring along."""
        brought = _loaded_in_a_copy(imports) if self._modules else None
        before = set(sys.modules)
        _show(self._modules)
        for name in imports:
            __import__(name)
        self._modules = {name: sys.modules[name] for name in sys.modules.keys() - before}
        _hide(self._modules)
        self._brought_by[imports] = list(self._modules) if brought is None else brought
        gc.freeze()

    def reveal(self, imports: tuple[str, ...]) -> None:
        """Leave this process as if it had made these imports itself."""
        names = self._brought_by.get(imports, ())
        _show({name: self._modules[name] for name in names if name in self._modules})
        if self._for_all:
            self._adapt_libraries()

    def _adapt_libraries(self) -> None:
        """Undo what a program could notice of the libraries' having been loaded before it."""
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()  # Or every run would draw the same numbers.
        for name in os.listdir():  # The program's own modules come first.
            if name.endswith(".py") and name[:-3] in self._for_all:
                del sys.modules[name[:-3]]


def _show(modules: dict[str, ModuleType]) -> None:
    sys.modules.update(modules)
    for name, module in modules.items():
        package, _, inner = name.rpartition(".")
        if package in sys.modules:
            vars(sys.modules[package]).setdefault(inner, module)


def _hide(modules: dict[str, ModuleType]) -> None:
    """Take modules away, from their packages too: `collections.abc` needs its own import."""
    for name, module in modules.items():
        package, _, inner = name.rpartition(".")
        if package in sys.modules and vars(sys.modules[package]).get(inner) is module:
            delattr(sys.modules[package], inner)
    for name in modules:
        del sys.modules[name]


def _loaded_in_a_copy(imports: tuple[str, ...]) -> list[str]:
    """Return all the modules that these imports load, by trying them in a forked copy."""
    reader, writer = os.pipe()
    if not (copy := os.fork()):
        try:
            before = set(sys.modules)
            for name in imports:
                __import__(name)
            os.write(writer, " ".join(sys.modules.keys() - before).encode())
        finally:
            os._exit(0)
    os.waitpid(copy, 0)
    os.close(writer)
    with open(reader, "rb") as names:
        return names.read().decode().split()
