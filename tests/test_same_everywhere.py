"""A program scores alike on a terminal, on pipes and under gVisor, and with any compiler."""

import json
import os
import shutil
import time

import pytest
from support import GRADE, cli_json, linux_only, needs, run, said, statuses, subcommand, write

from grader.run import interpreter

YAML = "cases: [{input: [3]}]"
SOLUTION = "print(int(input('n: ')) ** 2)"
C = """
#include <stdio.h>
#include <unistd.h>
int main(void) {
    int n;
    BEFORE
    printf("n: "); scanf("%d", &n); getchar();
    printf("%d\\n", n * n);
    AFTER
}
"""
JAVA = """
public class Work {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.print("n: ");
        int n = Integer.parseInt(in.nextLine());
        System.out.println(n * n);
        System.out.println("Press Enter"); in.nextLine();
    }
}
"""
RUNSC = ["runsc", "--network=none", "--rootless", "do"]

pytestmark = [linux_only, needs("cc")]


def c_program(before="", after=""):
    return C.replace("BEFORE", before).replace("AFTER", after)


@pytest.mark.parametrize(
    ("after", "is_right"),
    [
        ('printf("Done. "); getchar();', True),
        ("""puts("Press Enter"); while (getchar() != '\\n'); puts("Bye");""", True),
        ('puts("Press Enter");', False),
        ('puts("7"); getchar();', False),
        ('printf("n: "); getchar();', False),
    ],
)
def test_a_closing_pause_counts_on_pipes_as_on_a_terminal(shared_exercise, after, is_right):
    made, source = shared_exercise(YAML, SOLUTION), c_program(after=after)
    piped = made.grade(source, "work.c", pipes=True)
    assert (piped.full_marks, piped.score) == (is_right, made.grade(source, "work.c").score)


@needs("javac")
def test_java_can_pause_on_pipes(exercise):
    result = exercise(YAML, SOLUTION).grade(JAVA, "Work.java", pipes=True)
    assert result.full_marks, said(result)


@needs("javac")
def test_java_can_make_a_scanner_for_each_line_on_pipes(exercise):
    source = """public class Work {
        static int read() { return new java.util.Scanner(System.in).nextInt(); }
        public static void main(String[] args) { System.out.println(read() - read()); }
    }"""
    made = exercise("cases: [{input: [5, 3]}]", "print(int(input()) - int(input()))")
    result = made.grade(source, "Work.java", pipes=True)
    assert result.full_marks, said(result)


@pytest.mark.parametrize(("more", "status"), [("", "passed"), ("while True: pass", "timeout")])
def test_a_slow_start_is_not_charged_on_pipes(exercise, monkeypatch, more, status):
    made = exercise(f"{YAML}\nlimits: {{cpu: 0.2, sleep: 0.1}}", SOLUTION)
    *python, boot = interpreter.command("single")
    slow = [*python, f"import time; time.sleep(0.5)\n{boot}"]
    assert made.suite
    monkeypatch.setattr(interpreter, "command", lambda module: slow)
    assert statuses(made.grade(f"{SOLUTION}\n{more}", pipes=True)) == [status]


@needs("runsc")
def test_under_gvisor_a_prompt_may_follow_a_sleep(exercise, tmp_path):
    if run([*RUNSC, "true"]).returncode:
        pytest.skip("gVisor cannot start here")
    work = write(tmp_path / "work/work.c", c_program("usleep(300000);", "getchar();"))
    made = exercise(YAML, SOLUTION)
    done = run(
        [*RUNSC, *GRADE, work, "-e", made.path, "--unprotected", "--format=json"], timeout=50
    )
    assert json.loads(done.stdout)["score"] == 100, done.stdout


@needs("runsc")
def test_under_gvisor_a_lost_end_of_input_costs_no_points(exercise, tmp_path):
    if run([*RUNSC, "true"]).returncode:
        pytest.skip("gVisor cannot start here")
    source = "import sys; print(len(sys.stdin.read()))"
    made = exercise(f"{YAML}\nlimits: {{sleep: 0.5}}", source)
    assert subcommand("build", "-e", made.path).returncode == 0
    work = write(tmp_path / "work/work.py", source)
    done = run([*RUNSC, *GRADE, work, "-e", made.path, "--unprotected"], timeout=50)
    assert "100 / 100" in done.stdout or "end of input" in done.stderr, done.stdout


@pytest.fixture
def silent_kernel(monkeypatch):
    """Act as gVisor, which has no /proc/PID/syscall."""
    monkeypatch.setattr("grader.run.linux.procfs._system_call", lambda thread: ("", ""))


@pytest.mark.parametrize(("prompt", "is_right"), [("n: ", True), ("", False)])
def test_a_line_is_typed_only_when_it_is_read(exercise, silent_kernel, prompt, is_right):
    source = c_program("usleep(300000);").replace("n: ", prompt)
    assert exercise(YAML, SOLUTION).grade(source, "work.c").full_marks == is_right


def test_a_sleep_that_ends_during_an_offer_costs_nothing(exercise, silent_kernel, monkeypatch):
    waits = [0.4]  # The first offer lasts until the program has woken, asked, read and answered.

    def has_output(keyboard, within):
        time.sleep(waits.pop() if within and waits else within)

    monkeypatch.setattr("grader.run.linux.read_probe._has_output", has_output)
    result = exercise(YAML, SOLUTION).grade(c_program("usleep(200000);", "usleep(400000);"), "a.c")
    assert (result.full_marks, waits) == (True, []), said(result)


def test_offered_lines_arrive_whole_and_cost_no_time(exercise, silent_kernel):
    yaml = (
        f"cases: [{{input: {['x' * 5000, *'abcdefg']}, last_enter: false}}]\nlimits: {{sleep: 0.3}}"
    )
    made = exercise(yaml, "import sys; print(len(sys.stdin.read()))")
    counts = 'char c; int n = 0; int main() { while (read(0, &c, 1)) n++; printf("%d\\n", n); }'
    result = made.grade(counts, "work.c")
    assert result.full_marks, said(result)


@pytest.mark.parametrize(("start", "score"), [("", 100), ("= 1", 0)])
def test_a_variable_that_is_never_set_is_zero(exercise, start, score):
    if run(["cc", "-ftrivial-auto-var-init=zero", "-E", "-xc", os.devnull]).returncode:
        pytest.skip("needs a newer compiler")
    source = f"""
        #include <stdio.h>
        __attribute__((noinline)) void litter(void) {{
            volatile int used[99];
            for (int i = 0; i < 99; i++) used[i] = 7;
        }}
        __attribute__((noinline)) void work(void) {{
            int n, sum {start};
            printf("n: "); scanf("%d", &n); sscanf("", "%d", &sum);
            printf("%d\\n", sum + n * n);
        }}
        int main(void) {{ litter(); work(); }}
    """
    assert exercise(YAML, SOLUTION).grade(source, "work.c").score == score


def test_a_compiler_that_cannot_zero_variables_still_builds(exercise, tmp_path):
    older = f"""#!/bin/sh
        case "$*" in *-ftrivial*)
            echo "cc: error: unrecognized command-line option '-ftrivial-auto-var-init=zero'" >&2
            touch {tmp_path}/refused
            exit 1
        esac
        exec {shutil.which("cc")} "$@"
    """
    write(tmp_path / "bin/cc", older).chmod(0o755)
    env = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    work = write(tmp_path / "work/work.c", c_program("int restrict;"))  # It needs C89 as well.
    options = ("-e", exercise(YAML, SOLUTION).path, "--pipes", "--unprotected")
    assert cli_json(work, *options, env=env)["score"] == 100
    assert (tmp_path / "refused").exists()
