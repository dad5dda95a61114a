"""Exercises of functions, set up for `grade` and for gradescope-utils from the same calls."""

import json
import random
import subprocess
import sys

# As gradescope-utils' documentation shows it: a runner finds tests, which import the submission.
RUN_TESTS = """
import unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

JSONTestRunner(visibility="visible").run(unittest.defaultTestLoader.discover("tests"))
"""
TESTS = """
import importlib.util, json, sys, unittest
from gradescope_utils.autograder_utils.decorators import weight

SETUP, CASES = json.load(open("expected.json"))
spec = importlib.util.spec_from_file_location("submission", sys.argv[1])
names = vars(submission := importlib.util.module_from_spec(spec))
exec(SETUP, names)
sys.dont_write_bytecode = True
spec.loader.exec_module(submission)

class Tests(unittest.TestCase):
    pass

def make(call, expected):
    @weight(1)
    def test(self):
        self.assertEqual(repr(eval(call, names)), expected)
    return test

for number, case in enumerate(CASES):
    setattr(Tests, f"test_{number}", make(*case))
"""
RECORD = """
import json, sys
setup, reference, calls = json.load(sys.stdin)
names = {"__name__": "submission"}
exec(setup + "\\n" + reference, names)
json.dump([setup, [[call, repr(eval(call, names))] for call in calls]], open("expected.json", "w"))
"""

PLAIN = """
def position(x, items):
    for at, item in enumerate(items):
        if x <= item:
            return at
    return len(items)

def distinct(items):
    seen = []
    for item in items:
        if item not in seen:
            seen.append(item)
    return seen

def word_counts(text):
    counts = {}
    for word in text.split():
        counts[word] = counts.get(word, 0) + 1
    return counts
"""
# Each goes wrong in many of the calls of one function.
PLAIN_MISTAKES = [
    ("return at", "return at + 1"),
    ("not in seen", "in seen"),
    (".get(word, 0)", "[word]"),
]
PANDAS = """
import pandas as pd

def totals(rows):
    table = pd.DataFrame(rows, columns=["shop", "sold"])
    return table.groupby("shop")["sold"].sum().to_dict()

def best(rows, count):
    table = pd.DataFrame(rows, columns=["shop", "sold"])
    return table.sort_values(["sold", "shop"], ascending=False).head(count)["shop"].tolist()
"""
PANDAS_MISTAKES = [(".sum()", ".max()"), ("ascending=False", "ascending=True")]
WORDS = ["ash", "beech", "cedar", "elm", "fir", "oak", "pine", "yew"]


def plain_calls(count, seed):
    """Return distinct calls of the functions in PLAIN."""
    chance, calls = random.Random(seed), {}
    while len(calls) < count:
        numbers = chance.choices(range(20), k=chance.randrange(12))
        text = " ".join(chance.choices(WORDS, k=chance.randrange(12)))
        forms = [
            f"position({chance.randrange(20)}, {sorted(numbers)})",
            f"distinct({numbers})",
            f"word_counts({text!r})",
        ]
        calls[chance.choice(forms)] = None
    return list(calls)


def pandas_calls(count, seed):
    """Return calls of the functions in PANDAS."""
    chance = random.Random(seed)

    def rows():
        return [(chance.choice(WORDS), chance.randrange(100)) for _ in range(chance.randint(4, 12))]

    return [f"totals({rows()})" if n % 2 else f"best({rows()}, 3)" for n in range(count)]


def set_up(folder, reference, calls, hides):
    """Write an exercise for both tools. If it `hides`, every fifth case is hidden for `grade`."""
    cases = [{"call": call, "hidden": hides and at % 5 == 4} for at, call in enumerate(calls)]
    (folder / "reference.py").write_text(reference)
    (folder / "exercise.yaml").write_text(json.dumps({"reference": "reference.py", "cases": cases}))
    set_up_peer(folder, reference, calls)


def set_up_peer(folder, reference, calls, setup=""):
    """Write the test file for gradescope-utils, and the values that it expects."""
    given = json.dumps([setup, reference, calls])
    subprocess.run([sys.executable, "-c", RECORD], input=given, text=True, cwd=folder, check=True)
    (folder / "gradescope.py").write_text(RUN_TESTS)
    (folder / "tests").mkdir()
    (folder / "tests" / "test_calls.py").write_text(TESTS)
    (folder / "work").mkdir()
