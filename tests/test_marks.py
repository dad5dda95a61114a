"""`grade class --marks`, what a rerun remembers, and the store of marks."""

import random
import shutil

import pytest
from reviewing import rows_in, text_of
from support import make_exercise, subcommand, write, write_zip

from grader.classroom.marking.marks import Held, Key, Sort
from grader.classroom.marking.sheet import mark_in
from grader.classroom.marking.store import ConflictError, Store
from grader.classroom.pages.colouring import coloured
from grader.classroom.results_folder import ResultsFolder
from grader.classroom.saved import load
from grader.classroom.source_lines import lines_of
from grader.model.transcript import Transcript
from grader.model.value import Value

CANVAS = 'Student,ID,SIS Login ID,Week 1 (7)\nPoints Possible,,,115\n"King, Ada",11,aking,\n"Silva, José",12,jsilva,3\n'
DOWNLOAD = {"kingada_11_1_work.py": "print(1)", "silvajose_12_2_work.py": "print(2)"}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    make_exercise(course / "week1", "advice: false\ncases: [{input: []}]", "print(1)")
    write_zip(course / "download.zip", DOWNLOAD)
    write(course / "canvas.csv", CANVAS)
    write(course / "out/policy.yaml", "by_hand: {style: 10, design notes: 5}")
    options = "-e", "week1", "--out", "out", "--gradebook", "canvas.csv"
    assert subcommand("class", "download.zip", *options, cwd=course).returncode == 0
    return course


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "moved")


def imported(course, text, name="marks.csv"):
    write(course / name, text if isinstance(text, bytes) else text.encode())
    return subcommand("class", "--out", "out", "--marks", name, cwd=course)


def marks_in(course):
    rows = rows_in(course / "out/gradebook.csv").values()
    return [(row["style"], row["design notes"], row.get("comments", "")) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        'student,style,design notes,comment\nkingada,7.5,5,"Good, but\nlong."\nsilvajose,4,,\n',
        '\ufeffsep=;\r\nWeek 1 marks;;;\r\nName;Style (10);Design Notes /5;Comments\r\nAda King;7,5;5/5;"Good,\xa0but\r\nlong."\r\n;;;\r\njose silva; 4 ;-;\r\n',
        'ID\tSTYLE\tdesign_notes\tFeedback\tMarker\n12.0\t4.00\t\t\tme\n11\t7.5\t5\t"Good, but\nlong."\tme\n99\t\t\t\t\n',
        'student,style,design notes,comment\naking,7.5,,\njsilva,4,,\naking,,5,"Good, but\nlong."\n',
    ],
)
def test_marks_come_in_as_spreadsheets_save_them(course, text):
    done = imported(course, text)
    assert (done.returncode, "has new marks or comments for 2" in done.stdout) == (0, True), done
    assert marks_in(course) == [("7.5", "5", "Good, but\nlong."), ("4", "", "")]
    scores = [row["Week 1 (7)"] for row in rows_in(course / "out/lms-import.csv", "ID").values()]
    assert scores == ["115", "112.5", "3"]  # José is not fully marked, and keeps his cell.
    assert (
        "Comment:\n  Good, but\n  long.\n" in (course / "out/students/kingada_11.txt").read_text()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,style\nkingada,5\nsilvajose,11", "the row of silvajose: `style` is worth at most 10"),
        ("student,style\nkingada,08-Oct", "must be a number from 0 to 10, not `08-Oct`"),
        ("student,style\nkingada,-1", "must be a number"),
        ("student,style\nkingada,4/5", "must be a number"),
        ("student,style\nkingdaa,5", "not just one student. Did you mean `kingada`?"),
        ("student,id,style\nJosé Silva,11,5", "not just one student"),
        ("student,style\nkingada,5\naking,6", "an earlier row gives this student another `style`"),
        ("student,style\nkingada,5\nkingada,6", "an earlier row gives this student another `style`"),
        ("student,style\nkingada,5\n,6", "names no student"),
        ("student,stlye,comment\nkingada,5,Fine", "Did you mean `style`?"),
        ("student,style,Style\nkingada,5,6", "more than one column"),
        ("student,grade\nkingada,5", "none of the columns style, design notes, comment"),
        ("student,comment\nkingada,Très bien".encode("cp1252"), "CSV UTF-8"),
    ],
)  # fmt: skip
def test_an_unclear_sheet_changes_nothing(course, text, message):
    done = imported(course, text)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not (course / "out/marks.sqlite").exists()


def test_assistants_share_the_work_and_an_old_sheet_overwrites_nothing(course):
    first = "student,style,comment\nkingada,5,=Short.\n"
    imported(course, first)
    done = imported(course, "student,style,design notes,comment\nkingada,6,2,Clear.\n", "other.csv")
    assert "kingada: style 5 -> 6" in done.stdout
    assert "for 0." in imported(course, first).stdout
    assert "for 0." in imported(course, first, "marks (1).csv").stdout
    assert marks_in(course)[0][:2] == ("6", "2")
    assert sorted(marks_in(course)[0][2].split()) == ["'=Short.", "Clear."]
    imported(course, first.replace("Short", "Shorter"))
    imported(course, first.replace("=Short.", "Mine."))
    assert marks_in(course)[0][:2] == ("6", "2")
    assert marks_in(course)[0][2] == "'=Shorter.\nClear.\nMine."
    before = marks_in(course)
    assert (
        "for 0." in imported(course, (course / "out/gradebook.csv").read_bytes(), "copy.csv").stdout
    )
    assert marks_in(course) == before


def test_marks_outlast_a_change_of_names_an_absence_and_a_resubmission(course):
    imported(course, "student,style\nkingada,5\nsilvajose,6")
    write_zip(course / "download.zip", {"kingada_11_1_work.py": "print(1)"})
    done = subcommand(
        "class", "download.zip", "-e", "week1", "--out", "out", "--forget", cwd=course
    )
    assert "All for silvajose, who is not surely one of these students" in done.stdout
    assert not (course / "out/lms-import.csv").exists()
    renamed = {"kingadam_13_1_work.py": "print(1)", "adaking_11_1_work.py": "print(1)\r\n", "silvajose_12_3_work.py": "print(1)"}  # fmt: skip
    done = subcommand("class", write_zip(course / "new.zip", renamed), "--out", "out", cwd=course)
    assert "As in the last run (or add --forget): --exercise" in done.stderr
    rows = rows_in(course / "out/gradebook.csv")
    assert {name: (row["style"], "changed" in row["note"]) for name, row in rows.items()} == {
        "adaking": ("5", False),
        "kingadam": ("", False),
        "silvajose": ("6", True),
    }


def test_a_first_run_needs_its_sources(tmp_path):
    done = subcommand("class", "--out", tmp_path / "out")
    assert (done.returncode, "Say what to grade" in done.stderr) == (2, True)


def test_the_policy_can_choose_among_two_attempts(course):
    write(course / "one/ada.py", "print(1)")
    write(course / "other/ada.py", "print(2)")
    command = "class", "one", "other", "-e", "week1", "--out", "new"
    assert subcommand(*command, cwd=course).returncode == 1
    choices = load(ResultsFolder(course / "new")).students[0].choices
    assert sorted(text for _, text in choices) == ["print(1)", "print(2)"]
    for name, text in choices:
        write(course / "new/policy.yaml", f"students: {{ada: {{program: {name}}}}}")
        assert subcommand(*command, cwd=course).returncode == 0
        score = rows_in(course / "new/gradebook.csv")["ada"]["score"]
        assert score == {"print(1)": "100", "print(2)": "0"}[text]


def test_any_changes_are_undone_in_reverse_and_seen_by_another_connection(tmp_path):
    draw, store = random.Random(1), Store(tmp_path / "marks.sqlite")
    keys = [Key(Sort.COMMENT, name, who) for name in "abc" for who in ("x", "y")]
    states = []
    for _ in range(30):
        states.append([store.marks.get(key) for key in keys])
        values = [Held(), Held({"text": "é\0'\""}, "1"), Held(draw.random(), "2")]
        store.record("Changed", {key: draw.choice(values) for key in draw.sample(keys, 3)})
        store.catch_up()
    for number in range(30, 0, -1):
        store.undo(number)
        other = Store(tmp_path / "marks.sqlite")
        assert [other.marks.get(key) for key in keys] == states[number - 1]
    first, _ = (store.record("Set", {keys[0]: Held(value)}) for value in (1, 2))
    with pytest.raises(ConflictError):
        store.undo(first)


def test_a_mark_is_read_however_it_is_written():
    draw = random.Random(2)
    for _ in range(300):
        mark = draw.randrange(1001) / 100
        text = draw.choice(["{}", "{:.2f}", "{}/10", "{} / 10.0", "+{}"]).format(mark)
        assert mark_in(text.replace(".", draw.choice(".,")), "style", 10) == mark


@pytest.mark.parametrize("name", ["a.py", "a.c", "A.java", "a.js", "a.ipynb", "a.unknown", "a"])
def test_colouring_keeps_every_line_and_character(name):
    draw = random.Random(name)
    pieces = ['"""', "'''", "`", "/*", "*/", "\\", "\n", "\n", "\r\n", "\r", "\t", "#", "<b>", "&", "x", "if ", '"', "é"]  # fmt: skip
    for _ in range(200):
        text = "".join(draw.choices(pieces, k=draw.randrange(30)))
        assert [text_of(line) for line in coloured(name, text)] == lines_of(text)


def test_the_fingerprints_that_marks_hold_stay_the_same():
    run = Transcript(printed=("a", "b\n"), typed=("1",), value=Value(3))
    assert run.fingerprint("case") == "ddf12381ea63c5c1"
    assert run._replace(cpu_seconds=1).fingerprint("case") == run.fingerprint("case")
    assert run._replace(value=Value(4)).fingerprint("case") != run.fingerprint("case")
