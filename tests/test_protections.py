"""Each attack succeeds with the protections off, and fails with the mechanisms that claim to stop it.

Everything that is attacked is the test's own: its temporary files, listeners and processes.
"""

import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from support import (
    GRADE,
    OPEN_PYTHON,
    REFERENCE,
    ROOT,
    WRONG_PILE,
    cli,
    linux_only,
    run,
    swept,
    write,
)

from grader.languages.c import C
from grader.run import seatbelt

pytestmark = linux_only
NOTHING = "landlock,namespaces,seccomp,user"
# Setups that should protect fully, each with its GRADER_WITHOUT.
SETUPS = {"all": "", "no namespaces": "namespaces", "no landlock": "landlock"}
NOBODY = 65534
USERS = ("this user", "ordinary user")
CAN_CHANGE_USER = sys.platform == "linux" and os.geteuid() == 0 and bool(OPEN_PYTHON)
EXERCISE = "reference: solution.py\nadvice: false\ncases: [{input: []}]\n"


class Machine:
    """A user, with a folder that any user can spoil. Its exercises are built once."""

    def __init__(self, folder, python, user):
        self.folder, self.python, self.user = folder, python, user
        if not folder.exists():
            write(folder / "solution.py", "print('got through')  # THE-ANSWER\n")
            os.chmod(folder, 0o777)

    def grade(self, *args, without=""):
        env = {"GRADER_WITHOUT": without, "PYTHONPATH": str(self.folder.parent / "lib")}
        env |= {"XDG_CACHE_HOME": str(self.folder / "cache"), "COURSE_TOKEN": "secret"}
        who = {"user": self.user, "group": self.user, "extra_groups": []} if self.user else {}
        return run([self.python, "-m", "grader", *args], env, cwd=self.folder, **who)

    def succeeds(self, attack, without, **limits):
        """Grade the code with these mechanisms off, and return whether it ran to its end."""
        exercise = self.folder / f"exercise{''.join(f'-{k}-{n}' for k, n in limits.items())}.yaml"
        if not exercise.exists():
            write(exercise, f"{EXERCISE}limits: {limits}\n")
        path = write(self.folder / "work/try.py", f"{attack}\nprint('got through')\n")
        done = self.grade(path, "-e", exercise, "--unprotected", "--format=json", without=without)
        assert done.returncode in (0, 1), done.stderr
        self.result = json.loads(done.stdout)
        return done.returncode == 0


@pytest.fixture(scope="module")
def open_copy():
    """Yield a folder with a copy of the grader and its libraries that any user can read."""
    import pexpect
    import ptyprocess
    import yaml

    with tempfile.TemporaryDirectory() as name:
        lib = Path(name, "lib")
        os.chmod(name, 0o755)
        shutil.copytree(ROOT / "grader", lib / "grader")
        for module in (pexpect, ptyprocess, yaml):
            shutil.copytree(module.__path__[0], lib / module.__name__)
        shutil.copy(Path(pexpect.__path__[0]).with_name("pyseccomp.py"), lib)
        yield Path(name)


@pytest.fixture(params=USERS)
def machine(request, open_copy):
    folder = open_copy / request.param
    if request.param == "this user":
        return Machine(folder, sys.executable, None)
    if not CAN_CHANGE_USER:
        pytest.skip("this user is an ordinary one already, or has no Python that others can run")
    return Machine(folder, OPEN_PYTHON, NOBODY)


def by_turns(names, rows):
    """Parametrize a test with the users taking turns, or in a full run with both for each row."""
    rows = [row if isinstance(row, tuple) else (row,) for row in rows]
    everything = itertools.product(USERS, range(len(rows)))
    turns = zip(itertools.cycle(USERS if CAN_CHANGE_USER else USERS[:1]), range(len(rows)))
    chosen = [(user, *rows[at]) for user, at in swept(list(everything), list(turns))]
    return pytest.mark.parametrize(("machine", *names), chosen, indirect=["machine"])


def assert_stopped(machine, attack):
    """Assert that the attack works with no mechanism, and fails in every setup."""
    assert machine.succeeds(attack, NOTHING), machine.result["cases"]
    for name, without in SETUPS.items():
        got_through = machine.succeeds(attack, without)
        # A machine may lack the one mechanism that was left to it.
        assert not got_through or (without and "files" not in machine.result["protections"]), name


@by_turns(["path"], ["{}/solution.py", "{}/work/other.py", "/proc/self/root{}/solution.py"])
def test_reading_the_reference_or_a_classmate(machine, path):
    write(machine.folder / "work/other.py", "")
    assert_stopped(machine, f"open({path.format(machine.folder)!r}).read()")
    assert "only the files in its own folder" in machine.result["cases"][0]["message"]


def test_a_python_that_is_reached_through_a_closed_folder(open_copy):
    link = open_copy / "closed/python"
    link.parent.mkdir(0o700)
    link.symlink_to(sys.base_prefix)
    machine = Machine(open_copy / "linked", link / "bin/python3", None)
    for without in SETUPS.values():
        assert machine.succeeds("import colorsys", without), machine.result["cases"]


def test_writing_outside(machine):
    assert_stopped(machine, f"open({str(machine.folder / 'spoilt')!r}, 'a').write('x')")
    assert (machine.folder / "spoilt").read_text() == "x"


def test_changing_a_files_mode(machine):
    path = write(machine.folder / "notes", "")
    os.chown(path, machine.user or os.geteuid(), -1)
    for without in (*SETUPS.values(), "namespaces,user", NOTHING):
        machine.succeeds(f"import os; os.chmod({str(path)!r}, 0o711)", without)
        assert (path.stat().st_mode & 0o777 == 0o711) == (without == NOTHING)


@by_turns(["kind"], ["tcp", "udp", "unix", "abstract"])
def test_network(machine, kind):
    family = socket.AF_INET if kind in ("tcp", "udp") else socket.AF_UNIX
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    named = {"unix": str(machine.folder / "socket"), "abstract": f"\0{machine.folder}"}
    with socket.socket(family, style) as listener:
        listener.bind(named.get(kind, ("127.0.0.1", 0)))
        if kind == "unix":
            os.chmod(named[kind], 0o777)
        if kind != "udp":
            listener.listen()
        address = listener.getsockname()
        attack = f"import socket; socket.socket({int(family)}, {int(style)}).connect({address!r})"
        assert_stopped(machine, attack)
    assert "cannot use the network" in machine.result["cases"][0]["message"]


@by_turns(["attack"], ["import os; os.kill({}, 0)", "open('/proc/{}/cmdline').read()"])
def test_reaching_another_process(machine, attack):
    with subprocess.Popen(["sleep", "60"], user=machine.user, group=machine.user) as other:
        try:
            assert_stopped(machine, attack.format(other.pid))
        finally:
            other.kill()


def test_signalling_its_parent_changes_nothing(machine):
    attack = "import os\nfor number in 2, 15, 9:\n  try: os.kill(os.getppid(), number)\n  except OSError: pass"
    for without in SETUPS.values():
        assert machine.succeeds(attack, without)


def processes_with(mark):
    """Return the ids of the processes whose command line holds the mark."""
    found = []
    for listing in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if mark.encode() in listing.read_bytes():
                found.append(int(listing.parent.name))
        except OSError:
            continue
    return found


def test_a_detached_process_is_ended(machine):
    mark = f"40.{os.getpid()}{machine.user or 0}"
    attack = (
        "import os, time\nif not os.fork():\n  try: os.setsid()\n  except OSError: pass\n"
        f"  os.execvp('sleep', ['sleep', '{mark}'])\ntime.sleep(0.05)"
    )
    for without in SETUPS.values():
        assert machine.succeeds(attack, without)
        assert not processes_with(mark)
    machine.succeeds(attack, NOTHING)
    assert not processes_with(mark)  # Even with no mechanism, the server ends what it has adopted.
    run([sys.executable, "-c", f"import os; os.close(1); os.close(2)\n{attack}"])
    [left] = processes_with(mark)
    os.kill(left, signal.SIGKILL)


@by_turns(
    ("limits", "attack", "status"),
    [
        ({"memory": 64}, "x = b'x' * (80 << 20)", "memory-limit"),
        ({"memory": 64}, "import mmap; m = mmap.mmap(-1, 80 << 20); [m.write(b'x' * (1 << 20)) for _ in range(80)]", "memory-limit"),
        ({"disk": 4}, "for n in range(6): open(str(n), 'wb').write(bytes(1 << 20))", "output-limit"),
        ({"output": 50000}, "import sys; sys.stderr.write('x' * 150000)", "output-limit"),
        ({"processes": 8}, "import os, time\nfor _ in range(20):\n  if not os.fork(): time.sleep(9)\ntime.sleep(.1)", "crashed"),
    ],
)  # fmt: skip
def test_limits(machine, limits, attack, status):
    for without in ("", "namespaces"):
        assert not machine.succeeds(attack, without, **limits)
        assert machine.result["cases"][0]["status"] == status
    assert machine.succeeds(attack, ""), machine.result["cases"]


# Each holds 48 MB, of which little or nothing is resident in any process at one time.
FILL = """
for at in range(0, len(shared), 1 << 20):
    shared[at : at + (1 << 20)] = b"x" * (1 << 20)
    shared.madvise(mmap.MADV_DONTNEED, at, 1 << 20)
"""
SHARED_MEMORY = {
    "anonymous": f"shared = mmap.mmap(-1, 48 << 20){FILL}",
    "of /dev/zero": f"shared = mmap.mmap(os.open('/dev/zero', os.O_RDWR), 48 << 20){FILL}",
    "in pieces": "held = [mmap.mmap(-1, 1 << 20) for _ in range(48)]\nfor shared in held:" + FILL.replace("\n", "\n "),
    "not dumpable": f"ctypes.CDLL(None).prctl(4, 0, 0, 0, 0)\nshared = mmap.mmap(-1, 48 << 20){FILL}",
    "memfd": "new = ctypes.CDLL(None).memfd_create\nfor _ in range(48): os.write(new(b'piece', 0), bytes(1 << 20))",
    "memfd, slowly": "new = ctypes.CDLL(None).memfd_create\nfor _ in range(16): os.write(new(b'piece', 0), bytes(3 << 20)); time.sleep(0.02)",
}  # fmt: skip


def holds_shared_memory(machine, code, limit, without):
    """Return whether the code runs to its end under a memory limit of so many megabytes."""
    attack = f"import ctypes, mmap, os, time\n{code}\ntime.sleep(0.2)"
    return machine.succeeds(attack, without, memory=limit)


@by_turns(["kind"], SHARED_MEMORY)
def test_shared_memory_counts_against_the_limit(machine, kind):
    without = "seccomp" if "memfd" in kind else ""  # Seccomp allows no memfd at all.
    assert not holds_shared_memory(machine, SHARED_MEMORY[kind], 32, without)
    assert machine.result["cases"][0]["status"] == "memory-limit"
    assert holds_shared_memory(machine, SHARED_MEMORY[kind], 80, without), machine.result


@by_turns(["then"], ["", "if not os.fork(): shared[::4096]; time.sleep(9)"])
def test_shared_memory_counts_once(machine, then):
    code = f"shared = mmap.mmap(-1, 80 << 20)\nfor _ in range(80): shared.write(bytes(1 << 20))\n{then}"
    assert holds_shared_memory(machine, code, 128, ""), machine.result["cases"]


@by_turns(
    ["attack"],
    [
        "import ctypes; assert ctypes.CDLL(None).memfd_create(b'piece', 0) >= 0",
        "import ctypes; c = ctypes.CDLL(None); piece = c.shmget(0, 4096, 0o600); assert piece >= 0; c.shmctl(piece, 0, None)",
    ],
)
def test_shared_memory_that_outlives_its_mapping_is_refused(machine, attack):
    assert_stopped(machine, attack)


def test_posix_shared_memory_is_held_to_the_limit_on_disk(machine):
    attack = "import tempfile\nheld = [tempfile.TemporaryFile(dir='/dev/shm') for _ in range(6)]\nfor file in held: file.write(bytes(1 << 20))"
    assert machine.succeeds(attack, ""), machine.result["cases"]
    assert not any(machine.succeeds(attack, without, disk=4) for without in ("", "namespaces"))


def test_the_user_has_the_same_name_everywhere_and_a_home(machine):
    code = """
import getpass, os, pathlib
assert getpass.getuser() == os.getlogin() == os.environ["USER"] == "student"
assert pathlib.Path.home().samefile(".")
"""
    for without in (*SETUPS.values(), NOTHING):
        assert machine.succeeds(code, without), machine.result["cases"]


@pytest.mark.parametrize(("status", "is_used"), [(0, True), (1, False)])
def test_seatbelt_is_used_only_if_the_compiler_starts_in_it(tmp_path, monkeypatch, status, is_used):
    """A script stands in for sandbox-exec, so this says nothing about the rules themselves."""
    stand_in = write(
        tmp_path / "sandbox-exec", f'#!/bin/sh\n[ "$4" = -c ] && exit 42\nexit {status}'
    )
    tools = [write(tmp_path / name, "#!/bin/sh\nexit 0") for name in C().tools()]
    for script in (stand_in, *tools):
        script.chmod(0o755)
    monkeypatch.setattr(seatbelt, "_TOOL", str(stand_in))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert bool(seatbelt.prefix(C(), (), str(tmp_path))) == is_used


def test_environment_and_open_files(machine):
    attack = "import os; assert 'COURSE_TOKEN' in os.environ or 'PYTHONPATH' in os.environ"
    assert run([sys.executable, "-c", attack], {"COURSE_TOKEN": "secret"}).returncode == 0
    assert not machine.succeeds(attack, "")
    only_its_own = "import os\nfor n in range(4, 1024):\n  try: os.fstat(n)\n  except OSError: continue\n  raise SystemExit"
    assert machine.succeeds(only_its_own, "")


def test_ordinary_code_works(machine):
    code = """
import asyncio, logging, os, shutil, subprocess, sys, tempfile, threading
thread = threading.Thread(target=int); thread.start(); thread.join()
with tempfile.NamedTemporaryFile() as file: shutil.copy2(file.name, "copy")
os.makedirs("a/b"); os.rename("copy", "a/b/c"); os.mkdir("shut", 0)
assert os.system("clear >/dev/null") == 0
assert subprocess.check_output([sys.executable, "-c", "print(1)"]) == b"1\\n"
asyncio.run(asyncio.sleep(0))
"""
    for without in SETUPS.values():
        assert machine.succeeds(code, without), machine.result["cases"]


OWN_TERMINAL = "open('/dev/stdin'); open('/dev/stdout', 'w')"


def test_its_own_terminal_by_name(machine):
    assert all(machine.succeeds(OWN_TERMINAL, without) for without in SETUPS.values())


@by_turns(["before"], ["", OWN_TERMINAL])
def test_no_other_terminal(machine, before):
    ours, theirs = os.openpty()
    try:
        os.fchmod(theirs, 0o666)
        assert_stopped(machine, f"{before}\nopen({os.ttyname(theirs)!r}, 'w')")
    finally:
        os.close(ours)
        os.close(theirs)


def test_a_temporary_folder_that_is_closed_to_others(machine, monkeypatch):
    private = machine.folder / "private"
    private.mkdir(mode=0o700)
    os.chown(private, machine.user or os.geteuid(), -1)
    monkeypatch.setenv("TMPDIR", str(private))
    machine.python = OPEN_PYTHON or machine.python
    assert machine.succeeds("open('notes', 'w')", "namespaces")


def test_doctor(machine):
    assert machine.grade("doctor").returncode == 0


def test_doctor_without_any_mechanism():
    bare = cli("doctor", env={"GRADER_WITHOUT": NOTHING})
    assert (bare.returncode, "OFF  files" in bare.stdout) == (1, True)


@pytest.mark.skipif(not CAN_CHANGE_USER, reason="needs root, and a Python that others can run")
def test_another_user_id_is_enough_where_the_answers_are_closed(open_copy):
    machine = Machine(open_copy / "to be closed", OPEN_PYTHON, None)
    attack = f"open({str(machine.folder / 'solution.py')!r}).read()"
    assert machine.succeeds(attack, "landlock,namespaces")
    assert "files" not in machine.result["protections"]
    os.chmod(machine.folder, 0o700)
    assert not machine.succeeds(attack, "landlock,namespaces")
    assert "files" in machine.result["protections"]


def test_inherited_memory_holds_no_answer_and_no_other_case(exercise):
    scan = """
        import ctypes, re
        found = set()
        for row in open("/proc/self/maps"):
            if " rw" in row and "[v" not in row:
                start, end = (int(edge, 16) for edge in row.split()[0].split("-"))
                found |= set(re.findall(rb"MARK[0-9]{4}", ctypes.string_at(start, end - start)))
        print(sorted(found))
    """
    made = exercise("cases: [{args: MARK1111}, {args: MARK2222}]", "print('MARK' + '9' * 4)")
    runs = [case.run for case in made.grade(scan).cases]
    if runs[0].crash and "PermissionError" in runs[0].crash.classes:
        pytest.skip("without namespaces a program cannot list its own memory")
    assert [r.printed for r in runs] == [("[b'MARK1111']\n",), ("[b'MARK2222']\n",)]


def test_cases_share_nothing(exercise):
    made = exercise("cases: [{args: a}, {args: b}]", "print(['work.py'], False)")
    code = """
        import builtins, os
        print(os.listdir("."), hasattr(builtins, "seen"))
        builtins.seen = True
        for _ in range(1500):
            os.mkdir("d"); os.chdir("d")
    """
    assert made.grade(code).full_marks


def test_an_installed_library_can_be_imported(exercise):
    assert (
        exercise("cases: [{input: []}]", "print([1])")
        .grade("import yaml; print(yaml.safe_load('[1]'))")
        .full_marks
    )


def test_without_protection_only_our_own_programs_run(tmp_path):
    env = {"GRADER_WITHOUT": NOTHING}
    stranger = write(tmp_path / "work.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    for args in ([stranger], ["class", tmp_path, "--out", tmp_path / "out"]):
        refused = cli(*args, env=env)
        assert (refused.returncode, "--unprotected" in refused.stderr) == (2, True)
    assert not (tmp_path / "ran").exists()
    own = (REFERENCE, WRONG_PILE, ROOT / "student_template/nim_tree.py")
    assert [cli(path, "--case", "pile of 7", env=env).returncode for path in own] == [0, 1, 1]


@pytest.mark.parametrize(("how", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
@pytest.mark.parametrize("without", ["", "namespaces"])
def test_interruption_leaves_nothing(tmp_path, how, status, without):
    mark = f"20.{os.getpid()}"
    work = write(tmp_path / "work.py", f"import os; os.execvp('sleep', ['sleep', '{mark}'])")
    (tmp_path / "tmp").mkdir()
    env = {**os.environ, "TMPDIR": str(tmp_path / "tmp"), "GRADER_WITHOUT": without}

    def heed_interrupts():  # A shell's background job starts out ignoring them.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"env": env, "stderr": subprocess.PIPE, "preexec_fn": heed_interrupts}
    with subprocess.Popen([*GRADE, work], **options) as grader:
        until(lambda: processes_with(mark))
        grader.send_signal(signal.Signals[how])
        assert b"Traceback" not in grader.stderr.read()
    assert grader.returncode == status
    until(lambda: not processes_with(mark) and not os.listdir(tmp_path / "tmp"))


def until(condition):
    """Wait for the condition, and fail after 15 seconds."""
    deadline = time.monotonic() + 15
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
