"""Turns each case with `tests` into a case per test. The reference says which tests there are."""

import ast
import fnmatch
from collections import Counter

from grader.exercise.folder import Folder
from grader.exercise.model import Exercise, Generated, Origin
from grader.exercise.requires import with_pytest_if_used
from grader.exercise.test_files import read_test_file
from grader.exercise.test_listing import Listed, listing_of
from grader.kinds.test import Test
from grader.languages.python import PYTHON
from grader.model.limits import Limits
from grader.run.inside import LIBRARIES
from grader.run.request import TestFile
from grader.suite.case import Case
from grader.testfiles import cutting
lazy from grader.exercise.junit_files import with_only

type _Placed = tuple[Case, Origin]
# What to load in advance for each framework of Python.
MODULES_OF = {
    "unittest": ("unittest",),
    "plain": ("unittest", "inspect"),
    "doctest": ("unittest", "doctest"),
    "pytest": (
        "unittest",
        "pytest",
        "pdb",
        "_pytest.unittest",
        "_pytest.helpconfig",
        "_pytest.skipping",
    ),
}


def with_tests(exercise: Exercise, folder: Folder, generated: Generated) -> Exercise:
    """Return the exercise with its tests as cases, and their files among the provisions."""
    suite = exercise.suite
    placed = list(zip(suite.cases, exercise.origins, strict=True))
    by_path: dict[str, list[_Placed]] = {}
    for case, origin in placed:
        if isinstance(case.kind, Test):
            by_path.setdefault(folder.path(case.kind.file), []).append((case, origin))
    made: dict[Origin, list[Case]] = {}
    public, hidden, libraries = {}, {}, dict.fromkeys(suite.provisions.libraries)
    for claims in by_path.values():
        first, origin = claims[0]
        file = read_test_file(
            origin.entry, first.kind.subject, exercise, folder, first.inputs.files
        )
        if file.name in hidden:
            origin.entry.fail("tests", f"two test files are called {file.name}.")
        to_list = (*libraries, *MODULES_OF.get(file.framework, ()))
        file, tests = listing_of(file, first, origin, exercise, to_list, generated)
        libraries |= dict.fromkeys(_modules_for(file))
        owners = _owners(tests, claims, file)
        for test, (case, own_origin) in owners.items():
            made.setdefault(own_origin, []).append(_case_for(test, case, own_origin, file))
        hidden[file.name] = file
        if shown := [test for test, (case, _) in owners.items() if not case.hidden]:
            public[file.name] = _with_only(shown, tests, file, origin)
    placed = [
        (case, origin)
        for written, origin in placed
        for case in (made.get(origin, ()) if isinstance(written.kind, Test) else [written])
    ]
    provisions = suite.provisions._replace(
        public_tests=frozendict(public), hidden_tests=frozendict(hidden), libraries=tuple(libraries)
    )
    cases = _with_own_names([case for case, _ in placed])
    requires = with_pytest_if_used(suite.requires, libraries)
    suite = suite._replace(cases=cases, provisions=provisions, requires=requires)
    return exercise._replace(suite=suite, origins=tuple(origin for _, origin in placed))


def _modules_for(file: TestFile) -> tuple[str, ...]:
    """Return what to load in advance: the framework, and any large library that the file uses."""
    if file.framework not in MODULES_OF:
        return ()
    text = b"\n".join((file.text.encode(errors="replace"), *file.helpers.values()))
    imported = {*PYTHON.imported_modules(text), *(["pytest"] if b"monkeypatch" in text else [])}
    large = (
        name for name in imported if name.partition(".")[0] in (*LIBRARIES, "pytest", "unittest")
    )
    return *MODULES_OF[file.framework], *sorted(large)


def _owners(tests: list[Listed], claims: list[_Placed], file: TestFile) -> dict[Listed, _Placed]:
    """Give each test to the first entry whose pattern it matches, or else to one without any.

    It is hidden if any pattern that it matches says so.
    """
    patterned = [claim for claim in claims if _pattern(claim)]
    plain = [claim for claim in claims if not _pattern(claim)]
    for _, origin in plain[1:]:
        origin.entry.fail("tests", f"{file.name} is listed twice. Choose tests with `::PATTERN`.")
    owners = {}
    for test in tests:
        matching = [claim for claim in patterned if _matches(test.name, _pattern(claim))]
        if matching or plain:
            case, origin = (matching or plain)[0]
            is_hidden = case.hidden or any(other.hidden for other, _ in matching)
            owners[test] = case._replace(hidden=is_hidden), origin
    for claim in patterned:
        if not any(_matches(test.name, _pattern(claim)) for test in tests):
            names = ", ".join(test.name for test in tests[:8])
            fault = f"no test matches `{_pattern(claim)}`. There are: {names}."
            claim[1].entry.fail("tests", fault)
    return owners


def _pattern(claim: _Placed) -> str:
    kind = claim[0].kind
    return kind.name if isinstance(kind, Test) else ""


def _matches(name: str, pattern: str) -> bool:
    """Return whether a pattern matches a test's whole name, its class or its function."""
    forms = {name, name.partition("[")[0]}
    forms |= {part for form in forms for part in form.split("::")}
    return any(form == pattern or fnmatch.fnmatchcase(form, pattern) for form in forms)


def _case_for(test: Listed, case: Case, origin: Origin, file: TestFile) -> Case:
    function, bracket, parameters = test.name.partition("[")
    name = function.rpartition("::")[2] + bracket + parameters
    name = f"{origin.entry['name']}: {name}" if "name" in origin.entry else name
    kind = Test(file=file.name, name=test.name, source=test.source)
    # One seed for a file, so that its tests can share a process.
    inputs = case.inputs._replace(seed=origin.entry.get("seed", 0))
    limits = case.limits
    if limits.cpu == Limits().cpu:  # Tests that exist were not written with our limit in mind.
        limits = limits._replace(cpu=max(limits.cpu, test.seconds))
    return case._replace(name=name, kind=kind, inputs=inputs, limits=limits)


def _with_own_names(cases: list[Case]) -> tuple[Case, ...]:
    """Tell tests with the same name apart: by their class, and if need be by their file."""
    for with_file in (False, True):
        counts = Counter(case.name for case in cases)
        for at, case in enumerate(cases):
            if counts[case.name] > 1 and isinstance(kind := case.kind, Test):
                name = f"{kind.file}::{kind.name}" if with_file else kind.name
                cases[at] = case._replace(name=name)
    return tuple(cases)


def _with_only(
    shown: list[Listed], tests: list[Listed], file: TestFile, origin: Origin
) -> TestFile:
    """Return the file as public runs and kits have it, with only the tests that are shown."""
    names = {test.name for test in shown}
    others = [test for test in tests if test.name not in names]
    if file.framework == "doctest":
        examples = ((name, text) for name, text in file.examples.items() if name in names)
        return file._replace(examples=frozendict(examples))
    if not others:
        return file
    if file.name.endswith(".java"):
        return with_only(origin.entry, file, sorted(names), [test.name for test in others])
    defined, kept = cutting.tests_by_line(ast.parse(file.text)), {test.line for test in shown}
    for test in others:
        if test.line in kept or test.line not in defined:
            origin.entry.fail(
                "tests",
                f"{test.name} is hidden or left out, but it has no function of its own in "
                f"{file.name} that could be kept from students. Move it into one.",
            )
    functions = {name.partition("[")[0] for name in names}
    listed = tuple(name for name in file.listed if name.partition("[")[0] in functions)
    text = cutting.without_tests(file.text, defined.keys() - kept)
    return file._replace(text=text, listed=listed)
