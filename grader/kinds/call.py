"""A call: Python code uses the program's functions, and its value and effects are judged."""

import functools
from collections.abc import Sequence

from grader.compare.context import Context
from grader.errors import UnsoundRunError
from grader.kinds.call_arguments import Roles
from grader.kinds.snippet import Snippet, load_snippets, run_best_form
from grader.model.transcript import END_OF_INPUT, Transcript
from grader.model.value import Shape, Value
from grader.model.verdict import Aspect, Cause, Finding, Status, Verdict
from grader.run.request import Execute, Request
from grader.shapes import TEXT, TEXTS
from grader.suite.case import Case, FaultIn, Kind, Written
from grader.suite.judging import judge
lazy from grader.kinds.call_crashes import explained, with_likely_reason
lazy from grader.kinds.call_effects import judge_printed, name_of, wrong_second_call

_REPEAT_WITHIN = 0.1  # A share of the CPU limit. A slower call might not finish a second time.


class Call(Kind):
    NAME = "call"
    KEYS = {
        "call": (TEXTS, "Python code whose last value is compared, or alternative forms of it."),
        "any_of": (
            TEXT,
            "A call into the reference that lists every right value. A dialogue has `also_right`.",
        ),
    }
    RUNS_WHOLE_PROGRAM = False

    def __init__(
        self, *, forms: tuple[Snippet, ...], roles: Roles, any_of: Snippet | None = None
    ) -> None:
        self.forms = forms  # Alternatives, of which one must work.
        self.roles = roles
        self.any_of = any_of

    @classmethod
    def load(cls, written: Written) -> Kind | None:
        if not (forms := load_snippets(written, "call")):
            return None
        any_of = load_snippets(written, "any_of")
        roles = Roles(all_judged="arguments" in written.entry)
        return cls(forms=forms, roles=roles, any_of=any_of[0] if any_of else None)

    @property
    def needs_python(self) -> bool:
        return True

    @property
    def code(self) -> str:
        return self.forms[0].text

    @property
    def subject(self) -> str:
        return self.forms[0].callee or self.code

    def as_keys(self) -> dict[str, str]:
        return {"call": self.code}

    def with_code(self, code: str) -> Kind | None:
        if len(self.forms) > 1 or self.any_of:
            return None  # They would have to change in step.
        return Call(forms=(Snippet.parse(code),), roles=self.roles)

    def record_request(self, case: Case) -> Request | None:
        script = self._forms_with(repeat_within=0, is_reference=True)[0].script
        return None if case.inputs.lines else case.request(script=script)

    def record(self, case: Case, execute: Execute, fault_in: FaultIn) -> list[Transcript]:
        run = self._first_sound_run(case, execute, fault_in)
        runs = [run]
        if self.any_of:
            listing = self.any_of.run(case, execute, may_read_to_end=True)
            runs += [run._replace(value=value) for value in _listed_values(listing, fault_in)]
        for answer in runs:
            _check_comparable(case, answer)
        if Aspect.ARGUMENTS not in case.ignore:
            self.roles.check(run)
        return runs

    @classmethod
    def prepare(cls, cases: Sequence[Case]) -> Sequence[Case]:
        """Learn from all the calls of each function what its arguments are for."""
        goldens: dict[str, list[Transcript]] = {}
        for case in cases:
            goldens.setdefault(case.kind.subject, []).extend(sum(case.expected, ()))
        learnt = functools.cache(lambda subject, roles: roles.learnt_from(goldens[subject]))
        others = _calls_in_between(cases)
        return [
            case.kind._prepared(
                case, learnt(case.kind.subject, case.kind.roles), others.get(case.name, "")
            )
            for case in cases
            if isinstance(case.kind, Call)
        ]

    def run(self, case: Case, execute: Execute, context: Context) -> Transcript:
        if len(self.forms) == 1:
            to_end = END_OF_INPUT in case.golden.typed
            return self.forms[0].run(case, execute, may_read_to_end=to_end)

        def count_faults(run: Transcript) -> int:
            readings = range(len(case.expected))
            return min(len(judge(case, reading, run, context).findings) for reading in readings)

        return run_best_form(self.forms, case, execute, count_faults)

    def batch_request(self, case: Case) -> Request | None:
        return None if case.inputs.lines else case.request(script=self.forms[0].script)

    def is_last_run(self, case: Case, run: Transcript) -> bool:
        return len(self.forms) == 1

    def judge_ending(self, case: Case, golden: Transcript, run: Transcript) -> Finding | None:
        """Judge how the run ended. A call that exits, with any status, has not returned."""
        failed = super().judge_ending(case, golden, run)
        if failed and failed.cause is Cause.CRASH and run.crash:
            return explained(name_of(case), run.crash, failed, should_raise=bool(case.raises))
        if failed and failed.cause is not Cause.EXIT_STATUS:
            return failed
        if failed or (run.value is None and not run.crash):
            message = f"{name_of(case)} ends the program instead of returning."
            return Finding(Aspect.EVERY, Cause.EXITS, message)
        return None

    def judge(self, case: Case, golden: Transcript, run: Transcript, context: Context) -> Verdict:
        if failed := self.judge_ending(case, golden, run):
            has_asked = failed.status is Status.WAITING
            return Verdict((failed,), unjudged=() if has_asked else (Aspect.PROMPTS,))
        verdict = Verdict() if golden.crash else self._judge_values(case, golden, run, context)
        if Aspect.PRINTED in case.ignore or run.printed == golden.printed:
            return verdict
        return verdict.plus(judge_printed(case, golden, run, context))

    def _prepared(self, case: Case, roles: Roles, in_between: str) -> Case:
        """Return the case with only the golden arguments that count, and with what to report."""
        is_repeatable = not (case.writes or any(run.keeps_state for run in sum(case.expected, ())))
        repeats = is_repeatable and Aspect.STATE not in case.ignore
        forms = self._forms_with(
            wanted_arguments=roles.answers,
            repeat_within=case.limits.cpu * _REPEAT_WITHIN if repeats else 0,
            in_between=in_between if repeats else "",
        )
        expected = tuple(
            tuple(golden._replace(arguments=roles.judged_in(golden)) for golden in answers)
            for answers in case.expected
        )
        return case._replace(kind=Call(forms=forms, roles=roles), expected=expected)

    def _forms_with(
        self,
        *,
        repeat_within: float,
        wanted_arguments: tuple[str, ...] = (),
        in_between: str = "",
        is_reference: bool = False,
    ) -> tuple[Snippet, ...]:
        """Return the forms, with scripts that report these things."""
        return tuple(
            form._replace(
                script=form.script._replace(
                    repeat_within=repeat_within,
                    wanted_arguments=wanted_arguments,
                    in_between=in_between,
                    is_reference=is_reference,
                )
            )
            for form in self.forms
        )

    def _judge_values(
        self, case: Case, golden: Transcript, run: Transcript, context: Context
    ) -> Verdict:
        """Judge what the call returned, what it left of its arguments, and a second call."""
        name, findings = name_of(case), []
        if Aspect.ANSWER not in case.ignore:
            expected, actual = golden.value or Value(), run.value or Value()
            wrong = case.compare.compare_value(name, expected, actual, context)
            if wrong and self.roles.never_returns and (golden.arguments or golden.output):
                message = f"{name} should return nothing, but it returns a value."
                wrong = wrong._replace(message=message, is_presentation=True)
            is_right = not wrong or wrong.is_presentation
            if wrong and not is_right:
                wrong = with_likely_reason(wrong, golden, run)
            findings += [wrong, wrong_second_call(case, run, context) if is_right else None]
        findings += self.roles.judge(name, golden, run, case.compare.tolerance)
        # Each function's wrong values are a problem of their own.
        function = case.scoring.part or case.name.partition("(")[0]
        return Verdict(tuple(f._replace(topic=f"{f.cause} of {function}") for f in findings if f))

    def _first_sound_run(self, case: Case, execute: Execute, fault_in: FaultIn) -> Transcript:
        """Run the forms in turn. The first that the reference can run says what all must give."""
        faults = []
        twice = self._forms_with(repeat_within=case.limits.cpu, is_reference=True)
        once = self._forms_with(repeat_within=0, is_reference=True)
        for repeated, single in zip(twice, once, strict=True):
            run = (single if case.writes else repeated).run(case, execute, may_read_to_end=True)
            if run.ran_away:  # Perhaps only the second time.
                run = single.run(case, execute, may_read_to_end=True)._replace(keeps_state=True)
            if not (fault := fault_in(run)):
                keeps_state = run.keeps_state or run.second_call is not None
                return run._replace(second_call=None, keeps_state=keeps_state)
            faults.append(fault)
        raise UnsoundRunError(faults[0])


def _calls_in_between(cases: Sequence[Case]) -> dict[str, str]:
    """Return for each public case the code of the next that calls the same function.

    State that a call leaves may show only after a call with other arguments.
    """
    by_subject: dict[str, list[Case]] = {}
    for case in cases:
        may_replace = "import" in case.kind.code  # As in `import random; random.random = ...`.
        if not (case.private or case.writes or case.inputs.files or may_replace):
            by_subject.setdefault(case.subject, []).append(case)
    return {
        case.name: following.kind.code
        for alike in by_subject.values()
        for case, following in zip(alike, [*alike[1:], alike[0]], strict=True)
        if following is not case
    }


def _listed_values(listing: Transcript, fault_in: FaultIn) -> list[Value]:
    """Return the right values that the run of `any_of` gives."""
    whole = listing.value or Value()
    node = whole.node(whole.root)
    if not node or node.shape not in (Shape.SEQUENCE, Shape.SET):
        raise UnsoundRunError(fault_in(listing) or "gives no list for `any_of`.")
    return list(map(whole.part, node.items))


def _check_comparable(case: Case, run: Transcript) -> None:
    """Refuse a golden run that would let a wrong answer pass, for want of anything to compare."""
    value = Value() if Aspect.ANSWER in case.ignore else run.value or Value()
    if fault := case.compare.why_not_comparable(value):
        raise UnsoundRunError(f"gives {fault}")
