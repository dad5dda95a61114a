"""Times `grade` against gradescope-utils on each kind of work. Exits with 1 if a target is missed.

The last row needs --refactory, a folder that `real_folders.py` has made.
"""

import argparse
import itertools
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import call_workloads as calls
import workloads
import yaml
from measure import interleaved, missed, once, target
from workloads import GRADE, new_text

WORKERS = 2
RUNS_OF_ONE = 61
RUNS_OF_A_CLASS = 3
REAL_STUDENTS = 1252
PEER_PATIENCE = 3  # Seconds that the peer gives a program which hangs.


def one_submission(folder, source):
    """Return the seconds that `grade` and the peer take on a right program."""
    work = folder / "work" / "work.py"

    def timed(argv, expect):
        work.write_text(new_text(source))
        return once(argv, folder, expect)

    times = interleaved(
        RUNS_OF_ONE,
        grade=lambda: timed([GRADE, work, "-e", "exercise.yaml"], "100 / 100"),
        peer=lambda: timed([sys.executable, "gradescope.py", work], '"passed"'),
    )
    return times["grade"][0], times["peer"][0]


def grade_class(folder, texts):
    """Grade the programs from a Canvas zip, with every report. Return seconds and megabytes."""
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, text in enumerate(texts):
            archive.writestr(f"student{number}_{number}_{number}_work.py", text)
    shutil.rmtree(folder / "out", ignore_errors=True)
    argv = [GRADE, "class", "class.zip", "-e", "exercise.yaml", "--out", "out", "--jobs", WORKERS]
    measured = once(argv, folder, f"{len(texts)} student")
    assert b"needs-attention" not in (folder / "out" / "gradebook.csv").read_bytes()
    return measured


def peer_class(folder, texts):
    """Run the peer's test file on each program, as many at a time as `grade` has workers."""

    def run(path):
        argv = [sys.executable, "gradescope.py", path]
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with subprocess.Popen(argv, cwd=folder, **quiet) as child:
            # A timeout in `wait` would poll, and cost the peer up to 50 ms a program.
            timer = threading.Timer(PEER_PATIENCE, child.kill)
            timer.start()
            child.wait()
            timer.cancel()

    paths = [folder / "work" / f"{number}.py" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    started = time.perf_counter()
    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(run, paths))
    return time.perf_counter() - started, 0


def without_advice(folder):
    exercise = folder / "exercise.yaml"
    exercise.write_text(yaml.safe_dump({**yaml.safe_load(exercise.read_text()), "advice": False}))


def whole_class(folder, texts, runs=RUNS_OF_A_CLASS):
    """Return the seconds that `grade class` takes, the peer's, and ours with advice.

    The peer gives none, so it is switched off for the first.
    """
    grade_class(folder, texts[:1])  # Records the golden outputs, as the peer's have been.
    advising, _ = grade_class(folder, texts)
    without_advice(folder)
    grade_class(folder, texts[:1])
    times = interleaved(
        runs,
        warm_up=False,
        grade=lambda: grade_class(folder, texts),
        peer=lambda: peer_class(folder, texts),
    )
    return times["grade"][0], times["peer"][0], advising


def students(source, mistakes, count):
    """Return distinct programs, of which every third has one of the mistakes."""
    wrong = itertools.cycle(source.replace(*mistake) for mistake in mistakes)
    return [new_text(source if n % 3 else next(wrong)) for n in range(count)]


def one_with_dialogues(folder, _args):
    workloads.set_up(folder, workloads.TWENTY_CASES)
    return one_submission(folder, None)


def one_with_calls(count):
    def measure(folder, args):
        calls.set_up(folder, calls.PLAIN, calls.plain_calls(count, args.seed), args.hidden)
        return one_submission(folder, calls.PLAIN)

    return measure


def one_with_pandas(folder, args):
    calls.set_up(folder, calls.PANDAS, calls.pandas_calls(20, args.seed), args.hidden)
    return one_submission(folder, calls.PANDAS)


def class_with_dialogues(folder, _args):
    workloads.set_up(folder, workloads.FIVE_CASES)
    return whole_class(folder, [new_text() for _ in range(1000)])


def class_with_calls(folder, args):
    calls.set_up(folder, calls.PLAIN, calls.plain_calls(50, args.seed), args.hidden)
    return whole_class(folder, students(calls.PLAIN, calls.PLAIN_MISTAKES, 1000))


def class_with_pandas(folder, args):
    calls.set_up(folder, calls.PANDAS, calls.pandas_calls(10, args.seed), args.hidden)
    return whole_class(folder, students(calls.PANDAS, calls.PANDAS_MISTAKES, 100))


def real_class(folder, args):
    """Draw the students from all the questions, and add up the times of their classes."""
    programs = sorted(args.refactory.glob("*/*/*.py"))
    drawn = random.Random(args.seed).sample(programs, REAL_STUDENTS)
    times = []
    for task in sorted({path.parent.parent for path in drawn}):
        own = folder / task.name
        shutil.copytree(task, own, ignore=shutil.ignore_patterns("right", "wrong"))
        exercise = yaml.safe_load((task / "exercise.yaml").read_text())
        reference = (task / exercise["reference"]).read_text()
        texts = [case["call"] for case in exercise["cases"]]
        calls.set_up_peer(own, reference, texts, exercise.get("setup", ""))
        sources = [path.read_text("utf-8") for path in drawn if task in path.parents]
        times.append(whole_class(own, sources, runs=1))
    return tuple(map(sum, zip(*times, strict=True)))


# Each with how many times as fast as the peer `grade` must be, and the goal.
ROWS = {
    "One submission, 20 dialogues": (one_with_dialogues, 3, 4),
    "One submission, 20 calls": (one_with_calls(20), 0.8, 1.5),
    "One submission, 500 calls": (one_with_calls(500), 0.8, 2),
    "One submission, 20 calls that use pandas": (one_with_pandas, 0.9, 1),
    "A class of 1,000, 5 dialogues": (class_with_dialogues, 6, 10),
    "A class of 1,000, 50 calls": (class_with_calls, 4, 10),
    "A class of 100, 10 calls that use pandas": (class_with_pandas, 3, 10),
    "A real class of 1,252": (real_class, 1.5, 3),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--refactory", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=0, help="draws other calls and students")
    parser.add_argument("--hidden", action="store_true", help="hide a fifth of the made-up calls")
    parser.add_argument("--only", default="", metavar="TEXT", help="rows with this in their name")
    args = parser.parse_args()
    table = [
        "| Work | `grade` | Peer | Times as fast | Needed | Goal | With advice |",
        "|---|" + "---:|" * 6,
    ]
    for name, (measure, needed, goal) in ROWS.items():
        if args.only not in name or (measure is real_class and not args.refactory):
            continue
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs, *advising = measure(Path(folder), args)
        target(name, theirs / ours, least=needed)
        cells = f"{ours:.3g} s | {theirs:.3g} s | {theirs / ours:.2f} | {needed} | {goal} | "
        cells += "".join(f"{seconds:.3g} s" for seconds in advising)
        table.append(f"| {name} | {cells} |")
    print("\n".join(table))


if __name__ == "__main__":
    main()
    sys.exit(bool(missed))
