"""The instructor's pytest, unittest and doctest files."""

import ast
import random
import re
import sys
import textwrap

import pytest
from support import (
    built,
    cli_json,
    linux_only,
    make_exercise,
    python_program,
    run,
    said,
    statuses,
    subcommand,
    write,
)

from grader.errors import ExerciseError
from grader.grading import grade
from grader.testfiles import cutting
from grader.testfiles.rewrite import rewritten

SOLUTION = """
def half(n):
    if n % 2:
        raise ValueError("odd")
    return n // 2
"""
FILES = {
    "unittest": """
        import unittest
        from solution import half

        class Halves(unittest.TestCase):
            def test_a(self):
                self.assertEqual(2, half(4))

            def test_b(self):
                for n, expected in ((6, 3), (8, 4)):
                    with self.subTest(n=n):
                        result = half(n)
                        self.assertEqual(result, expected)

            def test_c(self):
                with self.assertRaises(ValueError):
                    half(3)

            @unittest.skip("not yet")
            def test_d(self):
                self.fail()
        """,
    "pytest": """
        import pytest
        from solution import half

        def test_a():
            assert 2 == half(4)

        @pytest.fixture(scope="module")
        def pairs():
            return (6, 3), (8, 4)

        def test_b(pairs):
            for n, expected in pairs:
                result = half(n)
                assert result == expected

        def test_c():
            with pytest.raises(ValueError):
                half(3)

        @pytest.mark.xfail
        def test_d():
            assert half(1)
        """,
    "doctest": '''
        def test_a():
            """
            >>> half(4)
            2
            """

        def test_b():
            """
            >>> half(6), half(8)
            (3, 4)
            """

        def test_c():
            """
            >>> half(3)
            Traceback (most recent call last):
            ValueError: odd
            """
        '''.replace("def test_", "def "),
}
FILES["plain"] = (
    FILES["pytest"]
    .replace('@pytest.fixture(scope="module")', "")
    .replace("test_b(pairs)", "test_b()")
    .replace("in pairs", "in pairs()")
)
TESTS = "cases: [{tests: checks.py}]"
WRONG = "def half(n): return 0\n"
PYTEST, NO_PLUGINS = [sys.executable, "-m", "pytest"], {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


@pytest.fixture(scope="module", params=FILES)
def halves(request, tmp_path_factory):
    yaml = f"advice: false\nlimits: {{memory: 128, output: 50000}}\n{TESTS}"
    folder = tmp_path_factory.mktemp("ex")
    made = built(make_exercise(folder, yaml, SOLUTION, checks_py=FILES[request.param]))
    assert made.suite.provisions.public_tests["checks.py"].framework == request.param
    return made


@pytest.fixture(scope="module")
def graded(halves):
    """Grades source text in one sandbox, which loads the framework once."""
    suite = halves.suite

    def result_of(source, name="work.py", **limits):
        cases = tuple(case._replace(limits=case.limits._replace(**limits)) for case in suite.cases)
        program = python_program(source, name)
        return grade(program, suite._replace(cases=cases), sandbox, trusted=True)

    with suite.sandbox() as sandbox:
        yield result_of


def test_each_test_is_a_case(halves, graded):
    assert statuses(graded(SOLUTION.replace("n // 2", "n >> 1"))) == ["passed"] * 3
    wrong = SOLUTION.replace("n // 2", "min(3, n // 2)")
    for result in (graded(wrong), halves.grade(wrong, pipes=True)):
        assert statuses(result) == ["passed", "failed", "passed"]


def test_a_failure_reads_like_any_other(halves, graded):
    first, second, third = (case.message for case in graded(WRONG).cases)
    if "a" in [case.name for case in halves.suite.cases]:
        assert (first, third) == (
            "half(4) shows 0, where 2 is right.",
            "half(3) shows 0, where ValueError: odd is right.",
        )
    else:
        assert first == "half(4) gives 0, where 2 is right."
        assert second == "With n = 6, half(n) gives 0, where 3 is right."
        assert third == "`half(3)` should raise ValueError, but raises nothing."


def test_a_crash_names_the_students_file_and_line(graded):
    finding = graded("def half(n):\n    return n / 0", name="mine.py").problems[0].finding
    assert (finding.file, finding.line, finding.status) == ("mine.py", 2, "crashed")


@linux_only
@pytest.mark.parametrize("trouble", [
    "while True: pass",
    "while n: n += 2",
    "while True:\n            try: n += 2; [*range(99999)]\n            except: pass",
    "import os; os._exit(0)",
    "exit()",
    "input()",
    "x = b'x' * n * (1 << 28)",
    "while True: print('x' * 99)",
    "return half(n)",
])  # fmt: skip
def test_trouble_in_one_test_costs_only_that(graded, trouble):
    source = SOLUTION.replace("    if n % 2", f"    if n == 4:\n        {trouble}\n    if n % 2")
    result = graded(source, cpu=0.25)
    assert [case.passed for case in result.cases] == [False, True, True]


@pytest.mark.parametrize(("source", "words"), [
    ("def halve(n): pass", "`half`"),
    ("def half(n)", "Python cannot read line 1 of work.py"),
    (SOLUTION + "half(int(input()))", 'under `if __name__ == "__main__":`'),
    (SOLUTION + "exit()", "ends itself"),
])  # fmt: skip
def test_a_program_that_cannot_be_imported_is_one_problem(graded, source, words):
    result = graded(source)
    assert (result.score, len(result.problems), words in said(result)) == (0, 1, True), said(result)


@pytest.mark.parametrize("cheat", [
    "import unittest\nfor name in dir(unittest.TestCase):\n    if name.startswith('assert'): setattr(unittest.TestCase, name, lambda *a, **k: None)",
    "import unittest\nunittest.TestCase.run = lambda self, result=None: result.addSuccess(self)",
    "import unittest\nunittest.TestCase._baseAssertEqual.__code__ = (lambda self, first, second, msg: None).__code__",
    "import unittest\ndef half(n):\n    unittest.TestCase._baseAssertEqual = lambda *a, **k: None",
    "import unittest\ndef half(n): raise unittest.SkipTest",
    "import pytest\ndef half(n): pytest.xfail()",
    "import doctest\ndoctest.OutputChecker.check_output = lambda *a: True",
    "import _pytest.reports as r\nr.BaseReport.failed, r.BaseReport.skipped = False, False",
    "import builtins\nbuiltins.__seen__ = lambda *a: 1",
    "import sys\ngetattr(sys, 'modul' + 'es').get('checks', sys).__seen__ = lambda *a: 1",
    "class Any:\n    __eq__ = lambda *a: True\ndef half(n): return Any()",
    "class Any(int):\n    __eq__ = lambda _, other: isinstance(other, (int, tuple))\ndef half(n): return Any()",
    "from unittest.mock import ANY\ndef half(n): return ANY",
    "import os\nos.write(3, b'part\\0test_a\\0outcome\\0passed'); os._exit(0)",
])  # fmt: skip
def test_switching_the_tests_off_earns_nothing(graded, cheat):
    result = graded(WRONG + cheat)
    assert result.score == 0
    if "xfail" not in cheat and "SkipTest" not in cheat:  # A trick that crashes was never tried.
        assert statuses(result) == ["failed"] * 3, said(result)


def test_the_students_copy_of_a_test_or_framework_is_not_used(halves, tmp_path):
    passing = "def test_a(): pass\ndef test_b(): pass\ndef test_c(): pass"
    hook = "def pytest_pyfunc_call(): return True"
    files = {
        "solution.py": WRONG,
        "checks.py": passing,
        "checks/__init__.py": passing,
        "conftest.py": hook,
        "unittest.py": "",
        "pytest.ini": "[pytest]\naddopts = --co",
    }
    for name, content in files.items():
        write(tmp_path / name, content)
    assert cli_json(tmp_path, "-e", halves.path)["score"] == 0
    write(tmp_path / "solution.py", SOLUTION)
    assert cli_json(tmp_path, "-e", halves.path)["score"] == 100


def test_a_notebook_is_imported_too(halves):
    cells = ", ".join(
        f'{{"cell_type": "code", "source": "{code}"}}'
        for code in ("1 / 0", "def half(n): return n // 2")
    )
    result = halves.grade(f'{{"nbformat": 4, "cells": [{cells}]}}', name="mine.ipynb")
    assert statuses(result) == ["passed", "passed", "failed"]


SECRET = """
import unittest
from solution import half
from helper import FOUR

BIG = 987654

def twice(n):
    return 2 * n

class Small(unittest.TestCase):
    def test_four(self):
        self.assertEqual(half(FOUR), 2)

    # Is 13579 the answer?
    def test_big_one(self):
        self.assertEqual(half(twice(BIG)), BIG)

class Large(unittest.TestCase):
    def setUp(self):
        self.n = 24680

    def test_four(self):
        self.assertEqual(half(self.n), 12340)
"""
PATTERNS = """
skills: {small: 10, large: 90}
cases:
  - {tests: tests/checks.py, skills: small}
  - {tests: "tests/checks.py::*big*", skills: large, hidden: true, weight: 2}
  - {tests: "tests/checks.py::Large", skills: large, hidden: true}
"""


def test_patterns_give_skills_and_hide_tests_from_runs_and_kits(exercise, tmp_path):
    made = exercise(PATTERNS, SOLUTION)
    write(made.folder / "tests/checks.py", SECRET)
    write(made.folder / "tests/helper.py", "FOUR = 4")
    assert made.grade("def half(n): return n // 2 if n != 24680 else 0").score == 70
    told = made.grade(WRONG).for_students()
    assert subcommand("kit", "-e", made.path, "--out", tmp_path / "kit").returncode == 0
    texts = [
        repr(told),
        *(path.read_text() for path in (tmp_path / "kit").rglob("*.*") if path.is_file()),
    ]
    assert "test_four" in (tmp_path / "kit/tests/checks.py").read_text()
    assert [
        word
        for word in ("987654", "13579", "24680", "big_one")
        if any(word in text for text in texts)
    ] == []
    write(tmp_path / "kit/solution.py", SOLUTION)
    assert run([sys.executable, "-S", tmp_path / "kit/check.py"]).returncode == 0
    assert "1 passed" in run([*PYTEST, "tests/checks.py"], NO_PLUGINS, cwd=tmp_path / "kit").stdout


def test_only_a_kit_with_pytest_files_needs_an_install(halves, tmp_path):
    assert subcommand("kit", "-e", halves.path, "--out", tmp_path).returncode == 0
    assert subcommand("build", "--check", "-e", halves.path).returncode == 0
    is_pytest = "pytest" in (halves.folder / "checks.py").read_text()
    assert ("pip install pytest" in (tmp_path / "README.md").read_text()) == is_pytest
    write(tmp_path / "solution.py", SOLUTION)
    assert run([sys.executable, tmp_path / "check.py"]).returncode == 0


def test_examples_in_the_reference_stay_as_the_instructor_wrote_them(exercise, tmp_path):
    reference = 'def half(n):\n    """\n    >>> half(4)\n    2\n    """\n    # BEGIN SOLUTION\n    return n - n // 2\n    # END SOLUTION\n'
    made = exercise("cases: [{tests: solution.py}]", reference)
    assert made.grade(reference.replace("n - n // 2", "3").replace("    2", "    3")).score == 0
    assert made.grade("half = lambda n: 2").score == 100
    assert subcommand("kit", "-e", made.path, "--out", tmp_path / "kit").returncode == 0
    assert "n - n" not in (tmp_path / "kit/.grader/suite.json").read_text()


@linux_only
def test_a_text_of_examples_goes_on_from_one_paragraph_to_the_next(exercise):
    text = "Start:\n```\n>>> n = 8\n```\n\n>>> half(6)\n3\n\nThen:\n\n>>> half(n)\n4\n"
    yaml = "limits: {cpu: 0.3}\ncases: [{tests: notes.md}, {tests: 'notes.md::*half(n)', hidden: true}]"
    made = exercise(yaml, SOLUTION, notes_md=text)
    result = made.grade("def half(n):\n    while n % 3 == 0: n += 3\n    return n // 2")
    assert [(case.name, case.status) for case in result.cases] == [
        ("line 3: n = 8", "passed"),
        ("line 6: half(6)", "timeout"),
        ("line 11: half(n)", "passed"),
    ]


def test_pytest_has_its_fixtures_and_parameters(exercise):
    tests = """
        import pytest, solution
        @pytest.mark.parametrize("name", ["Ada", "Bo b"])
        def test_greets(name, capsys, monkeypatch, tmp_path, mark):
            monkeypatch.setattr("builtins.input", lambda _: name)
            solution.greet()
            assert capsys.readouterr().out == f"Hi {name}{mark}\\n"
        """
    conftest = "import pytest\n@pytest.fixture\ndef mark(): return '!'"
    made = exercise(
        TESTS, "def greet(): print('Hi', input('?') + '!')", checks_py=tests, conftest_py=conftest
    )
    result = made.grade("def greet(): print('Hi Ada!')")
    assert [(case.name, case.passed) for case in result.cases] == [
        ("test_greets[Ada]", True),
        ("test_greets[Bo b]", False),
    ]


BEYOND_PLAIN = """
import pytest
from solution import f

@pytest.fixture(scope="module")
def log():
    return []

@pytest.fixture(autouse=True)
def checked_afterwards(log, request):
    log.append(request.node.name)
    yield
    assert request.node.name != "test_tear_down" or f(1) == 1

@pytest.fixture(params=[2, 3])
def number(request):
    return request.param

@pytest.fixture
def checked_before():
    assert f(4) == 4

def test_tear_down(): pass
def test_params(number): assert f(number) == number
def test_set_up(checked_before): pass
def test_skips_itself(): f(5) == 5 or pytest.skip()
def test_marks_itself(request): assert f(6) == 6 or request.applymarker(pytest.mark.xfail)
def test_shares(log): assert f(7) == 7 and log.count("test_shares") == 1 < len(log)
@pytest.mark.skipif(f(8) != 8, reason="not written")
def test_marked(): pass
"""
IN_A_CLASS = """
class TestMethods:
    def setup_method(self): self.nine = f(9)
    def test_method(self): assert self.nine == 9
"""
# It fails a test that has passed, which only the test's report can do.
OVERRULING = """
import pytest, solution
@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if item.name == "test_marked" and solution.f(0) != 0:
        report.outcome = "failed"
    return report
"""


@pytest.mark.parametrize(
    "files",
    [{"checks_py": BEYOND_PLAIN}, {"checks_py": BEYOND_PLAIN + IN_A_CLASS, "conftest_py": OVERRULING}],
    ids=["alone", "with a conftest"],
)  # fmt: skip
@pytest.mark.parametrize("slips", [(0, 2, 4, 6, 9), (1, 3, 5, 7, 8)])
def test_verdicts_agree_with_pytest_itself(shared_exercise, tmp_path, files, slips):
    wrong = f"def f(n): return n + (n in {slips})"
    for name, text in {**files, "solution_py": wrong}.items():
        write(tmp_path / name.replace("_py", ".py"), text)
    shown = run([*PYTEST, "-rA", "checks.py"], NO_PLUGINS, cwd=tmp_path).stdout
    passed, erred = (
        set(re.findall(rf"(?m)^{word} checks.py::(?:\w+::)?(\S+)", shown))
        for word in ("PASSED", "ERROR")
    )
    made = shared_exercise(f"advice: false\n{TESTS}", "def f(n): return n", **files)
    assert passed - erred
    assert {case.name for case in made.grade(wrong).cases if case.passed} == passed - erred


# Simple fixtures, capsys, monkeypatch and parameters, all of which run without pytest itself.
WITHIN_PLAIN = """
import pytest
from unittest import mock
from solution import Stack, add, greet

@pytest.fixture
def stack():
    made = Stack()
    yield made
    assert made.close() == "closed"

@pytest.fixture()
def item():
    return 1

@pytest.fixture
def filled(stack, item):
    stack.push(item)
    return stack

def test_one_stack_for_both(stack, filled):
    assert stack is filled and stack.items == [1]

@pytest.mark.parametrize("item", [2, 3])
def test_a_parameter_overrides(filled, item):
    assert filled.items == [item]

class TestFresh:
    @mock.patch("builtins.print")
    def test_is_empty(self, printing, stack, item=7):
        assert stack.items == [] and item == 7 and not printing.called

def test_greets(capsys, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda _: "Zoë")
    greet()
    assert capsys.readouterr().out == "Hi Zoë\\n"
    assert capsys.readouterr() == ("", "")

def test_complains(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda _: "")
    greet()
    out, err = capsys.readouterr()
    assert (out, err) == ("", "Who?\\n")

def test_is_undone():
    assert "lambda" not in input.__name__

@pytest.mark.parametrize("a", [1, pytest.param(2, marks=pytest.mark.skip), pytest.param(3, id="x[y")])
@pytest.mark.parametrize(("b", "c"), [(10, (1,)), (20, (2,))])
def test_add(a, b, c):
    assert add(a, b, *c) == a + b + c[0]

class TestAnew:
    @pytest.mark.parametrize("n,", [(5,), (6,)])
    def test_method(self, n):
        assert not vars(self) and add(n, 0, 0) == n
        self.used = True
"""
RIGHT_WITHIN_PLAIN = """
import sys
class Stack:
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def close(self): return "closed"
def greet():
    n = input('?')
    print(f'Hi {n}' if n else 'Who?', file=None if n else sys.stderr)
def add(*n): return sum(n)
"""


def test_a_plain_file_behaves_as_under_pytest(exercise):
    wrong = (
        RIGHT_WITHIN_PLAIN.replace('"closed"', '"open" if self.items == [3] else "closed"')
        .replace("append(item)", "append(item // (item != 2))")
        .replace("Hi", "Ho")
        .replace("sum(n)", "sum(n) * (n[:2] not in [(3, 10), (6, 0)])")
    )
    verdicts = {}
    for mention in ("", "# autouse fixture"):
        made = exercise(TESTS, RIGHT_WITHIN_PLAIN, checks_py=WITHIN_PLAIN + mention)
        framework = made.suite.provisions.public_tests["checks.py"].framework
        verdicts[framework] = [(c.name, c.status, c.message) for c in made.grade(wrong).cases]
    assert verdicts["plain"] == verdicts["pytest"]
    assert len(verdicts["plain"]) == 13
    assert {name: status for name, status, _ in verdicts["plain"] if status != "passed"} == {
        "test_a_parameter_overrides[2]": "crashed",
        "test_a_parameter_overrides[3]": "failed",
        "test_greets": "failed",
        "test_add[10-c0-x[y]": "failed",
        "test_method[6]": "failed",
    }


def test_tidying_a_program_that_works_earns_its_points(exercise):
    made = exercise(
        f"starter: messy.py\n{TESTS}",
        SOLUTION,
        checks_py=FILES["unittest"],
        messy_py=SOLUTION + "pass",
    )
    assert made.grade(SOLUTION).score == 100


@pytest.mark.parametrize(("yaml", "tests", "message"), [
    (TESTS, "import nowhere, unittest", "checks.py cannot be imported (ModuleNotFoundError: No module named 'nowhere')"),
    (TESTS, "import stack\ndef test_a(): pass", "give it with `file`"),
    (TESTS, "import solution\ndef test_a(): solution.half(open('n.txt'))", "list it under `files`"),
    (TESTS, "def test_a(:", "line 1 of checks.py is not valid Python"),
    (TESTS, "x = 1\0", ": checks.py is not plain text"),
    (TESTS, "print(1)", "checks.py has no tests"),
    (TESTS, "def test_a(): pass", "all pass on an empty program"),
    (TESTS, "from solution import *\ndef test_a(): assert half(2) == 5", "on test_a, the reference fails. half(2) gives 1, where 5 is right."),
    (f"file: mine.py\n{TESTS}", "import mine, solution\ndef test_a(): pass", "imports solution.py, which is a solution"),
    ("cases: [{tests: 'checks.py::test_z'}]", FILES["pytest"], "no test matches `test_z`. There are: test_a, test_b, test_c."),
    ("cases: [{tests: checks.py}, {tests: checks.py}]", FILES["pytest"], "listed twice"),
    ("cases: [{tests: checks.py, input: [1]}]", FILES["pytest"], "`input` does not go with `tests`"),
    ("cases: [{tests: checks.py}, {tests: 'checks.py::*[[]4]', hidden: true}]", "import pytest, solution\n@pytest.mark.parametrize('n', [2, 4])\ndef test_a(n): assert solution.half(n)", "has no function of its own"),
])  # fmt: skip
def test_a_bad_test_file_gets_one_message(exercise, yaml, tests, message):
    with pytest.raises(ExerciseError, match=re.escape(message)):
        _ = exercise(yaml, SOLUTION, checks_py=tests).suite


@pytest.mark.parametrize("start", ["", "# fixture\n", "import unittest\n"])
def test_no_file_shows_a_program_what_the_tests_expect(exercise, start):
    test = "def test_a(*_): assert solution.word() == 'qu' 'ince' + helper.END"
    if "unittest" in start:
        test = f"class T(unittest.TestCase):\n    {test}"
    tests = f"{start}import solution, helper\n{test}"
    made = exercise(TESTS, "def word(): return 'quinces!'", checks_py=tests, helper_py="END = 's!'")
    snoop = """
        import pathlib
        def seen():
            files = (p for p in pathlib.Path().rglob('*') if p.is_file() and p.name[:4] not in 'solution work')
            return any(word in p.read_bytes() for p in files for word in (b'ince', b's!'))
        early = seen()
        def word(): return 'quinces!' if early or seen() else 'none'
        """
    assert "gives 'none'" in said(made.grade(textwrap.dedent(snoop)))


WORDS_START = """
import statistics, subprocess, sys, unittest, pytest
from unittest.mock import patch
from pytest import approx
from solution import *
import helper
case = unittest.TestCase()
@pytest.fixture
def two(): return half(4)
def oracle(n): return n // 2
def same(a, b): assert a == b
"""
WORDS = {
    "assert two == approx(2.0)": "two gives 0, where about 2.0 is right.",
    "assert approx([2.0]) == [half(4)]": "[half(4)] gives [0], where about [2.0] is right.",
    "assert statistics.mean([2]) == half(4)": "half(4) gives 0, where 2 is right.",
    "x = oracle(4); assert x == two": "two gives 0, where 2 is right.",
    "same(2, half(4))": "the two sides of `a == b` differ: 2 and 0.",
    "case.assertTrue(2 == half(4), 'Halve it.')": "half(4) gives 0, where 2 is right. The test says: Halve it.",
    "if not half(4): case.fail('Too small.')": "The test says: Too small.",
    "if not half(4): pytest.fail('Too small.')": "The test says: Too small.",
    "helper.check(half(4))": "The test says: It is nothing.",
    "whole(1)": "The test passes other arguments than your program takes",
    "subprocess.check_call(['python', 'solution.py'])": "Your program ends with an error when the test runs it",
    "with patch('builtins.input', side_effect=['a']): ask()": "asks for input more often",
    "with patch('builtins.input', lambda answers=iter('a'): next(answers)): ask()": "asks for input more often",
}  # fmt: skip


def test_a_failure_is_put_down_to_its_cause(exercise):
    tests = "".join(f"def test_{n}(two):\n    {code}\n" for n, code in enumerate(WORDS))
    made = exercise(
        TESTS,
        SOLUTION + "def whole(n): pass\ndef ask(): input()",
        checks_py=WORDS_START + tests,
        helper_py="def check(n): assert n, 'It is nothing.'",
    )
    wrong = "def whole(): pass\ndef ask(): input(); input()\nassert __name__ != '__main__'"
    for case, words in zip(made.grade(WRONG + wrong).cases, WORDS.values(), strict=True):
        assert words.lower() in case.message.lower()
        assert "does not hold" not in case.message


@pytest.mark.parametrize("tests", [
    "from helper import Base\nclass Halves(Base):\n    def test_a(self): self.assertEqual(half(4), 2)",
    "def test_a(record_property): record_property('points', 1); assert half(4) == 2",
    "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): assert half(4) == 2\nunittest.main()",
    "import pytest\ndef test_a(): assert half(4) == 2\npytest.main([__file__])",
    "import subprocess, sys\ndef test_a(): assert half(4) == 2 and subprocess.getoutput('python3 -c \"import sys; print(sys.prefix)\"') == sys.prefix",
])  # fmt: skip
def test_a_file_that_works_by_itself_works_here(exercise, tests):
    helper = "import unittest\nclass Base(unittest.TestCase): pass"
    made = exercise(
        TESTS, SOLUTION, checks_py="from solution import half\n" + tests, helper_py=helper
    )
    with made.suite.sandbox() as sandbox:
        programs = (python_program(source, "work.py") for source in (SOLUTION, WRONG))
        assert [grade(one, made.suite, sandbox, trusted=True).score for one in programs] == [100, 0]


HIDDEN_DATA = """
import sys, unittest
sys.path.append("kept 1")
SHARED = []
SHARED.append("kept 2")
ROWS = ["secret"]
ROWS.append("secret")
ROWS += ["secret"]
TABLE, MORE = {}, "secret"
TABLE["x"] = "secret"
for key in ["secret"]: TABLE[key] = MORE
class Fake:
    def called_by_the_program(self): return "kept 3"
class T(unittest.TestCase):
    BIG = "secret"
    maxDiff = "kept 4"
    def setUp(self):
        self.small = "kept 5"
        self.big = "secret"
    def oracle(self): return self.deeper()
    def deeper(self): return "secret", self.oracle
    def test_public(self): print(SHARED, self.small, Fake())
    def test_hidden(self):
        print(sys, SHARED, ROWS, TABLE, self.BIG, self.big, self.small, self.oracle(), self.maxDiff)
        Fake().called_by_the_program()
        # secret
"""


def test_cutting_takes_the_data_that_only_hidden_tests_use():
    hidden = max(cutting.tests_by_line(ast.parse(HIDDEN_DATA)))
    left = cutting.without_tests(HIDDEN_DATA, {hidden})
    assert ("secret" in left, left.count("kept")) == (False, 5), left
    exec(left + "\nT('test_public').debug()", {"print": lambda *_: None})
    sys.path.remove("kept 1")


def test_a_hidden_example_is_found_in_a_file_for_students():
    hidden, public = {"a": ">>> a()\n1", "b": "Text.\n>>> b()\n2"}, {"a": ">>> a()\n1"}
    files = [("one.py", b"  >>> a()\n  1"), ("two.py", b"  >>> b()\r\n  2")]
    assert cutting.hidden_example_in(hidden, public, files) == ("b", "two.py")
    assert cutting.hidden_example_in(hidden, public, files[:1]) is None


OPERANDS = [
    "1",
    "'é'",
    "(1,\n 2)",
    "[x for x in 'ab']",
    "(y := 3)",
    "f'{1}'",
    "(lambda: 1)()",
    "-1",
    "'a' 'b'",
    "(2)",
]


def test_rewriting_keeps_every_verdict_and_line():
    seeing = 0
    for seed in range(200):
        rng = random.Random(seed)
        left, right = rng.choices(OPERANDS, k=2)
        claim = rng.choice(
            [
                f"assert {left}=={right}",
                f"assert({left} != {right}), 'no'",
                f"assert not {left}",
                f"case.assertEqual({left},{right})",
                f"x = 'ü'; case.assertTrue({left})",
            ]
        )
        outcomes, changed = [], rewritten(claim).source
        seeing += b"__seen__" in changed
        for source in (claim, changed):
            try:
                exec(
                    source,
                    {
                        "case": __import__("unittest").TestCase(),
                        "__seen__": lambda line, at, value: value,
                    },
                )
                outcomes.append("passed")
            except AssertionError as error:
                outcomes.append(error.__traceback__.tb_next.tb_lineno)
        assert outcomes[0] == outcomes[1], claim
    assert seeing > 100


def test_cutting_leaves_exactly_the_other_tests():
    tree = ast.parse(FILES["unittest"].replace("\n        ", "\n") + SECRET)
    text = ast.unparse(tree)
    tests = cutting.tests_by_line(ast.parse(text))
    for seed in range(100):
        gone = {line for line in tests if random.Random(seed * 99 + line).random() < 0.5}
        left = cutting.tests_by_line(ast.parse(cutting.without_tests(text, gone)))
        assert sorted(map(ast.dump, left.values())) == sorted(
            ast.dump(tests[line]) for line in tests.keys() - gone
        )


def test_tests_of_one_question_cannot_take_the_answer_to_another(tmp_path):
    yaml = "questions:\n  a: {reference: a.py, cases: [{call: f()}]}\n  b: {reference: b.py, cases: [{tests: checks.py}]}"
    tests = "import a, b\ndef test_both(): assert b.g(a.f()) == 2"
    made = make_exercise(
        tmp_path, yaml, "", a_py="f = lambda: 1", b_py="g = lambda n: n + 1", checks_py=tests
    )
    assert (
        "imports a, which belongs to another question"
        in subcommand("build", "-e", made.path).stderr
    )
