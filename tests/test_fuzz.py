"""Seeded garbling of what we parse. GRADER_FUZZ_ROUNDS makes it run longer."""

import json
import os
import random
from collections import Counter

import pytest
from support import ROOT, python_program, write

from grader.classroom.marking.marks import Marks, Sort
from grader.classroom.marking.sheet import read_sheet
from grader.classroom.owner import Owner
from grader.classroom.people import people_in
from grader.classroom.policy import Policy
from grader.classroom.scorer import Scorer
from grader.classroom.table import read_table
from grader.errors import GraderError
from grader.exercise.load import load
from grader.exercise.locate import locate
from grader.golden import current_suite
from grader.golden.generate import Generator
from grader.grading import assess
from grader.model.transcript import END_OF_INPUT, Crash, Frame, Stop
from grader.report import FORMATS, View, writer
from grader.run.self_report import read_report

ROUNDS = range(int(os.environ.get("GRADER_FUZZ_ROUNDS", "60")))
SCRAPS = [
    *"[](){}|+\\-,;:'\"$&*!? \t\n\n\x1b\0\u2502\xe9",
    "MAX",
    "1",
    "[1, 2]",
    "\n\\-",
    "\n  + ",
    "- ",
]


def garbled(text, rng):
    pieces = list(text)
    for _ in range(rng.randint(0, 4)):
        at = rng.randrange(len(pieces) + 1)
        pieces[at : at + rng.choice([0, 1, 3, 30, 999])] = rng.choices(SCRAPS, k=rng.randint(0, 3))
    return "".join(pieces)


def garbled_value(value, rng):
    report = bytes(4) + b"value\0" + garbled(json.dumps(value.as_table()), rng).encode()
    return read_report(report[:4] + b"SEAL" + report[4:] + b"SEAL", "SEAL", {}).value


def garbled_run(case, rng):
    run = rng.choice(case.expected)[0]
    turns = rng.choice([len(run.typed)] * 3 + [rng.randint(0, len(run.typed))])
    printed, typed = (*run.printed[:turns], run.printed[-1]), run.typed[:turns]
    extra = turns == len(run.typed) and END_OF_INPUT not in typed and rng.random() < 0.3
    if extra:
        printed, typed = (*printed, rng.choice(printed)), (*typed, "")
    ahead = not extra and rng.random() < 0.1
    if ahead:
        printed, typed = ("".join(printed),), ()
    frames = (Frame("w.py", 1, "f", "x"),) * rng.randint(0, 1)
    return run._replace(
        printed=tuple(garbled(text, rng) for text in printed),
        typed=typed,
        asked_extra=extra,
        typed_ahead=ahead,
        stop=rng.choice([None] * 20 + [stop for stop in Stop if extra or stop is not Stop.WAITING]),
        crash=rng.choice(
            [None] * 6 + [Crash((rng.choice(["ValueError", "NameError"]),), "", frames)]
        ),
        value=run.value and garbled_value(run.value, rng),
        arguments=run.arguments and garbled_value(run.arguments, rng),
    )


@pytest.mark.parametrize("name", ["nim-tree", "nim-solver", "lookahead", "examples/retry_loop"])
def test_any_transcript_gets_a_score_and_a_report(name):
    suite = current_suite(locate(str(ROOT / name) if "/" in name else name))
    suite = suite._replace(cases=tuple(case for case in suite.cases if case.size()[1] < 2000))
    for seed in ROUNDS:
        rng = random.Random(seed)
        result = assess(python_program(""), suite, [garbled_run(case, rng) for case in suite.cases])
        assert 0 <= result.score <= result.max_score, seed
        assert writer(rng.choice(list(FORMATS))).write(result.for_students(), View(diff=True))


def test_any_exercise_file_loads_or_is_explained(tmp_path):
    text = (ROOT / "cases/nim-solver.yaml").read_text("utf-8").replace("../", f"{ROOT.as_posix()}/")
    outcomes = set()
    for seed in ROUNDS:
        path = write(tmp_path / "exercise.yaml", garbled(text, random.Random(seed)).encode())
        try:
            outcomes.add(bool(load(str(path), lambda _: Generator({})).exercises))
        except GraderError as error:
            outcomes.add("exercise.yaml" in str(error) and "explained")
    assert outcomes == {True, "explained"}


def test_a_table_keeps_its_people_or_is_explained(tmp_path):
    """Only the rows after Ada's are garbled, so she must come through whenever the table is read."""
    start = 'Student;ID;Quiz (1)\nPoints Possible;;5\n"King, Ada";11;2,5\n'
    outcomes = Counter()
    for seed in ROUNDS:
        rest = garbled('Bo Li;12;\n"Roy, Zoë";13;4\n', random.Random(seed))
        path = write(tmp_path / "book.csv", (start + rest).encode())
        try:
            outcomes[people_in(read_table(str(path)))[0].name] += 1
        except GraderError as error:
            outcomes["book.csv" in str(error) and "explained"] += 1
    assert outcomes.keys() <= {"King, Ada", "explained"}
    assert outcomes["King, Ada"] > len(ROUNDS) / 2


def test_a_sheet_gives_marks_in_range_or_is_explained(tmp_path, nim):
    policy = Policy(str(write(tmp_path / "policy.yaml", "by_hand: {style: 10}")), nim, Marks())
    scorer = Scorer(policy, [Owner("ada", "11"), Owner("bo", "12")])
    text = 'student,id,style,comment\nada,11,7.5,"Good, but long."\nbo,12,3,\n'
    outcomes = Counter()
    for seed in ROUNDS:
        path = write(tmp_path / "marks.csv", garbled(text, random.Random(seed)).encode())
        try:
            edits = read_sheet(str(path), str(tmp_path), scorer).edits
        except GraderError as error:
            outcomes["marks.csv" in str(error) and "explained"] += 1
            continue
        marks = [held.value["value"] for key, held in edits.items() if key.sort is Sort.MARK]
        assert all(0 <= mark <= 10 for mark in marks), seed
        outcomes[f"{len(marks)} marks"] += 1
    assert {"2 marks", "explained"} <= outcomes.keys()
    assert False not in outcomes
