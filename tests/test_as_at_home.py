"""What works on a student's own machine works in the sandbox, and opens no way out of it.

Everything that is attacked is the test's own: its temporary files and processes.
"""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from support import linux_only, said, write

from grader.languages.python import PYTHON
from grader.model.limits import Limits
from grader.model.program import Program
from grader.model.transcript import Stop
from grader.run.request import Request
from grader.run.responder import ScriptedResponder
from grader.run.runner import Runner
from grader.run.sandbox import Sandbox

as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root")
LIMITS = Limits(cpu=10, memory=128)
PARALLEL = """
import concurrent.futures, multiprocessing as mp, time
from multiprocessing import shared_memory

def add(total, queue):
    for _ in range(500):
        with total.get_lock():
            total.value += 1
    queue.put(1)

if __name__ == "__main__":
    with mp.Pool() as pool:
        assert pool.map(abs, [-1, -2]) == [1, 2]
    with concurrent.futures.ProcessPoolExecutor(2, mp.get_context("forkserver")) as pool:
        assert list(pool.map(abs, [-1, -2])) == [1, 2]
    spawning = mp.get_context("spawn")
    total, queue = spawning.Value("i"), spawning.Queue()
    for _ in range(2):
        spawning.Process(target=add, args=(total, queue)).start()
    assert (queue.get() + queue.get(), total.value) == (2, 1000)
    locks = [mp.Lock() for _ in range(300)]
    assert all(lock.acquire(False) for lock in locks) and not locks[0].acquire(False)
    piece = shared_memory.SharedMemory(create=True, size=9)
    piece.buf[0] = 7
    same = shared_memory.SharedMemory(piece.name)
    assert same.buf[0] == 7
    piece.unlink()
    sleeper = mp.Process(target=time.sleep, args=(9,))
    sleeper.start(); sleeper.terminate(); sleeper.join()
    assert sleeper.exitcode == -15
    mp.Process(target=time.sleep, args=(9,), daemon=True).start()
"""


def run_in(sandbox, source):
    program = Program.of_one_file("try.py", source.encode(), PYTHON)
    return Runner(program, sandbox).run(sandbox, Request(ScriptedResponder(), LIMITS))


def assert_runs(sandbox, source):
    run = run_in(sandbox, source)
    assert (run.stop, run.crash, run.exit_status, run.stderr) == (None, None, 0, "")


@pytest.fixture
def sandbox(without, monkeypatch):
    monkeypatch.setenv("GRADER_WITHOUT", without)
    with Sandbox(LIMITS) as sandbox:
        yield sandbox


@linux_only
@pytest.mark.parametrize("without", ["", "namespaces", "namespaces,landlock,user"])
def test_multiprocessing(sandbox):
    assert_runs(sandbox, PARALLEL)


@linux_only
@as_root
@pytest.mark.parametrize("without", ["namespaces", "namespaces,landlock"])
def test_a_program_signals_its_children_and_nobody_else(sandbox):
    code = """
import os, subprocess
child = subprocess.Popen(["sleep", "9"])
child.kill()
assert child.wait() == -9
for other in {}, os.getppid(), -1, -os.getpgid(os.getppid()):
    try: os.kill(other, 0)
    except PermissionError: continue
    raise SystemExit(str(other))
"""
    with subprocess.Popen(["sleep", "9"]) as other:
        try:
            assert_runs(sandbox, code.format(other.pid))
        finally:
            other.kill()


@linux_only
@pytest.mark.parametrize("without", ["", "namespaces"])
def test_the_user_has_an_account(sandbox):
    code = """
import grp, os, pwd
account = pwd.getpwuid(os.getuid())
assert account == pwd.getpwnam("student") and account.pw_dir == os.path.expanduser("~")
assert account.pw_name == grp.getgrgid(account.pw_gid).gr_name == "student"
"""
    assert_runs(sandbox, code)
    assert "KeyError" in run_in(sandbox, "import pwd; pwd.getpwnam('teacher')").crash.classes


FROM_WINDOWS = """
import msvcrt, winsound
from msvcrt import getch, kbhit
import getpass, subprocess, sys
assert sys.platform == "win32" or not (subprocess._mswindows or hasattr(getpass, "msvcrt"))
winsound.Beep(440, 9000); winsound.PlaySound("a.wav", winsound.SND_ASYNC | winsound.SND_FILENAME)
while kbhit(): getch()
key, word = msvcrt.getche().decode(), ""
while (letter := msvcrt.getwch()) != "\\r": word += letter
print(key + word)
while not kbhit(): pass
print("Press any key"); getch()
"""


@pytest.mark.parametrize("pipes", [False, True])
def test_modules_of_windows(exercise, pipes):
    made = exercise("cases: [{input: [y, word]}]", "print(input() + input())")
    right = made.grade(FROM_WINDOWS, pipes=pipes)
    assert right.score == 100, said(right)
    assert made.grade(FROM_WINDOWS.replace("key + word", "word"), pipes=pipes).score == 0


@linux_only
@as_root
@pytest.mark.parametrize("without", ["landlock,namespaces"])
def test_what_a_case_leaves_in_open_folders_is_removed(sandbox):
    code = """
import os
home = os.getcwd()
for folder in {folders}:
    open(folder + "/file", "w").write("hidden")
    os.symlink(folder + "/others", folder + "/link")
    os.makedirs(folder + "/a/b"); os.mkdir(folder + "/a/b/shut", 0)
    os.symlink(folder + "/others", folder + "/a/link")
os.rename("try.py", folder + "/moved")
os.rename(home, folder + "/renamed"); os.symlink(folder + "/others", home)
"""
    with (
        tempfile.TemporaryDirectory(dir="/dev/shm") as first,
        tempfile.TemporaryDirectory() as second,
    ):
        folders = [Path(first), Path(second)]
        for folder in folders:
            os.chown(write(folder / "others/kept", ""), 1 << 30, 1 << 30)  # Another worker's.
            for path in (folder, folder / "others"):
                path.chmod(0o777)
        assert_runs(sandbox, code.format(folders=[first, second]))
        for folder in folders:
            assert sorted(path.name for path in folder.rglob("*")) == ["kept", "others"]
        assert_runs(sandbox, "open('notes', 'w')")


@linux_only
@pytest.mark.parametrize("without", [""])
@pytest.mark.parametrize(("pieces", "stop"), [(5, None), (60, Stop.MEMORY)])
def test_shared_memory_that_is_unmapped_between_samples(sandbox, pieces, stop):
    code = f"""
import mmap, time
held = []
for _ in range({pieces}):
    held.append(mmap.mmap(-1, 3 << 20, mmap.MAP_SHARED | mmap.MAP_POPULATE))
    c.munmap(ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(held[-1])) + 4096), (3 << 20) - 4096)
    time.sleep(0.02)
import os; os._exit(0)
"""
    assert run_in(sandbox, f"import ctypes; c = ctypes.CDLL(None){code}").stop == stop
