"""A program (a submission, a reference, a starter or a known mistake), and its language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple
lazy import hashlib

from grader.model.configured import Configured


class Built(NamedTuple):
    """A program that is ready to run, or the reason why it is not."""

    files: Mapping[str, bytes]
    run: tuple[str, ...]
    errors: str = ""  # What the compiler said, if it failed.


class ToolRun(NamedTuple):
    """What came of running a compiler or another tool in the sandbox."""

    succeeded: bool
    said: str
    files: Mapping[str, bytes]  # All that was in its folder afterwards.


# Runs a command in a folder that holds these files.
type RunTool = Callable[[tuple[str, ...], Mapping[str, bytes]], ToolRun]


class Language(Configured, ABC):
    """All that the grader knows of one language. The subclasses are in `grader.languages`."""

    name: str
    suffixes: tuple[str, ...]  # How the names of its source files end.
    debian_packages = ""  # Those that hold its toolchain, for an export to install.
    smallest_program = b""  # One that does nothing, to tell whether the toolchain works.
    checks_version = False  # That program also fails if the toolchain is too old.
    reads_ahead = False  # Its ordinary way to read a line is to read all of the input.
    drops_typed_ahead = False  # Beginners make a new reader for each line, and each reads ahead.
    runtime_memory = 0  # Megabytes on top of the limit, for a virtual machine's own needs.
    needs_main = False  # A file without a main function cannot be the program.
    restores_names = False  # Its build finds a helper that an upload has renamed.
    test_pattern = r"(?i)(^|/)tests?[_/.]|_tests?\."  # Matches the usual paths of test files.

    # Finding the program among the files that were handed in.

    @abstractmethod
    def imported_names(self, source: bytes) -> set[str]:
        """Return the files and packages that `source` may use, as `paths_for` takes them."""

    def paths_for(self, imported_name: str) -> list[str]:
        """Return the files, and the folders (ending in a slash), that an import can stand for."""
        return [imported_name + suffix for suffix in self.suffixes]

    def used_names(self, source: bytes) -> set[str]:
        """Return the names that `source` takes from other files, as `offered_names` gives them."""
        return self.imported_names(source)

    def offered_names(self, name: str, source: bytes) -> set[str]:
        """Return the names by which other files can use this one: its own and its folder's."""
        return set(name.partition(".")[0].split("/")[-2:])

    def is_test(self, name: str) -> bool:
        """Return whether a file is named or placed as tests usually are."""
        return bool(re.search(self.test_pattern, name))

    @abstractmethod
    def looks_like_entry(self, source: bytes) -> bool:
        """Return whether a file would do anything if it were run as the program."""

    def files_needed(self, entry: str, files: Mapping[str, bytes]) -> list[str]:
        """Return the files that the program's root must hold, with all that lies beside them."""
        return [entry]

    def files_in_the_way(self, entry: str, files: Mapping[str, bytes]) -> set[str]:
        """Return the files that would keep the program from being built."""
        return set()

    # Reading it.

    @abstractmethod
    def string_literals(self, source: bytes) -> list[str]:
        """Return the text of the strings in a source file, with NUL where a value goes in."""

    # Running it.

    def prepare(self, program: Program) -> Program:
        """Return the program with its files as the toolchain needs them."""
        return program

    @abstractmethod
    def make_ready(
        self, program: Program, files: Mapping[str, bytes], memory: int, run_tool: RunTool
    ) -> Built | None:
        """Build a prepared program, which may use `memory` megabytes, from its folder's `files`.

        None means that the sandbox's own Python interpreter runs it as it is.
        """

    def tools(self) -> list[str]:
        """Return the installed programs that its commands start."""
        return []

    def readable_paths(self, prefixes: set[str]) -> list[str]:
        """Return what it reads beyond `bin` and `lib` of the folders where tools are installed."""
        return []

    def ran_out_of_memory(self, stderr: str) -> bool:
        """Return whether a failed run's error output is its runtime's way of saying so."""
        return False

    def reports_crash(self, stderr: str) -> bool:
        """Return whether error output is its runtime's report of an uncaught exception."""
        return False

    # Handing it out.

    def stub(self, comment_mark: str) -> str:
        """Return the line that takes the place of a solution in a starter."""
        return f"{comment_mark} Write your code here."


class Program(NamedTuple):
    """A set of files, of which `entry` is the one to run."""

    files: frozendict[str, bytes]  # By path from the root, with forward slashes.
    entry: str
    language: Language
    root: str = ""  # Where the files lay in the repository or archive, ending in a slash.
    commit: str = ""
    committed: str = ""  # The commit's date, which its author can set at will.
    # A notebook is in `files` as its script. Here is its JSON, where it may be written out again.
    notebooks: frozendict[str, bytes] = frozendict()

    @classmethod
    def of_one_file(cls, name: str, source: bytes, language: Language) -> Program:
        return cls(frozendict({name: source}), name, language)

    @property
    def source(self) -> bytes:
        """The content of the entry."""
        return self.files[self.entry]

    def saved_files(self) -> dict[str, bytes]:
        """Return the files as they are written to disk for a person."""
        return {name: self.notebooks.get(name, content) for name, content in self.files.items()}

    def with_source(self, source: bytes) -> Program:
        """Return a copy whose entry has this content."""
        return self.with_file(self.entry, source)

    def with_file(self, name: str, content: bytes) -> Program:
        """Return a copy in which one file has this content."""
        return self._replace(files=frozendict({**self.files, name: content}))

    def sources(self) -> dict[str, bytes]:
        """Return the files that are source code in the program's language."""
        return {
            name: content
            for name, content in self.files.items()
            if name == self.entry or name.lower().endswith(self.language.suffixes)
        }

    def digest(self) -> str:
        """Return a hash of the code that does not depend on file names or line ends."""
        contents = sorted(content.replace(b"\r\n", b"\n") for content in self.files.values())
        return hashlib.sha256(repr(contents).encode()).hexdigest()
