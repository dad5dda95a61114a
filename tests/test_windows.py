"""The kit and `grade` on a Windows Python under Wine, which is not Windows itself.

GRADER_WINDOWS_PYTHON names a python.exe. Without it, or without Wine, those tests are skipped.
"""

import json
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import jinja2
import markupsafe
import pygments
import pytest
import tqdm
import yaml
from backport import backport, backport_kit
from corpus import PLAIN
from support import ROOT, WRONG_PILE, cli, make_exercise, write

from grader.run.inside.console import without_console_commands

pytestmark = pytest.mark.timeout(600)  # Under Wine, each process can take seconds to start.
PAUSES = """
import msvcrt, os, subprocess, winsound
winsound.Beep(440, 90000)
os.system("cls")
os.system("title Nim & color 0a")
os.system("PAUSE >nul")
{program}
os.system("pause")
subprocess.call("pause", shell=True)
try:
    subprocess.call(["cmd", "/c", "pause"])
except OSError:
    pass
msvcrt.getch()
"""
# Windows deletes neither a read-only file nor one that is open.
LEAVES_FILES = """
import subprocess, sys
open("locked", "w").close(); os.chmod("locked", 0o444)
holder = "import time; held = open('held', 'w'); print(flush=True); time.sleep(90)"
subprocess.Popen([sys.executable, "-c", holder], stdout=subprocess.PIPE).stdout.readline()
"""
MIXED = """
    advice: false
    cases:
      - {input: [Zoë], writes: log.txt}
      - call: count("añaña")
      - call: throw()
      - call: today()
      - {call: count(None), raises: TypeError}
"""
# On pipes, the wait for Wine to start a process counts as the program's time.
ROOM = "    limits: {sleep: 60}\n"
RIGHT = """
import collections, datetime, getpass, os, pathlib, random, subprocess
def count(text): return collections.Counter(list(text))
def throw(): return [random.randint(1, 6) for _ in range(9)]
def today(): return datetime.datetime.now().isoformat()
name = input("Name: ")
print(f"├─ {name}", getpass.getuser(), os.getlogin(), pathlib.Path.home().is_dir())
print(subprocess.check_output("echo shell", shell=True, text=True).strip())
with open("log.txt", "w") as log:
    print(name, file=log)
"""
UNUSUAL = {"pauses": PAUSES.format(program=RIGHT), "untidy": RIGHT + LEAVES_FILES}
WRONG = {
    "floods": RIGHT.replace("print(subprocess", "while True: print('x' * 999)\nprint(subprocess"),
    "miscounts": RIGHT.replace("range(9)", "range(8)").replace("list(text)", "list(text)[9]"),
}


class Wine:
    """A Wine prefix of our own, and a copy of the grader with the libraries that it needs."""

    def __init__(self, folder, python):
        self._python, self._lib = python, folder / "lib"
        shutil.copytree(ROOT / "grader", self._lib / "grader")
        backport(self._lib / "grader")
        for module in (jinja2, markupsafe, pygments, tqdm, yaml):
            shutil.copytree(module.__path__[0], self._lib / module.__name__)
        (folder / "prefix").mkdir()
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",  # No downloads, no menus.
        }

    def set_up(self):
        # The services that this starts would hold a pipe open.
        for command in (["wineboot", "-i"], ["winecfg", "-v", "win10"]):
            quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            subprocess.run(["wine", *command], env=self.environment, check=True, **quiet)

    def python(self, *args, cwd, **variables):
        return subprocess.run(
            ["wine", self._python, *args],
            env=self.environment | variables,
            cwd=cwd,
            input="",
            capture_output=True,
            encoding="utf-8",
        )

    def grade(self, *args, cwd):
        return self.python("-m", "grader", *args, cwd=cwd, PYTHONPATH=f"Z:{self._lib}")


@pytest.fixture(scope="module")
def wine():
    python = os.environ.get("GRADER_WINDOWS_PYTHON")
    if not (python and shutil.which("wine") and shutil.which("wineserver")):
        pytest.skip("needs Wine, and a python.exe in GRADER_WINDOWS_PYTHON")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        wine = Wine(Path(folder), python)
        with subprocess.Popen(["wineserver", "-f", "-p"], env=wine.environment) as server:
            try:
                wine.set_up()
                yield wine
            finally:
                server.send_signal(signal.SIGINT)  # On SIGTERM, it would leave its services behind.


def outcome(done):
    """Return the score and each case's status, from a result in JSON."""
    assert done.returncode in (0, 1), done.stderr
    result = json.loads(done.stdout)
    # Windows cannot see where a program is stuck, so it skips fewer cases.
    return result["score"], [c["status"].replace("skipped", "timeout") for c in result["cases"]]


def test_the_kit_checks_dialogues_and_calls(wine, tmp_path):
    kit = tmp_path / "Zoë's kit"
    assert cli("kit", "--out", kit).returncode == 0
    backport_kit(kit)
    write(kit / "nim_tree.py", PLAIN.replace("\n", "\r\n").encode())
    right = wine.python("check.py", cwd=kit)
    assert (right.returncode, "72 / 72" in right.stdout) == (0, True), right.stdout + right.stderr
    shutil.copy(WRONG_PILE, kit / "nim_tree.py")
    wrong = wine.python("check.py", "--case", "pile of 7", cwd=kit)
    assert (wrong.returncode, "[1, 2, 4] belongs" in wrong.stdout) == (1, True), wrong.stderr


@pytest.mark.parametrize("name", [*UNUSUAL, *WRONG])
def test_a_kit_from_linux_agrees_with_the_instructor(wine, tmp_path, name):
    room = "" if name == "floods" else ROOM  # A flood would use it all, so it starts no process.
    made, kit = make_exercise(tmp_path / "exercise", MIXED + room, RIGHT), tmp_path / "kit"
    assert cli("kit", "-e", made.path, "--out", kit).returncode == 0
    backport_kit(kit)
    work = write(kit / "solution.py", (UNUSUAL | WRONG)[name])
    here = outcome(cli(work, "-e", made.path, "--format=json"))
    assert outcome(wine.python("check.py", "--format=json", cwd=kit)) == here
    assert (here[0] == 100) == (name not in WRONG)


def test_a_closing_pause_is_seen_on_a_pipe(wine, tmp_path):
    made = make_exercise(tmp_path / "exercise", "cases: [{input: [3]}]", "print(input('n: '))")
    assert cli("build", "-e", made.path).returncode == 0
    # It bypasses `sys.stdin`, so it gets its input as a program in C does.
    start = "import sys; sys.stdin = open(0); print(input('n: '))\n"
    for ending, is_right in (("input('Done')", True), ("print('Done', end='')", False)):
        write(tmp_path / "work.py", start + ending)
        done = wine.grade("work.py", "-e", "exercise", "--unprotected", cwd=tmp_path)
        assert done.returncode == (0 if is_right else 1), done.stdout + done.stderr


def test_grade_builds_an_exercise_and_grades_a_class(wine, tmp_path):
    make_exercise(tmp_path / "exercise", MIXED + ROOM, RIGHT)
    write(tmp_path / "class/ada.py", RIGHT)
    write(tmp_path / "class/bob.py", WRONG["miscounts"])
    refused = wine.grade("class/bob.py", "-e", "exercise", cwd=tmp_path)
    assert (refused.returncode, "--unprotected" in refused.stderr) == (2, True), refused.stderr
    options = ("-e", "exercise", "--unprotected")
    one = wine.grade("class/ada.py", *options, "--transcript", cwd=tmp_path)
    assert (one.returncode, "├─ Zoë" in one.stdout) == (0, True), one.stdout + one.stderr
    whole = wine.grade("class", "class", "--out", "out", *options, cwd=tmp_path)
    assert whole.returncode == 0, whole.stderr
    for student, score in (("ada", 100), ("bob", 60)):
        feedback = (tmp_path / f"out/students/{student}.txt").read_text("utf-8")
        assert f"scores {score} / 100" in feedback


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("@Pause>nul", "cd ."),
        ("echo Done && pause", "echo Done &&cd ."),
        ("cmd /c pause", "cmd /c cd ."),
        ("echo pause", "echo pause"),
        ("pause.py 2>&1", "pause.py 2>&1"),
        ("find /c pause", "find /c pause"),
    ],
)
def test_only_commands_for_the_console_are_left_out(line, left):
    assert without_console_commands(line) == left
