"""Runs one program many times, each from a fresh state."""

import functools
import os
from collections.abc import Mapping

from grader.model.limits import Limits
from grader.model.program import Program
from grader.model.transcript import Stop, Transcript
from grader.run import scratch
from grader.run.driver import Driver
from grader.run.inside import BATCH_VOID
from grader.run.python_source import PythonSource
from grader.run.request import Provisions, Request, Script
from grader.run.responder import ScriptedResponder
from grader.run.sandbox import Sandbox
from grader.run.seam import Job, PythonJob
from grader.run.toolchain import locate
lazy from grader.languages.names import is_upload_of
lazy from grader.run import faked_clock, launching
lazy from grader.run.inside.messages import BatchOrder, CallOrder, TestOrder
lazy from grader.run.junit import JUnit
lazy from grader.run.self_report import Fields, SelfReport
lazy from grader.run.steps import with_steps
lazy from grader.testfiles.outcomes import parts_of
lazy from grader.testfiles.staging import stage


class Runner:
    """Runs requests against one program. It builds or compiles the program only once."""

    def __init__(
        self, program: Program, sandbox: Sandbox, provisions: Provisions | None = None
    ) -> None:
        self._provisions = provisions = provisions or Provisions()
        self.program = program = program.language.prepare(_with_modules(program, provisions))
        self.failed_build: Transcript | None = None
        self._files = {
            **program.files,
            **_as_bytes(provisions.files),
            program.entry: program.source,
        }
        self._own_data = program.files.keys() - {
            *program.sources(),
            *provisions.files,
            *provisions.modules,
        }
        self._argv: tuple[str, ...] = ()  # Empty for a program that our own interpreter runs.
        self._clock_library = ""
        self._compiled: dict[bool, bytes] = {}  # By whether it was compiled for calls.
        self._junit: JUnit | None = None
        self.python_source: PythonSource | None = None
        run_tool = functools.partial(launching.run_tool, program.language, sandbox)
        built = program.language.make_ready(program, self._files, sandbox.limits.memory, run_tool)
        if not built:
            self.python_source = PythonSource.of(program, self._files, provisions.setup)
        elif built.errors:
            self.failed_build = Transcript(stop=Stop.BUILD, stderr=built.errors)
        else:
            self._files, self._argv = dict(built.files), locate(built.run)
            if provisions.reads_clock and faked_clock.reads_clock(program):
                self._clock_library = faked_clock.find_library()

    def run(self, sandbox: Sandbox, request: Request) -> Transcript:
        if request.tests and request.tests.file.endswith(".java"):
            return self._run_junit(sandbox, request, request.tests.file)
        if self.failed_build:
            return self.failed_build
        if self.program.language.reads_ahead:
            request.responder.allow_reading_to_end()
        files = self._files_for(request)
        if request.tests:
            return self._run_tests(sandbox, request, files)
        run, parts = self._run_in_scratch(sandbox, request, self._job(request), files)
        if not request.script:
            return run
        if request.script.session:
            run = with_steps(run, parts, request.script.session, files)
        return run._replace(call=request.script.text)

    def run_batch(
        self, sandbox: Sandbox, first: Request, batch: BatchOrder
    ) -> tuple[list[SelfReport], str]:
        """Start one process as for `first`. Return the reports of its runs, and how it ended."""
        job, files = self._job(first, batch), self._files_for(first)
        launcher = sandbox.launcher(self.program.language, is_hidden=first.is_hidden)
        with scratch.holding(launcher.scratch, files) as folder:
            driver = Driver(launcher.start(job), ScriptedResponder(), job.limits)
            from grader.run.self_report import read_batch  # While the program runs.

            sandbox.meanwhile()
            whole, ending = driver.run(is_python=True)
            has_left_files = not scratch.holds_only(folder, files)
        compiled, reports, how = read_batch(ending.report, job.seal, files)
        if compiled:
            self._compiled[first.script is not None] = compiled
        # What has reached the terminal belongs to no one run.
        if whole.stop or whole.output or whole.typed or has_left_files:
            return [], BATCH_VOID
        return reports, how

    def _run_tests(self, sandbox: Sandbox, request: Request, files: dict[str, bytes]) -> Transcript:
        """Return the run of the process, with a part for each test that it has settled."""
        staged = stage(self.program, files, self._provisions, request)
        job = self._job(request._replace(limits=staged.limits), tests=staged.order)
        whole, messages = self._run_in_scratch(sandbox, request, job, staged.files)
        return whole._replace(parts=parts_of(messages, staged))

    def _run_junit(self, sandbox: Sandbox, request: Request, name: str) -> Transcript:
        """Return a part for each test that is settled. They have a build of their own."""

        def start(argv: tuple[str, ...], limits: Limits, files: dict[str, bytes]) -> Transcript:
            job = self._job(request._replace(limits=limits))._replace(argv=argv)
            return self._run_in_scratch(sandbox, request, job, files)[0]

        provisions = self._provisions
        file = (provisions.hidden_tests if request.is_hidden else provisions.public_tests)[name]
        given = _as_bytes({**provisions.files, **request.files})
        self._junit = self._junit or JUnit(self.program)
        return self._junit.run(sandbox, request, file, given, self._files_for(request), start)

    def _run_in_scratch(
        self, sandbox: Sandbox, request: Request, job: Job, files: dict[str, bytes]
    ) -> tuple[Transcript, tuple[Fields, ...]]:
        """Run a job among these files, and add to its transcript those that it is to write."""
        launcher = sandbox.launcher(self.program.language, is_hidden=request.is_hidden)
        with scratch.holding(launcher.scratch, files) as folder:
            run, report = launching.launch(
                self.program.language, launcher, job, request.responder, files
            )
            if job.python and report.compiled:
                self._compiled[job.python.call is not None] = report.compiled
            if not request.writes:
                return run, report.parts
            written = scratch.collect(folder, request.writes, request.limits.output)
        texts = {name: content.decode(errors="replace") for name, content in written.items()}
        return run._replace(files=frozendict(texts)), report.parts

    def _files_for(self, request: Request) -> dict[str, bytes]:
        """Return the files of a run, without any that the student's own runs may have left."""
        named = (*self._provisions.data_files, *request.writes, *request.args)
        typed = (reply.line for reply in request.responder.replies_in_advance())
        left_over = self._own_data.intersection((*named, *typed))
        own = {name: content for name, content in self._files.items() if name not in left_over}
        return own | _as_bytes(request.files)

    def _job(
        self, request: Request, batch: BatchOrder | None = None, tests: TestOrder | None = None
    ) -> Job:
        if not (source := self.python_source):
            memory = request.limits.memory + self.program.language.runtime_memory
            library = self._clock_library
            return Job(
                request.limits._replace(memory=memory),
                argv=(*self._argv, *request.args),
                environment=frozendict(
                    faked_clock.environment(library, request.time) if library else {}
                ),
            )
        python = PythonJob(
            entry=self.program.entry if request.script else source.main,
            args=request.args,
            seed=request.seed,
            time=request.time,
            package=source.package,
            seal=os.urandom(8).hex(),
            cpu_limit=request.limits.cpu,
            is_self_contained=source.is_self_contained and not request.imports,
            call=self.call_order(request.script, request.limits) if request.script else None,
            batch=batch,
            tests=tests,
            compiled=self._compiled.get(request.script is not None, b""),
        )
        return Job(
            request.limits,
            python=python,
            imports=source.imports,
            warm_modules=source.warm_modules,
            announces_reads=source.announces_reads,
        )

    def call_order(self, script: Script, limits: Limits) -> CallOrder:
        """Return a call as the program's process reads it."""
        return {
            "setup": self._provisions.setup,
            "own_builtins": self._provisions.own_builtins,
            "steps": script.steps,
            "last": script.last,
            "compiled": script.compiled,
            "wanted_arguments": script.wanted_arguments,
            "repeat_within": min(script.repeat_within, limits.cpu),
            "in_between": script.in_between,
            "session": script.session,
            "is_reference": script.is_reference,
        }


def _with_modules(program: Program, provisions: Provisions) -> Program:
    """Return a program with the starter's finished modules that were not handed in."""
    missing = {name: text for name, text in provisions.modules.items() if name not in program.files}
    if program.language.restores_names:  # Then Helper-1.java counts as Helper.java.
        uploaded = {name for name in missing if any(is_upload_of(n, name) for n in program.files)}
        missing = {name: text for name, text in missing.items() if name not in uploaded}
    return program._replace(files=frozendict({**missing, **program.files})) if missing else program


def _as_bytes(files: Mapping[str, str]) -> dict[str, bytes]:
    return {name: text.encode(errors="surrogateescape") for name, text in files.items()}
