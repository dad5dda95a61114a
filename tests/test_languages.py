"""C, Java and JavaScript, against a reference in Python."""

import pytest
from support import cli, graded_in, linux_only, needs, said, write

from grader.errors import SubmissionError
from grader.intake import load_submission
from grader.languages.registry import LANGUAGES
from grader.run import launching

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


@pytest.fixture
def doubling(shared_exercise):
    """With one case, for tests that are about the build and not the score."""
    return shared_exercise("cases: [{input: [0, 7]}]", SOLUTION)


@pytest.mark.parametrize("name", PROGRAMS)
def test_right_wrong_and_unreadable(shared_exercise, name):
    made, source = shared_exercise(YAML, SOLUTION), PROGRAMS[name]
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


def test_a_project_of_several_files(doubling, tmp_path):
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
        done = cli(tmp_path / work, "-e", doubling.path)
        assert done.returncode == 0, done.stdout + done.stderr


def test_c_runs_under_the_same_protections(exercise):
    made = exercise(YAML, SOLUTION)
    secret = str(made.folder / "solution.py")
    included = made.grade(f'#include "{secret}"\n{C}', "work.c")
    errors = "".join(included.problems[0].finding.trace)
    assert ("solution.py" in errors, "int(input" in errors) == (True, False)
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
def test_verdicts_in_c(doubling, line, status):
    result = doubling.grade(C.replace("int n = 0;", f"int n = 0; {line}"), "work.c")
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


# Projects of several files. Each is graded with `2 * n` changed, to show that this code is what runs.

C_MAIN = C.replace("n * 2", "twice(n)")
C_USER = "int twice(int);\n" + C_MAIN
C_TWICE = "int twice(int n) { return 2 * n; }\n"
C_ALONE = C.replace("n * 2", "2 * n")
C_OTHER = "int main(void) { return 0; }\n"
C_STALE = "int twice(int n) { return n; }\n"
JAVA_RUN = """
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int n = 0;
        while (n < 1) { System.out.print("Number: "); n = in.nextInt(); }
        System.out.println(Twice.of(n));
    }
"""
JAVA_ALONE = JAVA_RUN.replace("Twice.of(n)", "2 * n")
JAVA_USER = f"public class Main {{ {JAVA_RUN} }}"
JAVA_TWICE = "class Twice { static int of(int n) { return 2 * n; } }"
JAVA_OTHER = "public static void main(String[] args) {}"
JAVA_STALE = JAVA_TWICE.replace("2 * n", "n")
JUNIT = "import org.junit.Test; public class MainTest { @Test public void t() { new Main(); } }"
PROJECTS = {
    "c: main in a comment": {"a.c": C_USER, "b.c": '/* main() */ char *s = "main()";' + C_TWICE},
    "c: included source": {"a.c": '#include "b.c"\n' + C_MAIN, "b.c": C_TWICE},
    "c: tests": {"a.c": C_USER, "b.c": C_TWICE, "test_b.c": "#include <gone.h>\n" + C_OTHER, "notes.c": "to do"},
    "c: helpers with mains": {"a.c": C_USER, "b.c": "int same(int); int twice(int n) { return same(2 * n); }" + C_OTHER, "c.c": "int same(int n) { return n; }" + C_OTHER},
    "c: disabled main": {"a.c": C_ALONE, "b.c": f"#ifdef TEST\n{C_OTHER}#endif\n#if 0\nit's {C_OTHER}#endif"},
    "c: stale copies": {"a.c": C_USER, "b.c": C_TWICE, "b_old.c": C_STALE, "attic/b.c": C_STALE},
    "c: own library function": {"a.c": "int getpgid(int);" + C.replace("n * 2", "getpgid(n)"), "b.c": C_TWICE.replace("twice", "getpgid"), "c.c": "broken"},
    "c: another program's library function": {"solution.c": C_ALONE, "b.c": "int fflush() { for (;;); }" + C_OTHER, "c.c": "broken"},
    "c: header folder": {"src/a.c": '#include "b.h"\n' + C_MAIN, "src/b.c": '#include "b.h"\n' + C_TWICE, "include/b.h": "int twice(int), shared;"},
    "c: renamed uploads": {"a (1).c": '#include "b.h"\n' + C_MAIN, "b-1.c": C_TWICE, "b (1).h": "int twice(int);"},
    "c: library with the expected name": {"a.c": C_USER, "solution.c": C_TWICE},
    "c: old style": {"a.c": 'twice(n) int n; { return 2 * n; }\n#include <stdio.h>\nvoid main() { char s[99]; int n = 0; while (n < 1) { printf("Number: "); gets(s); n = atoi(s); } printf("%d\\n", twice(n)); }'},
    "c: own getline": {"a.c": "int getline(int n) { return 2 * n; } // Ours.\n" + C.replace("n * 2", "getline(n)")},
    "java: enum after braces in literals": {"a.java": f'class A {{ char c = \'{{\', d = \'"\'; String s = """\n }} "public class B" {{ {{"""; }} public enum Sum {{ A; {JAVA_ALONE} }}'},
    "java: record": {"Sum (1).java": f'@SuppressWarnings({{"a"}}) public record S\\u0075m(long x) {{ static double d = 1.5; {JAVA_ALONE} }}'},
    "java: main in a nested class": {"a.java": f"public interface A {{ class B {{ {JAVA_ALONE} }} }}"},
    "java: main in a second class": {"a.java": f"public class A {{ void main(int n) {{}} }} class B {{ {JAVA_ALONE} }}"},
    "java: tests and copies": {"Main.java": JAVA_USER, "Twice.java": JAVA_TWICE, "MainTest.java": JUNIT, "Twice copy.java": JAVA_STALE, "old/Twice.java": JAVA_STALE, "Notes.java": "to do", "module-info.java": "module m {}"},
    "java: helper with a main": {"Main (1).java": JAVA_USER, "Twice-1.java": "public " + JAVA_TWICE[:-1] + JAVA_OTHER + "}"},
    "java: unused class": {"Main.java": JAVA_USER, "Twice.java": JAVA_TWICE[:-1] + "Main m; }", "Idle.java": "class Idle {}"},
    "java: packages out of place": {"Main.java": "package a.b; import c.*; " + JAVA_USER, "x/Twice.java": "package c; public " + JAVA_TWICE.replace("static", "public static")},
    "java: encodings and a second type": {"Main.java": b"// caf\xe9 \x81\n" + JAVA_USER.encode(), "Tools.java": "\ufeffpublic class Tools {} " + JAVA_TWICE},
    "java: program named like a test": {"TwiceTester.java": JAVA_USER.replace("Main", "TwiceTester"), "Twice.java": JAVA_TWICE},
}  # fmt: skip


def grade_project(made, folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return graded_in(made.suite, load_submission(str(folder), made.suite))


@pytest.mark.parametrize("name", PROJECTS)
def test_projects_are_built_from_the_files_they_need(doubling, tmp_path, name):
    spoilt = {
        path: text.replace("2 * n", "3 * n - 4") if isinstance(text, str) else text
        for path, text in PROJECTS[name].items()
    }
    result = grade_project(doubling, tmp_path, spoilt)
    [case] = result.cases
    assert (case.status, case.run.output.split()[-1:]) == ("failed", ["17"]), result.problems


@pytest.mark.parametrize(
    ("files", "blamed"),
    [
        ({"a.c": C_USER, "b.c": C_TWICE.replace(";", ""), "b_old.c": C_TWICE, "a0.c": "to do"}, "b.c"),
        ({"a.c": C_USER + "oops", "b.c": C_TWICE, "test_b.c": "to do"}, "a.c"),
        ({"Main.java": JAVA_USER, "Twice-1.java": JAVA_TWICE.replace(";", ""), "TwiceOld.java": JAVA_TWICE, "MainTest.java": JUNIT}, "Twice-1.java"),
        ({"Main.java": f"import java.util.*; class Main {{ Stack s; {JAVA_ALONE} }}", "Stack.java": "class Stack { oops }"}, "Stack.java"),
    ],
)  # fmt: skip
def test_the_errors_shown_are_those_of_a_needed_file(doubling, tmp_path, files, blamed):
    result = grade_project(doubling, tmp_path / "work", files)
    assert (result.score, result.problems[0].finding.file) == (0, blamed)


@pytest.mark.parametrize("name", ["work.c", "Doubler-1.java"])
def test_one_file_takes_one_compiler_run(doubling, monkeypatch, name):
    commands, run_tool = [], launching.run_tool

    def counted(language, sandbox, argv, files):
        commands.append(argv)
        return run_tool(language, sandbox, argv, files)

    monkeypatch.setattr(launching, "run_tool", counted)
    assert doubling.grade(PROGRAMS[name], name).full_marks
    assert len(commands) == 1


def language(name):
    return next(language for language in LANGUAGES if language.name == name)


@pytest.mark.parametrize(
    ("name", "source", "texts"),
    [
        ("c", '#include "a.h"\n// "no" \\\n"no"\nf("a\\t%-5.2f%%" "\\x41\\n", \'"\', "//%ld");', ["a\t\0%A\n", '"', "//\0"]),
        ("c", 'f("100% done\\\\n"); /* "no', ["100% done\\n"]),
        ("java", 'f("%,d%n\\u00e9", """\n    a "b"\n      %s\n    """);', ["\0\n\u00e9", 'a "b"\n  \0\n']),
        ("javascript", "require('fs'); s.split(/['\"]/); f(a / 2, `x ${g({}, 'y')} z`, b / 2)", ["y", "x \0 z"]),
    ],
)  # fmt: skip
def test_string_literals(name, source, texts):
    assert language(name).string_literals(source.encode()) == texts


@pytest.mark.parametrize(
    ("name", "stderr", "is_crash"),
    [
        ("c", "Error: bad input\n", False),
        ("java", "Error: bad input (NumberFormatException)\n", False),
        ("java", 'Exception in thread "main" java.lang.Error\n\tat A.main(A.java:1)\n', True),
        ("java", "Error: Main method not found in class A", True),
        ("javascript", "Error: bad input\n    at f (/a.js:1:1)\n", False),
        ("javascript", "/a.js:1\nthrow 1\n^\n1\n\nNode.js v26.1.0\n", True),
    ],
)
def test_only_the_runtimes_own_report_is_a_crash(name, stderr, is_crash):
    assert language(name).reports_crash(stderr) == is_crash
