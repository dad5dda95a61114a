"""Each export, run as root with only what Docker allows by default. Docker itself is not run."""

import json
import os
import shutil
import sys
import venv

import pytest
from platforms import SNOOP, github_commands, gitlab_commands, with_python
from support import (
    GRADE,
    ROOT,
    built,
    commit_all,
    linux_only,
    make_exercise,
    needs,
    run,
    subcommand,
    write,
)

CAPABILITIES = (
    "audit_write chown dac_override fowner fsetid kill mknod net_bind_service net_raw setfcap "
    "setgid setpcap setuid sys_chroot"
)
# Docker's seccomp profile refuses namespaces and mounts too.
REFUSE_NAMESPACES = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for call in ("unshare", "setns", "mount"):
    rules.add_rule(pyseccomp.ERRNO(errno.EPERM), call)
rules.load()
os.execvp(sys.argv[1], sys.argv[1:])
"""
YAML = "advice: false\nlimits: {sleep: 1.5}\ncases: [{input: [3]}]"
SOLUTION = "print(int(input('n: ')) ** 2)\n"
C = """
#include <stdio.h>
#include <unistd.h>
int main(void) {
    int n;
    printf("n: "); scanf("%d", &n); getchar();
    printf("%d\\n", n * n);
    printf("Press Enter"); getchar();
}
"""
JAVA = """
public class Solution {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.print("n: ");
        int n = Integer.parseInt(in.nextLine());
        System.out.println(n * n);
        System.out.print("Press Enter"); in.nextLine();
    }
}
"""
JAVASCRIPT = """
const io = require("readline").createInterface({ input: process.stdin, output: process.stdout });
io.question("n: ", (n) => { console.log(n * n); io.question("Press Enter", () => io.close()); });
"""
ASKS_TWICE = C.replace('"Press Enter");', '"Press Enter"); getchar();')

pytestmark = [linux_only, needs("cc")]


@pytest.fixture(scope="module")
def in_docker():
    """Return a function like `run`, whose command has only Docker's capabilities."""
    if os.geteuid() != 0 or not shutil.which("setpriv"):
        pytest.skip("needs root and setpriv")
    kept = ",".join(f"+{name}" for name in CAPABILITIES.split())
    prefix = [sys.executable, "-c", REFUSE_NAMESPACES]
    prefix += ["setpriv", f"--bounding-set=-all,{kept}", "--inh-caps=-all"]
    if "00000000a80425fb" not in run([*prefix, "grep", "CapEff", "/proc/self/status"]).stdout:
        pytest.skip("cannot take on Docker's capabilities here")
    return lambda argv, env=None, **options: run([*prefix, *argv], env, **options)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return built(make_exercise(tmp_path_factory.mktemp("exercise"), YAML, SOLUTION))


@pytest.fixture
def closed_python(tmp_path):
    """Return a Python that lies in a folder which is closed to other users."""
    (tmp_path / "home").mkdir(mode=0o700)
    venv.create(tmp_path / "home/python", symlinks=True)
    return tmp_path / "home/python/bin/python3"


def export(platform, made, out):
    done = subcommand("export", platform, "-e", made.path, "--out", out)
    assert done.returncode == 0, done.stderr
    return out


def hand_in(folder, name, source):
    """Make this program the only one in the folder."""
    for earlier in folder.glob("[sS]olution.*"):
        earlier.unlink()
    write(folder / name, source)


@needs("unzip", "javac", "node")
def test_gradescope(in_docker, made, closed_python, tmp_path):
    base = tmp_path / "autograder"
    base.mkdir()
    run(["unzip", export("gradescope", made, tmp_path / "a.zip"), "-d", base / "source"])
    env = {**with_python(closed_python), "AUTOGRADER": str(base), "PYTHONPATH": ""}
    for name, source, score in (
        ("solution.py", SNOOP.format(folders=[str(base)]) + SOLUTION, 100),
        ("solution.c", C, 100),
        ("Solution.java", JAVA, 100),
        ("solution.js", JAVASCRIPT, 100),
        ("solution.c", ASKS_TWICE, 0),
    ):
        hand_in(base / "submission", name, source)
        done = in_docker([base / "source/run_autograder"], env)
        result = json.loads((base / "results/results.json").read_text())
        assert result.get("score") == score, (name, done.stdout, done.stderr)
    assert "nothing more to type" in done.stdout


def test_prairielearn(in_docker, made, closed_python, tmp_path):
    question, base = export("prairielearn", made, tmp_path / "question"), tmp_path / "grade"
    options = json.loads((question / "info.json").read_text())["externalGradingOptions"]
    shutil.copytree(question / "tests", base / "tests")
    entry = options["entrypoint"].replace("/grade", str(base), 1)
    for source, score in ((C, 1), (ASKS_TWICE, 0)):
        hand_in(base / "student", "solution.c", source)
        done = in_docker([entry], {**with_python(closed_python), "GRADE": str(base)})
        result = json.loads((base / "results/results.json").read_text())
        assert result.get("score") == score, done.stderr


@needs("git")
@pytest.mark.parametrize(
    ("platform", "commands"), [("github", github_commands), ("gitlab", gitlab_commands)]
)
def test_a_push(in_docker, made, closed_python, tmp_path, platform, commands):
    work = export(platform, made, tmp_path / "work")
    for source, status in ((C, 0), (ASKS_TWICE, 1)):
        hand_in(work, "solution.c", source)
        commit_all(work)
        script = "\n".join(commands(work))
        done = in_docker(["bash", "-ec", script], with_python(closed_python), cwd=work)
        assert done.returncode == status, done.stdout + done.stderr


def test_classroom50(in_docker, made, closed_python, tmp_path):
    bundle, checkout = export("classroom50", made, tmp_path / "bundle"), tmp_path / "checkout"
    env = {"CLASSROOM": "cs1", "ASSIGNMENT": "a", "SUBMISSION_TAG": "submit/1", "COMMIT_URL": "c"}
    for source, score in ((C, 100), (ASKS_TWICE, 0)):
        hand_in(checkout, "solution.c", source)
        done = in_docker([closed_python, bundle / "autograder.py"], env, cwd=checkout)
        assert done.returncode == 0, done.stderr
        assert json.loads((checkout / "result.json").read_text())["score"] == score


def test_every_protection_holds_with_a_closed_folder(in_docker, tmp_path):
    (tmp_path / "closed").mkdir(mode=0o700)
    done = in_docker([*GRADE, "doctor"], {"TMPDIR": str(tmp_path / "closed")}, cwd=ROOT)
    if "landlock" not in done.stdout and done.returncode == 1:
        pytest.skip("needs Landlock")
    assert done.returncode == 0, done.stdout + done.stderr


def test_without_landlock_a_closed_folder_means_no_protection(in_docker, made, tmp_path):
    (tmp_path / "closed").mkdir(mode=0o700)
    env = {"TMPDIR": str(tmp_path / "closed"), "GRADER_WITHOUT": "landlock"}
    work = write(tmp_path / "work/work.py", f"# A stranger's.\n{SOLUTION}")
    done = in_docker([*GRADE, work, "-e", made.path], env)
    assert (done.returncode, "--unprotected" in done.stderr) == (2, True)


def test_shared_memory_is_seen(in_docker, made, tmp_path):
    source = f"import mmap, time\nheld = mmap.mmap(-1, 300 << 20)\ntime.sleep(0.2)\n{SOLUTION}"
    done = in_docker([*GRADE, write(tmp_path / "work/work.py", source), "-e", made.path])
    assert (done.returncode, "256 MB" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("source", "status"),
    [
        pytest.param(C, "passed", id="pauses"),
        pytest.param(C.replace('printf("%d', 'usleep(500000); printf("%d'), "passed", id="sleeps"),
        pytest.param(ASKS_TWICE, "waiting", id="asks twice"),
        pytest.param(C.replace('"Press Enter");', '"Wait"); sleep(9);'), "timeout", id="hangs"),
    ],
)
def test_a_kernel_that_does_not_say_what_a_program_waits_for(made, monkeypatch, source, status):
    """gVisor has no /proc/PID/syscall."""
    monkeypatch.setattr("grader.run.linux.procfs._system_call", lambda thread: ("", ""))
    assert [case.status for case in made.grade(source, "work.c").cases] == [status]
