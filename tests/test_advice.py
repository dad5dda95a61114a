"""The line at fault, smaller inputs, and fixes for staff."""

import json
import re
import subprocess
import sys

import pytest
from support import (
    GRADE,
    built,
    cli,
    cli_json,
    linux_only,
    make_exercise,
    needs,
    python_program,
    run,
    subcommand,
    write,
)

from grader.classroom.results_folder import ResultsFolder
from grader.classroom.saved import load
from grader.grading import grade
from grader.search.advice import Adviser
from grader.search.effort import Effort
from grader.search.pointers import _narrowest
from grader.search.repair import Touch
from grader.search.source import Source
from grader.search.wording import Slip

pytestmark = linux_only

SOLUTION = """\
def rank(score, scores):
    for place in range(len(scores)):
        if score >= scores[place]:
            return place
    return len(scores)
"""
YAML = """
cases:
  - call: rank(50, [90, 70, 40, 20, 15])
  - call: rank(70, [90, 70, 40])
  - call: rank(3, [60, 31, 9])
  - call: rank(95, [80])
  - call: rank(0, [])
  - {call: "rank(77, [88, 66, 55])", hidden: true}
"""
OWN = """\
def rank(mine, others):
    count = 0
    for other in others:
        if other > mine:
            count += 1
    return count
"""
EQUAL = OWN.replace(">", ">=")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return built(make_exercise(tmp_path_factory.mktemp("ex"), YAML, SOLUTION))


@pytest.fixture(scope="module")
def advise(made):
    suite = made.suite
    with suite.sandbox() as sandbox:
        adviser = Adviser(suite, sandbox, Effort.THOROUGH)

        def advised(source):
            program = python_program(source, "work.py")
            result = grade(program, suite, sandbox)
            advice = adviser.advise(program, result)
            assert (advice.failure, advice.result.score) == ("", result.score)
            return advice

        yield advised


def pointers(advice):
    return [(p.line, p.slip) for problem in advice.result.problems for p in problem.pointers]


@pytest.mark.parametrize(("source", "expected"), [
    (EQUAL, [(4, Slip.EQUAL)]),
    (OWN.replace("count = 0", "count = 1"), [(2, Slip.OFF_BY_ONE)]),
    (OWN.replace("return count", "print(count)"), [(6, Slip.NO_RETURN)]),
    (SOLUTION.replace("return place", "print('found')"), [(4, Slip.NO_RETURN)]),
    (OWN.replace("    return", "        return"), [(6, Slip.EARLY_EXIT)]),
    (OWN.replace("other > mine", "other > mien"), [(4, Slip.UNKNOWN_NAME)]),
    (OWN.replace("return count", "return mine"), [(6, Slip.VARIABLE)]),
    (EQUAL.replace("+= 1", "-= 1"), [(4, Slip.EQUAL), (5, Slip.OPERATOR)]),
    (SOLUTION.replace("    return len(scores)\n", ""), [(2, Slip.AFTER_LOOP)]),
    (OWN.replace("    count = 0", "    count = others[0] * 0"), [(2, Slip.EMPTY)]),
    (SOLUTION.replace("score >= scores[place]", "abs(score - scores[place]) < 2"), [(3, Slip.CONDITION)]),
    ("def rank(a, b):\n    n = 0\n    while n < len(b) and b[n] > a:\n        n = 1\n    return n", [(4, Slip.OPERATOR)]),
])  # fmt: skip
def test_the_line_and_the_sort_of_slip(advise, source, expected):
    assert pointers(advise(source)) == expected


@pytest.mark.parametrize(("condition", "slip"), [
    ("not others", Slip.EMPTY),
    ("mine not in others", Slip.CONDITION),
    ("not mine in others", Slip.CONDITION),
])  # fmt: skip
def test_only_a_test_of_emptiness_is_called_one(condition, slip):
    touch = Touch(3, Slip.CONDITION, 1, False, f"        if {condition}:")
    assert _narrowest(touch, Source(OWN.split("\n"))) is slip


def test_a_fix_that_only_fits_the_cases_does_not_count(made):
    lucky = "def rank(a, b):\n    return {50: 2, 70: 1, 3: 3, 95: 0, 0: 1, 77: 1}.get(a, 0)\n"
    program, suite = python_program(lucky, "work.py"), made.suite
    with suite.sandbox() as sandbox:
        result = grade(program, suite, sandbox)
        without_reference = Adviser(suite._replace(solutions=()), sandbox, Effort.QUICK)
        assert "1: 1, 77" in without_reference.advise(program, result).diff
        advice = Adviser(suite, sandbox, Effort.QUICK).advise(program, result)
    assert (advice.diff, advice.failure) == ("", "")


def test_the_same_program_gets_the_same_advice_and_never_the_fix(made, tmp_path):
    work = write(
        tmp_path / "work.py", SOLUTION.replace("score >= scores[place]", "abs(score) == 1")
    )
    first, second = (cli(work, "-e", made.path).stdout for _ in range(2))
    assert first == second
    assert ("Line 3: look at the condition" in first, ">=" in first) == (True, False)


def test_each_format_has_the_line_and_a_smaller_input(made, tmp_path):
    work = write(tmp_path / "work.py", EQUAL)
    [problem] = cli_json(work, "-e", made.path)["problems"]
    assert [(a["file"], a["line"], a["is_guess"]) for a in problem["advice"]] == [
        ("work.py", 4, False)
    ]
    score, only = re.fullmatch(r"rank\((\d+), \[(\d+)\]\)", problem["smaller"]["input"]).groups()
    assert score == only
    assert (
        "::error title=rank(70%2C [90%2C 70%2C 40]),file=work.py,line=4::"
        in cli(work, "-e", made.path, "--format", "github").stdout
    )
    done = cli(work, "-e", made.path, "--format", "gradescope", "--output", tmp_path / "out.json")
    assert "What if the two are equal?" in (tmp_path / "out.json").read_text()
    assert done.stdout.count("scores 83.33") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.json", "work.py"]


def test_the_score_comes_before_the_search_is_over(made, tmp_path):
    work = write(
        tmp_path / "work.py",
        "def rank(a, b):\n" + "    a = a * 3 + len(b) - 1\n" * 30 + "    return a",
    )
    with subprocess.Popen([*GRADE, work, "-e", made.path], stdout=subprocess.PIPE) as child:
        first = child.stdout.read1()
        assert (b"scores 0 / 100" in first, b"gives" in first, b"gives" in child.stdout.read()) == (
            True,
            False,
            True,
        )


def test_a_failure_that_only_a_hidden_case_shows_gets_a_line_and_no_input(exercise, tmp_path):
    made = exercise(
        YAML.replace(
            "rank(70, [90, 70, 40])", '{call: "rank(70, [91, 70, 41])", hidden: true}'
        ).replace("- call: {", "- {"),
        SOLUTION,
    )
    [problem] = cli_json(write(tmp_path / "work.py", EQUAL), "-e", made.path)["problems"]
    assert (problem["smaller"], problem["advice"][0]["line"], "91" in json.dumps(problem)) == (
        None,
        4,
        False,
    )


def test_it_can_be_switched_off_for_students(exercise, tmp_path):
    made = built(exercise(f"advice: false{YAML}", SOLUTION))
    work = write(tmp_path / "class/ada.py", EQUAL)
    assert subcommand("kit", "-e", made.path, "--out", tmp_path / "kit").returncode == 0
    assert (
        cli(
            "class", work.parent, "-e", made.path, "--out", tmp_path / "out", "--explain"
        ).returncode
        == 0
    )
    texts = (
        cli(work, "-e", made.path).stdout,
        run([sys.executable, tmp_path / "kit/check.py", work]).stdout,
        (tmp_path / "out/students/ada.txt").read_text(),
    )
    assert [("gives 2" in text, "Line 4" in text or "smaller" in text) for text in texts] == [
        (True, False)
    ] * 3
    assert (tmp_path / "out/fixes/ada.diff").exists()


def test_the_kit_guesses_from_its_public_cases(made, tmp_path):
    assert subcommand("kit", "-e", made.path, "--out", tmp_path).returncode == 0
    write(tmp_path / "solution.py", EQUAL)
    report = " ".join(run([sys.executable, "-S", tmp_path / "check.py"]).stdout.split())
    assert "Line 4: look at the comparison. What if the two are equal? (That is a guess.)" in report
    assert "place" not in (tmp_path / ".grader/suite.json").read_text()


@needs("patch")
def test_a_class_gets_lines_groups_and_diffs_that_apply(made, tmp_path):
    by_sum = "def rank(a, b):\n    higher = [x for x in b if x > a]\n    return len(higher)\n"
    programs = {
        "ada": EQUAL.encode(),
        "bo b": SOLUTION.replace(">=", ">").replace("\n", "\r\n").encode(),
        "cy": b"\xef\xbb\xbf" + OWN.replace("    return count\n", "    return count + 1").encode(),
        "di": by_sum.replace("[x for x in b if x > a]", "b[a:]").encode(),
        "ed": by_sum.encode(),
        "fy": b"def rank(a, b)\n    return 1",
        "gus": b"def rank(a, b):\nreturn 1",
    }
    for name, content in programs.items():
        write(tmp_path / f"class/{name}.py", content)
    command = ["class", tmp_path / "class", "-e", made.path, "--out", tmp_path / "out"]
    assert cli(*command).returncode == 0
    assert (
        "Line 4: look" in (tmp_path / "out/students/ada.txt").read_text(),
        (tmp_path / "out/fixes").exists(),
    ) == (True, False)
    for _ in range(2):  # The second time it is all from the journal.
        assert "Found a fix for 4." in cli(*command, "--explain").stdout
    students = load(ResultsFolder(tmp_path / "out")).students
    causes = {student.name: list(student.causes) for student in students}
    assert causes["ada"] == causes["bo b"] == [Slip.EQUAL]
    assert (causes["fy"] != causes["gus"], "expected ':'" in causes["fy"][0]) == (True, True)
    for diff in (tmp_path / "out/fixes").iterdir():
        assert run(["patch", "--binary", "-p0", "-i", diff], cwd=tmp_path / "class").returncode == 0
    cli(*command, "--forget")
    assert (tmp_path / "out/gradebook.csv").read_text().count(",100,100,graded") == 5
    assert list((tmp_path / "out").glob("fixes/*")) == []


def test_a_dialogue_in_the_students_own_words(exercise, tmp_path):
    reference = "n = int(input('How many? '))\nprint('The sum is', sum(range(n + 1)))"
    made = exercise("cases: [{input: [1]}, {input: [10]}, {input: [300]}]", reference)
    own = "n = int(input('Up to: '))\ntotal = 0\nfor i in range(n):\n    total += i\nprint('Sum:', total)\n"
    problems = cli_json(write(tmp_path / "work.py", own), "-e", made.path)["problems"]
    assert [a["line"] for problem in problems for a in problem["advice"]] == [3]


def test_each_question_and_each_sort_of_case(tmp_path):
    tests = "from a import rank\ndef test_equal(): assert rank(7, [9, 7]) == 1\ndef test_other(): assert rank(1, [5, 2]) == 2"
    yaml = "questions:\n  a: {reference: a.py, cases: [{tests: checks.py}]}\n  b: {reference: b.py, cases: [{call: twice(2)}, {call: twice(9)}]}"
    helper = "def double(n):\n    # BEGIN SOLUTION\n    return n * 2\n    # END SOLUTION\n"
    made = make_exercise(
        tmp_path / "ex",
        yaml,
        "",
        a_py=SOLUTION,
        checks_py=tests,
        b_py="from helper import double as twice",
        helper_py=helper,
    )
    write(tmp_path / "work/a.py", EQUAL)
    write(tmp_path / "work/helper.py", "def double(n):\n    return n + 2\n")
    problems = cli_json(tmp_path / "work", "-e", made.path)["problems"]
    assert [(a["file"], a["line"]) for problem in problems for a in problem["advice"]] == [
        ("a.py", 4),
        ("helper.py", 2),
    ]


@needs("cc")
def test_another_language_gets_a_smaller_input(exercise, tmp_path):
    made = exercise("cases: [{input: [0]}, {input: [900]}]", "print(int(input()) * 2)")
    in_c = '#include <stdio.h>\nint main(){int n; scanf("%d", &n); printf("%d\\n", n * 3);}'
    [problem] = cli_json(write(tmp_path / "work.c", in_c), "-e", made.path)["problems"]
    assert (problem["advice"], problem["smaller"]["input"]) == ([], "1")


def test_a_flood_is_not_searched_where_each_version_needs_a_process(exercise):
    solution = "n = int(open('n.txt').read())\nwhile n > 0:\n    print(n)\n    n -= 1\n"
    made = exercise(
        "limits: {output: 50000}\ncases: [{name: three, files: {n.txt: '3'}}]", solution
    )
    with made.suite.sandbox() as sandbox:
        adviser, lines = Adviser(made.suite, sandbox, Effort.THOROUGH), []
        for slip in (("> 0", ">= 0"), ("-= 1", "+= 1")):
            program = python_program(solution.replace(*slip), "work.py")
            advice = adviser.advise(program, grade(program, made.suite, sandbox))
            lines.append([pointer.line for pointer in advice.result.problems[0].pointers])
    assert lines == [[2], []]
