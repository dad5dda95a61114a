"""How fairly real students' programs are graded. Exits with 1 if a target is missed.

FOLDER holds one folder per task, each with `exercise.yaml`, `right/` and `wrong/`.
`real_folders.py` makes such folders from two public data sets. With --before, another
version's `grade` command is run too, and the wrong programs that have gained are counted.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import missed, target
from workloads import GRADE

COLUMNS = ("task", "right", "100", "90 or more", "wrong", "lose", "lose over a tenth", "gain")


def scores(command, task, label):
    """Grade one of a task's two folders as a class, and return each program's percentage."""
    if not any((task / label).glob("*")):
        return {}
    with tempfile.TemporaryDirectory() as out:
        argv = [command, "class", task / label, "--exercise", task / "exercise.yaml", "--out", out]
        done = subprocess.run(argv, capture_output=True, text=True, check=False)
        if done.returncode > 1:
            sys.exit(f"{command} cannot grade {task.name}: {done.stderr}")
        with Path(out, "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
            return {
                row["student"]: 100 * float(row["score"] or 0) / float(row["max_score"] or 100)
                for row in csv.DictReader(file)
            }


def measure_task(task, before):
    """Return a task's counts, in the order of COLUMNS, and the programs that are worth reading."""
    right, wrong = scores(GRADE, task, "right"), scores(GRADE, task, "wrong")
    earlier = scores(before, task, "wrong") if before else wrong
    gained = {name for name, score in wrong.items() if score > earlier[name]}
    counts = [
        len(right),
        sum(score == 100 for score in right.values()),
        sum(score >= 90 for score in right.values()),
        len(wrong),
        sum(score < 100 for score in wrong.values()),
        sum(score < 90 for score in wrong.values()),
        len(gained),
    ]
    to_read = [f"right/{name}: {score:.0f}" for name, score in right.items() if score < 90]
    to_read += [
        f"wrong/{name}: {score:.0f}, was {earlier[name]:.0f}"
        for name, score in wrong.items()
        if score == 100 or name in gained
    ]
    return counts, [f"{task.name}/{line}" for line in to_read]


def print_row(cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--before", metavar="COMMAND", help="another version's `grade`")
    parser.add_argument("--list", action="store_true", help="name the programs worth reading")
    args = parser.parse_args()
    tasks = sorted(path.parent for path in args.folder.glob("*/exercise.yaml"))
    if not tasks:
        parser.error(f"{args.folder} has no folder with an exercise.yaml")
    shown = len(COLUMNS) if args.before else len(COLUMNS) - 1
    print_row(COLUMNS[:shown])
    print_row(["---"] * shown)
    rows, to_read = [], []
    for task in tasks:
        counts, programs = measure_task(task, args.before)
        print_row([task.name, *counts][:shown])
        rows.append(counts)
        to_read += programs
    totals = [sum(column) for column in zip(*rows, strict=True)]
    print_row(["all", *totals][:shown])
    if args.list:
        print("\n".join(to_read))
    right, _, nearly, *_ = totals
    if right:  # A set may have only wrong programs.
        target("percent of right programs that keep nine tenths", 100 * nearly / right, least=95)


if __name__ == "__main__":
    main()
    sys.exit(bool(missed))
