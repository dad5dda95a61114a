"""Stores graded work on disk, so that a rerun does only the rest."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from zlib import crc32

from grader import storage
from grader.classroom.installed import engine_digest
from grader.classroom.record import GradedWork
from grader.model.plain import from_plain, to_plain
from grader.model.program import Language, Program
from grader.suite import Suite

_KEY_LENGTH = 64
_ENDING_LENGTH = len(" 01234567\n")
OPENING = re.compile(rb"[0-9a-f]{64} \{")  # Of a line, in every version.


class Journal:
    """A file with a line for each graded program: its key, its record as JSON, and a checksum.

    A damaged line is counted and dropped. One from another version of the grader has a key that
    nobody asks for, so it is never parsed. `installed` sums up the machines that do the grading.
    """

    def __init__(
        self,
        path: Path,
        suite: Suite,
        installed: Callable[[Language], str],
        *,
        trusted: bool,
        afresh: bool = False,
    ) -> None:
        plain = json.dumps([to_plain(suite._replace(secrets=())), trusted], sort_keys=True)
        self._salt = hashlib.sha256((engine_digest() + plain).encode()).digest()
        self._installed = functools.cache(installed)
        self._languages = suite.languages if suite.questions else ()  # Each may be in another.
        self._path = path
        self._offsets: dict[str, int] = {}  # Where each key's line starts.
        self._lines = 0
        self._end = 0
        self.damaged = 0  # How many lines were.
        self._file = path.open("a+b")
        if not afresh:
            self._read()
        self._file.truncate(self._end)
        self.earlier = frozenset(self._offsets)  # The keys that earlier runs left.

    def key(self, program: Program) -> str:
        """Return a program's key, which changes with all that its score depends on."""
        installed = "".join(map(self._installed, self._languages or (program.language,)))
        return hashlib.sha256(self._salt + (installed + repr(program)).encode()).hexdigest()

    def __contains__(self, key: str) -> bool:
        return key in self._offsets

    def get(self, key: str) -> GradedWork:
        record = self._line(key)[_KEY_LENGTH + 1 : -_ENDING_LENGTH]
        work: GradedWork = from_plain(json.loads(record))
        return work

    def add(self, key: str, work: GradedWork) -> None:
        line = f"{key} {json.dumps(to_plain(work), separators=(',', ':'))}".encode()
        line += _ending(line)
        written = 0
        while written < len(line):  # Unbuffered, so a full disk leaves nothing to flush later.
            written += os.write(self._file.fileno(), line[written:])
        self._offsets[key] = self._end
        self._end += len(line)
        self._lines += 1

    def close(self) -> None:
        self._file.close()

    def close_keeping(self, keys: Iterable[str]) -> None:
        """Close it, and drop every line but the records with these keys."""
        self.close()
        kept = set(keys) & self._offsets.keys()
        if len(kept) < self._lines:
            with storage.replacing(self._path) as file:
                file.writelines(map(self._line, sorted(kept)))

    def _read(self) -> None:
        self._file.seek(0)
        for line in self._file:
            if line.endswith(_ending(line[:-_ENDING_LENGTH])):
                self._offsets[line[:_KEY_LENGTH].decode(errors="replace")] = self._end
            elif not (OPENING.match(line) and line.endswith(b"}\n")):  # As version 0.1 wrote it.
                self.damaged += 1
            if line.endswith(b"\n"):  # Otherwise it is the last, and is cut off.
                self._end += len(line)
                self._lines += 1

    def _line(self, key: str) -> bytes:
        # Read afresh: a buffer could still hold a torn line that has been written over.
        with self._path.open("rb") as file:
            file.seek(self._offsets[key])
            return file.readline()


def _ending(line: bytes) -> bytes:
    return b" %08x\n" % crc32(line)
