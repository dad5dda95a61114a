"""Helpers that drive the product as its users do."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest

from grader.cli import COMMANDS
from grader.cli.command import exit_status_of
from grader.golden import current_suite
from grader.grading import grade
from grader.intake import load_submission
from grader.languages.python import PYTHON
from grader.model.program import Program

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "reference" / "nim_tree.py"
WRONG_PILE = ROOT / "examples" / "wrong_pile.py"
GRADE = [sys.executable, "-m", "grader"]
linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="needs Linux's terminal and sandbox"
)


_REAL_PYTHON = Path(sys.executable).resolve()
# This Python outside its environment, if any user may run it.
OPEN_PYTHON = all(f.stat().st_mode & 0o001 for f in _REAL_PYTHON.parents) and _REAL_PYTHON


def swept(everything, sample):
    """The fixed sample of a long list, or with GRADER_ALL_TESTS=1 the whole list."""
    assert set(sample) <= set(everything), set(sample) - set(everything)
    return list(everything if os.environ.get("GRADER_ALL_TESTS") == "1" else sample)


def needs(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {missing}")


def python_of(version):
    """The path of another Python, such as "3.10", if this machine has it."""
    versions = Path.home().glob(f".pyenv/versions/{version}.*/bin/python")
    for path in filter(None, [*versions, shutil.which(f"python{version}")]):
        if run([path, "-c", ""]).returncode == 0:
            return str(path)
    return pytest.skip(f"needs Python {version}")


def run(argv, env=None, **options):
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    return subprocess.run(
        list(map(str, argv)),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
        **options,
    )


def cli(*args, **options):
    grades = args and args[0] not in ("kit", "new", "build", "audit", "export", "doctor", "schema")
    unprotected = ["--unprotected"] if grades and sys.platform != "linux" else []
    return run([*GRADE, *args, *unprotected], **options)


def subcommand(name, *args, cwd="."):
    """Like `cli`, but in this process, which has the modules and the templates loaded already."""
    argv, out, err = list(map(str, args)), io.StringIO(), io.StringIO()
    if name == "class" and sys.platform != "linux":
        argv.append("--unprotected")
    with (
        pytest.MonkeyPatch.context() as patch,
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        patch.chdir(cwd)
        status = exit_status_of(COMMANDS[name], f"grade {name}", argv)
    return subprocess.CompletedProcess(argv, status, out.getvalue(), err.getvalue())


def cli_json(*args, **options):
    done = cli(*args, "--format", "json", **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
    return path


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def git(folder, *args, **options):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    done = run(["git", "-C", folder, *identity, *args], **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit_all(folder, **options):
    if not (folder / ".git").exists():
        git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "-m", "work", **options)
    return git(folder, "rev-parse", "HEAD")


def python_program(source, name="nim_tree.py"):
    return Program.of_one_file(
        name, source if isinstance(source, bytes) else source.encode(), PYTHON
    )


def lost(result):
    return {skill.name for skill in result.skills if skill.score < skill.max_score}


def scores(result):
    return {skill.name: skill.score for skill in result.skills}


def statuses(result):
    return [case.status for case in result.cases]


def said(result):
    return "\n".join(f"{problem.finding.message} {problem.hint}" for problem in result.problems)


class LastSandbox:
    """Keeps a sandbox open while the tests stay with one exercise, as grading a class does."""

    def __init__(self):
        self._key = self._sandbox = None

    def of(self, suite, pipes):
        key = suite.limits, suite.secrets, suite.provisions.libraries, suite.requires, pipes
        if key != self._key:
            self.close()
            self._sandbox, self._key = suite.sandbox(pipes=pipes), key
        return self._sandbox

    def close(self):
        if self._sandbox:
            self._sandbox.close()
        self._key = self._sandbox = None


LAST_SANDBOX = LastSandbox()


def graded_in(suite, program, pipes=False):
    """Grade a program that a test wrote."""
    try:
        return grade(program, suite, LAST_SANDBOX.of(suite, pipes), trusted=True)
    except BaseException:
        LAST_SANDBOX.close()  # It may be in the middle of a case.
        raise


class MadeExercise:
    def __init__(self, folder):
        self.folder, self.path = folder, folder / "exercise.yaml"

    @property
    def suite(self):
        return current_suite(str(self.path))

    def grade(self, source, name="work.py", pipes=False):
        suite = self.suite
        program = load_submission(str(write(self.folder / "handed in" / name, source)), suite)
        return graded_in(suite, program, pipes)


def make_exercise(folder, yaml, solution, **files):
    """`files` are named by keyword: solution_c stands for solution.c."""
    text = textwrap.dedent(yaml)
    write(
        folder / "exercise.yaml",
        text if "reference:" in text else f"reference: solution.py\n{text}",
    )
    write(folder / "solution.py", solution)
    for name, content in files.items():
        write(folder / ".".join(name.rsplit("_", 1)), content)
    return MadeExercise(folder)


def built(made):
    """Store an exercise's golden outputs. Without them, each kit and export records them again."""
    done = subcommand("build", "-e", made.path)
    assert done.returncode == 0, done.stderr
    return made
