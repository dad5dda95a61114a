"""The student's kit, run as a student runs it."""

import ast
import json
import shutil
import sys
import zipfile

import pytest
from corpus import CORPUS, PLAIN, SAMPLE, without_largest_piles
from support import (
    REFERENCE,
    ROOT,
    WRONG_PILE,
    cli,
    needs,
    python_of,
    python_program,
    run,
    scores,
    subcommand,
    swept,
    write,
)

from grader.golden import current_suite
from grader.grading import grade
from grader.model.plain import from_plain, to_plain

NO_PLUGINS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


@pytest.fixture(scope="module")
def made_kit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit") / "kit"
    assert cli("kit", "--out", folder).returncode == 0
    check(folder, WRONG_PILE)  # This compiles its engine, for all the copies.
    return folder


@pytest.fixture
def kit(made_kit, tmp_path):
    return shutil.copytree(made_kit, tmp_path / "mes devoirs d'\u00e9t\u00e9")


def check(kit, *args, python=sys.executable, **options):
    return run([python, "-S", kit / "check.py", *args], **options)  # -S: nothing is installed.


@pytest.fixture(scope="module")
def kit_without_advice(made_kit, tmp_path_factory):
    """Advice changes no verdict, and the search for it takes most of a wrong program's time."""
    folder = shutil.copytree(made_kit, tmp_path_factory.mktemp("kit") / "kit")
    path = folder / ".grader/suite.json"
    suite = from_plain(json.loads(path.read_bytes()))
    write(path, json.dumps(to_plain(suite._replace(gives_advice=False))))
    return folder


@pytest.mark.parametrize("name", swept(CORPUS, SAMPLE))
def test_it_agrees_with_grade_on_every_public_case(
    kit_without_advice, tmp_path, nim, nim_sandbox, name
):
    program = python_program(CORPUS[name][0])
    work = write(tmp_path / program.entry, program.source)
    checked = json.loads(check(kit_without_advice, work, "--format=json").stdout)
    graded = grade(program, without_largest_piles(nim), nim_sandbox, trusted=True)
    public = [(case.name, case.status) for case in graded.cases if not case.hidden]
    assert [(case["name"], case["status"]) for case in checked["cases"]] == public


def test_it_runs_from_another_folder(kit):
    write(kit / "nim_tree.py", PLAIN)
    done = check(kit, cwd=kit.parent)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "28 points rest on hidden cases" in " ".join(done.stdout.split())


@pytest.mark.parametrize("version", ["2.7", "3.8", "3.14"])
def test_too_old_a_python(kit, version):
    done = check(kit, python=python_of(version))
    assert (done.returncode, "needs Python 3.15" in done.stderr) == (2, True)


def test_one_stub_at_a_time(kit):
    first = check(kit)
    assert (first.returncode, "`split` is not written yet" in first.stdout) == (1, True)
    assert "[ ] interface      0 /" in first.stdout
    assert "Traceback" not in first.stdout + first.stderr
    stub = "raise NotImplementedError  # Replace this line with your code."
    bodies = [
        part.split("# END SOLUTION")[0].strip()
        for part in REFERENCE.read_text().split("# BEGIN SOLUTION")[1:]
    ]
    nexts = ["add_child", "build", "print_tree", "main", "main"]
    for body, following in zip(bodies, [*nexts, None], strict=True):
        write(kit / "nim_tree.py", (kit / "nim_tree.py").read_text().replace(stub, body, 1))
        done = check(kit)
        assert f"`{following}` is not written" in done.stdout if following else done.returncode == 0
        assert "[ ] interface      0 /" not in done.stdout


def test_it_finds_a_renamed_file_and_survives_a_poor_console(kit):
    write(kit / "random.py", WRONG_PILE.read_text() + "print('\\u2603')")
    done = check(kit, "--case", "pile of 7", "--transcript", env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, "Hint: Replace the pile" in done.stdout) == (1, True)
    assert "\\u2603" in done.stdout


def test_pytest_lists_each_public_case(kit, nim):
    shutil.copy(WRONG_PILE, kit / "nim_tree.py")
    done = run([sys.executable, "-m", "pytest", "-q"], NO_PLUGINS, cwd=kit)
    assert f"3 failed, {sum(not case.hidden for case in nim.cases) - 3} passed" in done.stdout
    assert "test_case[pile of 7]" in done.stdout
    assert "Hint: Replace the pile" in done.stdout


def test_pytest_for_instructors(tmp_path):
    source = f"from grader.testing import cases_as_tests\ntest_it = cases_as_tests('nim-tree', {str(REFERENCE)!r})"
    write(tmp_path / "test_work.py", source)
    assert (
        "34 passed" in run([sys.executable, "-m", "pytest", "-q"], NO_PLUGINS, cwd=tmp_path).stdout
    )


WARNS = "import warnings; warnings.warn('Old.')  # SECRET\n"
SHOWS_TRACEBACK = (
    "import traceback\ntry:\n  1 / 0  # SECRET\nexcept Exception: traceback.print_exc()\n"
)


@pytest.mark.parametrize(
    ("name", "source", "case", "kept"),
    [
        ("a.py", "print('\\d')  # SECRET", "{input: []}", ""),
        ("a.py", "def f(): return '\\d'  # SECRET", "{call: f()}", ""),
        ("a.py", f"{WARNS}print(1)", "{input: []}", ""),
        ("a.py", f"{SHOWS_TRACEBACK}print(1)", "{input: []}", ""),
        ("a.py", f"{WARNS}exit('No such file.')", "{exit: 1}", "No such file.\n"),
        ("a.py", f"{WARNS}exit(\'\'\'Usage:\n  a.py FILE\n\'\'\')", "{exit: 1}", "Usage:\n  a.py FILE\n\n"),
        pytest.param("a.js", "null.x; // SECRET", "{exit: 1}", "\n\n", marks=needs("node")),
    ],
)  # fmt: skip
def test_code_that_the_reference_quotes_on_stderr_stays_out(tmp_path, name, source, case, kept):
    write(tmp_path / name, source)
    path = write(tmp_path / "exercise.yaml", f"reference: {name}\ncases: [{case}]")
    done = subcommand("kit", "-e", path, "--out", tmp_path / "kit")
    assert done.returncode == 0, done.stderr
    assert "SECRET" not in (tmp_path / "kit/.grader/suite.json").read_text()
    assert current_suite(str(path)).cases[0].golden.stderr == kept


@pytest.mark.parametrize("name", ["nim-tree", "nim-solver", "lookahead"])
def test_nothing_leaks(tmp_path, name):
    from grader.exercise.locate import locate
    from grader.golden.builder import Builder

    builder = Builder(locate(name))
    exercise, suite = builder.file.exercises[0], builder.suite()
    contents = set()
    for command in (["kit"], ["export", "github"], ["export", "classroom50"]):
        out = tmp_path / f"{command[-1]}.zip"
        assert cli(*command, "-e", name, "--out", out).returncode == 0
        with zipfile.ZipFile(out) as archive:
            contents |= {archive.read(member) for member in archive.namelist()}
    text = b"\n".join(contents).decode()  # So there is no archive or compiled file within.
    hidden = [case for case in suite.cases if case.hidden]
    public = "".join(
        run.screen() for c in suite.cases if not c.hidden for r in c.expected for run in r
    )
    lines = {line for case in hidden for line in case.accepted()[0].screen().splitlines()[:200]}
    secrets = {line for line in lines if line not in public} | {case.name for case in hidden}
    secrets -= {c.name[: len(secret)] for c in suite.cases if not c.hidden for secret in secrets}
    for program in (*exercise.readings, *(mistake.programs[0] for mistake in exercise.mistakes)):
        code = (line.strip() for line in program.source.decode().splitlines())
        secrets |= {
            line for line in code if len(line) > 45 and line not in suite.starter.source.decode()
        }
    assert len(secrets) > 10
    assert [s for s in secrets if s in text or json.dumps(s)[1:-1] in text] == []


def test_printing_the_public_outputs_does_not_pay(kit, nim, nim_sandbox):
    from grader.packed import packed_suite

    cases = packed_suite(str(kit / ".grader")).cases
    known = {
        case.inputs.lines[-1]: case.accepted()[0].printed[-1] for case in cases if case.inputs.lines
    }
    cheat = f"print({known!r}.get(input(), ''))"
    result = grade(python_program(cheat), nim, nim_sandbox, trusted=True)
    assert 0 < scores(result)["moves"] <= 40 * 2 / 3


def test_handout_and_licences(made_kit):
    handout = (made_kit / "README.md").read_text("utf-8")
    assert (ROOT / "cases/nim-tree.golden/sample-dialogue.txt").read_text() in handout
    assert "| moves | 40 | 16 |" in handout
    assert "{{" not in handout
    assert (made_kit / "picture-1.svg").read_text().count("<text") == 20
    assert len(list(made_kit.glob(".grader/licences/*"))) == 4
    ast.parse((made_kit / "nim_tree.py").read_text())


def test_a_reference_without_markers_gives_an_empty_starter(exercise, tmp_path):
    made = exercise("cases: [{call: f()}]", "def f(): return 6 * 7")
    assert cli("kit", "-e", made.path, "--out", tmp_path / "kit").returncode == 0
    assert (tmp_path / "kit/solution.py").read_text() == ""
    assert check(tmp_path / "kit").returncode == 1


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        ("starter: solution.py\ncases: [{}]", "the reference itself"),
        ("compare: {checker: check.py}\ncases: [{}]", "nothing to check"),
        ("handout: page.md\ncases: [{}, {name: secret, hidden: true}]", "no public case `secret`"),
    ],
)
def test_a_kit_that_would_leak_is_refused(exercise, tmp_path, yaml, message):
    made = exercise(
        yaml, "print(1)", check_py="def check(*_): return True", page_md="{{ run: secret }}"
    )
    done = cli("kit", "-e", made.path, "--out", tmp_path / "kit")
    assert (done.returncode, message in done.stderr) == (2, True)


def test_a_second_kit_does_not_overwrite_work(kit):
    assert cli("kit", "--out", kit).returncode == 0
    write(kit / "nim_tree.py", PLAIN)
    assert cli("kit", "--out", kit).returncode == 2
    assert (kit / "nim_tree.py").read_text() == PLAIN
