"""Runs a test file on the reference, to learn which tests it has and whether they are sound."""

import ast
import hashlib
import json
from typing import NamedTuple
lazy import doctest

from grader.exercise.model import Exercise, Generated, Origin
from grader.exercise.requires import with_pytest_if_used
from grader.kinds.test_findings import why_unsound
from grader.languages.python import syntax_tree
from grader.model.limits import Limits
from grader.model.program import Program
from grader.model.transcript import Stop, Transcript
from grader.run.libraries import check_installed
from grader.run.request import TestFile, TestRun
from grader.run.sandbox import Sandbox
from grader.suite import Suite
from grader.suite.case import Case
from grader.testfiles import cutting, reading
from grader.testfiles.outcomes import IMPORT
lazy from grader.exercise.junit_files import source_of

_MOST_SECONDS = 30  # For one test of the reference, unless the exercise allows more.
_REMEDIES = {
    "FileNotFoundError": "List the files that it reads under `files`.",
    "ModuleNotFoundError": "A library goes under `requires`. To import from the reference's folder "
    "by its name, put an `__init__.py` into it and give that folder as `reference`.",
}
_ROOM = 6  # Times what the reference needs.


class Listed(NamedTuple):
    """A test that the reference passes. One that it skips, or is expected to fail, is not."""

    name: str
    line: int  # Where its function starts, or 0 if that is not in the file.
    seconds: int  # A limit that leaves room for a slower program, or 0 if any will do.
    source: str


def listing_of(
    file: TestFile,
    case: Case,
    origin: Origin,
    exercise: Exercise,
    libraries: tuple[str, ...],
    generated: Generated,
) -> tuple[TestFile, list[Listed]]:
    """Return the file, updated from a run on the reference, and its tests. `case` names it."""
    provisions = exercise.suite.provisions._replace(
        public_tests=frozendict({file.name: file}), libraries=libraries
    )
    suite = exercise.suite._replace(provisions=provisions)
    depends_on = file, exercise.reference.files, suite.files, case.inputs.files
    digest = hashlib.sha256(repr(depends_on).replace("\\r\\n", "\\n").encode(errors="replace"))

    def make() -> tuple[str, ...]:
        check_installed(with_pytest_if_used(suite.requires, libraries))
        with suite.sandbox() as sandbox:
            return _Trial(file, case, origin, suite, sandbox).listing(exercise.reference)

    (is_ordered, plain), *rows = map(
        json.loads, generated.kept(f"tests {digest.hexdigest()[:32]}", make)
    )
    if file.framework == "doctest":
        tests = [Listed(n, line, seconds, _code_in(file.examples[n])) for n, line, seconds in rows]
    elif file.name.endswith(".java"):
        tests = [Listed(name, line, seconds, source_of(name, file)) for name, line, seconds in rows]
    else:
        lines, functions = file.text.split("\n"), cutting.tests_by_line(ast.parse(file.text))
        bodies = {line: cutting.body_of(function, lines) for line, function in functions.items()}
        tests = [Listed(name, line, seconds, bodies.get(line, "")) for name, line, seconds in rows]
    file = _as_plain(file, plain) if plain else file
    return file._replace(is_ordered=is_ordered), tests


def _as_plain(file: TestFile, names: list[str]) -> TestFile:
    return file._replace(framework="plain", listed=tuple(names))


def _limit_for(seconds: float) -> int:
    """Return a test's time limit, from the reference's time. Coarse steps keep it steady."""
    needed = _ROOM * seconds
    return 0 if needed <= Limits().cpu else next((n for n in (10, 30, 100) if needed <= n), 300)


def _code_in(examples: str) -> str:
    return "".join(example.source for example in doctest.DocTestParser().get_examples(examples))


class _Trial:
    """Runs one test file on the reference, and refuses a file that is not sound."""

    def __init__(
        self, file: TestFile, case: Case, origin: Origin, suite: Suite, sandbox: Sandbox
    ) -> None:
        self._file, self._entry, self._suite, self._sandbox = file, origin.entry, suite, sandbox
        self._is_junit = file.name.endswith(".java")
        limits = case.limits._replace(cpu=max(case.limits.cpu, _MOST_SECONDS), sleep=600)
        inputs = case.inputs._replace(seed=origin.entry.get("seed", 0))
        self._case = case._replace(limits=limits, hidden=False, inputs=inputs)

    def listing(self, reference: Program) -> tuple[str, ...]:
        """Return as JSON a row of facts about the file, and then a row for each test.

        The facts are whether the tests' order matters, and their names if the file is plain.
        """
        whole = self._run(reference)
        for part in whole.parts:
            if not (part.value or (part.failed_test and part.failed_test.is_skipped and part.call)):
                self._refuse(part)
        if whole.stop or whole.exit_status:
            self._refuse(whole._replace(call="the tests"))
        passed = [part for part in whole.parts if part.value and part.call != IMPORT]
        if not passed:
            self._entry.fail("tests", f"{self._file.name} has no test that is not skipped.")
        nothing = Program.of_one_file(reference.entry, b"", reference.language)
        if not self._suite.is_project and self._passes(nothing) == len(passed):
            fault = f"the tests of {self._file.name} all pass on an empty program.{self._advice()}"
            self._entry.fail("tests", fault)
        texts = (self._file.text.encode(errors="replace"), *self._file.helpers.values())
        is_python = self._file.framework in ("pytest", "unittest")
        if is_python and not any(map(reading.has_checks, filter(None, map(syntax_tree, texts)))):
            fault = f"{self._file.name} has no assertion, so a wrong answer cannot fail its tests."
            self._entry.fail("tests", f"{fault} If it prints its verdicts, make those `assert`.")
        if self._is_junit:  # It runs tests in no order that they could rely on, unless they ask.
            is_ordered = self._file.is_ordered
        else:
            is_ordered = self._passes(reference, backwards=True) < len(passed)
        names = [part.call for part in whole.parts]
        facts = is_ordered, names if self._is_plain(reference, names, passed) else []
        rows = ([part.call, part.line, _limit_for(part.cpu_seconds)] for part in passed)
        return tuple(map(json.dumps, (facts, *rows)))

    def _is_plain(self, reference: Program, names: list[str], passed: list[Transcript]) -> bool:
        """Return whether it is a pytest file whose tests pass as well when they are just called."""
        file = self._file
        texts = (file.text, *(text.decode(errors="replace") for text in file.helpers.values()))
        has_conftest = any(name.endswith("conftest.py") for name in file.helpers)
        if file.framework != "pytest" or has_conftest or reading.needs_pytest_to_run(texts):
            return False
        tests = frozendict({file.name: _as_plain(file, names)})
        suite = self._suite._replace(provisions=self._suite.provisions._replace(public_tests=tests))
        wanted = frozendict((part.call, self._case.limits.cpu) for part in passed)
        request = self._case.request()._replace(tests=TestRun(file.name, wanted))
        parts = suite.runner(reference, self._sandbox).run(self._sandbox, request).parts
        return [part.call for part in parts if part.value] == list(wanted)

    def _run(self, program: Program, *, backwards: bool = False) -> Transcript:
        tests = TestRun(self._file.name, backwards=backwards)
        runner = self._suite.runner(program, self._sandbox)
        return runner.run(self._sandbox, self._case.request()._replace(tests=tests))

    def _passes(self, program: Program, *, backwards: bool = False) -> int:
        return sum(bool(part.value) for part in self._run(program, backwards=backwards).parts)

    def _refuse(self, run: Transcript) -> None:
        name = self._file.name
        if run.call != IMPORT:
            fault = f"in {name}, on {run.call}, the reference {why_unsound(self._case, run)}"
        elif run.stop is Stop.BUILD:
            said = "\n  ".join(run.stderr.splitlines()[:12])
            fault = f"{name} does not compile with the reference.\n  {said}"
        elif self._is_junit:
            fault = f"JUnit cannot run {name} ({run.crash.summary if run.crash else run.stop})."
        elif run.crash and not run.crash.frames:
            remedy = _REMEDIES.get(run.crash.name, "")
            fault = f"{name} cannot be imported ({run.crash.summary}). {remedy}".strip()
        else:
            fault = f"{name} cannot be imported, for the reference {why_unsound(self._case, run)}"
        self._entry.fail("tests", fault + self._advice())

    def _advice(self) -> str:
        module = self._file.program.partition("/")[0].removesuffix(".py")
        if self._file.framework == "doctest" or self._is_junit or module in self._file.text:
            return ""
        return (
            f"\nIt does not mention {self._file.program}. If students' programs have another name, "
            "give it with `file`."
        )
