"""Python, which runs inside the sandbox's own interpreter."""

from __future__ import annotations

import re
from collections.abc import Mapping

from grader.model.program import Language, Program, RunTool

# A pattern and not `ast`, so that a file with a syntax error still names its modules.
_IMPORT = re.compile(
    rb"(?:^|[;:\r])[ \t]*(?:from[ \t]+([\w.\x80-\xff]+)[ \t]*)?\bimport\b[ \t]*"
    rb"(\([^()]*\)|(?:[^\r\n#;\\]|\\\r?\n)*)"
    rb"|(?:__import__|import_module)\([ \t]*['\"]([^'\"\n]*)",
    re.MULTILINE,
)

_PLACEHOLDER = re.compile(r"\{[\w.\[\]]*(?:![rsa])?(?::[^{}]*)?\}|%[-+#0]*\d*(?:\.\d+)?[sdifrgex]")


class Python(Language):
    name = "python"
    suffixes = (".py",)

    def imported_names(self, source: bytes) -> set[str]:
        statements = _IMPORT.findall(source.removeprefix(b"\xef\xbb\xbf"))
        text = b" ".join(part for statement in statements for part in statement)
        return set(re.findall(r"\w+", text.decode(errors="replace"))) - {"as"}

    def imported_modules(self, source: bytes) -> set[str]:
        """Return the imported modules by their full names, without what is taken from them."""
        modules = []
        for package, names, by_function in _IMPORT.findall(source.removeprefix(b"\xef\xbb\xbf")):
            listed = (words.split() for words in (package or by_function or names).split(b","))
            modules += [words[0] for words in listed if words]
        return {module.decode(errors="replace") for module in modules}

    def paths_for(self, imported_name: str) -> list[str]:
        return [f"{imported_name}.py", f"{imported_name}/"]

    def looks_like_entry(self, source: bytes) -> bool:
        """Any file can be run, so this only asks whether it calls or defines anything."""
        return bool(re.search(rb"\w\s*\(", source))

    def string_literals(self, source: bytes) -> list[str]:
        import ast
        import warnings

        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                nodes = list(ast.walk(ast.parse(source)))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return []
        # Docstrings are never printed, and the pieces of an f-string count as one string.
        skipped = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        literals = []
        for node in nodes:
            if isinstance(node, ast.JoinedStr):
                skipped.update(map(id, node.values))
                pieces = (p.value if isinstance(p, ast.Constant) else "\0" for p in node.values)
                literals.append("".join(map(str, pieces)))
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                literals += [] if id(node) in skipped else [_PLACEHOLDER.sub("\0", node.value)]
        return literals

    def make_ready(
        self, program: Program, files: Mapping[str, bytes], memory: int, run_tool: RunTool
    ) -> None:
        return None

    def stub(self, comment_mark: str) -> str:
        return "raise NotImplementedError  # Replace this line with your code."


PYTHON = Python()
