"""Checks whether it is the toolchain, and not the program, that makes runs fail."""

from collections.abc import Sequence

from grader.errors import GraderError
from grader.model.program import Language, Program
from grader.model.transcript import Stop, Transcript
from grader.run.request import Request
from grader.run.responder import ScriptedResponder
from grader.run.runner import Runner
from grader.run.sandbox import Sandbox


def check_toolchain(language: Language, runs: Sequence[Transcript], sandbox: Sandbox) -> None:
    """Raise GraderError if a program that does nothing fails here too.

    `runs` are those of a program that has lost points. A broken toolchain lets none of them get
    going. One that is too old may lack a single function, and so cause any failure.
    """
    if not language.smallest_program or language.name in sandbox.sound_languages:
        return
    if not (language.checks_version or all(map(_never_started, runs))):
        return
    program = Program.of_one_file(
        f"Main{language.suffixes[0]}", language.smallest_program, language
    )
    run = Runner(program, sandbox).run(sandbox, Request(ScriptedResponder(), sandbox.limits))
    if run.stop or run.exit_status:
        said = (run.stderr or run.output).strip()[:500]
        raise GraderError(f"The toolchain for {language.name} does not work here. {said}")
    sandbox.sound_languages.add(language.name)


def _never_started(run: Transcript) -> bool:
    return run.stop is Stop.BUILD or bool((run.stop or run.exit_status) and not run.typed)
