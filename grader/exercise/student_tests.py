"""Turns a case with `student_tests` into a case for each mistake that they should notice."""

import ast
import functools
import hashlib
import itertools
import os
import random
from collections import Counter

from grader.exercise import regions
from grader.exercise.folder import Folder
from grader.exercise.model import Exercise, Generated, Origin
from grader.exercise.requires import with_pytest_if_used
from grader.exercise.tests import MODULES_OF
from grader.kinds.student_tests import Files, StudentTests, failures_in
from grader.languages.python import PYTHON, syntax_tree
from grader.model.program import Program
from grader.mutants import Mutant, mutants
from grader.run.libraries import check_installed
from grader.run.request import Execute
from grader.suite.case import Case
from grader.testfiles.reading import FUNCTIONS

_MUTANTS = 10  # Where the exercise has no known mistakes.
_SECONDS_FOR_MUTANT = 0.25


def with_student_tests(exercise: Exercise, folder: Folder, generated: Generated) -> Exercise:
    """Return the exercise with a case per mistake, and with the tests as a part of the work."""
    suite = exercise.suite
    placed = list(zip(suite.cases, exercise.origins, strict=True))
    (case, origin), *others = (pair for pair in placed if isinstance(pair[0].kind, StudentTests))
    for _, other in others:
        other.entry.fail("student_tests", "an exercise or question has one `student_tests`.")
    path = origin.entry["student_tests"]
    content = folder.text(origin.entry, "student_tests", path).encode(errors="surrogateescape")
    model = Program.of_one_file(os.path.basename(path), content, PYTHON)
    if not model.entry.endswith(".py") or model.entry in (*suite.starter.files, *suite.files):
        origin.entry.fail("student_tests", f"{model.entry} must be a Python file of its own.")
    if exercise.reference.notebooks:
        origin.entry.fail("student_tests", "students' tests need a reference that is no notebook.")
    libraries = tuple(dict.fromkeys((*suite.provisions.libraries, *MODULES_OF["pytest"])))
    provisions = suite.provisions._replace(libraries=libraries)
    requires = with_pytest_if_used(suite.requires, libraries)
    suite = suite._replace(provisions=provisions, requires=requires)
    exercise = exercise._replace(suite=suite)
    is_alone = len(placed) == 1
    made = _cases(exercise, case, origin, model, generated, is_entry=is_alone)
    at = placed.index((case, origin))
    placed[at : at + 1] = ((own, origin) for own in made)
    cases, origins = zip(*placed, strict=True)
    exercise = exercise._replace(suite=suite._replace(cases=cases), origins=origins)
    return _of_tests_alone(exercise, model) if is_alone else _with_tests_beside(exercise, model)


def _cases(
    exercise: Exercise,
    case: Case,
    origin: Origin,
    model: Program,
    generated: Generated,
    *,
    is_entry: bool,
) -> list[Case]:
    right = [_as_subject(program, exercise) for _, program in exercise.right_programs()]
    right.append(frozendict((name, _disguised(text)) for name, text in right[0].items()))
    kind = functools.partial(StudentTests, file=model.entry, is_entry=is_entry, right=tuple(right))
    wrong = [(f"programs that {m.name}", m.programs[0]) for m in exercise.mistakes]
    if count := origin.entry.get("count", 0 if wrong else _MUTANTS):
        chosen = _noticed_mutants(exercise, case, kind(), model, count, generated)
        wrong += [(_described(mutant, exercise.reference), mutant.program) for mutant in chosen]
    if not wrong:
        fault = f"{model.entry} notices no mutant. Does it import {exercise.suite.entry}?"
        origin.entry.fail("student_tests", fault)
    counts: Counter[str] = Counter()
    cases = []
    for mistake, program in wrong:
        counts[mistake] += 1
        name = f"notice {mistake}" + (f" ({counts[mistake]})" if counts[mistake] > 1 else "")
        own = kind(wrong=_as_subject(program, exercise), mistake=mistake)
        cases.append(case._replace(name=name, kind=own, rules=()))
    return cases


def _as_subject(program: Program, exercise: Exercise) -> Files:
    """Return a program's modules, under the names by which students import them."""
    suite = exercise.suite
    others = {name: text for name, text in program.sources().items() if name != program.entry}
    own = {name: text for name, text in others.items() if name not in suite.files}
    return frozendict({**own, suite.entry: program.source})


def _disguised(source: bytes) -> bytes:
    """Return the module with idle lines added, to catch tests that look at its code."""
    if not (tree := syntax_tree(source)):
        return source
    [idle] = ast.parse("[0][0] + 1").body
    for function in [node for node in ast.walk(tree) if isinstance(node, FUNCTIONS)]:
        function.body.insert(1 if ast.get_docstring(function) else 0, idle)
    return ast.unparse(tree).encode()


def _noticed_mutants(
    exercise: Exercise,
    case: Case,
    kind: StudentTests,
    model: Program,
    count: int,
    generated: Generated,
) -> list[Mutant]:
    """Return mutants from all over the reference that the instructor's own tests notice."""
    candidates = _spread(mutants(exercise.reference, exercise.work_files()))
    suite = exercise.suite
    brief = case._replace(limits=case.limits._replace(cpu=_SECONDS_FOR_MUTANT))

    def is_noticed(mutant: Mutant, execute: Execute) -> bool:
        whole = kind.run_on(_as_subject(mutant.program, exercise), brief, execute)
        return any(part.call for part in failures_in(whole))  # And not merely by its import.

    def choose() -> tuple[str, ...]:
        check_installed(suite.requires)
        with suite.sandbox() as sandbox:
            execute = functools.partial(suite.runner(model, sandbox).run, sandbox)
            numbers = (n for n, mutant in enumerate(candidates) if is_noticed(mutant, execute))
            return tuple(map(str, itertools.islice(numbers, count)))

    depends_on = repr((exercise.reference.files, model.source, count)).replace("\\r\\n", "\\n")
    key = f"mutants {hashlib.sha256(depends_on.encode(errors='replace')).hexdigest()[:32]}"
    numbers = generated.kept(key, choose)
    return sorted((candidates[int(n)] for n in numbers), key=lambda m: (m.file, m.line))


def _spread(found: list[Mutant]) -> list[Mutant]:
    """Return the mutants in an order that takes one of each line in turn."""
    by_line: dict[tuple[str, int], list[Mutant]] = {}
    draw = random.Random(0).random  # Unlike `shuffle`, this is the same in every version.
    for mutant in sorted(found, key=lambda _: draw()):
        by_line.setdefault((mutant.file, mutant.line), []).append(mutant)
    turns = itertools.zip_longest(*by_line.values())
    return [mutant for turn in turns for mutant in turn if mutant]


def _described(mutant: Mutant, reference: Program) -> str:
    """Return a mutant's sort and the outermost function that it is in, which students know."""
    nodes = ast.walk(ast.parse(reference.files[mutant.file]))
    for function in (node for node in nodes if isinstance(node, FUNCTIONS)):
        if function.lineno <= mutant.line <= (function.end_lineno or 0):
            return f"{mutant.slip} in {function.name}"
    return mutant.slip


def _starter_for(model: Program) -> bytes:
    cut = regions.cut(model)
    return cut.content if cut.has_stub else b""


def _of_tests_alone(exercise: Exercise, model: Program) -> Exercise:
    """Return an exercise for which students hand in nothing but tests."""
    provisions = exercise.suite.provisions._replace(modules=frozendict())
    starter = model.with_source(_starter_for(model))
    suite = exercise.suite._replace(starter=starter, readings=("",), provisions=provisions)
    return exercise._replace(
        suite=suite, readings=(model,), also_right=(), mistakes=(), template=frozendict()
    )


def _with_tests_beside(exercise: Exercise, model: Program) -> Exercise:
    """Return an exercise in which every program has its tests beside it."""

    def tested(program: Program) -> Program:
        return program.with_file(model.entry, model.source)

    starter = exercise.suite.starter.with_file(model.entry, _starter_for(model))
    return exercise._replace(
        suite=exercise.suite._replace(starter=starter),
        readings=tuple(map(tested, exercise.readings)),
        also_right=tuple(map(tested, exercise.also_right)),
        mistakes=tuple(
            m._replace(programs=tuple(map(tested, m.programs))) for m in exercise.mistakes
        ),
    )
