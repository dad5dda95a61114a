"""Measures advice and the audit on Refactory's questions 1, 3 and 4, from the course's inputs alone.

  real_advice.py TASKS   # A folder that `real_folders.py refactory` has made.

Fixes and accusations are checked on inputs from the generators below, which were written from the
tasks' descriptions. The search never sees them.
"""

import argparse
import difflib
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import yaml
from measure import missed, target
from workloads import GRADE

from grader.classroom.results_folder import ResultsFolder
from grader.classroom.saved import load
from grader.golden import current_suite
from grader.grading import grade
from grader.intake import load_submission
from grader.search.advice import Adviser
from grader.search.effort import Effort
from grader.search.trial import failures

UNSEEN = 300


def search_call(chance):
    items = sorted(chance.sample(range(-30, 30), chance.randrange(10)))
    near = chance.choice(items) + chance.choice((-1, 0, 1)) if items else 0
    return f"search({chance.choice((near, chance.randint(-40, 40)))}, {chance.choice((list, tuple))(items)})"


def remove_extras_call(chance):
    return f"remove_extras({chance.choices(range(chance.randint(1, 12)), k=chance.randrange(11))})"


def sort_age_call(chance):
    ages = chance.sample(range(1, 100), chance.randrange(9))
    return f"sort_age({[(chance.choice('MF'), age) for age in ages]})"


GENERATORS = {
    "question_1": search_call,
    "question_3": remove_extras_call,
    "question_4": sort_age_call,
}


class Oracle:
    """Tells whether a program is right on inputs from a task's generator."""

    def __init__(self, task, folder):
        chance = random.Random(7)
        calls = dict.fromkeys(GENERATORS[task.name](chance) for _ in range(UNSEEN))
        settings = {"reference": str(task / "reference.py"), "limits": {"cpu": 0.3}}
        (folder / "unseen.yaml").write_text(
            yaml.safe_dump({**settings, "cases": [{"call": c} for c in calls]})
        )
        self.suite = current_suite(str(folder / "unseen.yaml"))
        self.sandbox = self.suite.sandbox()

    def is_right(self, path):
        runner = self.suite.runner(load_submission(str(path), self.suite), self.sandbox)
        return not any(failures(runner, self.suite.cases, self.suite, self.sandbox))


def lines_touched(old, new):
    """Return in each place the lines taken out or those put in, whichever are more, summed."""
    opcodes = difflib.SequenceMatcher(None, old.splitlines(), new.splitlines(), False).get_opcodes()
    return sum(max(b - a, d - c) for tag, a, b, c, d in opcodes if tag != "equal")


def measure_audit(task, oracle, figures):
    started = time.perf_counter()
    argv = [GRADE, "audit", task / "right", "-e", task, "--format", "json"]
    report = json.loads(subprocess.run(argv, capture_output=True).stdout)
    seconds = time.perf_counter() - started
    accused = {row["student"] for row in report["exposed"]}
    wrong = {path.stem for path in (task / "right").iterdir() if not oracle.is_right(path)}
    print(f"{task.name}: the audit accuses {len(accused)} with {report['new_cases']}")
    print(
        f"  The generator exposes {len(wrong)}. Only it: {sorted(wrong - accused)}. Only the audit: {sorted(accused - wrong)}"
    )
    target("seconds for the audit", seconds, most=20)
    figures.update(accused=len(accused), wrong=len(wrong), both=len(accused & wrong))


def measure_fixes(task, oracle, folder, figures, *, with_classmates):
    for label in ("wrong", "right") if with_classmates else ("wrong",):
        (folder / "class").mkdir(exist_ok=True)
        for path in (task / label).iterdir():
            shutil.copy(path, folder / "class" / f"{label}{path.name}")
    out = folder / "out"
    subprocess.run(
        [GRADE, "class", folder / "class", "-e", task, "--out", out, "--explain"],
        capture_output=True,
    )
    fixed = []
    for diff in sorted(out.glob("fixes/wrong*.diff")):
        path = folder / "class" / f"{diff.stem}.py"
        before = path.read_text()
        subprocess.run(["patch", "-s", "--binary", path, diff], check=True)
        if lines_touched(before, path.read_text()) <= 3:
            fixed.append(diff.stem)
            figures["holding"] += oracle.is_right(path)
    students = load(ResultsFolder(out)).students
    groups = Counter(student.causes[0] for student in students if student.name in fixed)
    rejected = len(list((task / "wrong").iterdir()))
    figures.update(rejected=rejected, fixed=len(fixed))
    print(f"{task.name}: {len(fixed)} of {rejected} get a fix")
    target(
        "share of them in twenty groups",
        sum(n for _, n in groups.most_common(20)) / len(fixed),
        0.667,
    )


def seconds_to_advise(task, count):
    """Return the times for some wrong programs, with all right ones to borrow from."""
    suite = current_suite(str(task / "exercise.yaml"))
    right = [load_submission(str(path), suite) for path in sorted((task / "right").iterdir())]
    times = []
    with suite.sandbox() as sandbox:
        adviser = Adviser(suite, sandbox, Effort.FOR_STAFF, right)
        for path in random.Random(0).sample(sorted((task / "wrong").iterdir()), count):
            program = load_submission(str(path), suite)
            result, started = grade(program, suite, sandbox), time.perf_counter()
            adviser.advise(program, result)
            times.append(time.perf_counter() - started)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--only", choices=("audit", "fixes"))
    parser.add_argument(
        "--reference-alone", action="store_true", help="leave out the right programs"
    )
    parser.add_argument("--keep", type=Path, help="a new folder to leave the results in")
    args = parser.parse_args()
    figures, times = Counter(), []
    with tempfile.TemporaryDirectory() as name:
        for task in (args.tasks.resolve() / question for question in GENERATORS):
            folder = (args.keep or Path(name)) / task.name
            folder.mkdir(parents=True)
            oracle = Oracle(task, folder)
            if args.only != "fixes":
                measure_audit(task, oracle, figures)
            if args.only != "audit":
                measure_fixes(
                    task, oracle, folder, figures, with_classmates=not args.reference_alone
                )
                times += [] if args.reference_alone else seconds_to_advise(task, 40)
            oracle.sandbox.close()
    print(dict(figures))
    if args.only != "fixes":
        target("share of the wrong that the audit exposes", figures["both"] / figures["wrong"], 0.9)
        target(
            "share of the accused that the generators expose",
            figures["both"] / figures["accused"],
            0.95,
        )
    if args.only != "audit":
        target(
            "share with a fix",
            figures["fixed"] / figures["rejected"],
            0.001 if args.reference_alone else 0.7,
        )
        target("share of the fixes that hold", figures["holding"] / figures["fixed"], 0.98)
    if times:
        target("median seconds for advice", statistics.median(times), most=0.5)
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
