"""A score depends only on the submission and the exercise, and hidden inputs stay hidden."""

import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest
from support import GRADE, cli, cli_json, linux_only, needs, run, statuses, subcommand, swept, write

from grader.run.inside.values.encode import encode

SQUARE = "print(int(input()) ** 2)"


def numbered(numbers, more="limits: {cpu: 1, sleep: 1}"):
    return f"cases: {[{'input': [n]} for n in numbers]}\n{more}"


@pytest.mark.parametrize(
    "submission",
    [
        "import numpy\nn = int(input())\nwhile n < 2: pass\nprint(n * n)",
        "n = int(input())\nfor _ in range(10**6): pass\nwhile n < 3 and n: pass\nprint(n * n)",
        # The same loop is endless on some inputs, and only slow on the others.
        "n = int(input()); i = 0\nwhile n < 2 or i < 10**6: i += 1\nprint(n * n)",
        "import time\nn = int(input())\ntime.sleep(99 if n < 2 else 0.1)\nprint(n * n)",
    ],
)
def test_two_hangs_cost_two_cases(shared_exercise, submission):
    result = shared_exercise(numbered(range(5), "limits: {cpu: 0.6, sleep: 0.4}"), SQUARE).grade(
        submission
    )
    assert result.score == 60, statuses(result)


@linux_only
def test_a_run_that_is_suspended_keeps_its_score(exercise, tmp_path):
    made = exercise(numbered([2], "limits: {cpu: 1, sleep: 1}"), SQUARE)
    started, resumed = tmp_path / "started", tmp_path / "resumed"
    asleep_meanwhile = f"""
        import os, time
        open({str(started)!r}, "w")
        while not os.path.exists({str(resumed)!r}): time.sleep(0.02)
        time.sleep(0.1)
        {SQUARE}
    """
    work = write(tmp_path / "work.py", asleep_meanwhile)
    argv = [*GRADE, work, "-e", made.path, "--pipes", "--unprotected", "--format", "json"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE) as grader:
        while not started.exists():
            assert grader.poll() is None
            time.sleep(0.01)
        os.kill(grader.pid, signal.SIGSTOP)
        time.sleep(2.3)  # Longer than both limits together.
        resumed.touch()
        os.kill(grader.pid, signal.SIGCONT)
        assert json.load(grader.stdout)["score"] == 100


def scores_in(folder):
    results = {path.stem: json.loads(path.read_text()) for path in folder.glob("students/*.json")}
    return {name: result["score"] for name, result in results.items()}


def test_a_student_gets_no_module_that_an_earlier_one_imported(exercise, tmp_path):
    made = exercise("advice: false\ncases: [{call: f()}]", "f = lambda: [False, False]")
    probe = (
        "import collections, sys\nf = lambda: ['abc' in vars(collections), 'typing' in sys.modules]"
    )
    write(tmp_path / "class/a.py", "import typing, collections.abc\nf = lambda: [typing.List]")
    write(tmp_path / "class/b.py", probe)
    write(
        tmp_path / "class/c.py", "import typing, collections\nf = lambda: [not collections.abc] * 2"
    )
    cli("class", tmp_path / "class", "-e", made.path, "--out", tmp_path / "out", "-j", 1)
    alone = {
        name: cli_json(tmp_path / f"class/{name}.py", "-e", made.path)["score"] for name in "abc"
    }
    assert scores_in(tmp_path / "out") == alone
    assert alone["c"] == 100


@linux_only
def test_nothing_that_ran_a_hidden_case_runs_a_public_one(exercise, tmp_path):
    made = exercise("advice: false\ncases: [{input: [3000], hidden: true}, {input: [2]}]", SQUARE)
    spy = """
        import os
        n = int(input())
        for _ in range(n):
            open("x", "w").close(); os.unlink("x")
        open("x", "w").close()
        print(n * n if n > 2 else os.stat("x").st_ino)
    """
    for name in "abc":
        write(tmp_path / f"class/{name}.py", f"{spy}    # {name}")
    cli("class", tmp_path / "class", "-e", made.path, "--out", tmp_path / "out", "-j", 1)
    results = [json.loads(path.read_text()) for path in tmp_path.glob("out/students/*.json")]
    inodes = [int(result["problems"][0]["actual"][-1][2:]) for result in results]
    assert (len(inodes), max(inodes) - min(inodes) < 3000) == (3, True)


@linux_only
def test_a_value_cannot_be_written_to_the_grader(exercise):
    made = exercise("cases: [{call: f() == 7}]", "f = lambda: 7")
    report = b"value\0" + encode(True).encode()
    forged = made.grade(f"import os\ndef f(): os.write(3, {report}); os._exit(0)")
    assert (forged.score, "os.write" in forged.review) == (0, True)
    assert "_getframe" in made.grade("import sys\nf = lambda: sys._getframe() and 7").review
    assert not made.grade("import sys, os\nf = lambda: 7").review


def test_a_missing_library_is_listed_for_review(exercise):
    assert "no_such" in exercise(numbered([2]), SQUARE).grade("import no_such_library").review


JAVA = """public class Main { public static void main(String[] a) {
    long n = new java.util.Scanner(System.in).nextLong(); while (n < 2) {} System.out.println(n * n);
} }"""
MIXED = {
    "right.py": (SQUARE, 100),
    "heavy.py": ("import numpy\nn = int(input())\nwhile n == 3: pass\nprint(n * n)", 87.5),
    "most.py": ("n = int(input())\nwhile n % 4: n += 4\nprint(n * n)", 25),
    "java.java": (JAVA, 75),
}


@linux_only
@needs("javac")
def test_a_hang_in_java_costs_one_case(exercise):
    result = exercise(numbered([1, 2]), SQUARE).grade(JAVA, "Main.java")
    assert statuses(result) == ["timeout", "passed"]


def outcome(result):
    """What a student is told, in a form that does not depend on the order of the cases."""
    cases = {case["name"]: (case["status"], case["message"]) for case in result["cases"]}
    return result["score"], cases, result["problems"], result["needs_review"]


@contextlib.contextmanager
def busy_cores():
    loop = [sys.executable, "-c", "import time\nwhile time.process_time() < 60: pass"]
    others = [subprocess.Popen(loop) for _ in range(2)]
    try:
        yield
    finally:
        for other in others:
            other.kill()
            other.wait()


@linux_only
@needs("javac")
@pytest.mark.timeout(240)
def test_a_mixed_class_scores_alike_however_it_is_graded(exercise, tmp_path):
    limits = "advice: false\nlimits: {cpu: 0.8}"
    made = exercise(numbered(range(8), limits), SQUARE)
    shuffled = exercise(numbered(random.Random(0).sample(range(8), 8), limits), SQUARE)
    names = swept(MIXED, ["right.py", "most.py"])
    for name in names:
        write(tmp_path / "class" / name, MIXED[name][0])
    assert subcommand("kit", "-e", made.path, "--out", tmp_path / "kit").returncode == 0
    with busy_cores():
        cli("class", tmp_path / "class", "-e", shuffled.path, "--out", tmp_path / "out", "-j", 4)
    for name in names:
        work = tmp_path / "class" / name
        alone = outcome(cli_json(work, "-e", made.path))
        assert alone[0] == MIXED[name][1]
        in_kit = run([sys.executable, tmp_path / "kit/check.py", work, "--format", "json"]).stdout
        for text in (in_kit, (tmp_path / f"out/students/{work.stem}.json").read_text()):
            assert outcome(json.loads(text)) == alone


@needs("cc")
@pytest.mark.parametrize("status", [1, 127])
def test_a_broken_compiler_is_not_the_students_failed_build(shared_exercise, tmp_path, status):
    made = shared_exercise(numbered([2], "advice: false"), SQUARE)
    work = write(tmp_path / "work.c", "int main() { oops }")
    assert cli_json(work, "-e", made.path)["score"] == 0
    write(tmp_path / "bin/cc", f"#!/bin/sh\necho no libraries >&2; exit {status}").chmod(0o755)
    path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    done = cli(work, "-e", made.path, "--pipes", "--unprotected", env={"PATH": path})
    assert (done.returncode, "no libraries" in done.stderr) == (2, True)
