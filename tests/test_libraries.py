"""`requires`: checked before anyone is graded, stated in the kit, and installed by each export."""

import importlib.util
import json
import os
import random
import shutil
import site
import socket
import sys
import venv

import pytest
from packaging.specifiers import SpecifierSet
from platforms import as_on_gradescope, github_commands, gitlab_commands, with_python
from support import ROOT, linux_only, make_exercise, run, subcommand, write, write_zip

from grader.errors import ExerciseError
from grader.model.requirement import parse

pytestmark = linux_only
SOLUTION = "import tiny\ndef f(n): return tiny.double(n)\n"
CASES = "cases: [{call: f(2)}]\n"
UNITTEST = """
import unittest, solution
class Doubling(unittest.TestCase):
    def test_f(self): self.assertEqual(solution.f(2), 4)
"""
PIPES = "--pipes", "--unprotected"


def library(name="Tiny_Lib", version="1.5", module="tiny", code="def double(n): return 2 * n"):
    """The files of an installed library."""
    info = f"{name}-{version}.dist-info"
    files = {
        f"{module}.py": code,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        'Provides-Extra: more\nRequires-Dist: tiny-more>=2; extra == "more"\n',
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    return files | {f"{info}/RECORD": "".join(f"{n},,\n" for n in (*files, f"{info}/RECORD"))}


class Machine:
    """A Python of its own, which can use our packages, and into which libraries can be put."""

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.python = folder / "bin/python3"
        self.site = next(folder.glob("lib/*/site-packages"))
        write(self.site / "ours.pth", "\n".join([str(ROOT), *site.getsitepackages()]))

    def install(self, **details):
        for name, text in library(**details).items():
            write(self.site / name, text)
        return self

    def uninstall(self):
        (self.site / "tiny.py").unlink()
        shutil.rmtree(next(self.site.glob("Tiny_Lib-*")))

    def grade(self, *args, **options):
        return run([self.python, "-m", "grader", *args], **options)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "python")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """An exercise with stored golden outputs, a class of one, and a wheel of its library."""
    folder = tmp_path_factory.mktemp("course")
    make_exercise(folder, f"requires: [tiny-lib >= 1.2]\n{CASES}", SOLUTION)
    write(folder / "class/ada/solution.py", SOLUTION)
    write_zip(folder / "Tiny_Lib-1.5-py3-none-any.whl", library())
    assert Machine(folder / "python").install().grade("build", "-e", folder).returncode == 0
    return folder


def test_versions_are_compared_as_pip_does():
    chance = random.Random(1)

    def version():
        release = ".".join(
            chance.choices(["0", "1", "2", "10"], [4, 4, 1, 1], k=chance.randint(2, 3))
        )
        return release + chance.choice(["", "", "", "a1", "rc1", ".post1", ".dev0", "rc1.dev2"])

    for _ in range(5000):
        bound = chance.choice(["==", "!=", "<", "<=", ">", ">=", "~="]) + version()
        bound = chance.choice([bound, bound, bound, "==1.*", "!=1.0.*"])
        installed = version()
        expected = SpecifierSet(bound).contains(installed, prereleases=True)
        assert parse(f"x {bound}").accepts(installed) == expected, (bound, installed)


def test_what_is_let_through_is_a_plain_requirement_to_pip():
    from packaging.requirements import Requirement

    chance, accepted = random.Random(2), 0
    pieces = [
        "a",
        "B1",
        "-",
        ".",
        "[x]",
        "[",
        ">=1",
        "==",
        "~=2",
        ".0",
        ".*",
        ",",
        " ",
        *";$`\n@/'\"#é",
    ]
    for _ in range(20000):
        if wanted := parse("a" + "".join(chance.choices(pieces, k=chance.randint(1, 4)))):
            accepted += 1
            assert Requirement(str(wanted)).name == wanted.name
            assert set(str(wanted)).isdisjoint(";$`\n@/'\"# é")
    assert accepted > 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("--index-url=x", "is not the name of a library"),
        ("pandas; echo", "is not the name of a library"),
        ("x @ file:///x", "is not the name of a library"),
        ("requirements.txt", "is not the name of a library"),
        ("numpy=1.26", "is not the name of a library"),
        ("Tkinter", "comes with Python"),
        ("sklearn>=1", "write `scikit-learn`"),
        ("matplotlib.pyplot", "write `matplotlib`"),
    ],
)
def test_a_bad_entry_is_refused(exercise, text, message):
    with pytest.raises(ExerciseError, match=f"line 2: .*{message}"):
        _ = exercise(f"requires: [{json.dumps(text)}]\n{CASES}", "").suite


def test_a_missing_library_stops_every_command(course, machine, tmp_path):
    work, kit, out = course / "class/ada/solution.py", tmp_path / "kit", tmp_path / "out"
    assert machine.install().grade(work, "-e", course).returncode == 0  # Now all is cached.
    assert machine.grade("kit", "-e", course, "--out", kit).returncode == 0
    assert run([machine.python, kit / "check.py", work]).returncode == 0
    machine.uninstall()
    for done in (
        machine.grade(work, "-e", course),
        machine.grade(work, "-e", course, *PIPES),
        machine.grade("class", course / "class", "-e", course, "--out", out),
        machine.grade("build", "-e", course),
        machine.grade("audit", "-e", course),
        run([machine.python, kit / "check.py", work]),
        run(
            [machine.python, "-m", "pytest", "-q"], {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, cwd=kit
        ),
    ):
        assert done.returncode == 2, done.args
        assert f'{machine.python} -m pip install "tiny-lib>=1.2"' in done.stdout + done.stderr
    assert not out.exists()
    handout = (kit / "README.md").read_text()
    assert 'pip install "tiny-lib>=1.2"' in handout and "nothing\nelse" not in handout


@pytest.mark.parametrize("key", ["tests", "student_tests"])
def test_what_a_test_file_lacks_is_named_before_it_runs(machine, tmp_path, key):
    tests = "from solution import f\ndef test_f(): assert f(2) == 4\n"
    yaml = f"requires: [tiny-lib]\ncases: [{{{key}: test_f.py}}]"
    made = make_exercise(tmp_path / "task", yaml, SOLUTION, test_f_py=tests)
    done = machine.grade("build", "-e", made.path)
    assert (done.returncode, "pip install tiny-lib" in done.stderr) == (2, True), done.stderr
    done = machine.install().grade("build", "-e", made.path)  # Only a .pth file leads to pytest.
    assert "pytest is not installed where programs can import it" in done.stderr


def test_only_what_programs_can_import_counts(course, machine, tmp_path):
    def complaint(**options):
        done = machine.grade(course / "solution.py", "-e", course, **options)
        assert done.returncode == 2
        return done.stderr

    for name, text in library().items():
        write(tmp_path / "elsewhere" / name, text)
    assert "is not installed" in complaint(env={"PYTHONPATH": str(tmp_path / "elsewhere")})
    assert "version 1.1 is installed" in (machine.install(version="1.1") and complaint())
    machine.uninstall()
    machine.install(code="import its_own_need")
    assert "No module named 'its_own_need'" in complaint()
    (machine.site / "tiny.py").unlink()  # As `pip install -e` leaves it.
    write(machine.site / "tiny.pth", str(tmp_path / "elsewhere"))
    assert "programs cannot import it" in complaint()


@pytest.mark.parametrize(
    "case", ["call: f(2)", "tests: test_f.py", "input: []"], ids=["call", "tests", "dialogue"]
)
def test_loading_a_large_library_is_not_charged_on_pipes(machine, tmp_path, case):
    slow = "import fractions, time\ntime.sleep(1.5)\ndef double(n): return 2 * n"
    machine.install(name="datascience", module="datascience", code=slow)
    source = SOLUTION.replace("tiny", "datascience") + "if __name__ == '__main__': print(f(3))\n"
    made = make_exercise(
        tmp_path / "task",
        f"limits: {{cpu: 1, sleep: 0.2}}\ncases: [{{{case}}}]",
        source,
        test_f_py=UNITTEST,
    )
    write(tmp_path / "ada/solution.py", source)
    write(tmp_path / "ada/fractions.py", "raise SystemExit('A stray file.')")
    done = machine.grade(tmp_path / "ada", "-e", made.path, *PIPES)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_students_module_with_a_librarys_name_comes_first_on_pipes(machine, tmp_path):
    machine.install(name="sympy", module="sympy")
    made = make_exercise(tmp_path / "task", CASES, SOLUTION.replace("tiny", "sympy"))
    write(tmp_path / "ada/solution.py", SOLUTION.replace("tiny", "sympy"))
    write(tmp_path / "ada/sympy.py", "def double(n): return 'her own'")
    assert "her own" in machine.grade(tmp_path / "ada", "-e", made.path, *PIPES).stdout


def test_questions_add_up_and_extras_count(machine, tmp_path):
    yaml = """
    requires: tiny-lib
    handout: page.md
    questions:
      a: {reference: solution.py, cases: [{call: f(1)}]}
      b: {reference: b.py, requires: ["tiny-lib[more]"], cases: [{}]}
    """
    made = make_exercise(tmp_path / "ex", yaml, SOLUTION, b_py="print(1)", page_md="# Own")
    kit = ("kit", "-e", made.path, "--out", tmp_path / "kit")
    said = machine.install().grade(*kit).stderr
    assert "tiny-more is not installed" in said and said.endswith('install "tiny-lib[more]"\n')
    assert machine.install(name="tiny_more", version="2", module="more").grade(*kit).returncode == 0
    assert (tmp_path / "kit/requirements.txt").read_text() == "tiny-lib\ntiny-lib[more]\n"
    assert 'pip install tiny-lib "tiny-lib[more]"' in (tmp_path / "kit/README.md").read_text()


def test_an_unlisted_library_reaches_the_kit(machine, tmp_path):
    given = "import tiny, solution\ntry: import optional\nexcept ImportError: pass\n"
    solution = "import given\ndef f(n): return n"
    made = make_exercise(tmp_path / "ex", f"files: [given.py]\n{CASES}", solution, given_py=given)
    machine.install().install(name="optional", module="optional")
    kit = ("kit", "-e", made.path, "--out", tmp_path / "kit")
    assert 'requires: ["Tiny_Lib"]' in machine.grade(*kit).stderr
    assert (tmp_path / "kit/requirements.txt").read_text() == "Tiny_Lib\n"
    # One that did not come from PyPI is never fetched from there on a guess.
    write(machine.site / "Tiny_Lib-1.5.dist-info/direct_url.json", "{}")
    write(made.folder / "solution.py", SOLUTION)
    done = machine.grade(*kit)
    assert (done.returncode, "add `requires: [Tiny_Lib]`" in done.stderr) == (2, True)
    assert machine.grade(made.folder / "solution.py", "-e", made.path).returncode == 0


@pytest.mark.skipif(not importlib.util.find_spec("distributed"), reason="needs Dask")
def test_a_cluster_whose_worker_lacks_it(course, machine, tmp_path, monkeypatch):
    import distributed

    # As in DASK_ON_LOOPBACK, so that Dask asks for no route to an outside host.
    monkeypatch.setattr("distributed.comm.inproc.global_manager._ip", "127.0.0.1")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = {"host": "127.0.0.1", "scheduler_port": port, "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp", **options) as ours:
        args = ("-e", course, "--out", tmp_path / "out", "--cluster", ours.scheduler_address)
        done = machine.install().grade("class", course / "class", *args)
    assert (done.returncode, f"{sys.executable} -m pip install" in done.stderr) == (2, True)
    assert not (tmp_path / "out/gradebook.csv").exists()


@pytest.fixture
def exported(course, tmp_path):
    def export(platform, out):
        done = subcommand("export", platform, "-e", course, "--out", out)
        assert "It installs tiny-lib>=1.2" in done.stdout, done.stderr
        return out

    return export


def offline(course, python=sys.executable):
    """Variables under which pip installs from the course's folder, and from nowhere else."""
    pip = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(course), "PIP_CONFIG_FILE": os.devnull}
    return {**with_python(python), **pip, "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PYTHONPATH": ""}


def test_gradescope_installs_it(course, exported, tmp_path):
    base = tmp_path / "autograder"
    source = exported("gradescope", base / "source")
    write(base / "submission/solution.py", SOLUTION)
    env = offline(course) | as_on_gradescope() | {"AUTOGRADER": str(base)}
    assert run([source / "run_autograder"], env).returncode != 0
    for script in ("setup.sh", "run_autograder"):
        done = run([source / script], env)
        assert done.returncode == 0, done.stderr
    assert json.loads((base / "results/results.json").read_text())["score"] == 100


@pytest.mark.parametrize(
    ("platform", "commands"), [("github", github_commands), ("gitlab", gitlab_commands)]
)
def test_a_push_installs_it(course, exported, machine, tmp_path, platform, commands):
    clone = exported(platform, tmp_path / "clone")
    write(clone / "solution.py", SOLUTION)
    write(clone / "pip.py", "raise SystemExit('not pip')")
    script = "\n".join(commands(clone))
    done = run(["bash", "-ec", script], offline(course, machine.python), cwd=clone)
    assert done.returncode == 0, done.stdout + done.stderr


def test_prairielearn_installs_it_unless_the_image_has_it(course, exported, tmp_path):
    base = exported("prairielearn", tmp_path / "grade")
    assert json.loads((base / "info.json").read_text())["externalGradingOptions"][
        "enableNetworking"
    ]
    write(base / "student/solution.py", SOLUTION)
    for env in (offline(course), offline(tmp_path, course / "python/bin/python3")):
        done = run([base / "tests/run.sh"], env | {"GRADE": str(base)})
        assert (done.returncode, done.stderr) == (0, "")
        assert json.loads((base / "results/results.json").read_text())["score"] == 1
        (base / "results/results.json").unlink()


def test_classroom50_installs_it(course, exported, tmp_path):
    bundle, checkout = exported("classroom50", tmp_path / "bundle"), tmp_path / "checkout"
    write(checkout / "solution.py", SOLUTION)
    write(checkout / "pip.py", "raise SystemExit('not pip')")
    env = {"CLASSROOM": "cs1", "ASSIGNMENT": "a", "SUBMISSION_TAG": "submit/1", "COMMIT_URL": "c"}
    done = run([sys.executable, bundle / "autograder.py"], env | offline(course), cwd=checkout)
    assert done.returncode == 0, done.stderr
    assert json.loads((checkout / "result.json").read_text())["score"] == 100
