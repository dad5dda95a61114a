"""The same cases, set up for each tool, and submissions that are new every time."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "reference" / "nim_tree.py"
GRADE = str(Path(sys.executable).with_name("grade"))
FIVE_CASES = [["abc", "2", "6"], ["3"], ["5"], ["7"], ["8"]]
TWENTY_CASES = [
    [*refused, str(size)] for size in range(3, 8) for refused in ([], ["abc"], ["2"], ["-1", ""])
]
_serial = itertools.count()

GRADESCOPE = """
import json, subprocess, sys, unittest
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

CASES = json.load(open("expected.json"))

class Tests(unittest.TestCase):
    pass

def make(typed, expected):
    @weight(100 // len(CASES))
    def test(self):
        done = subprocess.run([sys.executable, sys.argv[1]], input=typed, text=True,
                              capture_output=True, timeout=10)
        self.assertEqual(done.stdout, expected)
    return test

for number, case in enumerate(CASES):
    setattr(Tests, f"test_{number}", make(*case))
JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Tests))
"""


def new_text(source=None):
    """Different code each time, so that no tool can reuse a result."""
    return f"{source or REFERENCE.read_text()}\nSERIAL = {next(_serial)}\n"


def set_up(folder, cases):
    """Write the cases for `grade` and gradescope-utils."""
    exercise = {
        "reference": str(REFERENCE),
        "compare": {"labels": {"level": ["MAX", "MIN"]}},
        "cases": [{"input": lines} for lines in cases],
    }
    (folder / "exercise.yaml").write_text(json.dumps(exercise))
    expected = []
    for lines in cases:
        typed = "\n".join(lines) + "\n"
        done = subprocess.run(
            [sys.executable, REFERENCE], input=typed, text=True, capture_output=True
        )
        expected.append([typed, done.stdout])
    (folder / "expected.json").write_text(json.dumps(expected))
    (folder / "gradescope.py").write_text(GRADESCOPE)
    (folder / "work").mkdir()
