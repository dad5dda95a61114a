"""Runs the right programs and records what they do. An unsound reference is refused here."""

import functools
import itertools
from typing import NamedTuple

from grader.batching import run_by_kinds
from grader.compare.context import Context
from grader.compare.values.walk import first_difference
from grader.errors import ExerciseError, UnsoundRunError
from grader.exercise.model import Exercise, Origin
from grader.golden.error_output import ErrorOutput
from grader.golden.limits import for_reference, with_room
from grader.model.program import Program
from grader.model.transcript import END_OF_INPUT, Crash, Stop, Transcript
from grader.model.value import Value
from grader.model.verdict import Cause
from grader.run.batch import Batcher
from grader.run.request import Request
from grader.run.sandbox import Sandbox
from grader.score.cells import in_cells
from grader.suite import Hint, Suite
from grader.suite.case import Answers, Case, by_kind
from grader.suite.judging import judge
from grader.suite.rules import broken_rules

_HEADROOM = 2  # A submission may take this many times as long as the reference.


class Recording(NamedTuple):
    """All that is learnt by running the exercise's own programs."""

    expected: frozendict[str, tuple[Answers, ...]]  # By case name, then by reading.
    fingerprint: str = ""  # Of the files that it was made from.
    draws: frozendict[str, tuple[str, ...]] = frozendict()  # The generated inputs.
    starter_passes: tuple[str, ...] = ()  # Names of cases.
    hints: frozendict[str, Hint] = frozendict()


def record(exercise: Exercise) -> Recording:
    """Run every right program on every case. Raise ExerciseError if one is not sound."""
    suite = exercise.suite
    cases = list(zip(suite.cases, exercise.origins, strict=True))
    for (case, origin), broken in zip(cases, broken_rules(exercise.reference, suite), strict=True):
        if broken:
            said = in_cells(broken[0], exercise.reference, None).message
            fault = said.replace("Your program", "The reference")
            raise ExerciseError(f'{origin.place}, case "{case.name}": {fault}')
    # The second sandbox has other memory addresses, which a repeatable program must not show.
    with suite.sandbox() as sandbox, sandbox.twin() as other:
        programs = exercise.right_programs()
        recorders = [Recorder(who, program, suite, sandbox) for who, program in programs]
        by_program = [recorder.answers(cases) for recorder in recorders]
        recorders[0].confirm(cases, by_program[0], other)
    expected = {
        case.name: by_reading(answers, len(exercise.readings))
        for case, *answers in zip(suite.cases, *by_program, strict=True)
    }
    for case, origin in cases:
        _check_against_checker(case._replace(expected=expected[case.name]), origin)
    return Recording(frozendict(expected))


def _check_against_checker(case: Case, origin: Origin) -> None:
    """Refuse a reference that the exercise's own checker finds wrong."""
    if not case.compare.HAS_LAST_WORD:
        return
    for finding in judge(case, 0, case.golden, Context()).findings:
        if finding.cause is Cause.CHECKER:
            fault = f"the checker does not accept the reference. {finding.message}"
            raise ExerciseError(f'{origin.place}, case "{case.name}": {fault}')


def by_reading(by_program: list[Answers], readings: int) -> tuple[Answers, ...]:
    """Return one case's accepted answers per reading, or once if they are the same for all.

    The programs after the first `readings` are those that are right under any reading.
    """
    always = [answer for answers in by_program[readings:] for answer in answers]
    accepted = [_distinct([*own, *always]) for own in by_program[:readings]]
    return tuple(accepted[:1] if all(own == accepted[0] for own in accepted) else accepted)


def prepared(cases: list[Case]) -> list[Case]:
    """Return cases that have their golden runs, after each kind has prepared its own."""
    cases = list(cases)
    for kind, places in by_kind(cases).items():
        for at, case in zip(places, kind.prepare([cases[at] for at in places]), strict=True):
            cases[at] = case
    return cases


class Recorder:
    """Records one right program, which messages call `who`."""

    def __init__(self, who: str, program: Program, suite: Suite, sandbox: Sandbox) -> None:
        self._who, self._program = who, program
        self._error_output = ErrorOutput(program)
        self._runner = suite.runner(program, sandbox)
        self._batcher = Batcher(self._runner, sandbox)
        self._together: dict[str, Transcript] = {}  # By case, what `first_runs` has settled.

    def answers(self, cases: list[tuple[Case, Origin]]) -> list[Answers]:
        """Return the program's answers to each case, under generous limits."""
        roomy = [case._replace(limits=for_reference(case.limits)) for case, _ in cases]
        origins = (origin for _, origin in cases)
        return list(map(self.within_limits, roomy, origins, self.first_runs(roomy), strict=True))

    def confirm(
        self, cases: list[tuple[Case, Origin]], answers: list[Answers], other: Sandbox
    ) -> None:
        """Check that it does the same again, in a time that leaves room for a slower program.

        It moves to the `other` sandbox for that, but is not compiled again.
        """
        self._batcher = Batcher(self._runner, other)
        tight = [
            _with_headroom(case, first) for (case, _), first in zip(cases, answers, strict=True)
        ]
        for at, first_run in enumerate(self.first_runs(tight)):
            case, origin = tight[at], cases[at][1]
            second = self.within_limits(case, origin, first_run)
            if not all(any(_is_same(run, other) for other in second) for run in answers[at]):
                fault = (
                    "is not repeatable: two runs differ. Look for timings, memory addresses or "
                    "os.urandom. The date and Python's `random` are fixed for you."
                )
                raise self._refusal(case, origin, fault)

    def first_runs(self, cases: list[Case]) -> list[Transcript | None]:
        """Return each case's first run, where it can be made together with others."""
        asked = {at: case.kind.record_request(case) for at, case in enumerate(cases)}
        safe = {at: r for at, r in asked.items() if r and self._batcher.is_independent}
        runs = dict(zip(safe, self._batcher.run(list(safe.values())), strict=True))
        self._together = run_by_kinds(self._batcher, cases)
        return list(map(runs.get, asked))

    def within_limits(self, case: Case, origin: Origin, first_run: Transcript | None) -> Answers:
        """Return the answers under the case's own limits. `first_run` is from `first_runs`."""
        made = [first_run] if first_run else []

        def execute(request: Request) -> Transcript:
            return made.pop() if made else self._batcher.run_alone(request)

        try:
            if case.name in self._together:
                runs = case.kind.accept(case, self._together[case.name])
            else:
                fault_in = functools.partial(_fault, self._program, case, origin)
                runs = case.kind.record(case, execute, fault_in)
        except UnsoundRunError as fault:
            raise self._refusal(case, origin, str(fault)) from None
        return _distinct([_as_golden(case, run, self._error_output) for run in runs])

    def _refusal(self, case: Case, origin: Origin, fault: str) -> ExerciseError:
        return ExerciseError(f'{origin.place}, case "{case.name}": {self._who} {fault}')


def _with_headroom(case: Case, answers: Answers) -> Case:
    limits = with_room(case.limits, answers)
    return case._replace(limits=limits._replace(cpu=limits.cpu / _HEADROOM))


def _fault(program: Program, case: Case, origin: Origin, run: Transcript) -> str:
    """Say why a right program's run cannot be a golden one, or return ""."""
    raised = run.crash.classes if run.crash else ()
    if case.raises and case.raises.is_met_by(run.crash):
        return ""
    if run.stop is Stop.WAITING or "EOFError" in raised:
        return "asks for more input than the case has. Add lines: spare ones do no harm."
    if case.raises and case.raises.name in raised:
        if run.crash and run.crash.is_early:
            return f"raises {case.raises.name} before the last statement, and only that may."
        return f"raises {case.raises.name}, but without the message that `raises` asks for."
    if run.stop in (Stop.CPU, Stop.SLEEP, Stop.WALL):
        return "does not finish in half of the time limit. If it is only slow, raise `limits`."
    wanted = Transcript(exit_status=_meant_exit_status(origin, run))
    if finding := case.kind.judge_ending(case, wanted, run):
        finding = in_cells(finding, program, None)
        said = finding.message.replace("Your program", "It").replace("your program", "it")
        return "\n  ".join((f"fails. {said}{_how_to_allow(origin, run)}", *finding.trace))
    return f"does not raise {case.raises}." if case.raises and not origin.generated else ""


def _meant_exit_status(origin: Origin, run: Transcript) -> int:
    """Return the status that the case names, or else the one that a quiet exit has chosen."""
    if origin.exit_status is not None:
        return origin.exit_status
    return 0 if run.crash or run.stderr else max(0, run.exit_status)


def _how_to_allow(origin: Origin, run: Transcript) -> str:
    if run.crash:
        return f" If that is meant, add `raises: {run.crash.name}`."
    if run.exit_status > 0 and origin.exit_status is None:
        return f" If that is meant, add `exit: {run.exit_status}`."
    return ""


def _as_golden(case: Case, run: Transcript, error_output: ErrorOutput) -> Transcript:
    """Return a run without what varies, or would show the reference's code."""
    # A runtime may look at the end of input more than once.
    ends_to_drop = len(run.typed) - len(case.inputs.lines) - 1
    if ends_to_drop > 0 and run.typed[-1] == END_OF_INPUT:
        kept = run.printed[: -ends_to_drop - 1]
        rest = "".join(run.printed[len(kept) :])
        run = run._replace(printed=(*kept, rest), typed=run.typed[:-ends_to_drop])
    crash = Crash(run.crash.classes, "") if run.crash else None
    stderr = error_output.messages_in(run)
    return run._replace(crash=crash, stderr=stderr, call="", typed_ahead=False, cpu_seconds=0)


def _is_same(one: Transcript, other: Transcript) -> bool:
    """Return whether two golden runs agree. A set of objects may list its members in any order."""
    values = ([run.value or Value(), *(a.value for a in run.arguments)] for run in (one, other))
    pairs = itertools.zip_longest(*values, fillvalue=Value())
    if any(first_difference(a, b, tolerance=None) for a, b in pairs):
        return False
    if len(one.parts) != len(other.parts) or not all(
        map(_is_same, one.parts, other.parts, strict=True)
    ):
        return False
    return one._replace(value=other.value, arguments=other.arguments, parts=other.parts) == other


def _distinct(runs: list[Transcript]) -> Answers:
    return tuple(dict.fromkeys(runs))
