"""Steps typed as at Python's prompt."""

import random
import sys
import textwrap

import pytest
from support import linux_only, run, said, subcommand, write

from grader.compare.steps import as_typed
from grader.errors import ExerciseError
from grader.kinds.session_text import steps_in
from grader.report import View, text

STACK = """
class Stack:
    def __init__(self):
        self._items = []
    def push(self, item):
        self._items.append(item)
    def pop(self):
        return self._items.pop()
    def items(self):
        return self._items
    def show(self):
        print("Top:", self._items[-1])
    def __repr__(self):
        return f"Stack{self._items}"
"""
STEPS = """
>>> s = Stack()
>>> for n in (1, 2):
...     s.push(n)
...
>>> s.items()
[1, 2]
>>> s.show()
>>> s
>>> s.pop()
>>> _ + s.pop()
>>> s.pop()
"""


def session(steps=STEPS):
    return (
        "advice: false\nlimits: {cpu: 0.4}\ncases:\n  - name: it\n    session: |"
        + textwrap.indent(steps, "      ")
    )


@pytest.mark.parametrize(("old", "new", "score", "words", "last_step"), [
    ("_items", "_own", 100, "", ""),
    ("_items.pop()", "_items.pop(0)", 0, "s.pop() gives 1, where 2 is right.", "s.pop()"),
    ("_items.append(item)", "_items.insert(0, item)", 0, "s.items() gives [2, 1], where [1, 2] is right.", "s.items()"),
    ("_items.pop()", "_items.pop() if self._items else None", 0, "s.pop() should raise IndexError, but it raises nothing.", "s.pop()"),
    ("_items[-1]", "_items[0]", 0, "Top: 2", "s.show()"),
    ('"Top:"', '"On top:"', 90, "On top", "s.show()"),
    ("def pop(self):", "def pop(self):\n        print('popping')", 90, "should print nothing", "s.pop()"),
    ("def show", "def display", 0, "needs `show` in the class `Stack`", "s.show()"),
    ("__repr__", "__str__", 0, "Has it a `__repr__`?", "s"),
    ("Stack{", "Pile{", 0, "repr(s) gives 'Pile[1, 2]'", "s"),
    ("return self._items.pop()", "exit()", 0, "s.pop() ends the program", "s.pop()"),
    pytest.param("return self._items.pop()", "while self: pass", 0, "At s.pop(), your program", "s.pop()", marks=linux_only),
])  # fmt: skip
def test_the_report_shows_the_steps_up_to_the_first_wrong_one(
    shared_exercise, old, new, score, words, last_step
):
    result = shared_exercise(session(), STACK).grade(STACK.replace(old, new))
    report = text.write(result, View())
    assert (result.score, words in " ".join(report.split())) == (score, True), report
    steps = [line.strip()[4:] for line in report.splitlines() if ">>>" in line]
    assert steps[-1:] == [last_step][: bool(last_step)]


def test_a_session_is_stored_and_works_in_a_kit(exercise, tmp_path):
    made = exercise(session(), STACK)
    assert (
        subcommand("build", "-e", made.path).returncode
        == subcommand("kit", "-e", made.path, "--out", tmp_path / "kit").returncode
        == 0
    )
    assert ">>> s.show()\nTop: 2\n>>> s\nStack[1, 2]\n" in (tmp_path / "kit/README.md").read_text()
    for source, status in ((STACK + "input('Go')", 0), (STACK.replace("pop()", "pop(0)"), 1)):
        write(tmp_path / "kit/solution.py", source)
        for options in ([], ["--pipes"]):
            assert (
                run([sys.executable, "-S", tmp_path / "kit/check.py", *options]).returncode
                == status
            )


def test_an_iterator_is_left_for_later_steps_and_input_is_typed(exercise):
    yaml = 'cases: [{input: [5], session: ">>> numbers()\\n>>> next(_)"}]'
    made = exercise(yaml, "def numbers(): yield int(input('From: '))")
    assert made.grade("def numbers(): return iter([int(input('From: '))][:0])").score == 0
    assert made.grade("def numbers():\n    yield from [int(input('From: '))]").score == 100


def test_an_error_in_loading_explains_a_missing_name(exercise):
    assert "line 1 with ZeroDivisionError" in said(
        exercise(session(), STACK).grade("Stack = 1 / 0")
    )


@pytest.mark.parametrize(("steps", "message"), [
    ("\ns = Stack()", "each step starts with `>>> `"),
    ("\n>>> s = Stack(", "`s = Stack(` is not valid Python"),
    ("\n>>> Stak()", "raises NameError: name 'Stak' is not defined at `Stak()`"),
    ("\n>>> Stack().push", "cannot be compared"),
    ("\n>>> import os; os.urandom(9)", "is not repeatable"),
])  # fmt: skip
def test_a_bad_session_is_explained(exercise, steps, message):
    with pytest.raises(ExerciseError) as error:
        _ = exercise(session(steps), STACK).suite
    assert message in str(error.value)


def test_steps_come_back_as_they_were_typed():
    samples = [
        "x = 1",
        "f('>>> ')",
        "if x:\n    y = [1,\n  2]",
        "x  # note",
        "...",
        "s = '''a\n  b'''",
    ]
    for seed in range(100):
        rng = random.Random(seed)
        steps, indent = rng.choices(samples, k=4), " " * rng.randrange(3)
        lines = [
            line
            for step in steps
            for line in (*as_typed(step), *rng.choice([[], [""], ["42", "... more"]]))
        ]
        assert list(steps_in("\n".join(indent + line for line in lines))) == steps
