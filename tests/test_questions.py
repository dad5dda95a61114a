"""Assignments of several questions."""

import csv
import io
import json
import sys

import pytest
from support import (
    built,
    cli,
    cli_json,
    graded_in,
    linux_only,
    make_exercise,
    needs,
    run,
    subcommand,
    write,
    write_zip,
)

from grader.errors import ExerciseError
from grader.intake import load_submission

A = "print(int(input()) * 2)\n"
B = "def f(n):\n    # BEGIN SOLUTION\n    return n + 1\n    # END SOLUTION\n"
YAML = """
advice: false
questions:
  a: {points: 30, reference: a.py, cases: [{input: [2]}, {input: [55], hidden: true}]}
  b: {points: 70, reference: b.py, cases: [{call: f(2)}, {call: f(9)}]}
"""
MY_A, MY_B = "n = int(input())\nprint(n + n)\n", "def f(n):\n    return 1 + n\n"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return built(make_exercise(tmp_path_factory.mktemp("ex"), YAML, "", a_py=A, b_py=B))


def graded(made, work):
    suite = made.suite
    return graded_in(suite, load_submission(str(work), suite))


def handed_in(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder


@pytest.mark.parametrize(("files", "scores", "is_flagged"), [
    ({"a.py": MY_A, "b.py": MY_B}, [30, 70], False),
    ({"one/A (1).py": MY_A, "two/b-2.py": MY_B}, [30, 70], False),
    ({"a.py": MY_A, "b.py": "def f(n) oops"}, [30, 0], False),
    ({"a.py": "while True: pass", "b.py": MY_B}, [0, 70], False),
    ({"b.py": MY_B}, [0, 70], False),
    ({"a.py": MY_A, "second.py": MY_B}, [30, 0], True),
    ({"a.py": b"%PDF-1.4", "b.py": MY_B}, [0, 70], True),
    ({"a.py": MY_A, "x/b.py": MY_B, "y/b.py": MY_B + "f(1)"}, [30, 0], True),
])  # fmt: skip
def test_a_file_costs_only_its_question(made, tmp_path, files, scores, is_flagged):
    result = cli_json(write_zip(tmp_path / "work.zip", files), "-e", made.path)
    assert [(s["name"], s["score"]) for s in result["skills"]] == list(
        zip("ab", scores, strict=True)
    )
    assert (result["score"], result["max_score"]) == (sum(scores), 100)
    assert bool(result["needs_review"]) == is_flagged
    assert "55" not in json.dumps(result)


def test_without_any_of_its_files_nothing_is_graded(made, tmp_path):
    done = cli(write(tmp_path / "work.py", MY_A), "-e", made.path)
    assert (done.returncode, "no file called a.py" in done.stderr) == (2, True)


def test_numbered_files_are_not_copies_of_each_other(tmp_path):
    yaml = YAML.replace("a.py", "a.py, file: q-1.py").replace("b.py", "b.py, file: q-2.py")
    made = make_exercise(tmp_path / "ex", yaml, "", a_py=A, b_py=B)
    names = {"ada_101_5001_q-1.py": MY_A, "ada_101_5002_q-2.py": MY_B, "bo_102_5003_q-2-1.py": MY_B}
    assert (
        cli(
            "class",
            write_zip(tmp_path / "canvas.zip", names),
            "-e",
            made.path,
            "--out",
            tmp_path / "out",
        ).returncode
        == 0
    )
    rows = list(
        csv.DictReader((tmp_path / "out/gradebook.csv").read_text("utf-8-sig").splitlines())
    )
    assert [(row["student"], row["score"], row["a"], row["b"]) for row in rows] == [
        ("ada", "100", "30", "70"),
        ("bo", "70", "0", "70"),
    ]


def test_the_kit_checks_all_or_one(made, tmp_path):
    kit = tmp_path / "kit"
    assert subcommand("kit", "-e", made.path, "--out", kit).returncode == 0
    assert "NotImplementedError" in (kit / "b.py").read_text()
    assert "input 55" not in (kit / ".grader/suite.json").read_text()
    write(kit / "b.py", MY_B)

    def check(*args):
        return run([sys.executable, "-S", "check.py", *args], cwd=kit)

    assert "70 / 85" in check().stdout
    assert [
        check(*args).returncode
        for args in (["--question", "B"], ["b.py"], ["a.py"], ["--case", "f(9)"])
    ] == [0, 0, 1, 0]
    assert "There are: a, b." in check("--question", "c").stderr


def test_building_keeps_each_question_and_drops_an_old_one(exercise):
    made = exercise(YAML, "", a_py=A, b_py=B)
    assert subcommand("build", "-e", made.path).returncode == 0
    assert subcommand("build", "--check", "-e", made.path).returncode == 0
    write(made.path, YAML.replace("  a:", "  first:"))
    assert subcommand("build", "--check", "-e", made.path).returncode == 1
    assert subcommand("build", "-e", made.path).returncode == 0
    assert sorted(path.parent.name for path in made.folder.glob("*.golden/*/index.json")) == [
        "b",
        "first",
    ]


def test_a_question_uses_the_students_own_answer_to_another(tmp_path):
    yaml = "questions:\n  a: {reference: a.py, cases: [{call: f(1)}]}\n  b: {reference: b.py, cases: [{call: g(1)}]}"
    uses = (
        "from a import f\ndef g(n):\n    # BEGIN SOLUTION\n    return f(f(n))\n    # END SOLUTION\n"
    )
    made = make_exercise(tmp_path / "ex", yaml, "", a_py="def f(n): return n + 41", b_py=uses)
    assert subcommand("kit", "-e", made.path, "--out", tmp_path / "kit").returncode == 0
    assert (tmp_path / "kit/a.py").read_text() == ""
    assert graded(made, handed_in(tmp_path / "1", {"b.py": uses})).score == 0
    both = {"b.py": uses, "a.py": "f = lambda n: 41 + n"}
    assert graded(made, handed_in(tmp_path / "2", both)).score == 100


def test_points_are_shared_exactly(tmp_path):
    question = "{reference: a.py, file: %s.py, cases: [{input: [1]}]}"
    yaml = "questions:\n" + "".join(f"  {name}: {question % name}\n" for name in "xyz")
    made = make_exercise(tmp_path / "ex", yaml, "", a_py=A)
    result = cli_json(
        handed_in(tmp_path / "work", {f"{name}.py": MY_A for name in "xyz"}), "-e", made.path
    )
    assert ([s["score"] for s in result["skills"]], result["score"]) == ([33.33, 33.34, 33.33], 100)


def test_skills_share_their_questions_points(tmp_path):
    yaml = YAML.replace(
        "cases: [{call: f(2)}, {call: f(9)}]",
        "skills: {small: 1, large: 3}, cases: [{call: f(2), skills: small}, {call: f(9), skills: large}]",
    )
    made = make_exercise(tmp_path / "ex", yaml, "", a_py=A, b_py=B)
    result = cli_json(
        write(tmp_path / "b.py", "def f(n): return 3"), "-e", made.path, "--question", "b"
    )
    assert [tuple(skill.values()) for skill in result["skills"]] == [
        ("b: small", 17.5, 17.5),
        ("b: large", 0, 52.5),
    ]


@linux_only
@needs("cc")
def test_each_question_may_be_in_another_language(made, tmp_path):
    in_c = '#include <stdio.h>\nint main(){int n; scanf("%d", &n); printf("%d\\n", 2 * n);}'
    assert graded(made, handed_in(tmp_path / "work", {"a.c": in_c, "b.py": MY_B})).score == 100


def test_the_audit_takes_each_question(made, tmp_path):
    lucky = "def f(n): return {2: 3, 9: 10}.get(n)"
    done = cli(
        "audit",
        handed_in(tmp_path / "class", {"ada/b.py": lucky, "bo/a.py": MY_A}),
        "-e",
        made.path,
    )
    first, second = done.stdout.split("Question b")
    assert ("FAIL ada" in first, "FAIL ada" in second, done.returncode) == (False, True, 1)


@linux_only
def test_an_export_grades_all_questions(made, tmp_path):
    assert (
        subcommand(
            "export", "gradescope", "-e", made.path, "--out", tmp_path / "box/source"
        ).returncode
        == 0
    )
    handed_in(tmp_path / "box/submission", {"a.py": MY_A})
    assert (
        run(
            ["bash", tmp_path / "box/source/run_autograder"], {"AUTOGRADER": str(tmp_path / "box")}
        ).returncode
        == 0
    )
    results = json.loads((tmp_path / "box/results/results.json").read_text())
    assert (results["score"], "no file called b.py" in results["tests"][1]["output"]) == (30, True)


@pytest.mark.parametrize(("old", "new", "message"), [
    ("b.py", "b.py, file: A.py", "the questions a and b both have a file called A.py"),
    ("points: 70, ", "", "question b needs `points`"),
    ("questions:", "cases: [{}]\nquestions:", "`cases` belongs inside a question"),
    ("reference: b.py, ", "", "line 5: `reference` is missing"),
    ("  b:", "  ../b:", "a question's name has"),
    ("  b:", "  A:", "two questions are called"),
])  # fmt: skip
def test_a_bad_assignment_is_explained(exercise, old, new, message):
    with pytest.raises(ExerciseError) as error:
        _ = exercise(YAML.replace(old, new), "", a_py=A, b_py=B).suite
    assert message in str(error.value)


USES_B = (
    "from b import f\ndef g(n):\n    # BEGIN SOLUTION\n    return f(f(n))\n    # END SOLUTION\n"
)
MY_C, WRONG_B = "from b import f\ng = lambda n: f(n + 1)\n", "def f(n): return 0\n"
NEW_B = "def f(n):\n    raise NotImplementedError  # Replace this line with your code.\n"
LINKED = """
advice: false
questions:
  b: {points: 10, reference: b_sol.py, file: b.py, cases: [{call: f(2)}]}
  c: {points: 20, reference: c.py, cases: [{call: g(2)}]}
  d: {points: 40, reference: d.py, setup: from b import f, cases: [{call: h(f(2))}]}
"""
B_NOTEBOOK = json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": MY_B}]})
MY_D = "h = lambda n: -n\n"


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linked")
    return make_exercise(folder, LINKED, "", b_sol_py=B, c_py=USES_B, d_py="def h(n): return -n")


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


@pytest.mark.parametrize(("files", "score", "is_flagged"), [
    ({"B (1).py": MY_B, "c.py": MY_C, "d.py": MY_D}, 70, False),
    ({"b.py": NEW_B, "b.ipynb": B_NOTEBOOK, "c.py": MY_C, "d.py": MY_D}, 70, False),
    ({"1/b.py": MY_B, "2/c.py": MY_C, "3/d.py": MY_D}, 70, False),
    ({"b.py": NEW_B, "Copy of b.py": MY_B, "c_ada.py": MY_C, "d.py": "", "d-Copy1.py": MY_D}, 70, False),
    ({"b.py": NEW_B, "mine.py": MY_B}, 0, True),
    ({"b.py": NEW_B, "test_b.py": MY_B}, 0, True),
    ({"b.py": NEW_B, "b_one.py": MY_B, "b_two.py": WRONG_B}, 0, True),
    ({"b.py": "from mine import f", "mine.py": MY_B, "d.py": ""}, 10, False),
    ({"b.py": MY_B, "old/b.py": WRONG_B, "c.py": MY_C, "d.py": MY_D}, 60, True),
    ({"all.zip": zipped({"w/b.py": WRONG_B, "w/c.py": MY_C, "w/d.py": MY_D}), "b.py": MY_B}, 70, False),
    ({"all.zip": b"PK broken", "b.py": MY_B}, 10, True),
])  # fmt: skip
def test_each_answer_is_found_and_can_be_imported(linked, tmp_path, files, score, is_flagged):
    result = graded(linked, write_zip(tmp_path / "work.zip", files))
    assert (result.score, bool(result.review)) == (score, is_flagged)


def test_a_starter_cannot_import_an_answer_by_the_instructors_name(tmp_path):
    uses = USES_B.replace("from b ", "from b_sol ")
    made = make_exercise(tmp_path, LINKED, "", b_sol_py=B, c_py=uses, d_py=MY_D)
    done = subcommand("build", "-e", made.path)
    assert (done.returncode, "Import b instead" in done.stderr) == (2, True)


def test_the_check_of_one_file_knows_its_question(tmp_path):
    yaml = LINKED + "  e: {points: 5, reference: e.py, cases: [{input: [1], hidden: true}]}"
    made = make_exercise(tmp_path / "ex", yaml, "", b_sol_py=B, c_py=USES_B, d_py=MY_D, e_py=A)
    kit = tmp_path / "kit"
    assert subcommand("kit", "-e", made.path, "--out", kit).returncode == 0
    assert ((kit / "b.py").read_text(), (kit / "d.py").read_text()) == (NEW_B, "")
    handed_in(kit, {"b_ada.py": MY_B, "d.py": MY_D, "try.py": MY_C})

    def check(*args):
        return run([sys.executable, "-S", "check.py", *args], cwd=kit)

    asked = (["b_ada.py"], ["d.py"], ["try.py", "--question", "c"], ["b.py"])
    assert [check(*args).returncode for args in asked] == [0, 0, 0, 1]
    assert "Question e cannot be checked here" in check("e.py").stderr
