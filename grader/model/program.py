"""A program: a submission, a reference or a known mistake."""

from __future__ import annotations

from grader.model.record import Record


class Language(Record):
    """In a command, {entry} is the main file, {stem} its bare name and {sources} all sources."""

    name: str
    suffixes: tuple[str, ...]
    build: tuple[str, ...] = ()
    run: tuple[str, ...] = ()  # Empty for Python, which runs inside the warm interpreter.
    main: str = ""  # A pattern that tells a main file from a helper.
    reads_ahead: bool = False  # Its ordinary way to read a line is to read all of the input.
    readable: tuple[str, ...] = ()  # Where its toolchain lives, if that cannot be found.


class Program(Record):
    files: dict[str, bytes]  # By relative path, with forward slashes.
    entry: str
    language: Language
    commit: str = ""
    committed: str = ""  # The commit's date, which its author can set at will.
    folder: str = ""  # Where `files` lay in the repository or archive, ending in a slash.

    def sources(self) -> dict[str, bytes]:
        suffixes = self.language.suffixes
        return {
            name: content
            for name, content in self.files.items()
            if name == self.entry or name.lower().endswith(suffixes)
        }

    def digest(self) -> str:
        """The same for the same code, whatever the files are called or their lines end in."""
        import hashlib

        contents = sorted(content.replace(b"\r\n", b"\n") for content in self.files.values())
        return hashlib.sha256(repr(contents).encode()).hexdigest()
