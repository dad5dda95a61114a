"""Exercise files, building, and the commands that an author uses."""

import json
import shutil
from types import SimpleNamespace

import jsonschema
import pytest
import yaml
from support import ROOT, cli, linux_only, needs, said, swept, write

from grader.errors import ExerciseError
from grader.exercise.schema import json_schema
from grader.golden.builder import Builder

BUNDLED = ["nim-tree", "nim-solver", "lookahead"]
EXAMPLES = sorted(path.parent.name for path in ROOT.glob("examples/*/exercise.yaml"))
# Other tests audit calls, dialogues, trees, games, notebooks, projects, questions and drawings.
AUDITED_ONLY_HERE = ["existing_tests", "session", "student_tests"]
SEARCH = "def search(x, items): return items.index(x)\nif __name__ == '__main__': print(input())\n"


def test_the_smallest_exercise_file(exercise):
    made = exercise(
        """
        reference: solution.py
        cases:
          - input: [abc, 2, 6]
          - call: search(5, [1, 5, 10]) # a comment
        """,
        SEARCH,
    )
    assert [made.grade(text).score for text in (SEARCH, SEARCH.replace("(x)", "(10)"), "")] == [
        100,
        50,
        0,
    ]


def test_input_is_text_as_written(exercise):
    made = exercise("cases: [{input: [010, no, 1.10, 1:30, ~, null, $5]}]", "print()")
    assert made.suite.cases[0].inputs.lines == ("010", "no", "1.10", "1:30", "~", "null", "$5")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cases:\n  - inptu: [1]", "line 3: unknown key `inptu`. Did you mean `input`?"),
        ("cases:\n  - input: [1]\n    input: [2]", "line 4: `input` is written twice"),
        ("cases: []", "line 2: an exercise needs from 1"),
        ("Cases: []", "Did you mean `cases`?"),
        ("title: x", "`cases` is missing"),
        ("cases:\n\t- input: [1]", "not tabs"),
        ("cases:\n  - input: [1\n  - input: [2]", "line 3: not valid YAML"),
        ("cases:\n  - call: f({'a': 1})", "put quotes around"),
        ("cases: [{call: 'f('}]", "not valid Python"),
        ("cases: [{input: [[1]]}]", "`input` must be text"),
        ("cases: [{weight: -1}]", "must be a number from 0"),
        ("cases: [{skills: [speed]}]", "`skills` cannot hold `speed`"),
        ("skills: {a: 1, b: 1}\ncases: [{skills: a}]", "counts for `b`"),
        ("compare: nubmers\ncases: [{}]", "Did you mean `numbers`?"),
        ("rules: be nice\ncases: [{}]", "is not a rule"),
        ("cases: [{files: {../x: y}}]", "inside the program's folder"),
        ("cases: [{files: [gone.txt]}]", "cannot read gone.txt"),
        ("cases: [{input: [$m], each: {n: [1]}}]", "nothing uses $n"),
        ("cases: [{input: [$n], generate: {n: integer()}}]", "cannot generate $n"),
        ("cases: [{}]\nmistakes: {m: {hint: h, edit: {gone: x}}}", "has this text 0 times"),
        ("cases: &all [{cases: *all}]", "nested more than"),
        ("reference: gone.py\ncases: [{}]", "line 1: Cannot read"),
    ],
)
def test_mistakes_in_the_file(exercise, text, message):
    with pytest.raises(ExerciseError) as error:
        exercise(text, "print()").suite  # noqa: B018
    assert message in str(error.value)
    assert "exercise.yaml" in str(error.value)


@pytest.mark.parametrize(
    ("solution", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("input(); input()", "more input than the case has"),
        ("import os; print(os.urandom(9))", "not repeatable"),
        ("import time; print(time.perf_counter_ns())", "not repeatable"),
        ("import sys; sys.exit('no')", "add `exit: 1`"),
        ("# BEGIN SOLUTION\nprint()", "has no END"),
        ("# BEGIN SOLUTON\nprint()\n# END SOLUTON", "on its own line"),
    ],
)
def test_an_unsound_reference_is_refused(exercise, solution, message):
    with pytest.raises(ExerciseError) as error:
        exercise("cases: [{input: [1]}]", solution).suite  # noqa: B018
    assert message in str(error.value)


def test_stale_outputs_are_never_used(exercise):
    made = exercise("cases: [{name: one}]", "from helper import N\nprint(N)", helper_py="N = 1")
    check = ("build", "--check", "-e", made.path)
    assert [
        cli(*check).returncode,
        cli("build", "-e", made.path).returncode,
        cli(*check).returncode,
    ] == [1, 0, 0]
    assert made.grade("print(1)").full_marks
    write(made.folder / "helper.py", "N = 2")
    assert cli(*check).returncode == 1
    assert made.grade("print(2)").full_marks
    cli("build", "-e", made.path)
    write(made.folder / "exercise.golden/one.txt", "3\n")
    assert cli(*check).returncode == 1
    assert made.grade("print(2)").full_marks


def test_outputs_that_another_python_recorded_are_not_used(exercise, monkeypatch):
    made = exercise("cases: [{name: one}]", "try: 1.5 / 0\nexcept Exception as e: print(e)")
    with monkeypatch.context() as patch:
        patch.setattr("grader.golden.builder.sys", SimpleNamespace(version_info=(3, 11, 7)))
        Builder(str(made.path)).write()
        assert Builder(str(made.path)).stale() == []
    assert cli("build", "--check", "-e", made.path).returncode == 1


def test_a_submission_cannot_import_the_reference_beside_it(exercise):
    made = exercise("advice: false\ncases: [{call: f()}]", "def f(): return 1")
    done = cli(write(made.folder / "work.py", "from solution import f"), "-e", made.path)
    assert (done.returncode, "ModuleNotFoundError" in done.stdout) == (1, True)


def test_starter_is_cut_and_drift_is_noticed(exercise):
    made = exercise(
        "cases: [{call: f()}]",
        "def f():\n    # BEGIN SOLUTION\n    return 42\n    # END SOLUTION\n",
    )
    cli("build", "-e", made.path)
    starter = made.folder / "student_template/solution.py"
    assert "42" not in starter.read_text()
    assert "`f` is not written yet" in said(made.grade(starter.read_text()))
    starter.write_text("changed")
    assert "student_template" in cli("build", "--check", "-e", made.path).stdout


def test_generated_inputs_start_at_the_boundaries_and_show_the_smallest(exercise):
    text = "cases: [{call: f($n), generate: {n: 'integers(-3, 900)'}}]"
    made, again = (exercise(text, "def f(n): return n") for _ in range(2))
    names = [case.name for case in made.suite.cases]
    assert names[:3] == ["f(-3)", "f(900)", "f(0)"]
    assert names == [case.name for case in again.suite.cases]
    assert made.grade("def f(n): return min(n, 0)").problems[0].case == "f(1)"


def test_a_count_that_does_nothing_is_pointed_out(exercise):
    yaml = """\
        cases:
          - {call: f(1), count: 9}
          - count: 2
            cases: [{call: f(2)}, {call: f($n), generate: {n: 'integers(3, 9)'}}]
    """
    done = cli("build", "-e", exercise(yaml, "def f(n): return n").path)
    [warning] = done.stderr.splitlines()
    assert (done.returncode, "line 3: `count` does nothing" in warning) == (0, True)


def test_end_of_input(exercise):
    made = exercise("cases: [{input: [1, 2]}]", "import sys; print(sum(map(int, sys.stdin)))")
    loop = "t = 0\ntry:\n    while True: t += int(input())\nexcept EOFError: print(t)"
    assert made.grade(loop).full_marks
    assert made.grade("import sys; print(sum(map(int, sys.stdin.read().split())))").full_marks
    assert (
        made.grade("while True:\n    try: input()\n    except: pass").cases[0].status == "waiting"
    )


def test_files_and_exit_status(exercise):
    solution = "open('out', 'w').write(open('in.txt').read().upper()); exit(3)"
    made = exercise("cases: [{files: [in.txt], writes: out, exit: 3}]", solution, in_txt="abc")
    assert made.grade(solution).full_marks
    assert "Line 1 of out is" in said(made.grade(solution.replace("upper", "lower")))
    assert "exit status 0, not 3" in said(made.grade(solution.replace("3", "0")))
    link = f"import os; os.symlink({str(made.folder / 'in.txt')!r}, 'out'); exit(3)"
    assert "does not write out" in said(made.grade(link))


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_exercises_are_built(name):
    assert cli("build", "--check", "-e", name).returncode == 0


@needs("cc")
@linux_only
@pytest.mark.parametrize("name", swept(BUNDLED + EXAMPLES, AUDITED_ONLY_HERE))
def test_audit_is_clean(name):
    done = cli("audit", "-e", name if name in BUNDLED else ROOT / "examples" / name)
    assert done.returncode == 0, done.stdout + done.stderr


@needs("cc")
@linux_only
def test_audit_of_c_with_two_readings(exercise):
    made = exercise(
        "reference: next.c\ncases: [{input: [7]}]\nreadings: {down: {edit: {n + 1: n - 1}}}",
        "",
        next_c='#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", n + 1); }',
    )
    done = cli("audit", "-e", made.path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert 'The reading "down" earns 100' in done.stdout
    assert "The cases catch 1 of 2 mutants." in done.stdout  # The other is that reading.


@linux_only
def test_audit_of_a_tree_with_a_known_mistake(exercise):
    made = exercise(
        """
        compare: tree
        skills: {shape: {points: 60, judges: children}, layout: {points: 40, judges: layout}}
        cases: [{input: [4], skills: [shape, layout]}]
        mistakes: {m: {hint: h, loses: [shape], edit: {n - 1: n - 2}}}
        """,
        'n = int(input())\nprint(f"\\\\-[{n}]\\n  \\\\-[{n - 1}]")',
    )
    done = cli("audit", "-e", made.path)
    assert (done.returncode, 'ok   "m" loses' in done.stdout) == (0, True), (
        done.stdout + done.stderr
    )


def test_audit_finds_what_the_cases_miss_and_its_offer_mends_it(exercise, tmp_path):
    solution = "def sign(n):\n    if n < 0:\n        return -1\n    return 1 if n > 0 else 0\n"
    made = exercise("cases:\n  - call: sign(25)\n  - call: sign(-25)\n", solution)
    write(tmp_path / "class/lucky.py", "def sign(n): return 1 if n >= 0 else -1")
    write(tmp_path / "class/sound.py", "def sign(n): return (n > 0) - (n < 0)")
    done = cli("audit", "-e", made.path, tmp_path / "class", "--unprotected")
    assert done.returncode == 1
    assert "FAIL line 2: `n < 0` to `n <= 0` passes" in done.stdout
    assert 'FAIL lucky differs from the reference on {call: "sign(0)"}' in done.stdout
    assert "FAIL sound" not in done.stdout
    with open(made.path, "a") as file:
        file.writelines(line + "\n" for line in done.stdout.splitlines() if line.startswith("  - "))
    assert cli("audit", "-e", made.path).returncode == 0


def test_audit_fails_a_mistake_that_is_not_caught(exercise):
    made = exercise(
        "cases: [{call: f(0)}]\nmistakes: {m: {hint: h, edit: {n + n: n}}}",
        "def f(n): return n + n",
    )
    assert 'FAIL "m" loses nothing' in cli("audit", "-e", made.path).stdout


def test_schema_accepts_our_files_and_refuses_a_misspelt_key():
    assert json.loads((ROOT / "docs/exercise.schema.json").read_text()) == json_schema()
    sort = jsonschema.validators.validator_for(json_schema())
    sort.check_schema(json_schema())
    validator = sort(json_schema())
    for path in (*ROOT.glob("cases/*.yaml"), *ROOT.glob("examples/*/exercise.yaml")):
        validator.validate(yaml.safe_load(path.read_text("utf-8")))
    assert validator.is_valid({"reference": "a", "cases": [{"input": []}]})
    assert not validator.is_valid({"reference": "a", "cases": [{"inptu": []}]})


def test_every_key_is_in_the_reference_page():
    page = (ROOT / "docs/exercise-file.md").read_text("utf-8")
    schema = json_schema()
    keys = {*schema["properties"], *schema["$defs"]["case"]["properties"]}
    assert [key for key in keys if f"`{key}`" not in page] == []


def test_new_works_as_it_stands_and_overwrites_nothing(tmp_path):
    assert cli("new", tmp_path / "week1").returncode == 0
    assert cli(tmp_path / "week1/solution.py", "-e", tmp_path / "week1").returncode == 0
    assert cli("new", tmp_path / "week1").returncode == 2


@linux_only
def test_recording_in_a_terminal(tmp_path):
    import pexpect
    from support import GRADE

    solution = shutil.copy(ROOT / "examples/retry_loop/pyramid.py", tmp_path)
    for options, lines in ((["--from", solution], ["a, b", "", "2"]), ([], ["010", "1"])):
        child = pexpect.spawn(
            GRADE[0], [*GRADE[1:], "new", str(tmp_path / "new"), "--record", *options]
        )
        for line in lines:
            child.expect("Height: ")
            child.sendline(line)
        child.expect("#.*another")
        child.sendline("n")
        child.expect("Wrote")
    cases = yaml.load((tmp_path / "new/exercise.yaml").read_text(), yaml.BaseLoader)["cases"]
    assert cases == [{"input": ["a, b", "", "2"]}, {"input": ["010", "1"]}]
