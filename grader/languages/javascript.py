"""JavaScript, run by Node.js."""

import posixpath
import re
from collections.abc import Mapping

from grader.languages import javascript_source, tokens
from grader.languages.external import ExternalLanguage

_INPUT_OR_OUTPUT = r"stdin|readFileSync|process \. argv|console \. log"
_CRASH = r"(?m)^Node\.js v\d+\."  # It ends its report with its version.
_VERSION_CHECK = b"""\
if (parseInt(process.versions.node) < 26) {
    console.error("Install Node.js 26 or newer. This is " + process.version + ".");
    process.exit(1);
}
"""


class JavaScript(ExternalLanguage):
    name = "javascript"
    smallest_program = _VERSION_CHECK
    checks_version = True
    suffixes = (".js", ".mjs", ".cjs")
    build = ("node", "--check", "{entry}")
    run = ("node", "{entry}")
    reads_ahead = True
    test_pattern = r"(?i)(^|/)(tests?[_/.-]|spec/|__tests__/)|[_.-](tests?|spec)\."

    def imported_names(self, source: bytes) -> set[str]:
        code = javascript_source.tokenize(source)
        written = (code[at].text for at in javascript_source.module_places(code))
        return {posixpath.normpath(path.lstrip("\0/")) for path in written}

    def paths_for(self, imported_name: str) -> list[str]:
        completed = [imported_name + ending for ending in (*self.suffixes, ".json", "/index.js")]
        return [imported_name, *completed]

    def looks_like_entry(self, source: bytes) -> bool:
        code = " ".join(token.code for token in javascript_source.tokenize(source))
        return bool(re.search(_INPUT_OR_OUTPUT, code))

    def string_literals(self, source: bytes) -> list[str]:
        code = javascript_source.tokenize(source)
        modules = javascript_source.module_places(code)
        texts = (token.text for at, token in enumerate(code) if token.is_text and at not in modules)
        return [tokens.with_gaps(tokens.unescaped(text)) for text in texts if text]

    def files_in_the_way(self, entry: str, files: Mapping[str, bytes]) -> set[str]:
        """Return none: a file that the program does not import is never read."""
        return set()

    def readable_paths(self, prefixes: set[str]) -> list[str]:
        return [*super().readable_paths(prefixes), "/usr/share/nodejs"]

    def ran_out_of_memory(self, stderr: str) -> bool:
        return "heap out of memory" in stderr

    def reports_crash(self, stderr: str) -> bool:
        return bool(re.search(_CRASH, stderr))
