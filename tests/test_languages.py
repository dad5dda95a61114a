"""C, Java and JavaScript, against a reference in Python."""

import pytest
from support import cli, linux_only, needs, said, write

from grader.errors import SubmissionError

pytestmark = [linux_only, needs("cc", "javac", "node")]
YAML = "cases: [{input: [0, 4]}, {input: [7]}]"
SOLUTION = "n = 0\nwhile n < 1: n = int(input('Number: '))\nprint(n * 2)"
C = """
    #include <stdio.h>
    int main(void) {
        int n = 0;
        while (n < 1) { printf("Number: "); fflush(stdout); scanf("%d", &n); }
        printf("%d\\n", n * 2);
    }
"""
JAVA = """
    package course.week1;
    import java.util.Scanner;
    // This class doubles.
    public class Doubler {
        static class Unused {}
        public static void main(String[] args) {
            Scanner in = new Scanner(System.in);
            int n = 0;
            while (n < 1) { System.out.print("Number: "); n = in.nextInt(); }
            System.out.println(n * 2);
        }
    }
"""
READLINE = """
    const io = require("readline").createInterface({ input: process.stdin, output: process.stdout });
    const ask = () => io.question("Number: ", (n) => n < 1 ? ask() : (console.log(n * 2), io.close()));
    ask();
"""
READ_ALL = """
    for (const n of require("fs").readFileSync(0, "utf8").trim().split("\\n")) {
        process.stdout.write("Number: ");
        if (n > 0) console.log(n * 2);
    }
"""
PROGRAMS = {
    "by_name.js": READ_ALL.replace("(0,", '("/dev/stdin",'),
    "work.c": C,
    "Doubler-1.java": JAVA,
    "readline.js": READLINE,
    "all.js": READ_ALL,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_right_wrong_and_unreadable(exercise, name):
    made, source = exercise(YAML, SOLUTION), PROGRAMS[name]
    for pipes in (False, True):
        right = made.grade(source, name, pipes)
        assert right.full_marks, said(right)
    assert made.grade(source.replace("n * 2", "n * 3 - 4"), name).score == 50
    broken = made.grade(source.replace("n * 2", "n * "), name)
    assert (broken.score, len(broken.problems)) == (0, 1)
    assert broken.problems[0].finding.line > 1


@pytest.mark.parametrize("name", ["work.c", "Doubler-1.java", "readline.js"])
def test_a_reference_in_another_language(exercise, name):
    made = exercise(f"reference: {name}\n{YAML}", "", **{"_".join(name.split(".")): PROGRAMS[name]})
    assert made.grade(SOLUTION).full_marks
    assert made.grade(SOLUTION.replace("* 2", "+ 4")).score == 50


def test_a_project_of_several_files(exercise, tmp_path):
    made = exercise(YAML, SOLUTION)
    write(tmp_path / "java/src/course/week1/Doubler.java", JAVA.replace("n * 2", "Twice.of(n)"))
    write(
        tmp_path / "java/src/course/week1/Twice.java",
        "package course.week1; class Twice { static int of(int n) { return 2 * n; } }",
    )
    write(
        tmp_path / "c/src/main.c",
        '#include "../include/twice.h"\n' + C.replace("n * 2", "twice(n)"),
    )
    write(tmp_path / "c/src/twice.c", "int twice(int n) { return 2 * n; }")
    write(tmp_path / "c/include/twice.h", "int twice(int);")
    for work in ("java", "c", "java/src/course/week1/Doubler.java"):
        done = cli(tmp_path / work, "-e", made.path)
        assert done.returncode == 0, done.stdout + done.stderr


def test_c_runs_under_the_same_protections(exercise):
    made = exercise(YAML, SOLUTION)
    secret = str(made.folder / "solution.py")
    included = made.grade(f'#include "{secret}"\n{C}', "work.c")
    assert "int(input" not in "".join(included.problems[0].finding.trace)
    opened = C.replace("n * 2", f'fopen("{secret}", "r") ? 0 : n * 2')
    assert made.grade(opened, "work.c").full_marks


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("*(volatile int *)0 = 1;", "crashed"),
        ('for (;;) scanf("%d", &n);', "waiting"),
        ("for (;;) { char *volatile p = __builtin_malloc(1 << 20); __builtin_memset(p, 1, 1 << 20); }", "memory-limit"),
    ],
)  # fmt: skip
def test_verdicts_in_c(exercise, line, status):
    result = exercise(YAML, SOLUTION).grade(C.replace("int n = 0;", f"int n = 0; {line}"), "work.c")
    assert result.cases[0].status == status


def test_a_fixed_language(exercise):
    with pytest.raises(SubmissionError, match=r"takes \.c"):
        exercise(f"reference: solution.c\nlanguage: c\n{YAML}", "", solution_c=C).grade(SOLUTION)


def test_a_language_of_ones_own(exercise):
    text = f"reference: solution.sh\nlanguage: {{suffix: sh, run: 'sh {{entry}}'}}\n{YAML}"
    made = exercise(text, "", solution_sh="read n; echo $((n * 2))")
    assert made.grade("read n; echo $((n + n))", "work.sh").full_marks
    assert made.grade("read n; echo $n", "work.sh").score == 50


def test_a_missing_compiler_is_not_a_zero(exercise, tmp_path):
    done = cli(
        write(tmp_path / "w.c", C), "-e", exercise(YAML, SOLUTION).path, env={"PATH": "/none"}
    )
    assert (done.returncode, "`cc` is not installed" in done.stderr) == (2, True)
