"""Decides whether the stored golden outputs are current, and records new ones where not."""

import glob
import hashlib
import os
import posixpath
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
from grader.golden.assemble import assemble, joined
from grader.golden.drawings import unseen_drawing
from grader.golden.generate import Generator
from grader.golden.hints import with_hints
from grader.golden.recording import Recording, record
from grader.outputs import Outputs
from grader.outputs.ledger import UNKNOWN
from grader.run.libraries import check_installed
from grader.suite import Suite

_UNUSED_COUNT = (
    "`count` does nothing without `generate` or `student_tests`. To repeat a case with other "
    "random numbers, list it again."
)


class BuiltFiles(NamedTuple):
    """What a build did on disk."""

    written: list[str]
    set_aside: list[str]  # Where the edited files lie now that were in the way.


class Builder:
    """Loads one exercise file, and gives its suite or writes its golden folder.

    Each question has its golden outputs in a folder of its name inside that one.
    """

    def __init__(self, path: str) -> None:
        self.folder = os.path.splitext(path)[0] + ".golden"
        # Installing a library changes its folder, and perhaps what the reference does.
        libraries = [*site.getsitepackages(), site.getusersitepackages()]
        # Stamped before reading, so that an edit made meanwhile is seen next time.
        self.stamps = storage.stamps([path, *_engine_files(), *libraries])
        self._stored: dict[str, Recording | None] = {}  # By question.
        self._generators: dict[str, Generator] = {}  # By question.
        self.file = load(path, self._open)
        folders = (folder for exercise in self.file.exercises for folder in exercise.folders)
        self.stamps = storage.stamps([*self.file.sources, *folders]) | self.stamps
        self._fingerprints = {one.question: _fingerprint(one) for one in self.file.exercises}

    def suite(self) -> Suite:
        """Return the suite, from the stored outputs if they are current. This writes nothing."""
        return joined(self.file, self.suites())

    def suites(self) -> list[Suite]:
        """Return the suite of each of the file's exercises."""
        exercises = self.file.exercises
        current = list(map(self._current, exercises))
        if not all(current):
            self.check_libraries()
            print(f"Running the reference of {self.file.name}...", file=sys.stderr)
        return [
            self._assembled(exercise, recording or self._record(exercise))
            for exercise, recording in zip(exercises, current, strict=True)
        ]

    def check_libraries(self) -> None:
        """Raise GraderError if a library of any question is lacking, and name them all."""
        requires = (text for exercise in self.file.exercises for text in exercise.suite.requires)
        check_installed(tuple(dict.fromkeys(requires)))

    def stale(self) -> list[str]:
        """Return the paths that `write` would change."""
        paths = [] if all(map(self._current, self.file.exercises)) else [self.folder]
        for name, content in self._template().items():
            written = Path(name).read_bytes() if os.path.isfile(name) else None
            if written is None or _with_plain_ends(written) != _with_plain_ends(content):
                paths.append(name)
        return paths

    def write(self) -> BuiltFiles:
        """Run the reference, and store what it does and the starter."""
        self.check_libraries()
        recordings = {exercise.question: self._record(exercise) for exercise in self.file.exercises}
        for exercise in self.file.exercises:
            self._assembled(exercise, recordings[exercise.question])  # For its warning.
        if self.folder.startswith(INSTALLED + os.sep):
            return BuiltFiles([], [])
        template = self._template()
        for path in template.keys() & self.file.sources:
            raise ExerciseError(f"The starter would be written over {path}. Change `template`.")
        home, golden = os.path.split(self.folder)
        files: dict[str, bytes] = {}
        stored: dict[str, str] = {}
        for question, recording in recordings.items():
            inner = posixpath.join(golden, question, "")
            files |= {inner + n: text for n, text in golden_folder.files_of(recording).items()}
            digests = golden_folder.digests(os.path.join(self.folder, question))
            stored |= {inner + name: digest for name, digest in digests.items()}
        starter = {Path(os.path.relpath(p, home)).as_posix(): template[p] for p in template}
        # Named after the exercise, so that a copied folder does not claim the original's files.
        ledger = f"{golden}/{golden.removesuffix('.golden')}.written"
        with Outputs(home, ledger, inputs=self.file.inputs, sets_aside=True).opened() as outputs:
            outputs.ledger.recall(stored)
            if stored and not outputs.ledger.is_whole:  # Version 0.1 kept no ledger.
                outputs.ledger.recall(dict.fromkeys(starter, UNKNOWN))
            outputs.write_all(files | starter)
        return BuiltFiles([self.folder, *template], outputs.set_aside)

    def _assembled(self, exercise: Exercise, recording: Recording) -> Suite:
        """Return an exercise's suite, and warn where it checks less than its author may think."""
        suite = assemble(exercise, recording, self.folder)
        if warning := unseen_drawing(exercise, suite):
            print(f"{exercise.path}: {warning}", file=sys.stderr)
        for place in _unused_counts(exercise):  # No error: files that have one must still open.
            print(f"{place}: {_UNUSED_COUNT}", file=sys.stderr)
        return suite

    def _open(self, question: str) -> Generator:
        """Read what is stored of a question, and return the supplier of its generated inputs."""
        folder = os.path.join(self.folder, question)
        self.stamps |= storage.stamps([os.path.join(folder, "index.json")])
        stored = self._stored[question] = golden_folder.read(folder)
        self._generators[question] = Generator(stored.draws if stored else {})
        return self._generators[question]

    def _template(self) -> dict[str, bytes]:
        return {path: text for one in self.file.exercises for path, text in one.template.items()}

    def _current(self, exercise: Exercise) -> Recording | None:
        """Return the stored recording, unless it was made from other files."""
        stored = self._stored[exercise.question]
        if not stored or stored.fingerprint != self._fingerprints[exercise.question]:
            return None
        return stored if list(stored.expected) == [c.name for c in exercise.suite.cases] else None

    def _record(self, exercise: Exercise) -> Recording:
        recording = record(exercise)._replace(
            fingerprint=self._fingerprints[exercise.question],
            draws=frozendict(self._generators[exercise.question].used),
        )
        return with_hints(exercise, recording)


def _unused_counts(exercise: Exercise) -> list[str]:
    """Return the place of each `count` that no case uses. A group's may be for just one of them."""
    counted = [origin for origin in exercise.origins if "count" in origin.entry]
    places = dict.fromkeys(origin.entry.places["count"] for origin in counted)
    used = {origin.entry.places["count"] for origin in counted if origin.uses_count}
    return [place for place in places if place not in used]


def _with_plain_ends(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")


def _engine_files() -> list[str]:
    """Return the files that change when the grader does. An install writes every one anew."""
    if os.path.isdir(INSTALLED):
        return [grader.__file__]
    return glob.glob(glob.escape(os.path.dirname(grader.__file__)) + "/**/*.py", recursive=True)


def _fingerprint(exercise: Exercise) -> str:
    """Return a hash of all that the golden outputs depend on.

    Line ends mean nothing in code, and git changes them. A program can see those of a given file,
    so there they count, unless the file is code that the reference imports.
    """
    contents = [_with_plain_ends(Path(name).read_bytes()) for name in exercise.sources]
    if not exercise.reference.language.tools():  # It may print Python's own words, which change.
        contents.append(b"%d.%d" % sys.version_info[:2])
    if exercise.folders:  # A file in one may have been renamed.
        contents += [os.fsencode(os.path.basename(name)) for name in exercise.sources]
    code = exercise.reference.sources()
    suite = exercise.suite
    for files in (suite.files, *(case.inputs.files for case in suite.cases)):
        for name, text in files.items():
            if "\r\n" in text and (name not in code or name == exercise.reference.entry):
                exact = hashlib.sha256(text.encode(errors="surrogateescape"))
                contents.append(name.encode(errors="replace") + exact.digest())
    return hashlib.sha256(b"\0".join(contents)).hexdigest()
