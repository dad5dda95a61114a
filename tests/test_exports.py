"""Each export, unpacked as its platform does and started by its real entry script."""

import json
import os
import shutil
import sys

import junitparser
import pytest
from corpus import PLAIN
from platforms import SNOOP, as_on_gradescope, github_commands, gitlab_commands, with_python
from support import (
    OPEN_PYTHON,
    ROOT,
    WRONG_PILE,
    cli,
    commit_all,
    git,
    linux_only,
    needs,
    run,
    subcommand,
    write,
)

pytestmark = linux_only


def export(platform, out):
    assert subcommand("export", platform, "--out", out).returncode == 0
    return out


@needs("git")
@pytest.mark.parametrize(
    ("platform", "commands"), [("github", github_commands), ("gitlab", gitlab_commands)]
)
def test_a_wrong_push_fails_and_a_right_one_passes(tmp_path, platform, commands):
    work, remote = export(platform, tmp_path / "work"), tmp_path / "remote.git"
    git(tmp_path, "init", "-q", "--bare", "-b", "main", remote)
    for status, source in ((1, WRONG_PILE.read_text()), (0, PLAIN)):
        write(work / "nim_tree.py", source)
        commit = commit_all(work)
        git(work, "push", "-q", remote, "main")
        git(tmp_path, "clone", "-q", remote, clone := tmp_path / f"clone{status}")
        env = {**with_python(sys.executable), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
        done = run(["bash", "-ec", "\n".join(commands(clone))], env, cwd=clone)
        assert (done.returncode, commit[:10] in done.stdout) == (status, True), done.stderr
        if platform == "gitlab":
            assert junitparser.JUnitXml.fromfile(str(clone / "report.xml")).failures == 3 * status
    if platform == "github":
        assert "[1, 2, 4] belongs" in (tmp_path / "summary").read_text()
    # The grade of record does not listen to the repository's own kit.
    write(work / "nim_tree.py", WRONG_PILE.read_text())
    write(work / ".grader/suite.json", "{}")
    commit_all(work)
    assert "scores 73.5 / 100" in cli(work.as_uri()).stdout


@needs("actionlint")
def test_workflows_pass_actionlint(tmp_path):
    exported = export("github", tmp_path / "work") / ".github/workflows/check.yml"
    done = run(["actionlint", exported, *ROOT.glob(".github/workflows/*.yml")])
    assert done.returncode == 0, done.stdout


@needs("unzip", "cc", "javac", "node")
def test_gradescope(tmp_path):
    base = tmp_path / "autograder"
    base.mkdir()
    assert (
        run(["unzip", export("gradescope", tmp_path / "a.zip"), "-d", base / "source"]).returncode
        == 0
    )
    assert b"nim-solver" not in b"".join(p.read_bytes() for p in base.rglob("*") if p.is_file())
    shutil.copy(base / "source/run_autograder", base)
    env = {**as_on_gradescope(), "AUTOGRADER": str(base)}
    assert run([base / "source/setup.sh"], env).returncode == 0

    def results(files, **more):
        shutil.rmtree(base / "submission", ignore_errors=True)
        (base / "submission").mkdir()
        for name, source in files.items():
            write(base / "submission" / name, source)
        done = run([base / "run_autograder"], env | more)
        result = json.loads((base / "results/results.json").read_text())
        assert (done.returncode == 0) == ("score" in result)
        return result

    assert results({"nim.py": WRONG_PILE.read_text()})["score"] == 73.5
    assert "no program" in results({})["output"]
    snoop = {"nim.py": SNOOP.format(folders=[str(base)]) + PLAIN}
    for without in ("", "landlock", "namespaces"):
        assert results(snoop, GRADER_WITHOUT=without)["score"] == 100
    assert "score" not in results(snoop, GRADER_WITHOUT="landlock,namespaces,user")
    if os.geteuid() == 0 and OPEN_PYTHON:
        only_a_user_id = {
            **with_python(OPEN_PYTHON),
            "GRADER_WITHOUT": "landlock,namespaces,seccomp",
        }
        assert results(snoop, **only_a_user_id)["score"] == 100
    assert "FOUNDTHEANSWERS" in run([sys.executable, base / "submission/nim.py"]).stderr


def test_prairielearn(tmp_path):
    question, base = export("prairielearn", tmp_path / "question"), tmp_path / "grade"
    options = json.loads((question / "info.json").read_text())["externalGradingOptions"]
    assert "{{" not in (question / "question.html").read_text()
    shutil.copytree(question / "tests", base / "tests")
    entry = options["entrypoint"].replace("/grade", str(base), 1)
    snoop = SNOOP.format(folders=[str(base)])
    for source, score in ((snoop + WRONG_PILE.read_text(), 0.735), (PLAIN, 1), ("1 / 0", 0)):
        write(base / "student/nim_tree.py", source)
        assert run([entry], {**with_python(sys.executable), "GRADE": str(base)}).returncode == 0
        assert json.loads((base / "results/results.json").read_text())["score"] == score


def test_classroom50(tmp_path):
    bundle = export("classroom50", tmp_path / "bundle")
    checkout = export("github", tmp_path / "checkout")
    write(checkout / "nim_tree.py", WRONG_PILE.read_text())
    write(checkout / "result.json", '{"score": 100}')
    env = {"CLASSROOM": "cs1", "ASSIGNMENT": "nim", "SUBMISSION_TAG": "submit/1", "COMMIT_URL": "c"}
    assert run([sys.executable, bundle / "autograder.py"], env, cwd=checkout).returncode == 0
    result = json.loads((checkout / "result.json").read_text())
    assert [result[key] for key in ("classroom", "review", "score", "max-score")] == [
        "cs1",
        "c",
        62,
        72,
    ]
    assert [test["test-name"] for test in result["tests"] if not test["passed"]] == [
        "moves",
        "interface",
    ]
