"""Times `grade review` on 5,000 students, in Chromium. Exits with 1 if a target is missed.

Each time runs from a key or a change of address until the new page is painted. The class's files
are being written in the background meanwhile, as they are when somebody marks.
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import call_workloads as calls
from against_peers import grade_class, students, without_advice
from measure import missed, target
from playwright.sync_api import sync_playwright
from workloads import GRADE

STUDENTS = 5000
RUNS = 20
MOST_MILLISECONDS = 200
TIMED = """async ([key, hash]) => {
  const started = performance.now();
  if (key) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  else inTurn(() => go(hash));
  await lastStep;
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  if (document.querySelector("#toast.error:not([hidden])")) throw new Error(byId("said").textContent);
  return performance.now() - started;
}"""


def set_up(folder):
    calls.set_up(folder, calls.PLAIN, calls.plain_calls(50, seed=0), hides=False)
    without_advice(folder)
    grade_class(folder, students(calls.PLAIN, calls.PLAIN_MISTAKES, STUDENTS))
    (folder / "out/policy.yaml").write_text("by_hand: {style: 10}\n")
    rows = (f"student{n},{n % 11},Remark {n % 400}.\n" for n in range(0, STUDENTS, 2))
    (folder / "marks.csv").write_text("student,style,comment\n" + "".join(rows))
    started = time.perf_counter()
    argv = [GRADE, "class", "--out", "out", "--marks", "marks.csv"]
    subprocess.run(argv, cwd=folder, check=True, capture_output=True)
    print(f"Importing the marks of half the class: {time.perf_counter() - started:.1f} s")


def measure(page):
    page.get_by_role("link", name="Rubric").first.click()
    page.fill("[id^=item-text]", "Too long.")
    page.click("[id^=item-add]")
    page.wait_for_selector(".rubric-item")
    times = {}
    for _ in range(RUNS):
        for name in ("students", "mistakes", "cases", "rubric", "history", "hand-back", "overview"):
            times.setdefault(name, []).append(page.evaluate(TIMED, [None, f"#/{name}"]))
        for name, key in (("next unmarked student", "n"), ("saving a mark", "1")):
            times.setdefault(name, []).append(page.evaluate(TIMED, [key, None]))
        assert page.get_attribute(".item", "aria-pressed") == "true"
    for name, own in times.items():
        print(f"{name}: median {statistics.median(own):.0f} ms, slowest {max(own):.0f} ms")
        target(
            f"{name}, nine times in ten", sorted(own)[RUNS * 9 // 10 - 1], most=MOST_MILLISECONDS
        )


def main():
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        set_up(Path(name))
        started = time.perf_counter()
        argv = [GRADE, "review", Path(name, "out"), "--no-browser"]
        with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"http://\S+", server.stdout.readline())[0]
                print(f"Starting: {time.perf_counter() - started:.1f} s")
                page = playwright.chromium.launch(
                    executable_path=shutil.which("chromium")
                ).new_page()
                page.goto(address)
                measure(page)
            finally:
                server.terminate()
                server.communicate()
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
