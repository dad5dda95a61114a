"""`grade review`: marking a class in a real browser."""

import os
import shutil
import signal
import socket
import sqlite3
import stat
import time
import zipfile

import pytest
from reviewing import Server, Tab, open_profile, pages_in, rows_in, serving, text_of
from support import cli, linux_only, make_exercise, needs, subcommand, write

pytestmark = [linux_only, needs("chromium")]
HOSTILE = "<img src=x onerror=document.title=666>"
PAYLOAD = "</textarea></script><script>document.title=666</script>{{ 7*7 }}"
RIGHT = "n = int(input('Number: '))\nprint(abs(n))\n"
NEGATIVE = "n = int(input('Number: '))\nprint(n)\n"
POLICY = """\
# Agreed at the staff meeting.
deadline: 2027-03-01 23:59  # A Monday.
timezone: UTC
late_penalty: {percent_per_day: 10}
students:
  di: {submitted: 2027-03-03 10:00}
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    cases = "advice: false\ncases: [{input: [3], name: three}, {input: [-4], name: minus four}]"
    made = make_exercise(course / "week1", cases, RIGHT)
    programs = {
        "ada.py": RIGHT,
        "bo.py": NEGATIVE,
        "cy.py": NEGATIVE.replace("n ", "x ").replace("(n)", "(x)"),
        "di.py": NEGATIVE + "# Late.\n",
        f"{HOSTILE}.py": f"print({PAYLOAD!r}, '\\x1b[2J\\u202e')\n",
        "two/first.py": RIGHT,
        "two/second.py": NEGATIVE,
    }
    for name, source in programs.items():
        write(course / "class" / name, source)
    names = ["ada", "bo", "cy", "di", HOSTILE, "two", "gone"]
    lms = write(course / "lms.csv", "Username,Grade\n" + "".join(f"{name},\n" for name in names))
    write(course / "out/policy.yaml", POLICY)
    subcommand(
        "class", course / "class", "-e", made.path, "--out", course / "out", "--gradebook", lms
    )
    return course


@pytest.fixture(scope="module")
def profile(browser):
    with open_profile(browser) as context:
        yield context


@pytest.fixture
def window(profile):
    """The tests can share a profile, since it keeps each review's text apart by its port."""
    yield profile
    for page in profile.pages[1:]:
        page.close()


@pytest.fixture
def out(graded, tmp_path):
    """A copy of the course, which finds its sources where they are now."""
    return shutil.copytree(graded, tmp_path / "course") / "out"


@pytest.fixture
def with_style(out):
    write(out / "policy.yaml", POLICY + "by_hand: {style: 10}\n")
    return out


def lms_scores(path):
    return {name: row["Grade"] for name, row in rows_in(path, "Username").items()}


def downloaded(tab, press):
    with tab.page.expect_download() as download:
        press()
    return download.value.path()


def moves(tab):
    return tab.page.locator("#preview tbody tr").all_inner_texts()


def test_a_class_is_marked_with_the_mouse(window, out):
    with serving(out) as server:
        tab = Tab(window, server.address)
        tab.follow("start a rubric")
        tab.fill(criterion_name="style", criterion_points="10")
        tab.click("#criterion-add")
        for text, off in (("Tidy.", ""), (PAYLOAD, "2,5")):
            tab.fill(item_text=text, item_points=off)
            tab.click("[id^=item-add]")
        tab.follow("Mistakes")
        tab.click("#page td a")
        tab.fill(group_text="Think of negative numbers.", group_points="20")
        tab.click("#group-give")
        assert moves(tab) == ["bo\t50\t70", "cy\t50\t70", "di\t40\t56"]
        tab.click("#decide")

        tab.follow("Students")
        tab.follow("ada")
        tab.click(".item >> nth=0")
        tab.click(".line b >> nth=1")
        tab.fill(comment_text="Neat use of abs.")
        tab.page.dblclick("#comment-save")
        tab.settle()
        assert tab.text(".line:nth-child(2) + .comment") == "Neat use of abs. Edit"
        assert tab.page.locator(".comment").count() == 1
        tab.click("#next-unmarked")
        tab.click(".item >> nth=1")
        tab.click("#earlier button")
        tab.click("#comment-save")
        assert (tab.text("h1"), tab.text("#score")) == ("bo", "77.5 / 110")
        tab.click("#next-unmarked")
        tab.click(".item >> nth=1")
        tab.click("#next-unmarked")
        tab.page.fill("[name=mark]", "4")
        tab.click("#next-unmarked")
        assert (tab.text("h1"), tab.page.locator("#page img").count()) == (HOSTILE, 0)
        assert tab.page.title().startswith(HOSTILE)
        assert "\\x1b[2J" in tab.page.text_content("#page")

        tab.follow("Rubric")
        tab.page.locator("[id^=points-]").nth(1).fill("3")
        tab.click("[id^=save-] >> nth=1")
        tab.follow("Hand back")
        assert f"Not marked yet 1 {HOSTILE}" in tab.text("#left-out")
        scores = lms_scores(downloaded(tab, lambda: tab.page.click("#get-lms")))
    expected = {"ada": "110", "bo": "77", "cy": "77", "di": "59.2", HOSTILE: "", "two": "", "gone": ""}  # fmt: skip
    assert scores == lms_scores(out / "lms-import.csv") == expected
    bo = rows_in(out / "gradebook.csv")["bo"]
    assert (bo["style"], bo["credit"], bo["status"]) == ("7", "20", "graded")
    assert bo["comments"] == f"{PAYLOAD}\nThink of negative numbers.\nNeat use of abs."
    feedback = zipfile.ZipFile(out / "feedback.zip").read("ada.txt").decode()
    assert "Line 2:\n  | print(abs(n))\n  Neat use of abs.\n\nstyle: 10 / 10\n  Tidy.\n" in feedback
    assert any("Neat use of abs." in text_of(one) for one in pages_in(out / "report.html").values())
    assert (out / "policy.yaml").read_text() == POLICY


def test_a_class_is_marked_with_the_keyboard_alone(window, out):
    with serving(out) as server:
        tab = Tab(window, server.address)
        tab.keys("/", "Escape", "?")
        assert "Next and previous who is unmarked" in tab.text("#keys")
        tab.keys("Escape")
        tab.tab_to("a.tile[href='#/rubric']")
        tab.keys("Enter")
        tab.tab_to("#criterion-name")
        tab.keys(["style"], "Tab", ["10"], "Enter")
        tab.open("ada")
        tab.tab_to("[id^=new-item] summary")
        tab.keys("Enter", "Tab", ["Short names."], "Tab", ["1"], "Enter")
        tab.keys("l", ["1"], "Enter", ["Why n?"], "Control+Enter")
        tab.keys("n", "1", "n", "f", "n", "f", "u", "m", ["6"], "Enter")  # Ahead of the server.
        tab.keys("n", "1", "1", "f", "n")
        assert "Nobody else is unmarked" in tab.text("#said")
        tab.open("two")
        tab.tab_to("#choose-1")
        tab.keys("Enter")
        assert moves(tab) == ["two\tno score\t100"]
        tab.keys("Enter")
        tab.keys("f", "/")
        tab.tab_to("a[href='#/hand-back']")
        tab.keys("Enter")
        tab.tab_to("#get-lms")
        scores = lms_scores(downloaded(tab, lambda: tab.keys("Enter")))
    assert scores == {"ada": "109", "bo": "59", "cy": "60", "di": "44.8", HOSTILE: "10", "two": "110", "gone": ""}  # fmt: skip
    assert "Line 1:" in (out / "students/ada.txt").read_text()


def test_decisions_show_whose_score_would_move_and_can_be_undone(window, out):
    before = (out / "gradebook.csv").read_text()
    with serving(out) as server:
        tab = Tab(window, server.address)
        assert "Check the exercise" in tab.text()
        tab.click("#accept-1")
        assert moves(tab) == ["bo\t50\t100", "cy\t50\t100", "di\t40\t80"]
        tab.click("#preview [method=dialog] button")
        assert not (out / "marks.sqlite").exists()
        tab.click("#accept-1")
        tab.click("#decide")
        assert "Check the exercise" not in tab.text()
        tab.keys("u")
        tab.follow("Cases")
        tab.click("#waive-1")
        assert f"{HOSTILE}\t0\t50" in moves(tab)
        tab.click("#decide")
        assert "minus four 50 waived" in tab.text("#cases")

        tab.open("di")
        tab.click("#extend summary")
        tab.fill(extension="soon")
        tab.click("#extend-save")
        assert (tab.text("#said")[:10], tab.page.input_value("#extension")) == (
            "Not saved:",
            "soon",
        )
        tab.fill(extension="1 day")
        tab.click("#extend-save")
        assert moves(tab) == ["di\t80\t90"]
        tab.click("#decide")
        tab.click("#adjusting summary")
        tab.page.fill("#adjust", "-5")
        tab.click("#adjust-save")
        assert "needs a `reason`" in tab.text("#said")
        tab.fill(reason="Shared code.")
        tab.click("#adjust-save")
        tab.click("#decide")
        assert tab.text("#score") == "85 / 100"
    again = subcommand("class", "--out", out).stdout
    assert ("were unchanged" in again, "Scores that moved" in again) == (True, False)
    assert lms_scores(out / "lms-import.csv")["di"] == "85"
    with serving(out) as server:
        tab = Tab(window, server.address)
        tab.follow("History")
        for number in (3, 5, 4):
            tab.click(f"#undo-{number}")
            assert moves(tab)
            tab.click("#decide")
    assert (out / "gradebook.csv").read_text() == before


def test_a_side_of_the_run_can_be_accepted(window, exercise, tmp_path):
    made = exercise("cases: [{input: [3]}]", "print('The total is', int(input()) * 2)")
    for name in "abc":
        write(tmp_path / f"class/{name}.py", f"print('Total:', int(input()) * 2)  # {name}")
    subcommand("class", tmp_path / "class", "-e", made.path, "--out", tmp_path / "out")
    with serving(tmp_path / "out") as server:
        tab = Tab(window, server.address)
        tab.click("#accept-1")
        assert moves(tab) == [f"{name}\t90\t100" for name in "abc"]
        tab.click("#decide")
        tab.follow("Cases")
        tab.click("[id^=unaccept]")
        assert moves(tab) == [f"{name}\t100\t90" for name in "abc"]


def test_a_slip_of_the_hand_gives_nobody_a_mark(window, out):
    with serving(out) as server:
        server.ask("/change/criterion", {"name": "style", "points": "10"})
        server.ask("/change/item", {"criterion": "style", "text": "Long.", "points": "2"})
        tab = Tab(window, server.address)
        tab.open("ada")
        tab.keys("m", ["11"], "Enter", "Backspace", "Backspace", "1", "Enter")
        assert (tab.text("#score"), tab.page.locator("[aria-pressed=true]").count()) == (
            "101 / 110",
            0,
        )
        tab.keys("n", "n")
        tab.keys("c", ["Not sent."], "Escape", "f", "n")
        assert tab.text("#unsaved") == "Unsaved text on 1 page"
        tab.click("#unsaved")
        assert tab.page.input_value("#comment-text") == "Not sent."
        server.ask("/change/criterion", {"name": "style", "points": "20", "exists": "yes"})
        tab.follow("Mistakes")
        tab.click("#page td a")
        tab.click("#leave-out summary")
        tab.click("#leave-out input >> nth=0")
        tab.fill(group_text="Nearly.", group_points="90")
        tab.click("#group-give")
        assert [move.split()[0] for move in moves(tab)] == ["cy", "di"]
        tab.click("#decide")
    feedback = (out / "students/cy.txt").read_text()
    assert "+50 (it stays between 0 and 100)\n  Nearly. (+90)\nstyle: 20 / 20" in feedback


def test_keys_typed_ahead_of_a_slow_server_reach_the_student_meant(window, with_style):
    with serving(with_style) as server:
        tab = Tab(window, server.address)
        tab.open("ada")
        slow = {"offline": False, "latency": 150, "downloadThroughput": -1, "uploadThroughput": -1}
        window.new_cdp_session(tab.page).send("Network.emulateNetworkConditions", slow)
        tab.keys("m", "9", "Enter", "n", "m", "1", "Enter", "c", ["fun 1/2"], "Control+Enter")
    rows = rows_in(with_style / "gradebook.csv")
    marked = {name: (row["style"], row["comments"]) for name, row in rows.items() if row["style"]}
    assert marked == {"ada": ("9", ""), "bo": ("1", "fun 1/2")}


def test_two_tabs_overwrite_nothing_unseen(window, with_style):
    with serving(with_style) as server:
        one, other = Tab(window, server.address), Tab(window, server.address)
        for tab, text in ((one, "First."), (other, "Second.")):
            tab.open("ada")
            tab.keys("c", [text], "Control+Enter")
        other.keys("m", ["9"])
        one.keys("m", ["7"], "Enter")
        other.keys("Enter")
        assert "changed elsewhere, and is now 7" in other.text("#said")
        assert (other.text("#score"), other.page.input_value("[name=mark]")) == ("107 / 110", "9")
        other.keys("Enter")
        assert other.text("#score") == "109 / 110"
        one.keys("u")
        assert "A later change has replaced" in one.text("#said")
        for tab, text in ((one, "Mine."), (other, "No, mine.")):
            tab.click(".comment summary >> nth=0")
            tab.fill(text=text)
            tab.click("[id^=save-] >> nth=0")
        assert other.page.input_value(".comment textarea >> nth=0") == "No, mine."
    row = rows_in(with_style / "gradebook.csv")["ada"]
    assert (row["style"], row["comments"]) == ("9", "Mine.\nSecond.")


def test_a_killed_server_loses_neither_marks_nor_unsaved_text(window, with_style):
    server = Server(with_style)
    tab = Tab(window, server.address)
    tab.open("ada")
    tab.keys("m", ["8"], "Enter")
    server.stop(signal.SIGKILL)
    tab.keys("c", ["Half a thought"], "Control+Enter")
    assert "the server does not answer" in tab.text("#said")
    tab.page.close()
    with serving(with_style) as again:
        assert (again.origin, again.token != server.token) == (server.origin, True)
        tab = Tab(window, again.address)
        tab.open("ada")
        assert tab.page.input_value("#comment-text") == "Half a thought"
        tab.click("#comment-save")
        assert tab.page.input_value("#comment-text") == ""
    row = rows_in(with_style / "gradebook.csv")["ada"]
    assert (row["style"], row["comments"]) == ("8", "Half a thought")


def test_a_resubmission_keeps_its_comments_and_is_flagged(window, with_style):
    out = with_style
    with serving(out) as server:
        tab = Tab(window, server.address)
        tab.open("bo")
        for line, text in (("1", "Good prompt."), ("2", "And below zero?")):
            tab.keys("l", [line], "Enter", [text], "Control+Enter")
        tab.keys("f")
        write(out.parent / "class/bo.py", "# Second try.\n" + RIGHT)
        for _ in range(50):  # The review may be writing its files.
            if (done := subcommand("class", "--out", out, "--regrade")).returncode != 2:
                break
            time.sleep(0.2)
        assert "bo: The work has changed since it was marked." in done.stdout
        feedback = (out / "students/bo.txt").read_text()
        assert "Line 2 (on an earlier version of your work):\n  | print(n)\n" in feedback
        tab.page.reload()
        tab.settle()
        assert tab.text("#score") == "110 / 110"
        assert "earlier version Good prompt." in tab.text(".line:nth-child(2) + .comment")
        assert "earlier version Line 2: print(n) And below zero?" in tab.text("#comments")
        tab.click("#confirm")
        assert tab.text().count("earlier version") == 1  # That of the line which is gone.
    assert rows_in(out / "gradebook.csv")["bo"]["status"] == "graded"
    assert (
        "Line 2:\n  | n = int(input('Number: '))\n  Good" in (out / "students/bo.txt").read_text()
    )


def test_the_policy_file_can_be_edited_meanwhile_and_the_later_word_counts(window, with_style):
    policy = with_style / "policy.yaml"
    text = POLICY + "  ada: {marks: {style: 3}}\nby_hand: {style: 10}\n"
    with serving(with_style) as server:
        tab = Tab(window, server.address)

        def shown_after(content):
            write(policy, content)
            tab.page.reload()
            tab.settle()
            return tab.text()

        tab.open("ada")
        assert "103 / 110" in shown_after(text)
        tab.keys("m", ["5"], "Enter")
        assert "105 / 110" in shown_after(text + "# A remark.\n")
        assert "Did you mean `by_hand`?" in shown_after(text.replace("by_hand", "by_hnad"))
        assert "104 / 110" in shown_after(text.replace("style: 3", "style: 4"))
        write(policy, text + "waive: minus four\n")
    assert rows_in(with_style / "gradebook.csv")["bo"]["raw_score"] == "100"


def test_only_its_owner_is_let_in(with_style):
    with serving(with_style) as server:
        port = server.origin.rpartition(":")[2]
        change = ("/change/criterion", {"name": "docs", "points": "5"})
        for request in (("/",), ("/page/overview",), ("/file/gradebook.csv",), ("/none",), change):
            for headers in (
                {"X_Token": None},
                {"X_Token": "é" + server.token[1:]},
                {"Origin": "http://example.org"},
                {"Origin": "null"},
                {"Origin": "http://127.0.0.1:1"},
                {"Host": f"example.org:{port}"},
                {"Host": f"example.org:{port}", "Origin": f"http://example.org:{port}"},
            ):
                assert server.ask(*request, **headers)[0] == 403, (request, headers)
        assert server.ask(f"/?token={server.token}", Host=f"example.org:{port}")[0] == 403
        assert not (with_style / "marks.sqlite").exists()
        assert server.ask("/file/policy.yaml")[0] == server.ask("/file/..%2Flms.csv")[0] == 404
        assert server.ask(*change, Origin=server.origin)[0] == 200
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", int(port)), timeout=5)


def test_the_browser_is_not_given_the_token_where_others_can_read_it(out, tmp_path, monkeypatch):
    program = write(tmp_path / "browser", f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    program.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(program))
    server = Server(out, opens_browser=True)
    try:
        for _ in range(500):
            if (tmp_path / "opened").exists() and (given := (tmp_path / "opened").read_text()):
                break
            time.sleep(0.02)
        page = given.strip().removeprefix("file://")
        with open(page) as file:
            assert (server.token in given, server.address in file.read()) == (False, True)
        assert stat.S_IMODE(os.stat(os.path.dirname(page)).st_mode) == 0o700
    finally:
        assert server.stop(signal.SIGINT) == 0
    assert not os.path.exists(page)


def test_marking_needs_neither_the_download_nor_the_exercise(window, with_style):
    for name in ("class", "week1"):
        shutil.rmtree(with_style.parent / name)
    with serving(with_style) as server:
        tab = Tab(window, server.address)
        tab.follow("Cases")
        tab.click("#waive-0")
        assert "There is no exercise file" in tab.text("#said")
        tab.open("ada")
        tab.keys("f")
    assert lms_scores(with_style / "lms-import.csv")["ada"] == "110"


def test_a_run_that_was_cut_short_is_finished_first(out):
    (out / ".grader-class").unlink()
    with serving(out) as server:
        assert "ada" in server.ask("/page/rows")[1]


def test_what_cannot_be_reviewed(out, tmp_path):
    done = cli("review", tmp_path / "nothing")
    assert (done.returncode, "First run: grade class" in done.stderr) == (2, True)
    assert not (tmp_path / "nothing").exists()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another" in cli("review", out, "--port", taken.getsockname()[1]).stderr
    with sqlite3.connect(out / "marks.sqlite") as database:
        database.execute("PRAGMA user_version = 2")
    for command in (["review", out], ["class", "--out", out]):
        assert "newer version" in cli(*command).stderr
    write(out / "marks.sqlite", "not a database" * 99)
    assert "marks.sqlite cannot be used" in cli("review", out).stderr
    assert (out / "marks.sqlite").read_text().startswith("not a database")
