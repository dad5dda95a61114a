"""A report names the cause, claims no more than it knows, and agrees with its score."""

import pytest
from corpus import PLAIN
from support import cli, python_program, said, write

from grader.errors import ExerciseError
from grader.grading import grade
from grader.report import View, text

DAY = "while (n := int(input('Day: '))) > 31: pass\nprint('Day', n)"


def report(result):
    return " ".join(text.write(result, View()).split())


def test_the_dialogue_is_shown_up_to_the_first_difference(exercise):
    result = exercise("cases: [{input: [40, 7]}]", DAY).grade(DAY.replace("', n)", "', n + 1)"))
    assert result.problems[0].finding.actual == ("  Day: 40", "  Day: 7", "> Day 8")


@pytest.mark.parametrize(
    ("submission", "words"),
    [
        (DAY.replace("> 31", ">= 31"), 'should accept "31" and finish, but it asks "Day:" again'),
        ("input('Day: '); print(9); input('Day: '); input('Hour: '); input()", 'prints "9"'),
        ("input('Day: '); input('Day: '); input('Hour: '); input()", "nothing more to type"),
    ],
)
def test_running_out_of_input_is_put_down_to_its_cause(exercise, submission, words):
    assert words in said(exercise("cases: [{input: [40, 31]}]", DAY).grade(submission))


def test_the_summary_agrees_with_the_score(exercise):
    made = exercise("cases: [{input: [7]}]", DAY)
    nearly, wrong = made.grade(DAY.replace("Day: ", "When? ")), made.grade("input('Day: ')")
    assert (nearly.score, "1 of 1 cases have the right answer" in report(nearly)) == (90, True)
    assert (wrong.score, "0 of 1 cases pass" in report(wrong)) == (0, True)


def test_a_right_tree_with_another_prompt_has_the_right_answers(nim, nim_sandbox):
    program = python_program(PLAIN.replace("Choose your initial", "Pick the"))
    assert "34 of 34 cases have the right answer" in report(grade(program, nim, nim_sandbox))


def test_a_hint_on_weak_evidence_is_a_guess(exercise):
    yaml = """
        limits: {cpu: 0.3}
        cases: [{input: [3]}]
        mistakes:
          never count: {hint: Count down., edit: {"n -= 1": pass}}
          stop early: {hint: Go on to 0., edit: {"n > 0": "n > 1"}}
    """
    reference = "n = int(input())\nwhile n > 0: n -= 1\nprint(n)"
    made = exercise(yaml, reference)
    slow = report(made.grade("n = int(input())\nwhile n: n += 1"))
    assert ("Count down. (That is a guess.)" in slow, "too slow" in slow) == (True, True)
    assert report(made.grade("input(); print(1)")).endswith("Hint: Go on to 0.")


def test_a_case_has_a_hint_and_shows_its_call(exercise):
    made = exercise("cases: [{name: none, call: 'f([])', hint: It may be empty.}]", "f = len")
    assert ">>> f([])" in report(made.grade("f = max"))
    assert "Hint: It may be empty." in report(made.grade("f = max"))
    assert "Hint" not in report(made.grade("def f(x): print('hi'); return 0"))


def test_ignoring_letter_case_is_not_ignoring_the_answer(exercise):
    with pytest.raises(ExerciseError, match="presentation: free") as refusal:
        exercise("ignore: case\ncases: [{}]", "print(1)").grade("")
    assert "`answer`" not in str(refusal.value)


def test_a_checker_has_the_last_word(exercise):
    yaml = "compare: {checker: check.py}\ncases: [{call: f()}]"
    checker = "def check(given, expected, actual): return actual > 0 or 'Too small.'"
    assert exercise(yaml, "f = lambda: 1", check_py=checker).grade("f = lambda: 2").full_marks
    with pytest.raises(ExerciseError, match=r"does not accept the reference\. Too small"):
        exercise(yaml, "f = lambda: 0", check_py=checker).grade("f = lambda: 0")


@pytest.mark.parametrize(
    ("submission", "words"),
    [
        ("class A: pass\ndef f(a): pass", "needs `f` in the class `A`"),
        ("class A:\n def g(self, x): pass", "cannot be called as the assignment describes"),
        ("x = 1", "needs `A`, and your program has none"),
    ],
)
def test_the_form_that_fits_best_is_explained(exercise, submission, words):
    made = exercise("cases: [{call: [A().f(), A().g()]}]", "class A:\n def f(self): return 1")
    assert words in said(made.grade(submission))


SORT = "def f(xs): return sorted(xs)"


@pytest.mark.parametrize(
    ("case", "reference", "shared"),
    [
        ("call: 'f([2, 1])'", SORT, "def f(xs): xs.sort(); return xs"),
        ("call: 'f([2, 1])'", SORT, "def f(xs): return sorted(xs, reverse=True)"),
        ("input: [7]", DAY, DAY.replace("Day: ", "Which day? ")),
        ("input: [7]", DAY, DAY.replace("'Day', n", "'The day is', n")),
    ],
)
def test_a_class_that_disagrees_is_told_the_line_that_accepts_it(
    exercise, tmp_path, case, reference, shared
):
    made = exercise(f"advice: false\ncases: [{{{case}}}]\n", reference)
    for number, source in enumerate([shared] * 3 + [reference] * 3):
        write(tmp_path / f"class/s{number}.py", f"{source}\n# {number}")

    def grade_class():
        return cli("class", tmp_path / "class", "-e", made.path, "--out", tmp_path / "out").stdout

    notice = grade_class().partition("\n\n6 students")[0]
    assert notice.startswith("Check the exercise: 3 of 6 students")
    assert "Check the exercise" in (tmp_path / "out/report.html").read_text()
    write(made.folder / "THEIR_FILE.py", shared)
    line = notice.splitlines()[-1].strip().replace("THEIR_FILE", "THEIR_FILE.py")
    write(made.path, made.path.read_text() + line)
    assert "Check the exercise" not in grade_class()
    assert made.grade(shared).full_marks


def test_different_mistakes_are_no_disagreement(exercise, tmp_path):
    made = exercise("cases: [{call: f()}]", "f = lambda: 0")
    for number in range(1, 7):
        write(tmp_path / f"class/s{number}.py", f"f = lambda: {number}")
    done = cli("class", tmp_path / "class", "-e", made.path, "--out", tmp_path / "out")
    assert done.stdout.startswith("6 students: 6 graded.")
