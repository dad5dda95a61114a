"""Nothing of the user's is lost, nothing private goes out, and no stale result is used."""

import argparse
import json
import os
import pickle
import shutil
import site
import socket
import subprocess
import sys
import zipfile

import pytest
from support import ROOT, cli, commit_all, git, linux_only, needs, run, subcommand, write, write_zip
from test_class import DASK_ON_LOOPBACK

from grader import storage
from grader.classroom.grading import ClassOptions, grade_class
from grader.classroom.installed import installed_digest
from grader.cli import new
from grader.compare.checker import Checker
from grader.errors import GraderError
from grader.exercise.regions import first_marker
from grader.languages.custom import CustomLanguage
from grader.languages.python import PYTHON
from grader.outputs import Outputs
from grader.outputs.report_file import write_report

CASES = "advice: false\ncases:\n  - input: [3]\n  - {input: [777123], hidden: true}\n"
SQUARE = "# Square it.\n# BEGIN SOLUTION\nprint(int(input()) ** 2)\n# END SOLUTION\n"
REGION = "def scale(n):\n    # BEGIN SOLUTION\n    return n * 4242\n    # END SOLUTION\n"


@pytest.fixture
def made(exercise):
    return exercise(CASES, SQUARE)


@pytest.fixture
def options(made, tmp_path):
    write(tmp_path / "class/ada.py", "print(int(input()) ** 2)")
    write(tmp_path / "class/bo.py", "input(); print(9)")
    return ClassOptions(
        sources=(str(tmp_path / "class"),),
        out=tmp_path / "out",
        suite=made.suite,
        jobs=1,
        unprotected=sys.platform != "linux",
    )


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())
    return path.read_bytes()


def write_all(folder, files, **settings):
    with Outputs(folder, ".ledger", **settings).opened() as outputs:
        outputs.write_all(files)
    return outputs


# The rule.


def test_our_own_files_are_replaced_and_removed(tmp_path):
    write_all(tmp_path, {"a": b"1", "old/deep/b": b"1"})
    write(tmp_path / "mine.12345678.part", "mine")
    write_all(tmp_path, {"a": b"2"})
    assert sorted(os.listdir(tmp_path)) == [".ledger", "a", "mine.12345678.part"]
    assert (tmp_path / "a").read_bytes() == b"2"


@pytest.mark.parametrize("name", ["replaced", "stale", "new"])
def test_a_refusal_changes_nothing(tmp_path, name):
    write_all(tmp_path, {"first": b"1", "replaced": b"1", "stale": b"1"})
    write(tmp_path / name, "mine")
    before = contents(tmp_path)
    with pytest.raises(GraderError, match=f"{name} .* would be lost"):
        write_all(tmp_path, {"first": b"2", "replaced": b"2", "new": b"2"})
    assert contents(tmp_path) == before


def test_every_edit_is_set_aside(tmp_path):
    for edit in ("one", "two"):
        write_all(tmp_path, {"a": b"1"}, sets_aside=True)
        write(tmp_path / "a", edit)
    write_all(tmp_path, {}, sets_aside=True)
    assert contents(tmp_path / "set-aside") == {"1/a": b"one", "2/a": b"two"}


def test_what_an_interrupted_run_wrote_is_still_ours(tmp_path):
    write_all(tmp_path, {"a": b"1", "b": b"1"})
    with pytest.raises(KeyboardInterrupt), Outputs(tmp_path, ".ledger").opened() as outputs:
        outputs.write("a", b"2")
        outputs.write("c", b"2")
        raise KeyboardInterrupt
    append(tmp_path / ".ledger", '["cut sh')
    write(tmp_path / "d.0123abcd.grader-part", "half")
    write_all(tmp_path, {"a": b"3", "b": b"3"})
    assert sorted(os.listdir(tmp_path)) == [".ledger", "a", "b"]


@linux_only
def test_links_and_files_outside_the_folder_are_left_alone(tmp_path):
    write_all(tmp_path / "out", {"../beside": b"1", "link": b"1"})
    (tmp_path / "out/link").unlink()
    (tmp_path / "out/link").symlink_to(tmp_path / "beside")
    with pytest.raises(GraderError, match="link is not a file that"):
        write_all(tmp_path / "out", {"link": b"2"})
    write_all(tmp_path / "out", {})
    assert (tmp_path / "out/link").read_bytes() == b"1"


def test_a_report_replaces_only_a_report(tmp_path):
    path = write(tmp_path / "result.json", "")
    for score in (1, 2):
        write_report(str(path), json.dumps({"schema": 1, "score": score}))
    assert os.listdir(tmp_path) == ["result.json"]
    edited = append(path, "mine")
    write_report(str(path), "{}")
    assert (tmp_path / "set-aside/1/result.json").read_bytes() == edited
    work = write(tmp_path / "work.py", "print(1)")
    with pytest.raises(GraderError, match="would be lost"):
        write_report(str(work), "{}")
    write_report(str(work), "{}", must_appear=True)
    assert (tmp_path / "set-aside/2/work.py").read_text() == "print(1)"


# A class.


@pytest.mark.parametrize(
    "name", ["gradebook.csv", "report.html", "feedback.zip", ".journal", "students/ada.txt"]
)
def test_a_class_stops_at_a_file_that_is_not_ours(options, name):
    mine = write(options.out / name, "mine\n")
    with pytest.raises(GraderError, match="not a file that the grader wrote"):
        grade_class(options)
    assert mine.read_text() == "mine\n"
    mine.unlink()
    assert [student.score for student in grade_class(options).students] == [100, 50]


def test_a_class_never_writes_over_what_it_reads(options):
    grade_class(options)
    book = write(options.out / "gradebook.csv", "Name,Square\nada,\n")
    with pytest.raises(GraderError, match="is an input"):
        grade_class(options._replace(gradebook=str(book), column="Square"))
    assert book.read_text() == "Name,Square\nada,\n"
    write(options.out / "students/cy.py", "print(9)")
    with pytest.raises(GraderError, match="a folder of its own"):
        grade_class(options._replace(sources=(str(options.out / "students"),)))


def test_comments_are_kept_and_stale_results_are_not(options, made, tmp_path):
    book = write(tmp_path / "lms.csv", "Name,Square\nada,\nbo,\n")
    grade_class(options._replace(gradebook=str(book), column="Square"))
    commented = append(options.out / "students/ada.txt", "Well done.")
    write(options.out / "students/notes.txt", "mine")
    (tmp_path / "class/bo.py").rename(tmp_path / "class/cy.py")
    done = subcommand("class", *options.sources, "-e", made.path, "--out", options.out, "--forget")
    assert "Set aside" in done.stdout
    assert contents(options.out / "set-aside") == {"1/students/ada.txt": commented}
    left = sorted(os.listdir(options.out / "students"))
    assert left == ["ada.json", "ada.txt", "cy.json", "cy.txt", "notes.txt"]
    assert not (options.out / "lms-import.csv").exists()
    assert grade_class(options).folder.set_aside == []


def test_a_released_results_folder_loses_nothing(tmp_path):
    course = shutil.copytree(ROOT / "tests/released/0.1.0", tmp_path / "course")
    out = course / "graded/stats"
    append(out / "students/bo.txt", "See me.")
    before = contents(out)
    del before[".journal"]
    for is_first in (True, False):
        done = subcommand("class", course / "handed-in/stats", "-e", course / "stats", "--out", out)
        assert (done.returncode, "Set aside" in done.stdout) == (0, is_first), done.stderr
        assert "damaged" not in done.stdout
    advised = set(contents(out)["students/cy.txt"].splitlines())  # It only gains lines.
    assert set(before.pop("students/cy.txt").splitlines()) < advised
    assert set(before.values()) <= set(contents(out).values())


def test_a_second_run_into_a_folder_is_refused(options, made):
    refusals = []

    def start_others(done, total):
        other = cli("class", *options.sources, "-e", made.path, "--out", options.out)
        refusals.append((other.returncode, "Another run is writing" in other.stderr))
        with pytest.raises(GraderError, match="Another run is writing"):
            grade_class(options)

    grade_class(options, start_others)
    assert (refusals, grade_class(options).reused) == ([(2, True)] * 2, 2)


@pytest.mark.parametrize(
    "damage", [(b'"score":100', b'"score":900'), (b'"score":100', b"{\0\xff"), (b" ", b"")]
)
def test_a_damaged_record_is_graded_again_and_the_rest_are_kept(options, made, damage):
    journal = grade_class(options).folder.journal
    assert damage[0] in journal.read_bytes()
    write(journal, journal.read_bytes().replace(*damage, 1))
    done = subcommand("class", *options.sources, "-e", made.path, "--out", options.out)
    assert ("was damaged" in done.stdout, "1 were unchanged" in done.stdout) == (True, True)
    again = grade_class(options)
    assert (again.damaged_records, [s.score for s in again.students]) == (0, [100, 50])


@linux_only
@pytest.mark.parametrize("lost", ["worker", "scheduler"])
def test_a_cluster_that_is_gone_stops_the_run(options, tmp_path, lost):
    for number in range(8):
        write(tmp_path / f"class/s{number}.py", f"print({number})")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-c", DASK_ON_LOOPBACK]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = {
        "scheduler": [*dask, "scheduler", "--port", port, *local],
        "worker": [*dask, "worker", address, "--nthreads", "1", "--no-nanny", *local],
    }
    cluster = {
        name: subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)
        for name, command in commands.items()
    }
    script = DASK_ON_LOOPBACK.partition("from dask.cli")[0] + (
        "import os, pickle, sys\n"
        "from grader.classroom import cluster, grading\n"
        "cluster._SECONDS_WITHOUT_WORKERS, cluster._SECONDS_TO_CONNECT = 1, 5\n"
        f"cluster._dask.Client({address!r}, timeout=60).wait_for_workers(1, 60)\n"
        "options = pickle.loads(bytes.fromhex(sys.stdin.read()))\n"
        f"grading.grade_class(options, lambda *_: os.kill({cluster[lost].pid}, 9))\n"
    )
    try:
        sent = pickle.dumps(options._replace(cluster=address)).hex()
        done = run([sys.executable, "-c", script], input=sent, timeout=150)
    finally:
        for process in cluster.values():
            process.kill()
            process.wait()
    assert f"GraderError: The cluster at {address} failed" in done.stderr


# What a stored result depends on.


def test_a_regrade_reuses_nothing(options, made):
    grade_class(options)
    done = subcommand("class", *options.sources, "-e", made.path, "--out", options.out, "--regrade")
    assert (done.returncode, "unchanged" in done.stdout) == (0, False)
    assert grade_class(options).reused == 2


def test_a_library_that_is_installed_or_edited_ends_reuse(options, tmp_path, monkeypatch):
    folders = [*site.getsitepackages(), str(tmp_path / "site")]
    monkeypatch.setattr(site, "getsitepackages", lambda *_: list(folders))
    grade_class(options)
    for text in ("N = 1", "N = 22"):
        write(tmp_path / "site/library/part.py", text)
        assert grade_class(options).reused == 0
    write(tmp_path / "site/library/__pycache__/part.pyc", "")
    assert grade_class(options).reused == 2


@linux_only
def test_another_interpreter_or_toolchain_ends_reuse(made, tmp_path, monkeypatch):
    suite, tool = made.suite, write(tmp_path / "tools/bin/own-cc", "#!/bin/sh\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tool.parent), prepend=os.pathsep)
    own = CustomLanguage(name="x", suffixes=(".x",), build=(), run=("own-cc",), readable=())
    seen = [installed_digest(suite, own)]
    for path in (tool, tmp_path / "tools/lib/runtime.so"):
        write(path, "a newer version")
        seen.append(installed_digest(suite, own))
    monkeypatch.setattr(sys, "version", "another")
    assert len({*seen, installed_digest(suite, own)}) == 4


def test_what_a_checker_loads_ends_reuse(exercise, tmp_path):
    folder = tmp_path / "checking"
    words = write(folder / "words.txt", "a")
    deeper = write(folder / "keeping_deeper.py", f"WORDS = open({str(words)!r}).read()")
    helper = write(folder / "keeping_helper.py", "import keeping_deeper")
    checker = f"import sys\nsys.path.append({str(folder)!r})\nimport keeping_helper\n"
    checker += "def check(*_): return True"
    suite = exercise("compare: {checker: c.py}\ncases: [{}]", "print(1)", c_py=checker).suite
    seen = [installed_digest(suite, PYTHON)]
    for path in (helper, deeper, words, write(folder / "unrelated.txt", "")):
        append(path, "\n")
        seen.append(installed_digest(suite, PYTHON))
    assert (len(set(seen)), seen[-1]) == (4, seen[-2])


@pytest.mark.parametrize(
    ("code", "is_reused"),
    [
        ("import re\nfrom math import isclose\ndef words(): return open('words.txt').read()", True),
        ("def words(n): return open(f'words{n}.txt').read()", False),
        ("def words(names): return map(open, names)", False),
        ("from io import open as read", False),
        ("from pathlib import Path", False),
        ("import yaml", False),
    ],
)
def test_a_checker_that_may_read_anything_ends_reuse(made, code, is_reused):
    checker = Checker(source=f"{code}\ndef check(*_): return True", public=False, tolerance=None)
    suite = made.suite
    suite = suite._replace(cases=(suite.cases[0]._replace(compare=checker),))
    assert (installed_digest(suite, PYTHON) == installed_digest(suite, PYTHON)) == is_reused


def test_line_ends_count_in_given_data_and_not_in_code(exercise):
    solution = "import helper\nprint(len(open('data.txt', 'rb').read()))\n"
    yaml = "files: [data.txt, helper.py]\ncases: [{}]\n"
    made = exercise(yaml, solution, data_txt="a\nb\n", helper_py="N = 1\n")
    subcommand("build", "-e", made.path)
    for name, content in contents(made.folder).items():
        if name != "data.txt":
            write(made.folder / name, content.replace(b"\n", b"\r\n"))
    assert subcommand("build", "--check", "-e", made.path).returncode == 0
    write(made.folder / "data.txt", b"a\r\nb\r\n")
    assert subcommand("build", "--check", "-e", made.path).returncode == 1
    assert (made.grade("print(6)").full_marks, made.grade("print(4)").full_marks) == (True, False)


def test_without_change_times_a_stamp_goes_by_content(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "_HAS_CHANGE_TIME", False)
    seen = []
    for text in ("a", "b", "a"):
        os.utime(write(tmp_path / "file", text), (1e9, 1e9))
        seen.append(storage.stamps([str(tmp_path / "file")]))
    assert seen[0] == seen[2] != seen[1]


def test_a_corrected_kit_can_be_unpacked_over_the_old(exercise, tmp_path, monkeypatch):
    from grader.packed import packed_suite

    monkeypatch.setattr(storage, "stamps", lambda paths: {})  # No size or time tells them apart.
    dates = set()
    for answer in ("1", "2"):
        made = exercise("name: same\ncases: [{}]", f"print({answer})")
        assert cli("kit", "-e", made.path, "--out", tmp_path / "kit.zip").returncode == 0
        with zipfile.ZipFile(tmp_path / "kit.zip") as archive:
            archive.extractall(tmp_path / "kit")
            dates.add(archive.getinfo(".grader/suite.json").date_time)
        assert packed_suite(str(tmp_path / "kit/.grader")).cases[0].golden.output.strip() == answer
    assert len(dates) == 2


# An exercise's own folder.


def test_a_build_keeps_edits_and_stops_at_a_starter_that_is_not_ours(made):
    starter = write(made.folder / "student_template/solution.py", "mine")
    assert (subcommand("build", "-e", made.path).returncode, starter.read_text()) == (2, "mine")
    starter.unlink()
    subcommand("build", "-e", made.path)
    edited = {append(path, "# Advice.") for path in (starter, *made.folder.glob("*.golden/*.txt"))}
    assert len(edited) > 1
    assert "edited by hand" in subcommand("build", "-e", made.path).stdout
    assert set(contents(made.folder / "set-aside").values()) == edited
    assert subcommand("build", "--check", "-e", made.path).returncode == 0


@needs("git")
@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_a_fresh_clone_builds_without_complaint(made, tmp_path, autocrlf):
    subcommand("build", "-e", made.path)
    commit_all(made.folder)
    clone = tmp_path / "clone"
    git(tmp_path, "clone", "-q", "-c", f"core.autocrlf={autocrlf}", made.folder, clone)
    elsewhere = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert cli("build", "--check", "-e", clone, env=elsewhere).returncode == 0
    write(clone / "solution.py", SQUARE.replace("Square it", "Cube it").replace("2", "3"))
    done = cli("build", "-e", clone, env=elsewhere)
    assert (done.returncode, (clone / "set-aside").exists()) == (0, False)
    assert "Cube it" in (clone / "student_template/solution.py").read_text()


def test_a_stale_starter_goes_unless_the_exercise_now_names_it(made):
    subcommand("build", "-e", made.path)
    append(made.path, "file: square.py\n")
    subcommand("build", "-e", made.path)
    assert os.listdir(made.folder / "student_template") == ["square.py"]
    append(made.path, "starter: student_template/square.py\n")
    assert subcommand("build", "-e", made.path).returncode == 0
    assert os.listdir(made.folder / "student_template") == ["square.py"]


@pytest.mark.parametrize("edit", ["", "# Advice.\n"])
def test_a_released_exercise_loses_nothing(tmp_path, edit):
    folder = shutil.copytree(ROOT / "tests/released/0.1.0/halves", tmp_path / "halves")
    starter = append(folder / "student_template/halves.py", edit)
    assert subcommand("build", "-e", folder).returncode == 0
    assert list(contents(folder / "set-aside").values()) == ([starter] if edit else [])


def test_new_keeps_a_solution_and_what_is_edited_while_recording(made, tmp_path, monkeypatch):
    mine = write(tmp_path / "week/solution.py", "mine")
    assert (subcommand("new", mine.parent).returncode, contents(mine.parent)) == (
        2,
        {mine.name: b"mine"},
    )

    def record_inputs(program, seed):
        append(made.path, "title: Meanwhile\n")
        return {1: ["5"]}

    monkeypatch.setattr(new, "record_inputs", record_inputs)
    new.run(argparse.Namespace(folder=made.folder, solution=None, record=True))
    assert made.path.read_text().endswith("  - input: [5]\ntitle: Meanwhile\n")


# Kits and exports.


def test_a_zip_is_replaced_only_if_it_is_ours_and_unchanged(made, tmp_path):
    out = tmp_path / "week.zip"
    for command in (["export", "gradescope"], ["kit"]):
        assert subcommand(*command, "-e", made.path, "--out", out).returncode == 0
    with zipfile.ZipFile(out, "a") as archive:
        archive.writestr("notes.txt", "mine")
    others = write_zip(tmp_path / "other.zip", {"a": ""}), write(tmp_path / "text.zip", "mine")
    for path in (out, *others):
        before = path.read_bytes()
        done = subcommand("kit", "-e", made.path, "--out", path)
        assert (done.returncode, "would be lost" in done.stderr) == (2, True)
        assert path.read_bytes() == before


@pytest.mark.parametrize("private", ["gradescope", "prairielearn"])
@pytest.mark.parametrize("public", [["kit"], ["export", "classroom50"]])
def test_a_public_export_replaces_a_private_one(made, tmp_path, private, public):
    subcommand("export", private, "-e", made.path, "--out", tmp_path / "over")
    assert any(b"777123" in content for content in contents(tmp_path / "over").values())
    for out in ("over", "fresh"):
        assert subcommand(*public, "-e", made.path, "--out", tmp_path / out).returncode == 0
    assert contents(tmp_path / "over") == contents(tmp_path / "fresh")


def test_a_public_export_replaces_one_with_the_released_ledger(made, tmp_path):
    out = tmp_path / "dist"
    subcommand("export", "prairielearn", "-e", made.path, "--out", out)
    listed = dict(map(json.loads, (out / ".grader-package").read_text().splitlines()))
    write(out / "tests/engine/written.json", json.dumps(listed))
    (out / ".grader-package").unlink()
    assert subcommand("export", "github", "-e", made.path, "--out", out).returncode == 0
    assert not (out / "tests").exists()


@pytest.mark.parametrize("where", ["dist/inner", "dist/autograder.zip", "dist"])
def test_a_public_export_stops_at_hidden_cases_that_it_cannot_remove(made, tmp_path, where):
    subcommand("export", "gradescope", "-e", made.path, "--out", tmp_path / where)
    (tmp_path / "dist/.grader-package").unlink(missing_ok=True)
    for out in (tmp_path / "dist", made.folder):
        done = subcommand("export", "github", "-e", made.path, "--out", out)
        assert (done.returncode, "is not for students" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("yaml", "is_refused"),
    [
        ("files: [marked.py]\ncases: [{}]", True),
        ("starter: marked.py\ncases: [{}]", True),
        ("handout: marked.py\ncases: [{}]", True),
        ("cases: [{files: [marked.py]}]", True),
        ("compare: {checker: marked.py, public: true}\ncases: [{}]", True),
        ("cases: [{files: [solution.py]}]", True),
        ("cases: [{}, {name: b, files: [marked.py], hidden: true}]", False),
        ("cases: [{}, {name: b, compare: {checker: marked.py}}]", False),
    ],
)
def test_no_solution_goes_out_in_another_file(exercise, tmp_path, yaml, is_refused):
    made = exercise(yaml, "print(1)", marked_py=REGION + "def check(*_): return True\n")
    done = subcommand("kit", "-e", made.path, "--out", tmp_path / "kit")
    assert ("every student" in done.stderr, done.returncode) == (is_refused, 2 if is_refused else 0)
    assert not any(b"4242" in content for content in contents(tmp_path / "kit").values())


def test_a_region_may_go_only_where_students_cannot_read(exercise, tmp_path):
    made = exercise("files: [marked.py]\ncases: [{}]", "print(1)", marked_py=REGION)
    for platform, status in (("gradescope", 0), ("classroom50", 2), ("prairielearn", 2)):
        done = subcommand("export", platform, "-e", made.path, "--out", tmp_path / platform)
        assert (done.returncode, "every student" in done.stderr) == (status, bool(status))


@pytest.mark.parametrize(
    ("line", "is_marker"),
    [
        ("x = 1  // begin_solution", True),
        ("<!-- BEGIN HIDDEN -->", True),
        ("-- START SOLUTON (part a)", True),
        ('    "### BEGIN HIDDEN TESTS\\n",', True),
        ("# end solution".encode("utf-16").decode(errors="replace"), True),
        ("# start hidden layer", False),
        ("Write below `# BEGIN SOLUTION`.", False),
        ("# Begin solutions with a comment", False),
    ],
)
def test_markers_in_any_language(line, is_marker):
    assert bool(first_marker(line)) == is_marker


def test_output_never_replaces_the_submission(made, tmp_path):
    work = write(tmp_path / "work/work.py", "print(9)")
    done = cli(work, "-e", made.path, "--output", work)
    assert (done.returncode, work.read_text()) == (2, "print(9)")
    for name in ("text", "json", "gradescope", "junit"):
        done = cli(work, "-e", made.path, "--format", name, "--output", work.with_name("result"))
        assert done.returncode == 1
    assert sorted(os.listdir(work.parent)) == ["result", "work.py"]
