"""Looks for an input on which a program that passes every case differs from the reference."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterable, Iterator

from grader.audit.neighbours import neighbours
from grader.audit.quick_suite import QuickSuite
from grader.errors import ExerciseError
from grader.exercise.cases import CaseReader
from grader.exercise.folder import Folder
from grader.exercise.model import Exercise, Origin
from grader.golden import generate
from grader.golden.assemble import assemble
from grader.golden.recording import Recorder, Recording, by_reading
from grader.model.frozen import FrozenMap
from grader.model.program import Program
from grader.run.runner import Runner
from grader.run.sandbox import Sandbox
from grader.shapes import Entry
from grader.suite import Skill, Suite
from grader.suite.case import Case

_MOST_INPUTS = 300
_MOST_SHRINKS = 20
_SEED = 1  # Not the build's, or we would draw its cases again.
_SECONDS = 0.2  # An input that keeps the reference busy for longer is no use as a case.
_LONGEST_OUTPUT = 50_000
_Candidate = tuple[Case, Origin]


class Search:
    """New cases, near the exercise's own or drawn afresh, to try on programs that pass."""

    def __init__(self, exercise: Exercise, suite: Suite, sandbox: Sandbox) -> None:
        self._exercise, self._suite = exercise, suite
        self._origins: dict[str, Origin] = {}  # By the name of each new case.
        known = {_identity(case) for case in suite.cases}
        new = (
            (case, origin) for case, origin in self._candidates() if _identity(case) not in known
        )
        recorded = self._record(new, sandbox)
        self.size = len(recorded.cases)
        self._quick_suite = QuickSuite(exercise.reference, recorded, sandbox)

    def expose(self, program: Program, sandbox: Sandbox) -> Case | None:
        """Return a small new case that the program fails, if one is found."""
        runner = self._suite.runner(program, sandbox)
        found = self._quick_suite.first_failure(runner, sandbox)
        if not found:
            return None
        for _ in range(_MOST_SHRINKS):
            smaller = self._shrink(found, runner, sandbox)
            if not smaller:
                break
            found = smaller
        return found

    def _shrink(self, case: Case, runner: Runner, sandbox: Sandbox) -> Case | None:
        """Return a smaller neighbour of a failing case that fails too, if there is one."""
        origin = self._origins[case.name]
        if origin.generated:
            # Its input may have to obey rules that its neighbours break. It is the smallest of
            # those drawn, and stays as it is.
            return None
        smaller = [(other, origin) for other in neighbours(case) if _rank(other) < _rank(case)]
        quick_suite = QuickSuite(self._exercise.reference, self._record(smaller, sandbox), sandbox)
        return quick_suite.first_failure(runner, sandbox)

    def _candidates(self) -> Iterator[_Candidate]:
        """Return the neighbours of each written case, and fresh draws for the generated ones."""
        exercise = self._exercise
        sources: dict[object, Iterable[_Candidate]] = {}
        for case, origin in zip(exercise.suite.cases, exercise.origins, strict=True):
            if origin.generated and origin.place not in sources:
                sources[origin.place] = self._drawn_like(case, origin)
            elif not origin.generated:
                sources[case.name] = zip(neighbours(case), itertools.repeat(origin))
        # Some from each case in turn, so that a long list of cases does not starve the last.
        turns = itertools.zip_longest(*sources.values())
        return filter(None, itertools.chain.from_iterable(turns))

    def _drawn_like(self, case: Case, origin: Origin) -> Iterator[_Candidate]:
        """Yield fresh draws for a generated case."""
        skills = tuple(Skill(name, 1) for name in origin.entry.get("skills", ()))
        reader = CaseReader(Folder(self._exercise.path), skills, self._suite.limits, _draw_afresh)
        for drawn, _ in reader.spell_out(origin.entry):
            yield drawn._replace(scoring=case.scoring, question=case.question), origin

    def _record(self, candidates: Iterable[_Candidate], sandbox: Sandbox) -> Suite:
        """Return a suite of the candidates that every right program handles soundly."""
        exercise = self._exercise
        recorders = [
            Recorder(*right, exercise.suite, sandbox) for right in exercise.right_programs()
        ]
        seconds = _SECONDS * (10 if exercise.reference.language.tools() else 1)
        chosen = list(itertools.islice(_distinct(candidates), _MOST_INPUTS))
        quick = [
            case._replace(limits=case.limits._replace(cpu=seconds, output=_LONGEST_OUTPUT))
            for case, _ in chosen
        ]
        first_runs = {recorder: recorder.first_runs(quick) for recorder in recorders}
        cases, expected = [], {}
        for at, (case, origin) in enumerate(chosen):
            try:
                answers = [r.within_limits(quick[at], origin, first_runs[r][at]) for r in recorders]
            except ExerciseError:
                continue
            name, lines_read = _identity(case), len(answers[0][0].typed)
            lines = case.inputs.lines[:lines_read] if case.kind.TYPES_INPUT else case.inputs.lines
            used = case.inputs._replace(lines=lines)
            cases.append(
                case._replace(name=name, hidden=False, inputs=used, limits=self._suite.limits)
            )
            expected[name] = by_reading(answers, len(exercise.readings))
            self._origins[name] = origin
        draft = exercise._replace(suite=exercise.suite._replace(cases=tuple(cases)))
        return assemble(draft, Recording(FrozenMap(expected)))


def _distinct(candidates: Iterable[_Candidate]) -> Iterator[_Candidate]:
    seen = set()
    for case, origin in candidates:
        identity = _identity(case)
        if identity not in seen:
            seen.add(identity)
            yield case, origin


def _draw_afresh(strategies: Entry, count: int) -> list[dict[str, object]]:
    """Draw inputs with the search's own seed and number, whatever `count` the exercise gave."""
    return list(map(ast.literal_eval, generate.draw(strategies, _MOST_INPUTS, _SEED)))


def _identity(case: Case) -> str:
    """Return a text that is the same for cases which try the same thing."""
    inputs = case.inputs
    return repr((inputs.lines, inputs.args, inputs.files, case.kind.label, case.scoring.skills))


def _rank(case: Case) -> tuple[int, str]:
    """Return a key that puts shorter cases first, and has no ties, so that shrinking ends."""
    return len(_identity(case)), _identity(case)
