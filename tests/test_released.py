"""What an earlier release wrote still opens, and gives the same scores.

Each folder in `released/` was written by the release that it is named after, and is never edited.
"""

import json
import shutil

import pytest
from support import ROOT, cli, subcommand

RELEASES = sorted((ROOT / "tests/released").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def course(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "course")


def results_in(folder):
    """Each student's scores, statuses and hints."""
    results = {}
    for path in folder.glob("students/*.json"):
        result = json.loads(path.read_text())
        results[path.stem] = (
            [result[key] for key in ("schema", "score", "final_score", "skills")],
            [(case["name"], case["status"]) for case in result["cases"]],
            [(problem["hint"] or "").partition(" (")[0] for problem in result["problems"]],
        )
    return results


@pytest.mark.parametrize("name", ["halves", "stats"])
def test_a_class_is_graded_again_into_its_old_folder(course, name):
    graded = course / "graded" / name
    gradebook, results = (graded / "gradebook.csv").read_bytes(), results_in(graded)
    shutil.rmtree(graded / "students")
    done = subcommand("class", course / "handed-in" / name, "-e", course / name, "--out", graded)
    assert (done.returncode, "moved" in done.stdout) == (0, False), done.stdout + done.stderr
    assert (graded / "gradebook.csv").read_bytes() == gradebook
    assert (results_in(graded), len(results)) == (results, 4)


@pytest.mark.parametrize("name", ["halves", "stats"])
def test_old_golden_outputs_are_recorded_again_for_the_same_cases(course, name):
    index = course / name / "exercise.golden/index.json"
    before = json.loads(index.read_text())
    assert subcommand("build", "--check", "-e", course / name).returncode == 1
    done = cli(course / "handed-in" / name / "ada.py", "-e", course / name)
    assert (done.returncode, "Running the reference" in done.stderr) == (0, True)
    assert subcommand("build", "-e", course / name).returncode == 0
    after = json.loads(index.read_text())
    assert (after["draws"], list(after["expected"])) == (before["draws"], list(before["expected"]))
    assert subcommand("build", "--check", "-e", course / name).returncode == 0
