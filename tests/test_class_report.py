"""report.html, in a real browser."""

import shutil

import pytest
from corpus import PLAIN, RIGHT, WRONG, edit
from support import ROOT, cli, needs, write, write_zip

pytestmark = needs("chromium")
NAME = "<img src=x onerror=document.title=666>"
PAYLOAD = "</script><script>document.title=666</script><!--"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def opened(browser, out):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda request: request.url.startswith("file:") or faults.append(request.url)
    )
    page.goto((out / "report.html").as_uri())
    assert faults == []
    return page


def test_the_report(browser, tmp_path):
    starter = (ROOT / "student_template/nim_tree.py").read_text()
    files = {f"pile{n}.py": f"{WRONG['wrong pile'][0]}#{n}" for n in range(3)}
    files |= {f"odd{n}.py": edit("new.sort()", f"new.sort(reverse=True) #{n}") for n in range(2)}
    files |= {
        f"{NAME}.py": f"print({PAYLOAD!r})",
        "lost.pdf": "",
        "sly.py": edit("for k in state:", "for k in state[: 99 * (sum(state) != 11)]:"),
    }
    files |= {
        "copier.py": RIGHT["dataclass with generators"].replace("indent", "pad"),
        "fine.py": PLAIN,
    }
    files |= {"idle1.py": starter, "idle2.py": starter + "\n"}
    write(tmp_path / "past/old.py", RIGHT["dataclass with generators"])
    cli(
        "class",
        write_zip(tmp_path / "d.zip", files),
        "--out",
        tmp_path / "out",
        "--past",
        tmp_path / "past",
    )
    page = opened(browser, tmp_path / "out")

    assert "no program" in page.inner_text("#attention")
    assert "fails hidden ones" in page.inner_text("#attention")
    assert "3 students replace the wrong pile" in page.inner_text("#causes")
    assert "2 students go wrong alike on pile of 3" in page.inner_text("#causes")
    for more in page.locator("#similar summary").all():
        more.click()
    page.get_by_role("button", name="copier and old.py").wait_for()
    assert "idle" not in page.text_content("#similar")

    page.focus("#search")
    page.keyboard.type("img")
    assert page.inner_text("#count") == "1 student of 12"
    for _ in range(page.locator("#students th").count() + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert NAME in page.inner_text("#dialog-title")
    assert PAYLOAD in page.inner_text("#dialog-body")
    page.keyboard.press("Escape")
    page.fill("#search", "")
    page.get_by_role("button", name="Score").press("Enter")
    assert page.inner_text("#students tbody tr >> nth=0").startswith("lost")
    page.locator("#students").get_by_role("button", name="pile1").click()
    assert "-     + [1, 2, 4]" in page.inner_text("#dialog-body")
    assert (page.locator("img").count(), "666" in page.title()) == (0, False)


def test_five_thousand_students(browser, exercise, tmp_path):
    made = exercise("advice: false\ncases: [{input: []}]", "print(0)")
    files = {f"student{n}.py": f"print({n % 50})" for n in range(5000)}
    cli("class", write_zip(tmp_path / "d.zip", files), "-e", made.path, "--out", tmp_path / "out")
    page = opened(browser, tmp_path / "out")
    assert page.inner_text("#count") == "5000 students of 5000"
    page.fill("#search", "student4999")
    assert page.locator("#students tbody tr").count() == 1
