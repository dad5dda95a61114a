"""Programs that use what the latest Python and Node.js have added are graded like any other."""

import os
import shutil

import pytest
from support import cli, needs, run, said, write

from grader.grading import grade
from grader.intake import load_submission

CALLS = "advice: false\ncases: [{call: 'f([[1], [2, 3]])'}, {call: 'f([])'}, {call: 'f([[4]])'}]"
FLATTEN = "def f(rows): return [n for row in rows for n in row]"
NEW_WAYS = [
    "def f(rows): return [*row for row in rows]",
    "lazy import itertools\ndef f(rows): return list(itertools.chain(*rows))",
    "lazy from itertools import chain\ndef f(rows): return list(chain(*rows))",
    "lazy import not_installed\ndef f(rows): return sum(rows, [])",
    "type Rows[T] = list[list[T]]\ndef f[T](rows: Rows[T]) -> Later: return sum(rows, [])",
    "NONE = sentinel('NONE')\ndef f(rows, start=NONE): return sum(rows, [] if start is NONE else start)",
    "WAYS = frozendict(add=sum)\ndef f(rows): return WAYS['add'](rows, [])",
    "def f(rows): return sum(t'{rows}'.values[0], [])",
    "def f(rows):\n  try: return sum(rows, [])\n  except TypeError, ValueError: return None",
]  # fmt: skip


@pytest.mark.parametrize("source", NEW_WAYS)
def test_right_and_wrong_programs_in_new_syntax(shared_exercise, source):
    made = shared_exercise(f"rules: no sorted\n{CALLS}", FLATTEN)
    result = made.grade(source)
    assert result.full_marks, said(result)
    wrong = made.grade(f"{source}\ng = f\ndef f(rows): return g(rows)[:2]")
    assert [case.status for case in wrong.cases] == ["failed", "passed", "passed"]


@pytest.mark.parametrize("source", NEW_WAYS[1:3])
def test_a_lazy_import_is_held_to_the_rules(shared_exercise, source):
    result = shared_exercise(f"rules: no itertools\n{CALLS}", FLATTEN).grade(source)
    assert (result.score, "itertools" in said(result)) == (0, True)


@pytest.mark.parametrize("line", ["lazy from helper import g", "lazy import helper; g = helper.g"])
def test_a_lazy_import_brings_the_students_other_file(shared_exercise, tmp_path, line):
    suite = shared_exercise(CALLS, FLATTEN).suite
    write(tmp_path / "helper.py", "def g(rows): return sum(rows, [])")
    work = write(tmp_path / "work.py", f"{line}\ndef f(rows): return g(rows)")
    with suite.sandbox() as sandbox:
        assert grade(load_submission(str(work), suite), suite, sandbox, trusted=True).full_marks


def test_state_behind_a_lazy_import_is_kept_apart(exercise):
    made = exercise(f"{CALLS}\nfiles: [helper.py]\nignore: state", FLATTEN, helper_py="seen = []")
    source = (
        "lazy from helper import seen\ndef f(rows):\n  seen.extend(sum(rows, []))\n  return seen[:]"
    )
    assert made.grade(source).full_marks


@pytest.mark.parametrize(
    ("reference", "right", "wrong"),
    [
        ("{'a': [1], 'b': 2}", "frozendict(b=2, a=[1])", "frozendict(a=[1], b=3)"),
        ("{frozendict(a=1)}", "{frozendict(a=1.0)}", "{frozendict(a=2)}"),
        ("sentinel('EMPTY')", "sentinel('EMPTY')", "sentinel('FULL')"),
    ],
)
def test_new_types_of_value_are_compared(exercise, reference, right, wrong):
    made = exercise("advice: false\ncases: [{call: f()}]", f"def f(): return {reference}")
    assert [made.grade(f"def f(): return {value}").score for value in (right, wrong)] == [100, 0]


def test_pythons_warnings_about_a_source_are_not_shown(exercise, tmp_path):
    source = "import re\ndef f(text): return len(re.findall('\\d', text))\n"
    made = exercise("rules: no sorted\ncases: [{call: f('\\w12')}]", source)
    work = write(tmp_path / "class/ada.py", source.replace("return", "return 1 +"))
    for command in (
        ["build"],
        [work],
        ["audit"],
        ["class", work.parent, "--out", tmp_path / "out"],
    ):
        done = cli(*command, "-e", made.path)
        assert (done.returncode in (0, 1), "Warning" in done.stdout + done.stderr) == (True, False)


@needs("node")
def test_javascript_of_today(exercise):
    made = exercise("cases: [{input: [3]}]", "print(2 * int(input()))")
    source = """
        import { createInterface } from "node:readline/promises";
        using lines = createInterface({ input: process.stdin, terminal: false });
        const n = Number(await lines.question(""));
        console.log(new Map().getOrInsert("twice", 2 * n));
    """
    for name in ("work.js", "work.mjs"):
        result = made.grade(source, name)
        assert result.full_marks, said(result)


def older_node():
    """The path of a Node.js before 26, such as Debian's, if one is on the PATH."""
    for path in filter(None, (shutil.which("node", path=one) for one in os.get_exec_path())):
        if int(run([path, "-p", "parseInt(process.versions.node)"]).stdout) < 26:
            return path
    return pytest.skip("needs an older Node.js")


def test_an_older_node_costs_no_points(exercise, tmp_path):
    made = exercise("advice: false\ncases: [{input: [3]}]", "print(2 * int(input()))")
    env = {"PATH": os.path.dirname(older_node())}

    def graded(code):
        source = f'const n = 2 * require("fs").readFileSync(0, "utf8");\n{code}'
        return cli(write(tmp_path / "work.js", source), "-e", made.path, env=env)

    assert graded("console.log(n)").returncode == 0
    too_new = 'console.log(new Map().getOrInsert("twice", n))'
    for code in (too_new, f'try {{ {too_new} }} catch {{ console.log("Not a number") }}'):
        done = graded(code)
        assert (done.returncode, "Install Node.js 26" in done.stderr) == (2, True), done.stdout
