"""What must be known of a Python program's source before it runs."""

import re
import sys
from collections.abc import Mapping
from typing import NamedTuple

from grader.languages.python import PYTHON
from grader.model.program import Program
from grader.run.inside import WARM_MODULES

_RAW_READS = (b"open(0", b"os.read(", b"/dev/std")  # Ways in which Python bypasses `sys.stdin`.
# Standard modules that remember nothing from one call to the next. `random` is seeded for each.
_STATELESS = {
    *WARM_MODULES, "__future__", "array", "cmath", "datetime", "fractions", "numbers", "statistics",
    "textwrap", "time", "unicodedata",
}  # fmt: skip
_SPECIAL_NAMES = (b"__import__", b"__builtins__", b"__del__")
# `sys` is harmless where it is only imported, or used for one of these.
_MORE_OF_SYS = rb"\bsys\b(?![ \t]*[,;#\r\n]|\.(?:exit|stdin|stdout|stderr|maxsize)\b)"


class PythonSource(NamedTuple):
    main: str  # The file that runs as the whole program.
    announces_reads: bool  # It reads only through `sys.stdin`.
    package: str  # The name under which it imports from its own folder, if it does.
    imports: frozenset[str]  # What it or the setup imports from outside, by top-level name.
    warm_modules: tuple[str, ...]
    stateless_modules: tuple[str, ...]  # Those that it or the setup imports.
    # It can keep state only in its own objects and in those modules' names, where a batch sees it.
    # State elsewhere may be a file, or a setting of a library.
    is_self_contained: bool

    @classmethod
    def of(cls, program: Program, files: Mapping[str, bytes], setup: str) -> PythonSource:
        """Scan a program, with all the files that it is run with and the setup of calls."""
        text = b"\n".join(program._replace(files=frozendict(files)).sources().values())
        own = {name.partition("/")[0].removesuffix(".py") for name in files}
        # A file called random.py must shadow the standard one, as it does outside the grader.
        shadows = not own.isdisjoint(sys.stdlib_module_names)
        imported = () if shadows else program.language.imported_names(text)
        with_setup = text + b"\n" + setup.encode()
        modules = {name.partition(".")[0] for name in PYTHON.imported_modules(with_setup)} - own
        package_main = program.entry.replace("/__init__.py", "/__main__.py")
        return cls(
            main=package_main if package_main in files else program.entry,
            announces_reads=not any(read in text for read in _RAW_READS),
            package=_package_name(program, text),
            imports=frozenset(modules),
            warm_modules=tuple(name for name in WARM_MODULES if name in imported),
            stateless_modules=() if shadows else tuple(sorted(modules & _STATELESS)),
            is_self_contained=not shadows and _is_self_contained(with_setup, modules),
        )


def _is_self_contained(source: bytes, modules: set[str]) -> bool:
    # Most code has none of these words, and then no pattern need be compiled.
    is_suspect = any(word in source for word in (b"open", b"exec", *_SPECIAL_NAMES))
    if is_suspect and re.search(rb"\b(?:open|exec)\s*\(|" + b"|".join(_SPECIAL_NAMES), source):
        return False
    others = modules - {"", *_STATELESS}
    return not others or (others == {"sys"} and not re.search(_MORE_OF_SYS, source))


def _package_name(program: Program, sources: bytes) -> str:
    if "/" in program.entry:
        return program.entry.rpartition("/")[0]
    name = program.root.rstrip("/").rpartition("/")[2]
    is_free = name not in sys.stdlib_module_names and f"{name}.py" not in program.files
    if name.isidentifier() and is_free and not any(n.startswith(f"{name}/") for n in program.files):
        # An installed library of the folder's name comes first, unless the folder is a package.
        is_package = "__init__.py" in program.files
        is_imported = is_package and name in program.language.imported_names(sources)
    else:
        name, is_imported = "package", False
    is_relative = b"from" in sources and re.search(rb"(?m)^\s*(?:lazy\s+)?from\s+\.", sources)
    return name if is_imported or is_relative else ""
