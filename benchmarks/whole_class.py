"""How a class scales, and the floors of one grading. Exits with 1 if a target is missed."""

import sys
import tempfile
import time
from pathlib import Path

import call_workloads as calls
from against_peers import grade_class, students
from measure import interleaved, missed, once, target

from grader.calls import Calls
from grader.golden import current_suite
from grader.languages.python import PYTHON
from grader.model.program import Program

# The least that a grader does which keeps students apart: a fork each, and no sandbox or report.
BARE_FORKS = """
import json, os, sys
source = open("reference.py").read()
calls = [compile(call, "", "eval") for call, _ in json.load(open("expected.json"))[1]]
for _ in range(int(sys.argv[1])):
    if not os.fork():
        exec(source, names := {})
        [repr(eval(call, names)) for call in calls]
        os._exit(0)
    os.wait()
"""
# The least that one confined grading takes: an interpreter with the standard modules that it needs.
BARE_START = "import argparse, json, locale, pickle, typing"


def scaling(folder):
    def of(count):
        return lambda: grade_class(folder, students(calls.PLAIN, calls.PLAIN_MISTAKES, count))

    of(2)()
    times = interleaved(1, warm_up=False, class_of_500=of(500), class_of_5000=of(5000))
    (small, _), (large, megabytes) = times.values()
    target("time for 5,000 over time for 500", large / small, most=11)
    target("megabytes for 5,000", megabytes, most=300)


def floors(folder):
    interleaved(
        7,
        bare_start=lambda: once([sys.executable, "-c", BARE_START]),
        bare_forks_for_500=lambda: once([sys.executable, "-c", BARE_FORKS, 500], folder),
    )


def many_programs(folder, programs=200, count=200):
    suite = current_suite(str(folder / "exercise.yaml"))
    made = Calls(calls.plain_calls(count, seed=1), suite)
    texts = students(calls.PLAIN, calls.PLAIN_MISTAKES, programs)
    started = time.perf_counter()
    with suite.sandbox() as sandbox:
        for text in texts:
            runs = made.run(Program.of_one_file("work.py", text.encode(), PYTHON), sandbox)
            assert all(run.value or run.crash for run in runs)
    each = (time.perf_counter() - started) / (programs * count)
    print(f"{programs} programs, {count} calls: {each * 1e6:.0f} microseconds a call")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        calls.set_up(Path(name), calls.PLAIN, calls.plain_calls(50, seed=0), hides=True)
        for part in (scaling, floors, many_programs):
            part(Path(name))
    sys.exit(bool(missed))
