"""See how well the cases tell right programs from wrong ones. Exit status: 0 clean, 1 not.

examples:
  grade audit --exercise week1.yaml
  grade audit --exercise week1.yaml submissions.zip
"""

from __future__ import annotations

import contextlib
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from grader.audit import Audit, audit
from grader.classroom.sources import discover
from grader.cli import options
from grader.errors import GraderError, SubmissionError
from grader.exercise.locate import locate
from grader.exercise.model import Exercise
from grader.golden.assemble import joined
from grader.golden.builder import Builder
from grader.golden.drawings import unseen_drawing
from grader.intake.choose import answer_to
from grader.languages.notebook_script import place_of
from grader.languages.python import is_notebook
from grader.model.program import Program
from grader.report.inert import inert
from grader.suite import Suite
from grader.suite.case import Case


def add_arguments(parser: ArgumentParser) -> None:
    about = "real submissions, in any form that `grade class` takes"
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help=about)
    options.add_exercise(parser)
    options.add_unprotected(parser)


def run(args: Namespace) -> int:
    builder = Builder(locate(args.exercise))
    builder.check_libraries()
    suites = builder.suites()
    whole = joined(builder.file, suites)
    submissions = _load_submissions(args.sources, whole) if args.sources else {}
    is_clean = True
    for exercise, suite in zip(builder.file.exercises, suites, strict=True):
        programs = submissions
        if exercise.question:
            print(f"Question {exercise.question}\n")
            programs = _answers(submissions, suite)
        found = audit(exercise, suite, programs, trusted=args.unprotected)
        if warning := unseen_drawing(exercise, suite):
            print(inert(f"FAIL {warning}"))
            is_clean = False
        print(inert("\n".join(_report(found, exercise, len(programs)))), end="\n\n")
        is_clean &= found.clean
    print(f"The audit is {'clean' if is_clean else 'not clean'}.")
    return 0 if is_clean else 1


def _answers(submissions: dict[str, Program], question: Suite) -> dict[str, Program]:
    """Return the programs of those who have handed one in for this question."""
    answers = {}
    for student, submission in submissions.items():
        with contextlib.suppress(SubmissionError):
            answers[student] = answer_to(question, dict(submission.files))
    return answers


def _load_submissions(sources: list[str], suite: Suite) -> dict[str, Program]:
    """Return each student's program by name, and warn of those that cannot be loaded."""
    submissions = {}
    for handin in discover(sources, suite):
        try:
            submissions[f"{handin.student} {handin.id}".strip()] = handin.load(suite, "")
        except GraderError as error:
            print(inert(f"Left out {handin.student}: {error}"), file=sys.stderr)
    return submissions


def _report(found: Audit, exercise: Exercise, submitted: int) -> Iterator[str]:
    """Yield the lines of the audit's report."""
    for holds, message in found.expectations:
        yield f"{'ok  ' if holds else 'FAIL'} {message}"
    yield ""
    yield from _on_unreached_lines(found, exercise)
    yield from _on_mutants(found, exercise)
    if submitted:
        yield f"\n{found.passing} of {submitted} submissions earn full marks."
        for name, case in found.disagreeing:
            yield f"FAIL {name} differs from the reference on {_as_yaml(case, exercise)}"
    yield from _on_new_cases(found, exercise)


def _place(file: str, line: int, exercise: Exercise) -> str:
    place = (is_notebook(file) and place_of(exercise.reference.files[file], line)) or f"line {line}"
    return f"{file}, {place}" if exercise.suite.is_project else str(place)


def _on_unreached_lines(found: Audit, exercise: Exercise) -> Iterator[str]:
    if found.unreached is None:
        yield "Unreached lines are found for Python only."
    elif found.unreached:
        yield "No case reaches these lines:"
        yield from (
            f"  {_place(file, line, exercise)}: {text}" for file, line, text in found.unreached
        )
    else:
        yield "The cases reach every line."


def _on_mutants(found: Audit, exercise: Exercise) -> Iterator[str]:
    yield f"\nThe cases catch {found.mutants - len(found.survivors)} of {found.mutants} mutants."
    for mutant, case in found.survivors:
        if case:
            place = _place(mutant.file, mutant.line, exercise)
            yield f"FAIL {place}: {mutant.change} passes, and is wrong"
    if unexposed := [mutant for mutant, case in found.survivors if not case]:
        yield f"Not exposed by {found.searched} more inputs, so right or in need of a new case:"
        yield from (f"  {_place(m.file, m.line, exercise)}: {m.change}" for m in unexposed)


def _on_new_cases(found: Audit, exercise: Exercise) -> Iterator[str]:
    cases = [case for _, case in (*found.survivors, *found.disagreeing) if case]
    if cases:
        yield "\nIf these inputs are within the assignment, add them to `cases`:"
        yield from dict.fromkeys(f"  - {_as_yaml(case, exercise)}" for case in cases)


def _as_yaml(case: Case, exercise: Exercise) -> str:
    """Return a case as one line of an exercise file."""
    inputs, skills = case.inputs, case.scoring.skills
    uses_chance = any(b"random" in text for text in exercise.reference.files.values())
    keys = {
        **case.kind.as_keys(),
        "input": inputs.lines,
        "args": inputs.args,
        "files": dict(inputs.files),
        "writes": case.writes,
        "raises": str(case.raises) if case.golden.crash else "",
        "exit": case.golden.exit_status,
        "seed": inputs.seed if uses_chance else 0,
        "skills": skills if len(skills) < len(exercise.suite.skills) else (),
    }
    written = [f"{key}: {json.dumps(value)}" for key, value in keys.items() if value]
    return f"{{{', '.join(written) or 'input: []'}}}"
