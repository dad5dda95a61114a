"""A session: steps as at Python's prompt, in one process. Each must show the right thing."""

import re
lazy import ast

from grader.compare import words
from grader.compare.context import Context
from grader.compare.ending import Raises, wrong_ending
from grader.compare.steps import as_typed, shown_step
from grader.errors import UnsoundRunError
from grader.kinds.call_crashes import explained
from grader.model.transcript import Crash, Transcript
from grader.model.value import Value
from grader.model.verdict import Aspect, Cause, Finding, Verdict
from grader.run.request import Execute, Script
from grader.shapes import TEXT
from grader.suite.case import Case, FaultIn, Kind, Written
lazy from grader.kinds.session_text import steps_in

_MOST_LINES = 12  # Of the steps that a report shows.
# A step that raises one of these is far likelier to be mistyped than to be meant.
_LIKELY_TYPOS = ("NameError", "AttributeError", "ImportError", "ModuleNotFoundError", "EOFError")


class Session(Kind):
    NAME = "session"
    KEYS = {"session": (TEXT, "Steps as at the >>> prompt. Each value comes from the reference.")}
    JUDGED = "Each step of a session must give the right value, or the case is lost."
    RUNS_WHOLE_PROGRAM = False

    def __init__(self, *, steps: tuple[str, ...], named_errors: tuple[str, ...] = ()) -> None:
        self.steps = steps
        self.named_errors = (
            named_errors  # Those of `_LIKELY_TYPOS` that the session's own text shows.
        )

    @classmethod
    def load(cls, written: Written) -> Kind | None:
        if "session" not in written.entry:
            return None
        written.refuse(("raises", "exit", "either"), "session")
        text = written.forms_of("session")[0]
        try:
            steps = steps_in(text)
        except (SyntaxError, ValueError) as error:
            written.entry.fail("session", f"`session` cannot be read: {error.args[0]}.")
        errors = (name for name in _LIKELY_TYPOS if re.search(rf"(?m)^\s*{name}\b", text))
        return cls(steps=steps, named_errors=tuple(errors))

    @property
    def needs_python(self) -> bool:
        return True

    @property
    def code(self) -> str:
        return "\n".join(self.steps)

    def as_keys(self) -> dict[str, str]:
        return {"session": "\n".join(line for step in self.steps for line in as_typed(step))}

    def with_code(self, code: str) -> Kind | None:
        steps = tuple(map(ast.unparse, ast.parse(code).body))
        return Session(steps=steps, named_errors=self.named_errors)

    def record(self, case: Case, execute: Execute, fault_in: FaultIn) -> list[Transcript]:
        run = self.run(case, execute, Context())
        if fault := fault_in(run):
            raise UnsoundRunError(fault)
        if len(run.parts) < len(self.steps):
            raise UnsoundRunError(f"ends the program at `{self.steps[len(run.parts)]}`.")
        return [run._replace(parts=tuple(self._as_golden(case, step) for step in run.parts))]

    def run(self, case: Case, execute: Execute, context: Context) -> Transcript:
        return execute(case.request(script=Script("", "", "", session=self.steps)))

    def judge(self, case: Case, golden: Transcript, run: Transcript, context: Context) -> Verdict:
        """Judge the steps in turn, up to the first that is wrong in more than presentation."""
        findings: list[Finding] = []
        for at, expected in enumerate(golden.parts):
            step = self.steps[at]
            if at < len(run.parts):
                found = _judge_step(case, step, expected, run.parts[at], context)
            else:
                ended = Finding(Aspect.EVERY, Cause.EXITS, f"{_short(step)} ends the program.")
                found = [self.judge_ending(case, golden, run) or ended]
            if found:
                findings += (self._at_step(finding, golden, at) for finding in found)
            if any(not f.is_presentation and f.aspect not in case.ignore for f in found):
                break
        return Verdict(tuple(findings))

    def _as_golden(self, case: Case, step: Transcript) -> Transcript:
        """Return a right program's step as it is stored. Raise UnsoundRunError if it is no use."""
        if (
            step.crash
            and step.crash.name in _LIKELY_TYPOS
            and step.crash.name not in self.named_errors
        ):
            raise UnsoundRunError(
                f"raises {step.crash.summary} at `{step.call}`. If that is meant, write "
                f"{step.crash.name} on the line below that step."
            )
        if step.arguments:  # It holds the object's own `repr`, which is what the prompt shows.
            return step._replace(value=None)
        if step.value and (fault := case.compare.why_not_comparable(step.value)):
            raise UnsoundRunError(f"gives at `{step.call}` {fault}")
        return step._replace(crash=step.crash and Crash(step.crash.classes, ""))

    def _at_step(self, finding: Finding, golden: Transcript, at: int) -> Finding:
        """Return a finding with the session as the prompt shows it, up to its own step."""
        lines = [line for step in golden.parts[:at] for line in shown_step(step)]
        lines += as_typed(self.steps[at])
        shown = lines if len(lines) <= _MOST_LINES else ["...", *lines[-_MOST_LINES:]]
        message = re.sub(
            r"^Your(?= program)", lambda _: f"At {_short(self.steps[at])}, your", finding.message
        )
        return finding._replace(message=message, trace=(*shown, *finding.trace))


def _judge_step(
    case: Case, step: str, golden: Transcript, run: Transcript, context: Context
) -> list[Finding]:
    name = _short(step)
    raises = Raises(golden.crash.name) if golden.crash else None
    if failed := wrong_ending(golden, run, name=name, raises=raises, limits=case.limits):
        if failed.cause is Cause.CRASH and run.crash:
            return [explained(name, run.crash, failed, should_raise=bool(raises))]
        return [failed]
    findings = []
    if not golden.crash and (wrong := _wrong_value(case, name, golden, run, context)):
        findings.append(wrong._replace(topic=f"{Cause.STEP} {name.partition('(')[0]}"))
    if run.printed != golden.printed:
        printed = case.compare.judge_printed(name, golden, run, context).findings
        is_stray = not golden.output
        findings += (
            f._replace(aspect=Aspect.PRINTED, is_presentation=f.is_presentation or is_stray)
            for f in printed
        )
    return findings


def _wrong_value(
    case: Case, name: str, golden: Transcript, run: Transcript, context: Context
) -> Finding | None:
    if not golden.arguments:
        expected, actual = golden.value or Value(), run.value or Value()
        return case.compare.compare_value(name, expected, actual, context)
    expected = golden.arguments[0].value
    if run.arguments:
        actual = run.arguments[0].value
        return case.compare.compare_value(f"repr({name})", expected, actual, context)
    message = f"{name} should be shown as {words.clipped(str(expected.root))}. Has it a `__repr__`?"
    return Finding(Aspect.ANSWER, Cause.STEP, message)


def _short(step: str) -> str:
    return words.clipped(step.partition("\n")[0])
