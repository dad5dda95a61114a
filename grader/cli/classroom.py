"""Grade a whole class. Exit status: 0 done, 1 done but someone has no score, 2 not done.

examples:
  grade class submissions.zip --out results
  grade class repos.txt --exercise week1.yaml --out results --gradebook exported.csv
  grade class --out results --marks marks.csv

A rerun takes the sources and options that it is not given from the last run into DIR.
"""

import contextlib
import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

lazy from tqdm import tqdm

from grader.classroom.gradebook import MovedScore
from grader.classroom.grading import ClassOptions, GradedClass, grade_class
from grader.classroom.notes import GUIDANCE, Concern
from grader.classroom.options import REMEMBERED, remembered
from grader.classroom.publisher import Progress
from grader.classroom.results_folder import ResultsFolder
from grader.classroom.students import Student, StudentStatus
from grader.cli import options
from grader.errors import GraderError
from grader.exercise.locate import DEFAULT, locate
from grader.golden import current_suite
from grader.report.inert import inert, visible

_LISTED = 20


def add_arguments(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option(
        "sources", nargs="*", metavar="SOURCE", help="a download, a folder or a list of git URLs"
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
    option("--marks", action="append", default=[], metavar="CSV", help="import marks and comments")
    option("--forget", action="store_true", help="take nothing from the last run's command")
    options.add_unprotected(parser)


def run(args: Namespace) -> int:
    chosen = _with_remembered(args)
    class_options = ClassOptions(
        out=args.out,
        suite=current_suite(locate(chosen.pop("exercise", DEFAULT))),
        jobs=args.jobs,
        cluster=args.cluster,
        unprotected=args.unprotected,
        regrade=args.regrade,
        marks=tuple(args.marks),
        **chosen,
    )
    with _progress_bar() as progress:
        graded = grade_class(class_options, progress, _print_scores_written)
    for disagreement in graded.disagreements:
        print(disagreement.as_text(), end="\n\n")
    if lms := graded.lms_import:
        print(visible(f'Filled in "{lms.heading}" in {graded.folder.lms_import}.'))
        without_row = [student.owner.student for student in lms.without_row]
        _print_list(f"No sure row in {class_options.gradebook}", without_row)
    _print_what_was_found(graded)
    if class_options.explain:
        print(
            f"Found a fix for {graded.fixes}. The diffs, for staff, are in {graded.folder.fixes}."
        )
    _print_summary(graded)
    statuses = {student.status for student in graded.students}
    return 1 if StudentStatus.NEEDS_ATTENTION in statuses else 0


def _with_remembered(args: Namespace) -> dict[str, Any]:
    """Return the options that a folder remembers: as they are given, or else as they were."""
    given = {name: getattr(args, name) for name in REMEMBERED} | {"sources": tuple(args.sources)}
    given = {name: value for name, value in given.items() if value}
    if not hasattr(args, "has_exercise"):
        del given["exercise"]
    last = {} if args.forget else remembered(ResultsFolder(args.out))
    if args.gradebook and not _is_same(args.gradebook, last.get("gradebook")):
        last.pop("column", None)
    if taken := {name: value for name, value in last.items() if name not in given}:
        words = [*taken.pop("sources", ())]
        words += [f"--{n}" if value is True else f"--{n} {value}" for n, value in taken.items()]
        print(visible(f"As in the last run (or add --forget): {' '.join(words)}"), file=sys.stderr)
    if "sources" not in last | given:
        raise GraderError(f"Say what to grade: no run into {args.out} has left its sources there.")
    return last | given


def _is_same(path: str, other: str | None) -> bool:
    return os.path.realpath(path) == os.path.realpath(other or "")


@contextlib.contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    """Give the function that moves a bar, if there is a terminal to show one."""
    if not sys.stderr.isatty():
        yield None
        return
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
    for sheet in graded.sheets:
        unread = f" These columns were not read: {', '.join(sheet.unread)}." if sheet.unread else ""
        print(visible(f"{sheet.path} has new marks or comments for {sheet.students}.{unread}"))
        _print_list("It replaces these marks (the review's History can undo that)", sheet.replaced)
    _print_list(f"Kept in {graded.folder.marks}, but not used", graded.unused)


def _print_summary(graded: GradedClass) -> None:
    students, folder = graded.students, graded.folder
    print(_tally(graded))
    notes = ((student.owner.student, _note_to_print(student)) for student in students)
    _print_list("To look at", [f"{name}: {note}" for name, note in notes if note])
    if unmarked := sum(bool(student.final and student.final.unmarked) for student in students):
        left_out = ", and so left out of the LMS import" if graded.lms_import else ""
        print(f"Not marked yet{left_out}: {unmarked}.")
    undated = sum(not student.owner.submitted for student in students if student.final)
    if undated and graded.policy.deadlines.penalises_lateness():
        print(
            f"For {undated} the download has no time. They are on time unless the policy says not."
        )
    print(f"Open {folder.report}. The scores are in {folder.gradebook}.")
    print(f"To mark and comment: grade review {folder.path}")


def _note_to_print(student: Student) -> str:
    """Return what must be settled. Marks still to give would drown the rest, and are counted."""
    open_notes = (note for note in student.notes if GUIDANCE[note.concern].is_open)
    return " ".join(note.text for note in open_notes if note.concern is not Concern.UNMARKED)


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
