"""Times `grade` against pytest on the same test files. Exits with 1 if a target is missed.

pytest runs without plugins, with short tracebacks, and with its rewritten test file cached.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import call_workloads as calls
from against_peers import WORKERS, grade_class, students
from measure import interleaved, missed, once, target
from workloads import GRADE, new_text

PYTEST = [sys.executable, "-m", "pytest", "-q", "--tb=line", "-p", "no:cacheprovider"]
STUDENTS = 100
FILES = {
    "unittest": (
        "import unittest\nfrom work import *\n\nclass Tests(unittest.TestCase):\n",
        "    def test_{number}(self):\n        self.assertEqual({call}, {value!r})\n",
    ),
    "plain pytest": (
        "import pytest\nfrom work import *\n\n",
        "def test_{number}():\n    assert {call} == {value!r}\n",
    ),
    "fixture": (
        "import pytest\nfrom work import *\n\n@pytest.fixture\ndef nothing():\n    yield\n\n",
        "def test_{number}(nothing):\n    assert {call} == {value!r}\n",
    ),
    "module fixture": (  # This file is run by pytest itself.
        "import pytest\nfrom work import *\n\n@pytest.fixture(scope='module')\ndef nothing():\n    yield\n\n",
        "def test_{number}(nothing):\n    assert {call} == {value!r}\n",
    ),
    "capsys": (
        "import pytest\nfrom work import *\n\n",
        "def test_{number}(capsys):\n    print({call})\n    assert capsys.readouterr().out == str({value!r}) + '\\n'\n",
    ),
}


def set_up(folder, framework, count):
    names = {}
    exec(calls.PLAIN, names)
    head, test = FILES[framework]
    rows = enumerate(calls.plain_calls(count, seed=3))
    tests = (test.format(number=n, call=call, value=eval(call, names)) for n, call in rows)
    (folder / "peer").mkdir()
    for place in (folder, folder / "peer"):
        (place / "solution.py").write_text(calls.PLAIN)
    (folder / "test_work.py").write_text(head + "\n".join(tests))
    shutil.copy(folder / "test_work.py", folder / "peer")
    yaml = "advice: false\nreference: solution.py\nfile: work.py\ncases: [{tests: test_work.py}]"
    (folder / "exercise.yaml").write_text(yaml)


def one_submission(folder):
    work = folder / "peer" / "work.py"

    def timed(argv, cwd, expect):
        work.write_text(new_text(calls.PLAIN))
        return once(argv, cwd, expect)

    return interleaved(
        11,
        grade=lambda: timed([GRADE, work, "-e", folder], folder, "100 / 100"),
        pytest=lambda: timed(PYTEST, work.parent, " passed"),
    )


def whole_class(folder):
    texts = students(calls.PLAIN, calls.PLAIN_MISTAKES, STUDENTS)
    for number, text in enumerate(texts):
        (folder / "class" / str(number)).mkdir(parents=True)
        (folder / "class" / str(number) / "work.py").write_text(text)

    def run_pytest(number):
        # With `-m`, the student's folder comes first on the path.
        argv = [*PYTEST, "--import-mode=append", folder / "peer" / "test_work.py"]
        done = subprocess.run(argv, cwd=folder / "class" / str(number), capture_output=True)
        assert done.returncode in (0, 1)

    def with_pytest():
        started = time.perf_counter()
        with ThreadPoolExecutor(WORKERS) as pool:
            list(pool.map(run_pytest, range(STUDENTS)))
        return time.perf_counter() - started, 0

    return interleaved(
        1, warm_up=False, grade=lambda: grade_class(folder, texts), pytest=with_pytest
    )


def main():
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for framework in FILES:
        for count in (20, 500):
            with tempfile.TemporaryDirectory() as name:
                set_up(Path(name), framework, count)
                for work, measure, least in (("one", one_submission, 1), ("class", whole_class, 3)):
                    times = measure(Path(name))
                    ratio = times["pytest"][0] / times["grade"][0]
                    target(f"{count} {framework} tests, {work}", ratio, least)
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
