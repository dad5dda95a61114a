"""Decides whether the stored golden outputs are current, and records new ones where not."""

from __future__ import annotations

import glob
import hashlib
import os
import site
import sys
from pathlib import Path
from typing import NamedTuple

import grader
from grader import storage
from grader.errors import ExerciseError
from grader.exercise.load import load
from grader.exercise.locate import INSTALLED
from grader.exercise.model import Exercise
from grader.golden import folder as golden_folder
from grader.golden.assemble import assemble
from grader.golden.generate import Generator
from grader.golden.hints import with_hints
from grader.golden.recording import Recording, record
from grader.model.frozen import FrozenMap
from grader.outputs import Outputs
from grader.outputs.ledger import UNKNOWN
from grader.suite import Suite


class BuiltFiles(NamedTuple):
    """What a build did on disk."""

    written: list[str]
    set_aside: list[str]  # Where the edited files lie now that were in the way.


class Builder:
    """Loads one exercise file, and gives its suite or writes its golden folder."""

    def __init__(self, path: str) -> None:
        self.folder = os.path.splitext(path)[0] + ".golden"
        # Installing a library changes its folder, and perhaps what the reference does.
        libraries = [*site.getsitepackages(), site.getusersitepackages()]
        index = os.path.join(self.folder, "index.json")
        # Stamped before reading, so that an edit made meanwhile is seen next time.
        self.stamps = storage.stamps([path, index, *_engine_files(), *libraries])
        self._stored = golden_folder.read(self.folder)
        self._generator = Generator(self._stored.draws if self._stored else {})
        self.exercise = load(path, self._generator.draw)
        self.stamps = storage.stamps(self.exercise.sources) | self.stamps
        self._fingerprint = _fingerprint(self.exercise)

    def suite(self) -> Suite:
        """Return the suite, from the stored outputs if they are current. This writes nothing."""
        recording = self._current()
        if not recording:
            print(f"Running the reference of {self.exercise.suite.name}...", file=sys.stderr)
            recording = self._record()
        return assemble(self.exercise, recording, self.folder)

    def stale(self) -> list[str]:
        """Return the paths that `write` would change."""
        paths = [] if self._current() else [self.folder]
        template = Path(self.exercise.template)
        starter = self.exercise.suite.starter.source.decode(errors="replace")
        if self.exercise.template and not (
            template.is_file() and template.read_text("utf-8", "replace") == starter
        ):
            paths.append(self.exercise.template)
        return paths

    def write(self) -> BuiltFiles:
        """Run the reference, and store what it does and the starter."""
        recording = self._record()
        if self.folder.startswith(INSTALLED + os.sep):
            return BuiltFiles([], [])
        template = self.exercise.template
        if template in self.exercise.sources:
            raise ExerciseError(f"The starter would be written over {template}. Change `template`.")
        home, golden = os.path.split(self.folder)
        files = {f"{golden}/{n}": text for n, text in golden_folder.files_of(recording).items()}
        starter = Path(os.path.relpath(template, home)).as_posix() if template else ""
        if starter:
            files[starter] = self.exercise.suite.starter.source
        # Named after the exercise, so that a copied folder does not claim the original's files.
        ledger = f"{golden}/{golden.removesuffix('.golden')}.written"
        inputs = (*self.exercise.sources, self.exercise.handout)
        with Outputs(home, ledger, inputs=inputs, sets_aside=True).opened() as outputs:
            stored = golden_folder.digests(self.folder)
            outputs.ledger.recall({f"{golden}/{name}": stored[name] for name in stored})
            if stored and starter and not outputs.ledger.is_whole:  # Version 0.1 kept no ledger.
                outputs.ledger.recall({starter: UNKNOWN})
            outputs.write_all(files)
        return BuiltFiles([self.folder, template] if template else [self.folder], outputs.set_aside)

    def _current(self) -> Recording | None:
        """Return the stored recording, unless it was made from other files."""
        stored = self._stored
        names = [case.name for case in self.exercise.suite.cases]
        fits = stored and stored.fingerprint == self._fingerprint and list(stored.expected) == names
        return stored if fits else None

    def _record(self) -> Recording:
        recording = record(self.exercise)._replace(
            fingerprint=self._fingerprint, draws=FrozenMap(self._generator.used)
        )
        return with_hints(self.exercise, recording)


def _engine_files() -> list[str]:
    """Return the files that change when the grader does. An install writes every one anew."""
    if os.path.isdir(INSTALLED):
        return [grader.__file__]
    return glob.glob(glob.escape(os.path.dirname(grader.__file__)) + "/**/*.py", recursive=True)


def _fingerprint(exercise: Exercise) -> str:
    """Return a hash of all the files that the golden outputs depend on.

    Line ends mean nothing in code, and git changes them. A program can see those of a given file,
    so there they count, unless the file is code that the reference imports.
    """
    contents = [Path(name).read_bytes().replace(b"\r\n", b"\n") for name in exercise.sources]
    code = exercise.reference.sources()
    suite = exercise.suite
    for files in (suite.files, *(case.inputs.files for case in suite.cases)):
        for name, text in files.items():
            if "\r\n" in text and (name not in code or name == exercise.reference.entry):
                exact = hashlib.sha256(text.encode(errors="surrogateescape"))
                contents.append(name.encode(errors="replace") + exact.digest())
    return hashlib.sha256(b"\0".join(contents)).hexdigest()
