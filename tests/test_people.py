"""The right score reaches the right student."""

import csv
import io
import os
import sys
from datetime import datetime

import pytest
from support import WRONG_PILE, cli, commit_all, git, needs, run, subcommand, write, write_zip

from grader.classroom import names
from grader.classroom.grading import ClassOptions, grade_class
from grader.classroom.ids import Id, IdKind
from grader.classroom.layouts import owners_in_lms
from grader.classroom.marking.marks import Marks
from grader.classroom.owner import Owner
from grader.classroom.policy import Policy
from grader.errors import GraderError

RIGHT, WRONG = "print(1)", "print(2)"
WORKSHEET = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
CANVAS = 'Student,ID,SIS User ID,Section,Lab (9)\n"Ash, Ann",101,102,A,\n"Birch, Bob",102,101,A,\n'
LATE = "deadline: 2027-01-10 12:00Z\nlate_penalty: {percent_per_day: 10}"
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


def moodle(prefix):
    return f"{prefix}_assignsubmission_file/lab.py"


class Course:
    """Grades a download against an exercise whose program prints 1."""

    def __init__(self, folder, shared_exercise):
        self.folder, self._exercise = folder, shared_exercise
        self.ask_for("lab.py")

    def ask_for(self, entry):
        text = f"reference: {entry}\nadvice: false\ncases: [{{input: []}}]"
        self.suite = self._exercise(text, "", **{entry.replace(".", "_"): RIGHT}).suite

    def grade(self, files, **lists):
        source = write_zip(self.folder / "d.zip", files) if isinstance(files, dict) else files
        paths = {key: str(write(self.folder / key, text.encode())) for key, text in lists.items()}
        options = ClassOptions(
            sources=(str(source),),
            out=self.folder / "out",
            suite=self.suite,
            jobs=1,
            unprotected=sys.platform != "linux",
            **paths,
        )
        return {student.owner.student: student for student in grade_class(options).students}

    def imported(self):
        text = (self.folder / "out/lms-import.csv").read_bytes().decode()
        return list(csv.reader(io.StringIO(text, newline="")))

    def column(self, at):
        return [row[at] for row in self.imported()[1:]]


@pytest.fixture
def course(tmp_path, shared_exercise):
    return Course(tmp_path, shared_exercise)


def statuses(students):
    return {name: student.status for name, student in students.items()}


@pytest.mark.parametrize(
    ("header", "word"),
    [
        (WORKSHEET, "Participant "),
        ("ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung\n", "Teilnehmer/in"),
        ("Identifiant,Nom complet,Statut,Groupe,Note,Note maximale\n", "Participant"),
        ("識別子,氏名,ステータス,グループ,評点,最大評点\n", "参加者"),
    ],
)
def test_a_moodle_team_in_any_language(course, header, word):
    rows = [(31, "Ann Ash", 1), (32, "Bob Birch", 1), (7, "Cy Cedar", 2)]
    book = header + "".join(f'{word}{n},{name},x,Team {team},,"24,00"\n' for n, name, team in rows)
    students = course.grade({moodle("Team 1_7"): RIGHT}, gradebook=book)
    assert course.column(4) == ["24", "24", ""]
    assert statuses(students) == {"Ann Ash": "graded", "Bob Birch": "graded", "Cy Cedar": "missing"}
    assert students["Bob Birch"].owner.feedback.startswith("Bob Birch_32_")


def test_teams_in_the_policy_and_the_default_group(course):
    book = WORKSHEET + (
        "Participant 1,Ann Ash,,Team 1.1,,100\nParticipant 2,Bob Birch,,Team 1.1,,100\n"
        "Participant 3,Cy Cedar,,Team 11,,100\nParticipant 4,Di Dale,,Default group,,100\n"
    )
    policy = "students: {Team 1.1: {adjust: -5, reason: x}, Bob Birch: {adjust: 9, reason: y}}"
    files = {
        moodle("Team 1.1_3"): RIGHT,
        moodle("Team 11_1"): WRONG,
        moodle("Default group"): RIGHT,
    }
    students = course.grade(files, gradebook=book, policy=policy)
    assert (course.column(4), students["Bob Birch"].score) == (["95", "100", "0", "100"], 109)


def test_a_canvas_group_gets_its_members_from_the_roster(course):
    roster = "Name,Group\nAnn Ash,Team_1\nBob Birch,Team_1\n"
    course.grade({"team_1_101_9001_lab.py": RIGHT}, gradebook=CANVAS, roster=roster)
    assert course.column(4) == ["100", "100"]


@pytest.mark.parametrize(
    ("files", "book"),
    [
        (["ashann_102_9001_lab.py", "birchbob_101_9002_lab.py"], CANVAS),
        (["ashann_999_9001_lab.py"], CANVAS),
        (["team_1_101_9001_lab.py"], CANVAS),
        ([moodle("Team 1_7")], "Identifier,Full name,a,b,Grade\nParticipant 7,Cy Cedar,,,\n"),
        ([moodle("रीना_7")], WORKSHEET + "Participant 7,रानी,,,,100\n"),
        (
            [moodle("Ann Lee_2")],
            WORKSHEET + "Participant 1,Ann Lee,,,,100\nParticipant 2,Mary Ann Lee,,,,100\n",
        ),
        (["libo.py"], 'Student,ID,Section,x,Lab (9)\n"Li, Bo",1,,,\n"Li, Bo",2,,,\n'),
    ],
)
def test_a_doubt_about_who_it_is_fills_in_nothing(course, files, book):
    students = course.grade(dict.fromkeys(files, RIGHT), gradebook=book)
    assert set(course.column(4)) == {""}
    asked = [s for s in students.values() if s.status == "review" and "?" in s.note]
    assert len(asked) == len(files)
    assert all(student.status != "graded" for student in students.values())


def test_an_id_counts_only_among_its_own_kind(course):
    book = "First name,Last name,ID number,Grade\nAnn,Ash,32,\nBob,Birch,31,\n"
    course.grade({moodle("Ann Ash_31"): RIGHT, moodle("Bob Birch_32"): WRONG}, gradebook=book)
    assert course.column(3) == ["100", "0"]
    course.grade(
        {"ashann_101_9001_lab.py": RIGHT, "birchbob_102_9002_lab.py": WRONG}, gradebook=CANVAS
    )
    assert course.column(4) == ["100", "0"]


def test_two_students_who_typed_one_id_stay_apart(course):
    index = "".join(
        f"submission_{n}:\n  :submitters: [{{':name': {name}, ':sid': '102'}}]\n"
        for n, name in enumerate(["Ann Ash", "Bob Birch"])
    )
    files = {"submission_0/lab.py": RIGHT, "submission_1/lab.py": WRONG}
    students = course.grade({"submission_metadata.yml": index, **files}, gradebook=CANVAS)
    assert statuses(students) == {"Ann Ash": "graded", "Bob Birch": "review"}
    assert course.column(4) == ["100", ""]


@pytest.mark.parametrize(
    ("book", "word"),
    [
        ("Identifier,Status,Grade,Maximum Grade\nParticipant 1,a,,10\nParticipant 2,b,,10", "Participant"),
        ("ID,Stand,Bewertung,Bestwertung\nTeilnehmer/in1,a,,10\nTeilnehmer/in2,b,,10", "Teilnehmerin"),
    ],
)  # fmt: skip
def test_anonymous_marking_goes_by_id(course, book, word):
    course.grade({moodle(f"{word}_1"): WRONG, moodle(f"{word}_2"): RIGHT}, gradebook=book)
    assert course.column(2) == ["0", "10"]


def test_names_agree_however_they_are_written():
    for other in ("King, Ada", "kingada", "Ada M. King", "Ada Mary King", "Team 1-Áda King"):
        assert names.agree("Ada King", other), other
    for other in ("Ada Kingsley", "Bo King", "team_1"):
        assert not names.agree("Ada King", other), other


def test_the_missing_of_both_lists_are_listed_once(course):
    roster = "Name,Username\nAnn Ash,aa\nBob Birch,bb\nCy Cedar,cc\n"
    students = course.grade(
        {"aa.py": RIGHT}, gradebook=CANVAS + '"Dale, Di",104,,,\n', roster=roster
    )
    missing = [name for name, status in statuses(students).items() if status == "missing"]
    assert (missing, course.column(4)) == (["Bob Birch", "Cy Cedar", "Dale, Di"], ["100", "", ""])


def test_cells_without_a_score_come_back_as_they_were(course):
    cells = ["- good", "=1+1", " a;-b ", "one\r\n+two", "8,5", "@you\x0b"]
    book = io.StringIO()
    rows = [
        ["Identifier", "Full name", "Grade", *"abcdef"],
        ["Participant 1", "Ann Ash", "", *cells],
    ]
    csv.writer(book).writerows(rows)
    course.grade({moodle("Ann Ash_1"): RIGHT, moodle("=evil_2"): RIGHT}, gradebook=book.getvalue())
    assert course.imported()[1] == ["Participant 1", "Ann Ash", "100", *cells]
    assert "\n'=evil," in (course.folder / "out/gradebook.csv").read_text()


def test_a_worksheet_on_a_scale_is_refused(course):
    book = 'Identifier,Full name,Grade,Scale\nParticipant 1,Ann Ash,,"Fail,Pass"\n'
    with pytest.raises(GraderError, match="scale"):
        course.grade({moodle("Ann Ash_1"): RIGHT}, gradebook=book)


@pytest.mark.parametrize(
    ("tops", "listed", "expected"),
    [
        (["ashi\u0307pek_1_901_a.py", "शर्मा_2_902_a.py", "น้ำ_3_903_a.py"], [], ["1", "2", "3"]),
        (["team_1_101_9001_a.py", "team_2_102_text.html"], [], ["101", "102"]),
        (["team_1_LATE_101_9001_a.py"], [], ["101"]),
        (["team_301_101_9001_a.py"], [Id(IdKind.CANVAS, "101")], ["101"]),
        (["team_301_101_9001_a.py", "li_102_9002_a.py"], [], ["101", "102"]),
        (["ash_101_9001_20270110_a.py"], [], ["101"]),
        (["ash_11_9001_9500_a.py", "li_12_9002_a.py"], [], ["11", "12"]),
        (["ash_11_9001_1_a.py"], [], ["11"]),
    ],
)
def test_canvas_ids(tops, listed, expected):
    assert [owner.id for owner in owners_in_lms(tops, listed, None).values()] == expected


@pytest.mark.parametrize(
    ("assignment", "users", "listed", "receipt"),
    [
        ("Lab_1", ["s_1001", "s_1002"], [], b""),
        ("Lab_1", ["1001", "1002"], [], b""),
        ("Lab", ["ext_ann", "ext_bob"], [Id(IdKind.LOGIN, "ext_bob")], b""),
        ("Lab_a", ["1001", "1002"], [Id(IdKind.LOGIN, "1001")], b""),
        ("My_lab", ["bo_li"], [], b"Name: Bo Li (bo_li)\r\nAssignment: My_lab"),
    ],
)
def test_blackboard_usernames(assignment, users, listed, receipt):
    tops = [f"{assignment}_{user}_attempt_2027-01-10-10-00-00.txt" for user in users]
    assert [o.id for o in owners_in_lms(tops, listed, lambda top: receipt).values()] == users


def test_the_gradebook_settles_blackboards_usernames(course):
    files = {f"Lab_ext_{n}_attempt_2027-01-10-10-00-00_lab.py": RIGHT for n in (1, 2)}
    course.grade(files, gradebook="Username,Student ID,Lab |4\next_1,2,\next_3,1,\n")
    assert course.column(2) == ["100", ""]


@pytest.mark.parametrize(
    ("entry", "files", "outcome"),
    [
        ("lab-1.py", {"lab-1.py": RIGHT, "lab-2.py": WRONG}, (100, "graded")),
        ("lab-2.py", {"lab-1.py": RIGHT, "lab-2-1.py": WRONG}, (0, "graded")),
        ("lab-1.py", {"lab-1.py": WRONG, "lab-1-1.py": RIGHT}, (100, "review")),
        ("lab.py", {"lab.py": RIGHT, "lab-2.py": WRONG}, (0, "review")),
        ("lab.py", {"lab-3.py": "import aid", "aid-2.py": RIGHT}, (100, "graded")),
        ("lab.py", {"lab.py": "print(open('n-1.txt').read())", "n-1.txt": "1"}, (100, "graded")),
        ("lab.py", {"task-1.py": RIGHT, "task-2.py": WRONG}, (None, "needs-attention")),
    ],
)
def test_a_dash_and_a_number_in_canvas(course, entry, files, outcome):
    course.ask_for(entry)
    files = {f"ash_101_{9000 + n}_{name}": files[name] for n, name in enumerate(files)}
    student = course.grade(files)["ash"]
    assert (student.score, student.status) == outcome


@pytest.mark.parametrize(
    ("deadline", "extension", "submitted", "days"),
    [
        ("2026-10-31 23:59", "0 days", "2026-11-01T23:30-06:00", 1),
        ("2026-10-31 23:59", "0 days", "2026-11-02T06:00+00:00", 2),
        ("2026-10-31 23:59-05:00", "0 days", "2026-11-01T23:30", 1),
        ("2026-10-31 01:30", "0 days", "2026-11-01T01:15-06:00", 1),
        ("2027-03-13 23:59", "0 days", "2027-03-14T23:59-05:00", 1),
        ("2027-03-13 23:59", "0 days", "2027-03-15T00:30-05:00", 2),
        ("2026-10-31 23:59-05:00", "1 day", "2026-11-01T23:30-06:00", 0),
        ("2027-03-13 23:59", "24 hours", "2027-03-15T00:30-05:00", 0),
    ],
)
def test_late_days_follow_the_calendar(course, deadline, extension, submitted, days):
    text = f"deadline: {deadline}\ntimezone: America/Chicago\nstudents: {{a: {{extension: {extension}}}}}"
    policy = Policy(str(write(course.folder / "policy.yaml", text)), course.suite, Marks())
    owner = Owner("a", submitted=datetime.fromisoformat(submitted))
    assert policy.final(100, owner, policy.entries([owner])[0]).days_late == days


@pytest.mark.parametrize(
    "command", [["a.py"], ["class", "d"], ["kit"], ["build"], ["audit"], ["export", "github"]]
)
def test_a_repeated_exercise_is_an_error(tmp_path, command):
    done = cli(*command, "--exercise", "nim-tree", "-e", "nim-tree", cwd=tmp_path)
    assert (done.returncode, "more than once" in done.stderr) == (2, True)


def late_clone(course, files, *init):
    repo = course.folder / "repos/ann"
    for name, text in files.items():
        write(repo / name, text)
    if run(["git", "init", *init, repo]).returncode:
        pytest.skip("needs a newer git")
    commit_all(repo, env={"GIT_COMMITTER_DATE": "2027-01-11T09:00:00Z"})
    write(course.folder / "repos/bob/lab.py", RIGHT)
    return repo


@needs("git")
@pytest.mark.parametrize(
    "init", ["--ref-format=reftable", "--object-format=sha256", "--initial-branch=lösung+1"]
)
def test_every_kind_of_clone_tells_its_date(course, init):
    repo = late_clone(course, {"lab.py": RIGHT}, init)
    assert course.grade(repo.parent, policy=LATE)["ann"].score == 90


@needs("git")
@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="needs root")
def test_a_clone_of_another_user(course):
    repo = late_clone(course, {"lab.py": RIGHT})
    for path in [repo, *repo.rglob("*")]:
        os.chown(path, 12345, 12345)
    assert course.grade(repo.parent, policy=LATE)["ann"].score == 90


@needs("git")
def test_an_unreadable_history_is_not_on_time(course):
    write(course.folder / "repos/ann/lab.py", RIGHT)
    write(course.folder / "repos/ann/.git", "gitdir: ../../elsewhere")
    assert course.grade(course.folder / "repos")["ann"].score == 100
    assert course.grade(course.folder / "repos", policy=LATE)["ann"].status == "needs-attention"


@needs("git")
@pytest.mark.parametrize("policy", [LATE, "timezone: UTC"])
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"lab.py": POINTER}, "LFS"),
        ({"lab.py": "open('n.csv')", "n.csv": POINTER}, "LFS"),
        ({"lab.py": "import shared"}, "submodule"),
        ({"lab.py": RIGHT, "shot.png": POINTER, "README.md": "shot.png, shared"}, ""),
    ],
)
def test_files_that_a_clone_lacks(course, policy, files, cause):
    repo = late_clone(course, {".gitmodules": '[submodule "s"]\n\tpath = shared\n', **files})
    git(repo, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},shared")
    git(repo, "commit", "-m", "submodule")
    student = course.grade(repo.parent, policy=policy)["ann"]
    if cause:
        assert (student.score, cause in student.note) == (None, True)
    else:
        assert (student.status, student.score > 0) == ("graded", True)


def test_classroom50_explains_the_score_in_the_release(tmp_path):
    assert subcommand("export", "classroom50", "--out", tmp_path / "bundle").returncode == 0
    body = write(tmp_path / "checkout/release-body.md", "forged")
    for expected in ("## Not graded", "Hint: Replace the pile"):
        done = run([sys.executable, tmp_path / "bundle/autograder.py"], cwd=body.parent)
        assert (done.returncode, expected in body.read_text("utf-8")) == (0, True)
        write(body.with_name("nim_tree.py"), WRONG_PILE.read_text())
    assert body.read_text("utf-8").startswith("## Score: ")
