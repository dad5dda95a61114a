"""Grade a whole class. Exit status: 0 done, 1 done but someone has no score, 2 not done.

examples:
  grade class submissions.zip --out results
  grade class repos.txt --exercise week1.yaml --out results --gradebook exported.csv
"""

from __future__ import annotations

import contextlib
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from grader.classroom.gradebook import MovedScore
from grader.classroom.grading import ClassOptions, GradedClass, grade_class
from grader.classroom.publisher import Progress
from grader.classroom.results_folder import ResultsFolder
from grader.classroom.students import StudentStatus
from grader.cli import options
from grader.exercise.locate import locate
from grader.golden import current_suite
from grader.report.inert import inert, visible

_LISTED = 20


def add_arguments(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option(
        "sources", nargs="+", metavar="SOURCE", help="a download, a folder or a list of git URLs"
    )
    option("--out", required=True, type=Path, metavar="DIR", help="where the results go")
    options.add_exercise(parser)
    option(
        "--jobs",
        "-j",
        type=options.positive_number,
        metavar="N",
        help="workers (default: one per core)",
    )
    option("--roster", metavar="CSV", help="list who is missing, and who is unknown")
    option("--gradebook", metavar="CSV", help="the LMS's exported gradebook, to fill in")
    option("--column", metavar="NAME", help="which of its columns gets the scores")
    option("--policy", metavar="YAML", help="deadline, marks and so on (default: DIR/policy.yaml)")
    option("--similar", action="store_true", help="list submissions that look alike")
    option("--past", metavar="DIR", help="compare with these past or public solutions too")
    option("--cluster", metavar="ADDRESS", help="grade on this Dask scheduler's workers")
    option("--regrade", action="store_true", help="grade everyone again, and reuse no result")
    option("--explain", action="store_true", help="search harder for fixes, and write DIR/fixes")
    options.add_unprotected(parser)


def run(args: Namespace) -> int:
    class_options = ClassOptions(
        sources=tuple(args.sources),
        out=args.out,
        suite=current_suite(locate(args.exercise)),
        jobs=args.jobs,
        roster=args.roster,
        gradebook=args.gradebook,
        column=args.column,
        policy=args.policy,
        similar=args.similar,
        past=args.past,
        cluster=args.cluster,
        unprotected=args.unprotected,
        regrade=args.regrade,
        explain=args.explain,
    )
    with _progress_bar() as progress:
        graded = grade_class(class_options, progress, _print_scores_written)
    for disagreement in graded.disagreements:
        print(disagreement.as_text(), end="\n\n")
    if lms := graded.lms_import:
        print(visible(f'Filled in "{lms.heading}" in {graded.folder.lms_import}.'))
        _print_list(f"No sure row in {args.gradebook}", [s.owner.student for s in lms.without_row])
    _print_what_was_found(graded)
    if args.explain:
        print(
            f"Found a fix for {graded.fixes}. The diffs, for staff, are in {graded.folder.fixes}."
        )
    _print_summary(graded)
    statuses = {student.status for student in graded.students}
    return 1 if StudentStatus.NEEDS_ATTENTION in statuses else 0


@contextlib.contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    """Give the function that moves a bar, if there is a terminal to show one."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with contextlib.ExitStack() as stack:
        bar = None

        def advance(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:  # Not sooner: it starts a thread, and workers fork only without one.
                bar = stack.enter_context(tqdm(total=total, unit=" students", leave=False))
            bar.total = total
            bar.update(done - bar.n)

        yield advance


def _print_scores_written(folder: ResultsFolder, moved: list[MovedScore], searched: int) -> None:
    lines = [f"{m.student}: {m.before or 'no score'} -> {m.after or 'no score'}" for m in moved]
    _print_list("Scores that moved", lines, most=len(lines))
    if searched:
        message = f"Wrote {folder.gradebook}. Looking for the lines at fault..."
        print(message, file=sys.stderr, flush=True)


def _print_what_was_found(graded: GradedClass) -> None:
    """Say what was not as the last run left it."""
    if graded.damaged_records:
        print(
            f"The journal {graded.folder.journal} was damaged or cut short. "
            "The work whose results could not be read was graded again."
        )
    heading = "Set aside, because they were edited or an older version wrote them"
    _print_list(heading, graded.folder.set_aside)


def _print_summary(graded: GradedClass) -> None:
    students, folder = graded.students, graded.folder
    print(_tally(graded))
    _print_list("To look at", [f"{s.owner.student}: {s.note}" for s in students if s.note])
    undated = sum(not student.owner.submitted for student in students if student.final)
    if undated and graded.policy.penalises_lateness():
        print(
            f"For {undated} the download has no time. They are on time unless the policy says not."
        )
    print(f"Open {folder.report}. The scores are in {folder.gradebook}.")


def _tally(graded: GradedClass) -> str:
    """Return a line such as "3 students: 2 graded, 1 missing."."""
    counts = Counter(student.status for student in graded.students)
    by_status = ", ".join(f"{count} {status}" for status, count in sorted(counts.items()))
    noun = "student" if len(graded.students) == 1 else "students"
    line = f"{len(graded.students)} {noun}: {by_status}."
    return f"{line} {graded.reused} were unchanged." if graded.reused else line


def _print_list(heading: str, lines: list[str], most: int = _LISTED) -> None:
    if not lines:
        return
    print(f"{heading}:")
    for line in lines[:most]:
        print(f"  - {inert(visible(line))}")
    if len(lines) > most:
        print(f"  - and {len(lines) - most} more")
