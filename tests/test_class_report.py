"""report.html, in a real browser."""

import re

import pytest
from corpus import PLAIN, RIGHT, WRONG, edit
from reviewing import Tab, open_profile, pages_in, text_of
from support import ROOT, needs, subcommand, write, write_zip

pytestmark = needs("chromium")
NAME = "<img src=x onerror=document.title=666>"
PAYLOAD = "</script><script>document.title=666</script><!--"
LONG = "Wolfeschlegelsteinhausenbergerdorff" * 3


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    starter = (ROOT / "student_template/nim_tree.py").read_text()
    generators = RIGHT["dataclass with generators"]
    people = {
        "Cruz, Bo": "# By Bo Cruz\n" + WRONG["wrong pile"][0],
        "Silva, José": WRONG["wrong pile"][0].replace("found", "kept"),
        "Odd, Al": edit("new.sort()", "new.sort(reverse=True)"),
        "Sly, Sam": edit("for k in state:", "for k in state[: 99 * (sum(state) != 11)]:"),
        "Typo, Tia": PLAIN.replace("):", ")", 1),
        "Loop, Lou": "while True:\n    pass\n",
        "Idle, Ida": starter,
        "Idle, Ike": starter + "\n",
        "Late, Lee": generators.replace("indent", "pad_width"),
        f"{LONG}, Hubert": f"print({PAYLOAD!r})",
        **{f"Twin, {name}": RIGHT["question first, class later"] for name in "ABCDEF"},
    }
    rows = [("Student", "ID", "SIS User ID"), ("Gone, Gus", 99, "s99")]
    files = {}
    for number, (name, source) in enumerate(people.items(), 1):
        rows.append((name, number, f"s{number}"))
        login = re.sub("[^a-z]", "", name.lower().replace("é", "e"))
        files[f"{login}_{'LATE_' * ('Late' in name)}{number}_{number}_nim_tree.py"] = source
    roster = write(folder / "roster.csv", "\n".join(";".join(map(str, row)) for row in rows))
    write(folder / "past/old.py", generators)
    write(folder / "out/policy.yaml", "waive: pile of 8\nby_hand: {style: 10}\nstudents: {s1: {marks: {style: 7}, adjust: -2, reason: no name}}")  # fmt: skip
    others = write_zip(folder / "others.zip", {f"{NAME}.py": f"print({PAYLOAD!r})", "lost.pdf": ""})
    sources = write_zip(folder / "submissions.zip", files), others
    subcommand(
        "class", *sources, "--out", folder / "out", "--past", folder / "past", "--roster", roster
    )
    return folder / "out/report.html"


@pytest.fixture(scope="module")
def profile(browser):
    with open_profile(browser) as context:
        yield context


@pytest.fixture
def tab(profile, report):
    tab = Tab(profile, report.as_uri())
    yield tab
    tab.page.close()


def test_the_overview_says_what_to_do_next(tab):
    attention = tab.text("#attention")
    for part in (
        "Handed in, but not graded 1",
        "Zero: the code cannot be run 1 If it is one slip",
        "Zero: the program does not stop 1",
        "Zero: the starter, untouched 2",
        "Late, Lee Marked late by the LMS",
        "Sly, Sam Passes every public case",
    ):
        assert part in attention
    assert "Not marked" not in attention
    assert "2 replace the wrong pile" in tab.text("#causes")


def test_a_students_page_accounts_for_every_point(tab):
    tab.open("cruz")
    assert tab.text("#sum").endswith("style 7 / 10 Adjustment -2 no name Final 82.5 / 110")
    assert "Automatic 77.5 / 100" in tab.text("#sum")
    assert "Waived, and counted as passed: pile of 8" in tab.text("#sum")
    assert "pile of 8 waived" in tab.text("#cases")
    lost = re.findall("\N{MINUS SIGN}([\\d.]+)", tab.text("#cases"))
    assert sum(map(float, lost)) == 22.5
    assert tab.page.locator(".problem [id^=diff]").count() == 2
    tab.click("#run-1 summary")
    assert tab.text("#run-1 mark") == "+ [1, 2, 3]"
    assert tab.text(".line:has(.k) >> nth=0") == "2 class Minimax:"
    tab.open("tia")
    assert "expected ':'" in tab.text(".at-fault + .fault")
    tab.follow("Cases")
    assert "pile of 8 7.22 waived" in tab.text("#cases")


def test_searching(tab):
    for typed, found in (
        ("Bo Cruz", ["Cruz, Bo"]),
        ("jose", ["Silva, José"]),
        ("Cruz, Bo", ["Cruz, Bo"]),
        ("s99", ["Gone, Gus"]),
        ("wrong pile", []),
        ("missing", ["Gone, Gus"]),
    ):
        tab.keys("Escape", "/", [typed])
        assert tab.names() == found, typed


def test_every_place_has_an_address(tab):
    tab.follow("moves")
    assert {"Cruz, Bo", "Silva, José"} < set(tab.names())
    assert "Twin, A" not in tab.names()
    tab.keys("/", ["silva"])
    tab.follow("Silva, José")
    for move, expected in (
        (tab.page.reload, ("Silva, José", "")),
        (tab.page.go_back, ("Students", "silva")),
        (tab.page.go_back, ("Overview", "")),
        (tab.page.go_forward, ("Students", "silva")),
    ):
        move()
        tab.settle()
        assert (tab.text("h1"), tab.page.input_value("#search")) == expected
    assert tab.names() == ["Silva, José"]
    tab.open("cruz")
    tab.page.mouse.wheel(0, 500)
    tab.page.wait_for_function("() => history.state?.scroll === 500")
    tab.page.reload()
    tab.settle()
    assert tab.page.evaluate("scrollY") == 500


def test_students_text_stays_text(tab):
    tab.open("img")
    assert (tab.text("h1"), PAYLOAD in tab.text(".source")) == (NAME, True)
    assert tab.page.locator("#page :is(img, script)").count() == 0
    assert tab.page.title().startswith(NAME)


def test_names_can_be_hidden_on_every_page(window, report):
    tab = Tab(window, report.as_uri())  # In a profile of its own, which remembers the choice.
    tab.click("#hide-names")
    for path in pages_in(report).keys() - {"rows"}:
        tab.page.evaluate("(path) => location.hash = `#/${path}`", path)
        tab.settle()
        assert not re.search("(?i)cruz|silva|jos", tab.text() + tab.page.title() + tab.page.url)


def test_look_alikes_are_grouped(tab):
    tab.follow("Similar")
    groups = [" ".join(text.split()) for text in tab.page.locator(".similar").all_inner_texts()]
    twins = " · ".join(f"Twin, {name}" for name in "ABCDEF")
    assert sum(f"identical {twins}" in group for group in groups) == 1
    assert any("names, comments and layout Late, Lee · old.py (past)" in one for one in groups)
    assert not re.search("Idle|100%", tab.text())
    tab.follow("side by side")
    assert tab.page.locator(".shared").count() == 2


def test_every_page_fits_a_phone(tab, report):
    tab.page.set_viewport_size({"width": 360, "height": 700})
    narrowest = "() => Math.min(...[...document.querySelectorAll('td.grow')].filter((td) => td.offsetWidth).map((td) => td.offsetWidth), 999)"
    assert tab.page.evaluate(narrowest) <= 360  # There are such cells.
    for path in pages_in(report).keys() - {"rows"}:
        tab.page.evaluate("(path) => location.hash = `#/${path}`", path)
        tab.settle()
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert tab.page.evaluate(narrowest) > 120, path


def test_it_has_no_form_that_changes_anything(report):
    pages = pages_in(report)
    assert not any("<form" in page for page in pages.values())
    assert "Check the exercise" not in text_of(pages["overview"])


def test_a_long_list_comes_a_part_at_a_time(profile, exercise, tmp_path):
    made = exercise("advice: false\ncases: [{input: []}]", "print(0)")
    files = {f"student{n}.py": f"print({n % 5})" for n in range(120)}
    subcommand(
        "class", write_zip(tmp_path / "d.zip", files), "-e", made.path, "--out", tmp_path / "out"
    )
    tab = Tab(profile, (tmp_path / "out/report.html").as_uri())
    tab.follow("Students")
    assert (tab.text("#count"), len(tab.names())) == ("120 of 120", 100)
    tab.click("#more")
    assert tab.names()[-1] == "student119"
    tab.click("#sort-score")
    tab.click("#sort-score")
    assert tab.names()[:2] == ["student115", "student110"]
