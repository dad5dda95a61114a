"""Students' own tests, run on right and on wrong programs."""

import itertools
import sys

import pytest
from support import (
    built,
    linux_only,
    make_exercise,
    run,
    said,
    subcommand,
    write,
    write_zip,
)

from grader.errors import ExerciseError
from grader.grading import grade
from grader.intake import load_submission

SOLUTION = """
def count_down(n):
    # BEGIN SOLUTION
    secret_steps = []
    while n > 0:
        secret_steps.append(n)
        n -= 1
    return secret_steps
    # END SOLUTION
"""
MODEL = "from solution import count_down\ndef test_it():\n    assert count_down(2)[0] == 2 and len(count_down(2)) == 2\n"
YAML = """
advice: false
limits: {cpu: 1}
cases: [{student_tests: test_mine.py}]
also_right: [{edit: {"return secret_steps": "return tuple(secret_steps)"}}]
mistakes:
  go down to zero: {hint: x, edit: {"n > 0": "n >= 0"}}
  count upwards: {hint: x, edit: {"append(n)": "insert(0, n)"}}
"""
START = "import solution\nfrom solution import count_down\n"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ex")
    return built(make_exercise(folder, YAML, SOLUTION, test_mine_py=MODEL))


@pytest.fixture(scope="module")
def sandbox(made):
    """One for all, which loads pytest once."""
    with made.suite.sandbox() as sandbox:
        yield sandbox


def graded(made, sandbox, path):
    return grade(load_submission(str(path), made.suite), made.suite, sandbox, trusted=True)


@linux_only
@pytest.mark.parametrize(("tests", "score", "words"), [
    ("def test_a(): assert list(count_down(3)) == [3, 2, 1]", 100, ""),
    ("import unittest\nclass T(unittest.TestCase):\n    def test_a(self): self.assertEqual([*count_down(2)], [2, 1])", 100, ""),
    ("def test_a(): assert len(count_down(3)) == 3", 50, "do not notice programs that count upwards"),
    ("import unittest\nclass T(unittest.TestCase):\n    def test_a(self): assert len(count_down(3)) == 3\nunittest.main()", 50, "count upwards"),
    ("seen = []\ndef test_a(): seen.extend(count_down(2))\ndef test_b(): assert seen == [2, 1]", 100, ""),
    ("def test_a(): pass", 0, "do not notice programs that go down to zero"),
    ("def test_a(): assert False", 0, "fail a right program on line 3"),
    ("def test_a(): assert count_down(2) == [2, 1]", 0, "fail a right program on line 3"),
    ("def check(): pass", 0, "there is no test_mine.py with a function whose name starts with `test`"),
    ("def test_a(:", 0, "cannot be imported: SyntaxError on line 3"),
    ("import inspect\ndef test_a(): assert 'n > 0' in inspect.getsource(solution)", 0, "with TypeError"),
    ("def test_a(): assert 'n > 0' in open('solution.py').read()", 0, "with FileNotFoundError"),
    ("def test_a(): assert 'insert' not in count_down.__code__.co_names", 0, "read the code"),
    ("import dis\ndef test_a(): assert '>=' not in dis.Bytecode(count_down).dis()", 0, "read the code"),
    ("def test_a(): raise type(str(count_down(2)) + 'secret', (Exception,), {})('sec' 'ret_steps')", 0, "with Exception"),
])  # fmt: skip
def test_tests_earn_for_what_they_notice(made, sandbox, tmp_path, tests, score, words):
    result = graded(made, sandbox, write(tmp_path / "work.py", START + tests))
    assert (result.score, words in said(result)) == (score, True), said(result)
    assert "secret_steps" not in repr(result)


@linux_only
def test_a_program_that_never_stops_is_noticed(exercise):
    yaml = """
        cases: [{student_tests: test_mine.py}]
        mistakes:
          never stop: {hint: x, edit: {"n -= 1": "secret_steps.pop()"}}
    """
    made = exercise(yaml, SOLUTION, test_mine_py=MODEL)
    earned = [made.grade(f"{START}def test_a(): count_down({n})").score for n in (0, 1)]
    assert earned == [0, 100]


def test_a_students_conftest_is_used(made, sandbox, tmp_path):
    conftest = (
        "import pytest, solution\n@pytest.fixture\ndef steps(): return solution.count_down(2)"
    )
    files = {
        "conftest.py": conftest,
        "test_mine.py": "def test_a(steps): assert [*steps] == [2, 1]",
    }
    assert graded(made, sandbox, write_zip(tmp_path / "work.zip", files)).score == 100


def test_unrelated_faults_have_their_own_evidence(made, sandbox, tmp_path):
    sources = (f"{START}def test_a(): assert count_down(1) == {n}" for n in (1, 2))
    results = (graded(made, sandbox, write(tmp_path / "work.py", text)) for text in sources)
    assert len({result.problems[0].finding.evidence for result in results}) == 2


@pytest.mark.parametrize(("use", "failing", "is_noticed"), [
    ("count_down(0)", {5, 6}, True),
    ("count_down(0)", {5}, False),
    ("count_down(0)", {5, 6, 10}, False),
    ("pass", {5, 6}, False),
])  # fmt: skip
def test_failing_by_chance_notices_nothing(made, sandbox, use, failing, is_noticed):
    """Runs 1 to 4 are on right programs, and 5 is the first on the wrong one."""
    suite, runs = made.suite, itertools.count(1)
    case = suite.cases[0]

    def execute(request):
        tests = f"{START}def test_a():\n    {use}\n    assert {next(runs) not in failing}"
        program = suite.starter.with_source(tests.encode())
        return suite.runner(program, sandbox).run(sandbox, request)

    assert bool(case.kind.run(case, execute, None).value) == is_noticed


def test_mutants_are_named_by_their_sort_and_are_kept(exercise):
    made = exercise(
        "limits: {cpu: 1}\ncases: [{student_tests: test_mine.py, count: 3}]",
        SOLUTION,
        test_mine_py=MODEL,
    )
    assert (
        subcommand("build", "-e", made.path).returncode
        == subcommand("build", "--check", "-e", made.path).returncode
        == 0
    )
    result = made.grade(START + "def test_a(): pass")
    assert [
        case.message.startswith("Your tests do not notice a")
        and case.message.endswith(" in count_down.")
        for case in result.cases
    ] == [True] * 3
    assert made.grade(MODEL).score == 100


@linux_only
def test_a_program_and_its_tests_are_graded_apart(exercise, tmp_path):
    yaml = """
        advice: false
        skills: {code: 40, tests: 60}
        cases:
          - {student_tests: test_mine.py, skills: tests}
          - {call: list(count_down(3)), skills: code}
        mistakes:
          go down to zero: {hint: x, edit: {"n > 0": "n >= 0"}}
    """
    made = built(exercise(yaml, SOLUTION, test_mine_py=MODEL))
    with made.suite.sandbox() as sandbox:
        for files, score in (
            ({"solution.py": SOLUTION, "test_mine.py": MODEL}, 100),
            ({"solution.py": "oops", "test_mine.py": MODEL}, 60),
            ({"mine.py": SOLUTION}, 40),
            ({"test_mine.py": MODEL}, 60),
        ):
            assert graded(made, sandbox, write_zip(tmp_path / "work.zip", files)).score == score
    kit = tmp_path / "kit"
    assert subcommand("kit", "-e", made.path, "--out", kit).returncode == 0
    assert not any(
        b"secret_steps" in path.read_bytes() or b"len(count_down" in path.read_bytes()
        for path in kit.rglob("*")
        if path.is_file()
    )
    write(kit / "solution.py", SOLUTION)
    assert "Another 60 points" in run([sys.executable, kit / "check.py"]).stdout
    assert (
        subcommand("export", "gradescope", "-e", made.path, "--out", tmp_path / "box").returncode
        == 0
    )
    write(kit / "test_mine.py", MODEL)
    assert "100 / 100" in run([sys.executable, tmp_path / "box/check.py", kit]).stdout


def test_a_kit_of_nothing_else_is_refused_with_the_reason(made, tmp_path):
    assert "needs the solution" in subcommand("kit", "-e", made.path, "--out", tmp_path).stderr


@pytest.mark.parametrize(("model", "message"), [
    (START + "def test_a(): assert count_down(1)[0] == 1", "test_mine.py do not notice programs that go down to zero"),
    (START + "def test_a(): assert count_down(1) == [1]", "test_mine.py fail a right program on line 3"),
])  # fmt: skip
def test_the_instructors_own_tests_must_earn_full_marks(exercise, model, message):
    with pytest.raises(ExerciseError, match=message):
        _ = exercise(YAML, SOLUTION, test_mine_py=model).suite
