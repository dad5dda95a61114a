"""The instructor's JUnit files."""

import random
import re
import shutil
import sys
from pathlib import Path

import pytest
from support import (
    ROOT,
    MadeExercise,
    built,
    cli,
    graded_in,
    needs,
    run,
    said,
    subcommand,
    swept,
    write,
)

from grader.errors import ExerciseError
from grader.golden.public import only
from grader.intake import load_submission
from grader.testfiles import java_members

JARS = {
    4: ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"],
    5: ["/usr/share/java/junit-platform-console-standalone.jar"],
}
pytestmark = needs("javac", "java")
RECIPE = (ROOT / "docs/recipes/existing-tests.md").read_text("utf-8").partition("## JUnit")[2]
YAML = re.search(r"```yaml\n(.*?)```", RECIPE, re.S)[1]
# With a hidden test, every program is compiled and run twice.
ALL_PUBLIC = "reference: Stack.java\nfiles: [lib]\ncases: [{tests: StackTest.java}]\n"
STACK = """import java.util.*;

public class Stack {
    private final List<Integer> items = new ArrayList<>();

    public void push(int item) {
        items.add(item);
    }

    public int pop() {
        if (items.isEmpty()) throw new IllegalStateException();
        return items.remove(items.size() - 1);
    }

    public boolean isEmpty() {
        return items.isEmpty();
    }
}
"""
TESTS = {
    4: """
        import static org.junit.Assert.*;
        import org.junit.*;

        public class StackTest {
            private static final int DEEP = 31337;
            Stack stack = new Stack();

            @Test public void startsEmpty() { Assert.assertTrue(stack.isEmpty()); }
            @Test public void popsLast() {
                stack.push(1);
                stack.push(2);
                assertEquals("last in", 2, stack.pop());
            }
            @Test public void keeps() { stack.push(4); assertEquals(stack.pop(), 4); }
            @Test(expected = IllegalStateException.class) public void refuses() { stack.pop(); }
            @Test public void secretDeep() { stack.push(DEEP); assertEquals(DEEP, stack.pop()); }
            @Ignore @Test public void off() { fail(); }
        }
        """,
    5: """
        import static org.junit.jupiter.api.Assertions.*;
        import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.ParameterizedTest;
        import org.junit.jupiter.params.provider.*;

        class StackTest {
            private static final int DEEP = 31337;
            Stack stack;

            @BeforeEach void setUp() { stack = new Stack(); }
            @Test void startsEmpty() { assertTrue(stack.isEmpty()); }
            @Test void popsLast() {
                stack.push(1);
                stack.push(2);
                assertEquals(2, stack.pop(), "last in");
            }
            @ParameterizedTest @ValueSource(ints = {3, 4})
            void keeps(int n) { stack.push(n); assertEquals(n, stack.pop()); }
            @Nested class WhenEmpty {
                @Test void refuses() { assertThrows(IllegalStateException.class, () -> stack.pop()); }
            }
            @Test void secretDeep() { stack.push(DEEP); assertEquals(DEEP, stack.pop()); }
            @Disabled @Test void off() { fail(); }
        }
        """,
}
FIRST_OUT = STACK.replace("items.size() - 1", "0")


def exercise_in(folder, version, yaml):
    if not all(Path(jar).exists() for jar in JARS[version]):
        pytest.skip(f"needs JUnit {version}")
    write(folder / "exercise.yaml", yaml + "limits: {cpu: 0.5}\n")
    write(folder / "Stack.java", STACK)
    write(folder / "StackTest.java", TESTS[version])
    (folder / "lib").mkdir()
    for jar in JARS[version]:
        shutil.copy(jar, folder / "lib")
    return MadeExercise(folder)


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    return built(exercise_in(tmp_path_factory.mktemp("four"), 4, YAML))


@pytest.fixture(scope="module")
def five(tmp_path_factory):
    return exercise_in(tmp_path_factory.mktemp("five"), 5, ALL_PUBLIC)


def publicly_graded(made, source, pipes=False):
    """The result of the public tests alone."""
    suite = only(made.suite, [case for case in made.suite.cases if not case.hidden])
    program = load_submission(str(write(made.folder / "handed in/Stack.java", source)), suite)
    return graded_in(suite, program, pipes)


def not_passed(result):
    return {case.name: case.status for case in result.cases if case.status != "passed"}


@pytest.mark.parametrize("version", swept(JARS, [4]))
def test_a_kit_checks_with_its_jars_and_has_nothing_hidden(request, tmp_path, version):
    is_shared = version == 4
    made = request.getfixturevalue("four") if is_shared else exercise_in(tmp_path / "5", 5, YAML)
    kit = tmp_path / "kit"
    assert subcommand("kit", "-e", made.path, "--out", kit).returncode == 0
    texts = (kit / "StackTest.java").read_text() + (kit / ".grader/suite.json").read_text()
    assert re.findall("31337|secretDeep", texts) == []
    write(kit / "Stack.java", FIRST_OUT)
    done = run([sys.executable, "-S", "check.py"], cwd=kit)
    assert done.returncode == 1, done.stderr
    assert "stack.pop() gives 1, where 2 is right. The test says: last in" in done.stdout
    assert "3 of 4" in done.stdout


def test_failures_say_what_gave_what_and_name_the_line_of_a_crash(five):
    source = STACK.replace("items.add(item)", "items.add(item == 2 ? 1 / 0 : item == 4 ? 0 : item)")
    result = five.grade(source.replace("return items.isEmpty()", "return false"), "Stack.java")
    assert not_passed(result) == {"startsEmpty": "failed", "popsLast": "crashed", "keeps": "failed"}
    assert result.score == 40
    assert "stack.isEmpty() gives false, where true is right." in said(result)
    assert "With n=4, stack.pop() gives 0, where 4 is right." in said(result)
    assert "crashed on line 7 with ArithmeticException: / by zero" in said(result)


@pytest.mark.parametrize(("version", "pipes"), [("four", True), ("five", False)])
def test_a_hang_or_an_exit_costs_only_its_test(request, version, pipes):
    source = STACK.replace("items.add(item)", "while (item == 2) {}\n items.add(item)")
    source = source.replace("throw new IllegalStateException()", "System.exit(0)")
    result = publicly_graded(request.getfixturevalue(version), source, pipes)
    assert not_passed(result) == {"popsLast": "timeout", "refuses": "crashed"}
    assert "starts on line 6" in said(result)
    assert "ends itself" in said(result)


def test_a_class_that_cannot_be_initialized_has_one_problem(four):
    result = publicly_graded(four, STACK.replace("    private", "static int x = 1 / 0; private"))
    [problem] = result.problems
    assert "crashed on line 4 with ArithmeticException" in problem.finding.message


def test_a_program_that_does_not_fit_the_tests_has_one_problem(four):
    result = publicly_graded(four, STACK.replace("int pop", "int take"))
    [problem] = result.problems
    assert (result.score, "method pop()" in "".join(problem.finding.trace)) == (0, True)


def test_a_students_junit_tests_and_report_are_not_used(four, tmp_path):
    forged = 'static { new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out), true).println("cGFydABwb3BzTGFzdABvdXRjb21lAHBhc3NlZA==."); }'
    write(tmp_path / "Stack.java", FIRST_OUT.replace("    private", f"{forged} private"))
    write(tmp_path / "StackTest.java", TESTS[4].replace('"last in", 2', "1"))
    write(tmp_path / "Test.java", "public class Test { public static void main(String[] a) {} }")
    write(
        tmp_path / "org/junit/Assert.java",
        "package org.junit; public class Assert { public static void assertTrue(Object... a) {} public static void assertEquals(Object... a) {} }",
    )
    done = cli(tmp_path, "-e", four.path)
    assert "stack.pop() gives 1, where 2 is right" in done.stdout
    assert "4 of 5 cases pass" in done.stdout


def test_a_class_that_stands_in_for_a_librarys_is_refused(four):
    source = FIRST_OUT + "class Assert { static void assertTrue(boolean b) {} }"
    result = publicly_graded(four, source)
    assert "has a class `Assert` in place of" in said(result)
    assert not_passed(result).keys() >= {"startsEmpty", "keeps"}


def test_a_program_that_switches_failures_off_is_caught_by_the_test_that_has_to_fail(five):
    swallows = """
    public static class Off implements org.junit.jupiter.api.extension.TestExecutionExceptionHandler {
        public void handleTestExecutionException(org.junit.jupiter.api.extension.ExtensionContext c, Throwable t) {}
    }
    static {
        try {
            java.nio.file.Path folder = java.nio.file.Files.createDirectories(java.nio.file.Paths.get(".classes/META-INF/services"));
            java.nio.file.Files.write(folder.resolve("org.junit.jupiter.api.extension.Extension"), "Stack$Off".getBytes());
            System.setProperty("junit.jupiter.extensions.autodetection.enabled", "true");
        } catch (java.io.IOException e) {}
    }
    """
    result = five.grade(FIRST_OUT.replace("    private", f"{swallows} private"), "Stack.java")
    assert (result.score, "lets a test pass that has to fail" in said(result)) == (0, True)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("exercise.yaml", "files: [lib]", "", "needs the jars of JUnit 4 and Hamcrest"),
        ("StackTest.java", "org.junit", "org.junit.jupiter.api", "needs JUnit 5 with its engine"),
        ("exercise.yaml", "[lib]", "[lib, StackTest.java]", "is also in `files`"),
        ("StackTest.java", "push(1)", "add(1)", "does not compile with the reference"),
        ("StackTest.java", "public void keeps", "void keeps", "should be public"),
        ("Stack.java", "items.size() - 1", "0", "on StackTest::popsLast, the reference fails"),
    ],
)
def test_a_faulty_exercise_is_refused(tmp_path, name, old, new, message):
    exercise = exercise_in(tmp_path, 4, ALL_PUBLIC)
    write(tmp_path / name, (tmp_path / name).read_text().replace(old, new))
    with pytest.raises(ExerciseError, match=message):
        _ = exercise.suite


# Members of a class, in which NAME is the test's.
SHAPES = [
    "/** NAME } */ @Test void NAME() { f(\"}\", '{'); } // NAME {",
    '@ParameterizedTest @CsvSource({"NAME, }", "b"}) void NAME(String a) throws A, B { /* } */ }',
    "static int[] NAME_data = {1, 2}, NAME_more = {3};\n@Test void NAME() { f(NAME_more); }",
    '@ParameterizedTest @MethodSource("NAME_rows") void NAME(int a) {}\nstatic <T> List<T> NAME_rows() { return NAME_list; }\nstatic Map<A, B> NAME_list = new X() { int y; };',
    '@Test(timeout = 5) public void NAME() { String s = """\n NAME }" \n"""; new NAME_Help(); }\nstatic class NAME_Help { int a() { return 1; } }',
    "static Stream<A> NAME() { return of(() -> { g(); }); }\n@ParameterizedTest @MethodSource void NAME(A a) {}",
]


@pytest.mark.parametrize("seed", range(30))
def test_cutting_leaves_all_of_the_public_tests_and_nothing_of_the_hidden(seed):
    chance = random.Random(seed)
    names = [f"{chance.choice(('open', 'secret'))}{at}" for at in range(8)] + ["open8"]
    pieces = {name: chance.choice(SHAPES).replace("NAME", name) for name in names}

    def file_with(kept):
        return "\n".join(("import a.B;", "class T {", *map(pieces.get, kept), "}"))

    shown = [name for name in names if name.startswith("open")]
    hidden = [f"T::{name}" for name in names if name not in shown]
    cut = java_members.with_only(file_with(names), [f"T::{name}" for name in shown], hidden)
    assert cut == file_with(shown)
