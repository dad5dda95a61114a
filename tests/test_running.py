"""The dialogue driver, the verdicts on runaway programs, and the two transports."""

import sys

import pytest
from corpus import CORPUS, MOVES, SAMPLE, SHOW, edit, with_cases
from support import (
    cli_json,
    linux_only,
    lost,
    python_program,
    run,
    said,
    scores,
    statuses,
    swept,
    write,
)

from grader.grading import assess, grade
from grader.model.transcript import Stop

ECHO = "print(input('Word: ')[::-1])"
QUICK = "limits: {cpu: 0.4, sleep: 0.4, memory: 64}\ncases: [{input: [abc]}]"


@linux_only
@pytest.mark.parametrize(
    ("source", "status", "words"),
    [
        ("n = 1\nwhile n: n += 1", "timeout", "loop or a recursion"),
        ("import time; time.sleep(999)", "timeout", "slept"),
        (
            "import time\nwhile True: print(end='.', flush=True); time.sleep(.02)",
            "timeout",
            "slept",
        ),
        ("input(); input('More? '); input()", "waiting", '"More?"'),
        ("import sys; sys.stdin.read()", "failed", "should print"),
        ("import os\nwhile True: os.read(0, 9)", "waiting", "waits for another line"),
        ("while True: print('x' * 99)", "output-limit", "far more"),
        ("x = []\nwhile True: x.append(b'x' * 999999)", "memory-limit", "64 MB"),
        ("x = [0] * 10**10", "memory-limit", "64 MB"),
        ("def f(): f()\nf()", "crashed", "keeps calling itself"),
        ("import os; os.abort()", "crashed", "aborted"),
        ("print(", "crashed", "cannot read line 1"),
        ("import sys; sys.exit(0)", "failed", "without asking"),
    ],
)
def test_each_way_of_ending_has_its_own_verdict(shared_exercise, source, status, words):
    [case] = shared_exercise(QUICK, ECHO).grade(source).cases
    assert (case.status, words in case.message) == (status, True), case.message


@pytest.mark.parametrize("pipes", [False, True])
@pytest.mark.parametrize(
    "source",
    [
        "print('Word:'); print(input()[::-1])",
        "import sys; print('Word: ', end=''); print(sys.stdin.readline().strip()[::-1])",
        "import sys; print('Word: ', end=''); print(next(sys.stdin).strip()[::-1])",
        "import sys; print('Word: ', end=''); print(sys.stdin.buffer.readline().strip().decode()[::-1])",
        "print('Word: ', end='', flush=True); print(open(0).readline().strip()[::-1])",
        f"import threading; threading.Thread(target=lambda: {ECHO}).start()",
        f"import time; time.sleep(0.2); {ECHO}",
        f"import socket; a, b = socket.socketpair(); __import__('select').select([a], [], [], 0.2); {ECHO}",
    ],
)
def test_every_way_of_reading(shared_exercise, source, pipes):
    result = shared_exercise("cases: [{input: [abc]}]", ECHO).grade(source, pipes=pipes)
    assert result.full_marks, said(result)


@pytest.mark.parametrize("pipes", [False, True])
def test_lines_arrive_exactly(exercise, pipes):
    lines = ["x" * size for size in (3999, 4000, 4095, 4096, 70000)] + ["\\x03\\x7f\\x15 é\\t"]
    listed = ", ".join(f'"{line}"' for line in lines)
    made = exercise(f"cases: [{{input: [{listed}]}}]", "print(3999, 4000, 4095, 4096, 70000, 6)")
    assert made.grade("print(*(len(input()) for _ in range(6)))", pipes=pipes).full_marks


def test_typed_text_is_not_taken_for_output(exercise):
    assert exercise("cases: [{input: [7]}]", "print(input())").grade("input()").score == 0


def with_limits(suite, **limits):
    cases = (case._replace(limits=case.limits._replace(**limits)) for case in suite.cases)
    return suite._replace(cases=tuple(cases))


# Every skill has one, and one is hidden.
SOME_CASES = (
    "pile of 3",
    "pile of 7",
    "pile of 9",
    "sample dialogue",
    "an empty line",
    "the smallest size",
    "split([3, 4])",
    "print_tree() of a small tree",
)


@linux_only
def test_a_hang_on_every_case_gets_only_two_full_limits(nim, nim_sandbox):
    # A brief try, an 80th of this, must outlast the start of a process even on a slow machine.
    brief = with_limits(with_cases(nim, SOME_CASES), cpu=5)
    result = grade(python_program("n = 1\nwhile n: n += 1"), brief, nim_sandbox, jobs=2)
    assert statuses(result).count("timeout") == 2
    assert (set(statuses(result)), result.score) == ({"timeout", "skipped"}, 0)
    assert "skipped" in result.review
    assert "starts on line 2" in said(result)


@linux_only
def test_a_slow_program_that_hangs_on_words_keeps_its_other_skills(nim):
    brief = with_limits(with_cases(nim, [*SOME_CASES, "a word", "a decimal"]), sleep=0.4)
    source = edit(
        "        pass",
        "        time.sleep(999)",
        "\nwhile True",
        "\nimport time; time.sleep(.03)\nwhile True",
    )
    with brief.sandbox() as sandbox:
        assert lost(grade(python_program(source), brief, sandbox, jobs=2)) == {"input"}


@linux_only
def test_what_was_printed_before_a_hang_counts(nim):
    brief = with_limits(with_cases(nim, SOME_CASES), sleep=0.4)
    source = edit(SHOW, f"{SHOW}\nimport time; time.sleep(999)")
    with brief.sandbox() as sandbox:
        assert lost(grade(python_program(source), brief, sandbox)) == {"wording"}


def test_a_run_cut_after_its_tree_costs_nothing(nim):
    runs = [case.accepted()[0] for case in nim.cases]
    runs[0] = runs[0]._replace(stop=Stop.CUT)
    assert assess(python_program(""), nim, runs).score == 100


def test_a_slow_but_right_program_passes(nim, nim_sandbox):
    source = edit(MOVES, f"        sum(range(8000))\n{MOVES}")
    assert grade(python_program(source), nim, nim_sandbox, trusted=True).full_marks


BEHAVIOUR = """
import atexit, os, sys, threading, time
print(__name__, sys.argv, os.path.basename(__file__), sys.path[0] == os.getcwd(), __spec__, __package__)
print(sys.stdout.isatty(), sys.stdin.isatty(), sys.stdout.line_buffering, sys.stdout.encoding)
print(hash("a"), list({"a", "b", "c"}), sys.modules["__main__"].__dict__ is globals())
print([name for name in sys.modules if name.startswith(("grader", "ctypes"))], sys.getrecursionlimit())
class Last:
    def __del__(self): print("deleted")
last = Last()
unclosed = open("log.txt", "w"); unclosed.write("kept")
atexit.register(print, "at exit")
threading.Thread(target=lambda: (time.sleep(0.05), print("thread"))).start()
print("buffered", end=""); os.write(1, b"direct\\n"); print()
"""


@linux_only
@pytest.mark.parametrize("ending", ["", "sys.exit(3)", "exit()", "sys.exit(None)", "os._exit(4)"])
def test_a_forked_program_behaves_as_python_does(shared_exercise, tmp_path, ending):
    import pexpect

    source = BEHAVIOUR + ending
    write(tmp_path / "real/work.py", source)
    env = {"PYTHONHASHSEED": "0", "LC_ALL": "C.UTF-8"}
    command = f"{sys.executable} work.py one"
    screen, status = pexpect.run(command, cwd=tmp_path / "real", env=env, withexitstatus=True)
    made = shared_exercise("cases: [{args: one, writes: log.txt}]", "print()")
    forked = made.grade(source).cases[0].run
    assert forked.printed[0] == screen.decode().replace("\r\n", "\n")
    assert (forked.exit_status, forked.files["log.txt"]) == (
        status,
        (tmp_path / "real/log.txt").read_text(),
    )


@linux_only
@pytest.mark.parametrize("name", swept(CORPUS, SAMPLE))
def test_pipes_and_terminal_agree(nim, nim_sandbox, name):
    program = python_program(CORPUS[name][0])
    suite = with_cases(nim, swept([case.name for case in nim.cases], SOME_CASES))
    with suite.sandbox(pipes=True) as pipes:
        piped = grade(program, suite, pipes, trusted=True)
    on_terminal = grade(program, suite, nim_sandbox)
    assert (scores(piped), statuses(piped)) == (scores(on_terminal), statuses(on_terminal))
    assert piped.full_marks == (not CORPUS[name][1])


def test_the_pipe_path_imports_nothing_posix_only(tmp_path):
    script = (
        "import sys; sys.modules.update(dict.fromkeys("
        "'fcntl termios pty tty resource pwd grp pexpect ptyprocess'.split()))\n"
        "from grader.cli import main; main()"
    )
    work = write(tmp_path / "work.py", CORPUS["plain"][0])
    done = run([sys.executable, "-c", script, work, "--pipes", "--unprotected"])
    assert done.returncode == 0, done.stderr


def test_helper_modules_come_along_and_may_shadow_the_library(tmp_path):
    source, _, rest = CORPUS["plain"][0].partition("while True:")
    write(tmp_path / "random.py", source)
    work = write(tmp_path / "work.py", f"from random import Minimax\nwhile True:{rest}")
    assert cli_json(work)["score"] == 100
