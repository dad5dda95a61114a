"""Times each kind of case at a usual size and at ten times that. Exits with 1 if one grows faster.

Each function writes an exercise of some size, and returns the arguments that grade its solution.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import call_workloads as calls
from against_peers import students
from measure import interleaved, missed, once, target
from workloads import GRADE, ROOT

MOST_GROWTH = 11


def exercise(folder, files, **keys):
    for name, text in files.items():
        (folder / "work" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "work" / name).write_text(text)
    shutil.copytree(folder / "work", folder / "exercise")
    (folder / "exercise/exercise.yaml").write_text(json.dumps(keys))
    return ["-e", folder / "exercise"]


def session(folder, steps):
    typed = ">>> items = []\n" + "".join(f">>> add(items, {n})\n" for n in range(steps))
    files = {"work.py": "def add(items, n):\n    items.append(n)\n    return len(items)\n"}
    return [
        folder / "work",
        *exercise(folder, files, reference="work.py", cases=[{"session": typed}]),
    ]


def notebook(folder, count):
    cells = [
        {"cell_type": "code", "source": f"def f{n}(x):\n    return x + {n}"} for n in range(count)
    ]
    files = {"work.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})}
    cases = [{"call": f"f{n}(1)"} for n in range(count)]
    return [folder / "work", *exercise(folder, files, reference="work.ipynb", cases=cases)]


def questions(folder, count):
    files = {f"part_{n}.py": f"def f(x):\n    return x + {n}\n" for n in range(count)}
    cases = [{"call": f"f({n})"} for n in range(5)]
    parts = {name[:-3]: {"points": 1, "reference": name, "cases": cases} for name in files}
    return [folder / "work", *exercise(folder, files, questions=parts)]


def project(folder, count):
    files = {f"shop/m{n}.py": f"def f{n}(x):\n    return x + {n}\n" for n in range(count)}
    files["shop/__init__.py"] = "".join(f"from shop.m{n} import f{n}\n" for n in range(count))
    cases = [{"call": f"f{n}(1)"} for n in range(count)]
    return [folder / "work", *exercise(folder, files, reference="shop", cases=cases)]


def player(folder, games):
    example = ROOT / "examples/guess_my_number"
    files = {"work.py": (example / "guesser.py").read_text()}
    cases = [{"player": "guess.py", "input": [secret + 1]} for secret in range(games)]
    options = exercise(folder, files, reference="work.py", cases=cases)
    shutil.copy(example / "guess.py", folder / "exercise")
    return [folder / "work", *options]


def student_tests(folder, mutants):
    functions = (f"def f{n}(x):\n    return x + {n + 1}\n" for n in range(mutants))
    tests = (f"def test_{n}():\n    assert f{n}(2) == {n + 3}\n" for n in range(mutants))
    files = {"work.py": "".join(functions), "test_work.py": "from work import *\n" + "".join(tests)}
    cases = [{"student_tests": "test_work.py", "count": mutants}]
    return [folder / "work", *exercise(folder, files, reference="work.py", cases=cases)]


def explained_class(folder, count):
    calls.set_up(folder, calls.PLAIN, calls.plain_calls(20, seed=5), hides=False)
    (folder / "class").mkdir()
    for number, text in enumerate(students(calls.PLAIN, calls.PLAIN_MISTAKES, count)):
        (folder / "class" / f"student{number}.py").write_text(text)
    options = ["--out", folder / "out", "--explain", "--regrade"]
    return ["class", folder / "class", "-e", folder, *options]


# Each with its usual size, and what that counts.
KINDS = {
    session: (20, "steps"),
    notebook: (20, "cells and calls"),
    questions: (4, "questions"),
    project: (5, "modules and calls"),
    player: (6, "games"),
    student_tests: (5, "mutants and tests"),
    explained_class: (30, "students"),
}


def seconds_for(make, size):
    with tempfile.TemporaryDirectory() as name:
        argv = [GRADE, *make(Path(name), size)]
        expect = "Found a fix" if "class" in argv else "cases pass"
        times = interleaved(3, **{f"{make.__name__} {size}": lambda: once(argv, expect=expect)})
    return next(iter(times.values()))[0]


if __name__ == "__main__":
    for make, (size, unit) in KINDS.items():
        small, large = seconds_for(make, size), seconds_for(make, 10 * size)
        target(f"{10 * size} {unit} over {size}", large / small, most=MOST_GROWTH)
    sys.exit(bool(missed))
