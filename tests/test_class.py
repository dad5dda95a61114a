"""From a download to the gradebook."""

import csv
import io
import json
import multiprocessing
import os
import random
import signal
import socket
import subprocess
import sys
import time
import zipfile

import pytest
from corpus import PLAIN, WRONG
from reviewing import heed_ctrl_c, pages_in, text_of
from support import (
    GRADE,
    built,
    cli,
    cli_json,
    commit_all,
    linux_only,
    make_exercise,
    needs,
    run,
    subcommand,
    write,
    write_zip,
)

from grader.classroom import grading, render
from grader.classroom.layouts import owner_in_lms
from grader.classroom.pages.templating import slug
from grader.classroom.students import StudentStatus

PILE, PROMPT = WRONG["wrong pile"][0], WRONG["own prompt"][0]
CLASS, _, MAIN = PLAIN.partition("while True:")
USES_HELPER = f"from tree import Minimax\nwhile True:{MAIN}"
INNER = write_zip(io.BytesIO(), {"work/Nim.PY": PROMPT, "__MACOSX/work/._Nim.PY": "x"}).getvalue()
GRADESCOPE_INDEX = """---
submission_1:
  :submitters:
  - :name: Ada King
    :sid: '001'
    :email: ada@example.org
  :created_at: 2027-01-10 09:00:00.123 Z
submission_2:
  :submitters:
  - :name: Bo Li
  - :name: Zo\u00eb Roy
  :created_at: 2027-01-10 09:00:00.123 -08:00
...
submission_3:
  :submitters:
  - :name: Cy Bad
"""
# Dask would otherwise ask the kernel for a route to an outside host, to learn its own address.
DASK_ON_LOOPBACK = """
from distributed.comm import inproc
inproc.global_manager._ip = "127.0.0.1"
from dask.cli import run_cli
run_cli()
"""
DOWNLOADS = {
    "canvas": (
        {
            "kingada_11_501_nim.py": PILE,
            "kingada_11_502_nim-1.py": USES_HELPER,
            "kingada_11_503_tree-2.py": CLASS,
            "li_bo_LATE_12_504_nim.py.txt": PILE,
            "royzo\u00eb_13_505_work.zip": INNER,
            "badcy_14_506_work.zip": b"PK broken",
            "__MACOSX/._kingada_11_501_nim.py": "x",
        },
        {"kingada": 100, "li_bo": PILE, "royzo\u00eb": PROMPT, "badcy": None},
    ),
    "moodle": (
        {
            "CS1-Nim/Ada King_21_assignsubmission_file/src/nim.py": USES_HELPER,
            "CS1-Nim/Ada King_21_assignsubmission_file/src/tree.py": CLASS,
            "CS1-Nim/Ada King_21_assignsubmission_onlinetext/onlinetext.html": "Hello",
            "CS1-Nim/Bo Li_22_assignsubmission_file_nim.py": PILE,
            "CS1-Nim/Zo\u00eb Roy_23_assignsubmission_file_/work.zip": INNER,
            "CS1-Nim/Cy Bad_24_assignsubmission_file/a.py": PILE,
            "CS1-Nim/Cy Bad_24_assignsubmission_file/b.py": PLAIN,
        },
        {"Ada King": 100, "Bo Li": PILE, "Zo\u00eb Roy": PROMPT, "Cy Bad": None},
    ),
    "blackboard": (
        {
            "Week_1_aking_attempt_2027-01-09-10-00-00_nim.py": PILE,
            "Week_1_aking_attempt_2027-01-10-10-00-00_my_nim.py": PLAIN,
            "Week_1_aking_attempt_2027-01-10-10-00-00.txt": "Name: Ada",
            "Week_1_bo_li_attempt_2027-01-12-10-00-00_nim.py": PILE,
            "Week_1_zroy_attempt_2027-01-10-10-00-00_work.zip": INNER,
            "Week_1_cbad_attempt_2027-01-10-10-00-00.txt": "Name: Cy",
        },
        {"aking": 100, "bo_li": PILE, "zroy": PROMPT, "cbad": None},
    ),
    "gradescope": (
        {
            "assignment_9_export/submission_metadata.yml": GRADESCOPE_INDEX,
            "assignment_9_export/submission_1/nim.py": PLAIN,
            "assignment_9_export/submission_2/nim.py": PILE,
        },
        {"Ada King": 100, "Bo Li": PILE, "Zo\u00eb Roy": PILE, "Cy Bad": None},
    ),
    "folders": (
        {
            "ada/nim.py": PLAIN,
            "bo.py": PILE,
            "zo\u00eb.zip": INNER,
            "cy/.DS_Store": "",
            "di.pdf": "",
        },
        {"ada": 100, "bo": PILE, "zo\u00eb": PROMPT, "cy": None, "di": None},
    ),
}


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8"))))


def grade_class(tmp_path, *args, command=subcommand, **options):
    done = command("class", *args, "--out", tmp_path / "out", **options)
    assert done.returncode in (0, 1), done.stderr
    return done, {row["student"]: row for row in rows_of(tmp_path / "out/gradebook.csv")}


def download(tmp_path, layout):
    return write_zip(tmp_path / "download.zip", DOWNLOADS[layout][0])


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    earned = {text: cli_json(write(folder / "nim.py", text))["score"] for text in (PILE, PROMPT)}
    return {100: "100", None: "", **{text: str(score) for text, score in earned.items()}}


@pytest.mark.parametrize("layout", DOWNLOADS)
def test_everyone_gets_the_score_of_their_file_alone(tmp_path, alone, layout):
    zipped, unzipped = download(tmp_path, layout), tmp_path / "download"
    with zipfile.ZipFile(zipped) as archive:
        archive.extractall(unzipped)
    expected = {name: alone[work] for name, work in DOWNLOADS[layout][1].items()}
    for source in (zipped, unzipped):
        done, rows = grade_class(tmp_path, source)
        assert {name: row["score"] for name, row in rows.items()} == expected
        assert all(
            r["status"] == "needs-attention" and r["note"] for r in rows.values() if not r["score"]
        )
        assert (done.returncode, len(list(tmp_path.glob("out/students/*")))) == (1, 2 * len(rows))


def test_accented_names_in_an_ascii_locale(tmp_path):
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    source = write_zip(tmp_path / "d.zip", {"zo\u00eb/d\u00e9j\u00e0.py": PLAIN})
    assert grade_class(tmp_path, source, command=cli, env=env)[1]["zo\u00eb"]["score"] == "100"


def test_feedback_is_named_for_upload_and_safe_to_hand_back(tmp_path):
    grade_class(tmp_path, download(tmp_path, "canvas"))
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        feedback = archive.read("li_bo_LATE_12_504_feedback.txt").decode()
    assert "Hint: Replace the pile" in feedback
    assert "pile of 9" not in (tmp_path / "out/students/li_bo_12.json").read_text() + feedback


@pytest.mark.parametrize(
    ("layout", "exported", "filled"),
    [
        (
            "canvas",
            "\ufeffMy course;;;;\r\n\r\nStudent;ID;Section;Quiz (7);nim-tree (8);Final Score\r\n"
            "    Points\xa0Possible;;;10;20;\r\nKing, Ada;11;A;8,5;;\r\n=Li, Bo;12;A;;;\r\n;;;;\r\n",
            'Student,ID,Section,Quiz (7),nim-tree (8),Final Score\n    Points\xa0Possible,,,10,20,\n'
            '"King, Ada",11,A,"8,5",20,\n"=Li, Bo",12,A,,14.7,\n',
        ),
        (
            "moodle",
            "Identifier,Full name,Grade,Maximum Grade\nParticipant 22,Bo Li,,100.00\nParticipant 24,Cy,,100\n",
            "Identifier,Full name,Grade,Maximum Grade\nParticipant 22,Bo Li,73.5,100.00\nParticipant 24,Cy,,100\n",
        ),
        (
            "blackboard",
            '"Last Name"\t"Username"\t"Nim [Total Pts: 10] |42"\n"King"\t"AKing"\t""\n',
            "Last Name,Username,Nim [Total Pts: 10] |42\nKing,AKing,10\n",
        ),
    ],
)  # fmt: skip
def test_the_lms_gradebook_is_filled_in(tmp_path, layout, exported, filled):
    book = write(tmp_path / "exported.csv", exported.encode())
    done, _ = grade_class(tmp_path, download(tmp_path, layout), "--gradebook", book)
    assert (tmp_path / "out/lms-import.csv").read_text("utf-8") == filled
    assert "No sure row in" in done.stdout


def test_the_lms_gradebook_tells_logins_times_and_twins(tmp_path):
    book = write(tmp_path / "worksheet.csv", """\
        Identifier,Full name,Email address,Grade,Last modified (submission)
        Participant 21,Ada King,aking@example.org,,"Monday, 11 January 2027, 9:05 AM"
        Participant 22,Bo Li,bli@example.org,,-
    """)  # fmt: skip
    policy = "deadline: 2027-01-10Z\nlate_penalty: {percent_per_day: 10}\nstudents: {aking: {adjust: 1, reason: x}}"
    sources = download(tmp_path, "moodle"), write(tmp_path / "bli.py", PLAIN)
    _, rows = grade_class(
        tmp_path, *sources, "--gradebook", book, "--policy", write(tmp_path / "p.yaml", policy)
    )
    assert rows["Ada King"]["score"] == "91"
    assert rows["Bo Li"]["note"] == "May be the same student as bli."


def test_an_ambiguous_column_is_asked_for(tmp_path):
    book = write(tmp_path / "exported.csv", "Student,ID,One (1),Two (2)\nAda,11,,\n")
    done = subcommand(
        "class", download(tmp_path, "canvas"), "--out", tmp_path / "out", "--gradebook", book
    )
    assert (done.returncode, "--column" in done.stderr) == (2, True)


def test_roster_and_formulas(tmp_path):
    files = {"=cmd|x.py": PLAIN, "kingada.py": PLAIN, "empty.py": "", "a;@b.py": PLAIN}
    roster = write(tmp_path / "roster.csv", "First name,Last name\nAda,King\nDi,Gone\nempty,\n")
    _, rows = grade_class(tmp_path, write_zip(tmp_path / "d.zip", files), "--roster", roster)
    assert {name: (row["status"], row["score"]) for name, row in rows.items()} == {
        "'=cmd|x": ("review", "100"),
        "a;'@b": ("review", "100"),
        "kingada": ("graded", "100"),
        "empty": ("review", "0"),
        "Di Gone": ("missing", ""),
    }


def test_a_roster_of_one_column_that_looks_like_moodles(tmp_path):
    roster = write(tmp_path / "roster.csv", "Username\nteam 1\n")
    _, rows = grade_class(tmp_path, write(tmp_path / "team 1.py", PLAIN), "--roster", roster)
    assert rows["team 1"]["status"] == "graded"


def test_policy_survives_regrading_and_moves_are_listed(tmp_path):
    source = download(tmp_path, "blackboard")
    grade_class(tmp_path, source)
    write(tmp_path / "out/policy.yaml", """
        deadline: Jan 9, 2027 11:59 pm
        timezone: America/Chicago
        late_penalty: {percent_per_day: 40}
        by_hand: {style: 10}
        students:
          aking: {extension: 1 day, marks: {style: 8}, adjust: -3, reason: shared code}
          zroy: {marks: {style: 5}}
    """)  # fmt: skip
    done, rows = grade_class(tmp_path, source)
    figures = {
        name: [r[key] for key in ("raw_score", "score", "days_late")] for name, r in rows.items()
    }
    assert figures["aking"] == ["100", "105", "0"]
    assert figures["zroy"] == ["95", "60", "1"]
    assert figures["bo_li"] == ["73.5", "0", "3"]
    assert all(
        part in done.stdout for part in ("3 were unchanged", "aking: 100 -> 105", "Not marked yet")
    )
    assert "-3 (shared code)" in (tmp_path / "out/students/aking.txt").read_text()
    write(tmp_path / "out/policy.yaml", "waive: pile of 7")
    done, rows = grade_class(tmp_path, source)
    assert (rows["bo_li"]["score"], "unchanged" in done.stdout) == ("77.5", False)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("deadline: 01/02/2027", "year first"),
        ("deadline: 2027-01-02", "needs a zone"),
        ("by_hand: {style: lots}", "a number from 0 to 1000000"),
        ("timezone: Mars/Base", "not a time zone"),
        ("students: {akign: {adjust: 1, reason: x}}", "Did you mean `aking`?"),
        ("students: {aking: {adjust: 1}}", "needs a `reason`"),
        ("waive: pile of 77", "Did you mean `pile of 7`?"),
    ],
)
def test_mistakes_in_the_policy(tmp_path, policy, message):
    path = write(tmp_path / "policy.yaml", policy)
    done = subcommand(
        "class", download(tmp_path, "blackboard"), "--out", tmp_path / "out", "--policy", path
    )
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


@needs("git")
def test_repositories_before_a_deadline(tmp_path):
    repo = tmp_path / "repos/nim-ada"
    for day, source in ((5, PILE), (20, PLAIN)):
        write(repo / "nim.py", source)
        commit_all(repo, env={"GIT_COMMITTER_DATE": f"2027-01-{day:02}T12:00:00Z"})
    listed = write(
        tmp_path / "urls.txt", f"{repo.as_uri()}\n\nBo Li, {(tmp_path / 'gone').as_uri()}\n"
    )
    _, rows = grade_class(tmp_path, listed)
    assert (rows["nim-ada"]["score"], rows["Bo Li"]["score"]) == ("100", "")
    policy = write(
        tmp_path / "p.yaml", "deadline: 2027-01-10 12:00Z\nlast_commit_before_deadline: yes"
    )
    for source in (listed, tmp_path / "repos"):
        assert grade_class(tmp_path, source, "--policy", policy)[1]["nim-ada"]["score"] == "73.5"
    (tmp_path / "repos/ada").mkdir()
    write(tmp_path / "repos/bo/nim.py", PLAIN)
    repo.rename(tmp_path / "repos/ada/week1")
    assert (
        grade_class(tmp_path, tmp_path / "repos", "--policy", policy)[1]["ada"]["score"] == "73.5"
    )


def test_two_sources_that_disagree_need_attention(tmp_path):
    one = write_zip(tmp_path / "one.zip", {"ada.py": PLAIN, "bo.py": PLAIN})
    two = write_zip(tmp_path / "two.zip", {"ada.py": PILE, "bo.py": PLAIN, "cy.py": PLAIN})
    _, rows = grade_class(tmp_path, one, two)
    assert [row["score"] for row in rows.values()] == ["", "100", "100"]


def test_lms_names_round_trip_and_junk_never_breaks_the_parser():
    for seed in range(2000):
        rng = random.Random(seed)
        name = "".join(rng.choices("ab\u00e9_", k=rng.randint(1, 8)))
        file = "".join(rng.choices(["x", "_", "1", " ", "LATE"], k=rng.randint(1, 6))) + ".py"
        owner = owner_in_lms(f"{name}{rng.choice(['', '_LATE'])}_12_345_{file}")
        assert (owner.student, owner.id, owner.file) == (name, "12", file), seed
        junk = rng.choices(
            ["_", "1", "a", "_attempt_", "2027-13-01-00-00-00", "_assignsubmission_file"], k=6
        )
        assert (found := owner_in_lms("".join(junk))) is None or found.student


def options_for(tmp_path, made, files):
    return grading.ClassOptions(
        sources=(str(write_zip(tmp_path / "class.zip", files)),),
        out=tmp_path / "out",
        suite=made.suite,
        jobs=1,
        unprotected=sys.platform != "linux",
    )


def details_in(graded):
    """The text of each student's page."""
    pages = pages_in(graded.folder.report)
    return [text_of(pages[f"student/{slug(student.stem)}"]) for student in graded.students]


def test_a_program_can_grade_a_class_without_the_command(exercise, tmp_path, capfd):
    made = exercise("cases: [{input: []}]", "print(1)")
    options = options_for(tmp_path, made, {"a.py": "print(1)", "b.py": "print(2)", "c.pdf": ""})
    capfd.readouterr()  # Building the suite says that it does.
    steps = []
    callers_own = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(60,))
    callers_own.start()
    try:
        graded = grading.grade_class(options, lambda done, total: steps.append((done, total)))
        callers_own.join(0.1)
        assert callers_own.is_alive()
    finally:
        callers_own.kill()
        callers_own.join()
    assert [(student.status, student.score) for student in graded.students] == [
        (StudentStatus.GRADED, 100),
        (StudentStatus.GRADED, 0),
        (StudentStatus.NEEDS_ATTENTION, None),
    ]
    assert steps == [(1, 3), (2, 3), (3, 3), (1, 1)]  # Scores, and then advice.
    assert capfd.readouterr() == ("", "")

    files = {path: path.read_bytes() for path in graded.folder.students.iterdir()}
    details = details_in(graded)
    assert "- 1\n+ 2" in details[1]
    again = grading.grade_class(options)
    assert (again.students, again.reused, again.moved) == (graded.students, 2, [])
    assert {path: path.read_bytes() for path in files} == files
    assert details_in(again) == details


def test_a_long_output_is_not_stored_but_its_difference_is_shown(exercise, tmp_path):
    counting = "for n in range(20_000): print({})"
    made = exercise("cases: [{input: []}]", counting.format("n"))
    files = {"a.py": counting.format("-1 if n == 19_000 else n"), "b.py": "print(0)" + " " * 99_000}
    options = options_for(tmp_path, made, files)
    for reused in (0, 2):
        graded = grading.grade_class(options)
        details = details_in(graded)
        assert graded.reused == reused
        assert "- 19000\n+ -1\n" in details[0]
        assert "[18925 lines before]\n18925\n" in details[0]
        assert "The rest is too long to show." in details[1]
        assert graded.folder.journal.stat().st_size < 40_000


def test_work_that_cannot_be_rendered_costs_nobody_else(exercise, tmp_path, monkeypatch):
    made = exercise("cases: [{input: []}]", "print(1)")
    monkeypatch.setattr(render.json_result, "as_data", lambda result: {"n": 1 / result.score})
    options = options_for(tmp_path, made, {"a.py": "print(2)", "b.py": "print(1)"})
    unlucky, other = grading.grade_class(options).students
    assert (unlucky.status, other.score) == (StudentStatus.NEEDS_ATTENTION, 100)
    assert "The grader failed" in (tmp_path / "out/students/a.txt").read_text()


@pytest.fixture(scope="module")
def big_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("big")
    made = make_exercise(
        folder / "exercise", "cases: [{input: [1]}, {input: [2]}]", "print(int(input()) * 2)"
    )
    # Neighbours differ in score. Only a few are wrong, since each of those is searched for advice.
    answers = {
        "100": "2 * int(input())",
        "90": "'Twice:', 2 * int(input())",
        "50": "1 + int(input())",
    }
    expected = ["50" if n % 15 == 2 else ("100", "90")[n % 2] for n in range(40)]
    files = {
        f"s{n:03}.py": f"import time; time.sleep(.04); print({answers[score]}) #{n}"
        for n, score in enumerate(expected)
    }
    source = write_zip(folder / "class.zip", files)
    return ["class", source, "-e", built(made).path, "--jobs", 2], expected


@pytest.fixture(scope="module")
def whole_gradebook(big_class, tmp_path_factory):
    """What a run gives that nobody disturbs."""
    out = tmp_path_factory.mktemp("whole")
    subcommand(*big_class[0], "--out", out)
    return (out / "gradebook.csv").read_bytes()


def started(args, out):
    """A run that has graded some of the class, and has most of it still to do."""
    argv = [*GRADE, *map(str, args), "--out", out]
    child = subprocess.Popen(argv, stdout=subprocess.DEVNULL, preexec_fn=heed_ctrl_c)
    while len(list(out.glob("students/*.txt"))) < 5 and child.poll() is None:
        time.sleep(0.02)
    assert child.poll() is None
    return child


@linux_only
@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (9, -9)])
def test_a_killed_run_is_finished_by_the_same_command(
    big_class, whole_gradebook, tmp_path, how, status
):
    args, expected = big_class
    with started(args, tmp_path / "out") as child:
        child.send_signal(how)
    assert (child.returncode, (tmp_path / "out/gradebook.csv").exists()) == (status, False)
    with open(tmp_path / "out/.journal", "ab") as journal:
        journal.write(b"0123 cut short")
    done, rows = grade_class(tmp_path, *args[1:])
    assert "were unchanged" in done.stdout
    assert [row["score"] for row in rows.values()] == expected
    assert (tmp_path / "out/gradebook.csv").read_bytes() == whole_gradebook


@linux_only
def test_a_dead_worker_harms_nobody(big_class, tmp_path):
    from grader.run.linux.procfs import children

    args, expected = big_class
    with started(args, tmp_path / "out") as child:
        os.kill(children(child.pid)[-1], 9)
    assert [row["score"] for row in rows_of(tmp_path / "out/gradebook.csv")] == expected


@linux_only
def test_a_full_disk_loses_nothing(big_class, tmp_path):
    import resource

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    args, expected = big_class
    stopped = cli(*args, "--out", tmp_path / "out", preexec_fn=no_room)
    assert (stopped.returncode, "Traceback" in stopped.stderr) == (2, False)
    done, rows = grade_class(tmp_path, *args[1:])
    assert ("unchanged" in done.stdout, [row["score"] for row in rows.values()]) == (True, expected)


@linux_only
def test_a_cluster_that_loses_a_worker(big_class, tmp_path):
    args, expected = big_class
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-c", DASK_ON_LOOPBACK]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--nthreads", "1", "--no-nanny", *local]
    commands = [[*dask, "scheduler", "--port", port, *local], worker, worker]
    cluster = [subprocess.Popen(c, cwd=tmp_path, stderr=subprocess.DEVNULL) for c in commands]
    try:
        ready = f"import distributed; distributed.Client({address!r}).wait_for_workers(2, 60)"
        assert run([sys.executable, "-c", ready]).returncode == 0
        with started([*args, "--cluster", address], tmp_path / "out"):
            cluster[1].kill()
    finally:
        for process in cluster:
            process.kill()
            process.wait()
    assert [row["score"] for row in rows_of(tmp_path / "out/gradebook.csv")] == expected
    assert "files" in json.loads((tmp_path / "out/students/s000.json").read_text())["protections"]


def test_a_skill_whose_cases_are_all_waived_is_earned(exercise, tmp_path):
    made = exercise(
        """
        skills: {one: {points: 40, judges: answer}, two: 60}
        cases: [{name: a, input: [1], skills: one}, {name: b, input: [2], skills: two}]
        """,
        "print(input())",
    )
    source = write(tmp_path / "ada.py", "input(); print(2)")
    policy = write(tmp_path / "policy.yaml", "waive: a")
    assert (
        grade_class(tmp_path, source, "-e", made.path, "--policy", policy)[1]["ada"]["score"]
        == "100"
    )


def test_feedback_never_holds_a_note_for_staff(tmp_path):
    roster = write(tmp_path / "roster.csv", "Name,Username\nAda King,aking\n")
    source = write_zip(tmp_path / "d.zip", {"aking.py": PLAIN, "Ada King.pdf": ""})
    _, rows = grade_class(tmp_path, source, "--roster", roster)
    assert "same student as aking" in rows["Ada King"]["note"]
    feedback = [path.read_text() for path in tmp_path.glob("out/students/*")]
    assert ["same student" in text for text in feedback] == [False] * 4
