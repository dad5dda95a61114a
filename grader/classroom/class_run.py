"""Takes every student through loading, grading and the policy, and hands on each as they finish."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime

from grader.classroom import render
from grader.classroom.advising import Advising
from grader.classroom.journal import Journal
from grader.classroom.notes import Concern, Note, notes_on
from grader.classroom.policy import Policy
from grader.classroom.pool import Batch, Pool, grade_batches
from grader.classroom.record import Fault, GradedWork, SourceFile, sources_of
from grader.classroom.roll import Roll
from grader.classroom.scorer import Scorer
from grader.classroom.sources import Handin
from grader.classroom.students import Student, file_stems
from grader.classroom.worker import Task
from grader.errors import GraderError
from grader.intake.undecided import UndecidedError
from grader.model.program import Program

# Writes out a finished student, given their position in the class and their work if it was graded.
type Publish = Callable[[int, Student, GradedWork | None], None]

_FETCHED_AT_ONCE = 8
_LARGEST_BATCH = 8
_NOTHING_HANDED_IN = Fault("On the class list, but nothing was handed in.")


class ClassRun:
    """One pass over a class. `at` is always a student's position in it, with the missing last."""

    def __init__(self, handins: list[Handin], roll: Roll, policy: Policy) -> None:
        attendance = roll.call([handin.owner for handin in handins], policy)
        self._handins, self._policy = [handins[at] for at in attendance.handins], policy
        self._owners, self._doubts = attendance.owners, attendance.doubts
        for at, handin in enumerate(self._handins):
            if handin.doubt:
                self._doubts[at] = f"{self._doubts.get(at, '')} {handin.doubt}".strip()
        self.scorer, self._stems = Scorer(policy, self._owners), file_stems(self._owners)
        self._choices: dict[int, tuple[SourceFile, ...]] = {}
        self._waiting: dict[str, list[int]] = {}  # By key. Equal programs are graded only once.
        self._loaded: dict[str, Program] = {}  # The programs of those.
        self._students: dict[int, Student] = {}
        self.reused = 0  # How many students have work that an earlier run graded.

    def __len__(self) -> int:
        return len(self._owners)

    def grade(
        self, pool: Pool, journal: Journal, publish: Publish, advising: Advising
    ) -> list[Student]:
        """Grade whoever is not in the journal yet, publish everyone, and return them in order."""
        self._journal, self._publish, self._advising = journal, publish, advising
        for at in range(len(self._handins), len(self._owners)):
            self._finish_without_score(at, _NOTHING_HANDED_IN)
        for key, work in grade_batches(self._batches(pool.size), pool):
            program = self._loaded.pop(key)
            for at in self._waiting.pop(key):
                if isinstance(work, Fault):
                    self._finish_without_score(at, work)
                else:
                    self._finish(at, key, program, work)
        return [self._students[at] for at in range(len(self._owners))]

    def advise(self, jobs: int, publish: Publish) -> list[Student]:
        """Publish again everyone whose work calls for advice, and return all students in order."""
        places: dict[str, list[int]] = {}
        for at, student in self._students.items():
            places.setdefault(student.key, []).append(at)
        for key, work in self._advising.run(self._journal, jobs):
            for at in places.get(key, ()):
                advice_key = self._advising.advice_keys[key]
                self._students[at] = self._students[at]._replace(
                    causes=tuple(render.distinct_problems(work.result)),
                    advice_key=advice_key if advice_key in self._journal else "",
                )
                publish(at, self._students[at], work)
        return [self._students[at] for at in range(len(self._owners))]

    def _batches(self, workers: int) -> Iterator[Batch]:
        """Group the programs to save messages, in fewer towards the end so that no worker idles."""
        batch: Batch = []
        for at, key, program in self._ungraded_programs():
            if key not in self._waiting:
                batch.append((key, Task(program)))
            self._loaded[key] = program
            self._waiting.setdefault(key, []).append(at)
            still_to_load = len(self._handins) - at
            if len(batch) >= min(_LARGEST_BATCH, 1 + still_to_load // (16 * workers)):
                yield batch
                batch = []
        if batch:
            yield batch

    def _ungraded_programs(self) -> Iterator[tuple[int, str, Program]]:
        """Yield each program that needs a worker, and finish the other students on the way."""
        for at, program in enumerate(self._programs()):
            if isinstance(program, Fault):
                self._finish_without_score(at, program)
                continue
            if program.committed:
                submitted = datetime.fromisoformat(program.committed)
                self._owners[at] = self._owners[at]._replace(submitted=submitted)
            key = self._journal.key(program)
            if key in self._journal.earlier:
                self.reused += 1
            if key in self._journal:
                self._finish(at, key, program, self._journal.get(key))
            else:
                yield at, key, program

    def _programs(self) -> Iterator[Program | Fault]:
        """Yield each student's program in order, or why there is none."""
        positions = range(len(self._handins))
        if not any(handin.remote for handin in self._handins):
            yield from map(self._load, positions)
            return
        with ThreadPoolExecutor(_FETCHED_AT_ONCE) as fetchers:
            fetching: deque[Future[Program | Fault]] = deque()
            for at in positions:
                fetching.append(fetchers.submit(self._load, at))
                if len(fetching) > _FETCHED_AT_ONCE:
                    yield fetching.popleft().result()
            yield from (future.result() for future in fetching)

    def _load(self, at: int) -> Program | Fault:
        try:
            entry = self.scorer.entry(at)
            return self._handins[at].load(self._policy.suite, self._policy.deadlines.cut_off(entry))
        except UndecidedError as error:
            texts = ((name, sources_of(one)[0].text) for name, one in error.programs.items())
            self._choices[at] = tuple(SourceFile(*pair) for pair in texts)
            return error.programs.get(entry.get("program", "")) or Fault.of(error)
        except Exception as error:  # Whatever it is, it must not cost anyone else.
            return Fault.of(error, "Cannot be read")

    def _finish(self, at: int, key: str, program: Program, work: GradedWork) -> None:
        """Store graded work, and publish its student."""
        try:
            if key not in self._journal:
                self._journal.add(key, work)
            self._advising.note(key, program, work)
            self._students[at] = self._student_with(at, key, program, work)
            self._publish(at, self._students[at], work)
        except OSError, GraderError:
            raise  # A full disk, say, which stops everyone alike.
        except Exception as error:  # Work that cannot be rendered must not cost anyone else.
            self._finish_without_score(at, Fault.of(error))

    def _finish_without_score(self, at: int, fault: Fault) -> None:
        note = Note(Concern.NO_SCORE if at < len(self._handins) else Concern.MISSING, fault.message)
        student = self._student(at, (note,))._replace(fault=fault.message)
        self._students[at] = self.scorer.scored(at, student)
        self._publish(at, self._students[at], None)

    def _student_with(self, at: int, key: str, program: Program, work: GradedWork) -> Student:
        """Return a student's row, with the policy applied to their result."""
        result = work.result
        student = self._student(at, notes_on(work))._replace(
            key=key,
            code=_code_digest(program),
            raw_score=result.score,
            skill_scores=tuple(skill.score for skill in result.skills),
            failed_cases=tuple(n for n, case in enumerate(result.cases) if not case.passed),
            causes=tuple(render.distinct_problems(result)),
        )
        return self.scorer.scored(at, student)

    def _student(self, at: int, notes: tuple[Note, ...]) -> Student:
        """Return what is known of a student whether or not they have a score."""
        if at in self._doubts:
            notes += (Note(Concern.WHO, self._doubts[at]),)
        return Student(self._owners[at], self._stems[at], notes, choices=self._choices.get(at, ()))


def _code_digest(program: Program) -> str:
    """Return a hash of the source files alone. The marks hold these, so it must never change."""
    texts = sorted(text.replace(b"\r\n", b"\n").rstrip() for text in program.sources().values())
    return hashlib.sha256(b"\0".join(texts)).hexdigest()[:16]
