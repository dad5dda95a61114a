"""Notebooks as submissions, references and starters."""

import ast
import json
import random
import sys

import pytest
from reviewing import pages_in, text_of
from support import cli, cli_json, commit_all, linux_only, run, said, subcommand, write, write_zip

from grader.errors import ExerciseError, SubmissionError
from grader.intake import load_submission
from grader.intake.notebooks import check_readable, with_scripts
from grader.languages.notebook_script import place_of

DOUBLE = "def double(n):\n    return 2 * n"
CALLS = "advice: false\ncases: [{call: double(2)}, {call: double(5)}]"
DIALOGUE = "cases: [{input: [2]}, {input: [5]}]"
ASKS = "n = int(input('Number: '))"
MARKED = "def double(n):\n    ### BEGIN SOLUTION\n    return n + n\n    ### END SOLUTION"


def cell(source, kind="code", **more):
    return {"cell_type": kind, "source": source.splitlines(True), "metadata": {}, **more}


def text(source, **more):
    return cell(source, "markdown", **more)


def notebook(*cells, **metadata):
    cells = [cell(one) if isinstance(one, str) else one for one in cells]
    return json.dumps({"nbformat": 4, "metadata": metadata, "cells": cells}, indent=1).encode()


def script(*cells):
    return with_scripts({"a.ipynb": notebook(*cells)})["a.ipynb"]


def from_notebook(exercise, *cells, yaml=CALLS, **files):
    return exercise(f"reference: lab.ipynb\n{yaml}", "", lab_ipynb=notebook(*cells), **files)


HARMLESS = [
    "%matplotlib inline\n!pip install \\\n  it's\nfiles = !ls\nlen?\n?len\nassert files == []\nok = 1",
    "%time ok = (1\n  % 2)",
    "ok = %time 7 % 2",
    "\n%%time\nok = 1",
    "%%capture shown\nprint('noise')\nok = 1",
    "%%writefile made.py\nok = 1\n\0from made import ok",
    "%%writefile work.py\nok = 1\n\0%run work.py",
    "%%bash\necho 'it (\0ok = 1",
    "text = '''\n%d\n!x\n''' % 1\nok = text == '\\n1\\n!x\\n'",
    "ok = 7 \\\n%len('ab')\nok = (ok\n!= 0)",
    "for _ in 'a':\n    !ls\n    %cd ..\nok = 1",
    "  ok = 1\n  ok *= 1",
    "from IPython.display import (HTML,\n  display)\nimport IPython, math\ndisplay(HTML('x'))\nget_ipython().system('ls')\nok = math.floor(1.5)",
    "import otter; grader = otter.Notebook(); grader.check('q1')\nok = 1",
    "import asyncio\nok = await asyncio.sleep(0, 1)",
    "def broken(:\0return 1\0ok = 1\n1 / 0",
    "import not_installed\nok = 1",
    "x = 1\0from __future__ import annotations\ndef f(a: Unknown): pass\nf\nok = 1",
]  # A NUL starts another cell.


@pytest.mark.parametrize("pipes", [False, True])
def test_magics_and_failing_cells_cost_nothing(exercise, pipes):
    made = exercise(
        "cases: [{input: [2]}, {call: double(4)}]", f"{DOUBLE}\n{ASKS}\nprint(double(n))"
    )
    cells = []
    for sample in HARMLESS:
        cells += ["ok = 0", *sample.split("\0"), "total += ok"]
    double = f"def double(n):\n    return 2 * n + total - {len(HARMLESS)}"
    work = notebook("total = 0", *cells, double, ASKS, "display(double(n))")
    result = made.grade(work, "work.ipynb", pipes=pipes)
    assert (result.score, said(result)) == (100, "")


def test_a_call_passes_over_cells_that_exit_or_ask(exercise):
    work = notebook("exit()", "name = input()", "raise KeyboardInterrupt", DOUBLE)
    assert exercise(CALLS, DOUBLE).grade(work, "work.ipynb").score == 100


@pytest.mark.parametrize(
    ("cells", "message", "place"),
    [
        (["def double(n):\n    return n / 0"], "crashed in cell 3, line 2 with ZeroDivisionError", (3, 2)),
        (["%cd .\ndef double(n:\n    pass"], "`double` is missing, because cell 3 cannot be read. Python cannot read cell 3, line 2 of work.ipynb", (3, 2)),
        (["a = int('x')", "b = a", "def double(n): return b * n"], "`b` is missing, because cell 3 raised an error.", (3, 1)),
        (["from absent import double"], "`double` is missing, because cell 3 raised", (3, 1)),
        (["def double(n):\n    raise NotImplementedError"], "Replace cell 3, line 2 with your code.", (3, 2)),
        (["def double(n):\n    while n: pass"], "in cell 3, line 2", (3, 2)),
        (["def double(n):\n\n    return sum([n, n])"], '"no sum" in cell 3, line 3 of work.ipynb. Cell 3 starts with "def double(n):"', (3, 3)),
        (["def tripple(n): pass"], "needs `double`, and your program has none", (0, 0)),
    ],
)  # fmt: skip
def test_messages_name_the_cell_at_fault(shared_exercise, cells, message, place):
    made = shared_exercise(
        "rules: [no sum]\nlimits: {cpu: 0.5}\ncases: [{call: double(2)}]", DOUBLE
    )
    result = made.grade(notebook(text("# Lab"), "[][0]", *cells), "work.ipynb")
    finding = result.problems[0].finding
    assert message in finding.message
    assert (result.score, finding.line, finding.cell, finding.cell_line) == (0, 0, *place)
    assert finding.trace or "crashed" not in message
    assert all(", cell 3, line " in line for line in finding.trace[::2])


def test_a_dialogue_is_told_of_the_cell_that_raised_only_if_it_is_wrong(exercise):
    made = exercise(DIALOGUE, f"{ASKS}\nprint('Twice that is', 2 * n)")
    result = made.grade(notebook(ASKS, "n = n.twice\nprint('Twice that is', 2 * n)"), "work.ipynb")
    assert result.score == 0
    assert "error in cell 2, line 1 of work.ipynb (AttributeError" in said(result)
    result = made.grade(notebook("1 / 0", ASKS, "print('Doubled:', 2 * n)"), "work.ipynb")
    assert (result.score, "cell" in said(result)) == (90, False)
    stops = notebook(ASKS, "print('Twice that is', 2 * n)\nexit()", "print(7)")
    assert made.grade(stops, "work.ipynb").score == 100


def test_an_annotation_has_no_line_of_the_json(exercise, tmp_path):
    work = write(tmp_path / "work.ipynb", notebook("def double(n):\n    return n / 0"))
    done = cli(work, "-e", exercise(CALLS, DOUBLE).path, "--format", "github")
    assert "::error title=double(2),file=work.ipynb::" in done.stdout


def test_old_formats_and_large_outputs_are_read_from_anywhere(exercise, tmp_path):
    suite = exercise(CALLS, DOUBLE).suite
    old = {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": DOUBLE}]}]}
    large = notebook(cell(DOUBLE, outputs=[{"data": {"image/png": "A" * (21 << 20)}}]))
    files = {
        "a/solution.ipynb": large,
        "a/.ipynb_checkpoints/solution-checkpoint.ipynb": notebook("x = 1"),
        "a/notes.ipynb": b"{",
    }
    sources = [write(tmp_path / "f" / name, content) for name, content in files.items()][:1]
    sources += [tmp_path / "f", write_zip(tmp_path / "f.zip", files)]
    sources.append(write(tmp_path / "old.ipynb", json.dumps(old).encode("utf-8-sig")))
    assert {load_submission(str(path), suite).source for path in sources} == {script(DOUBLE)}
    commit = commit_all(tmp_path / "f")
    assert load_submission(str(tmp_path / "f"), suite, commit).source == script(DOUBLE)


def test_of_a_notebook_and_its_export_the_kind_that_was_asked_for_counts(exercise, tmp_path):
    files = {"work.ipynb": notebook(DOUBLE), "work.py": DOUBLE}
    both = str(write_zip(tmp_path / "both.zip", files))
    assert load_submission(both, exercise(CALLS, DOUBLE).suite).entry == "work.py"
    assert load_submission(both, from_notebook(exercise, DOUBLE).suite).entry == "work.ipynb"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "the file is empty"),
        (notebook(DOUBLE)[:-30], "cut short"),
        (DOUBLE.encode(), "another kind of file"),
        (b'{\n<<<<<<< HEAD\n"cells": []}', "merge conflict"),
        (b"[]", "no list of cells"),
        (b"[" * 100_000, "damaged"),
        (b'{"cells": [{"source": [1]}]}', "cell 1 is damaged"),
        (notebook("x <- 1", kernelspec={"language": "R"}), "a notebook in R"),
        (notebook("#" * (2 << 20)), "more than 1 MB of code"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_corrupt_notebook_gets_one_message(nim, tmp_path, content, reason):
    for source in (write(tmp_path / "work.ipynb", content), tmp_path):
        with pytest.raises(SubmissionError, match=rf"work\.ipynb .*{reason}"):
            load_submission(str(source), nim)


def test_questions_in_a_class_download(exercise, tmp_path):
    made = exercise(
        """
        questions:
          a: {reference: solution.py, cases: [{call: double(2)}]}
          b: {reference: more.py, cases: [{call: four(2)}]}
        """,
        DOUBLE,
        more_py="def four(n): return 4 * n",
    )
    more = notebook("from solution import double", "def four(n): return double(double(n))")
    files = {
        "ada_1_11_solution-1.ipynb": notebook("%ls\n1 / 0", "input()", text("Now"), DOUBLE),
        "ada_1_12_more.ipynb": more,
        "bo_2_13_solution.ipynb": notebook(DOUBLE),
        "bo_2_14_more.ipynb": more[:50],
    }
    download = write_zip(tmp_path / "submissions.zip", files)
    done = cli("class", download, "-e", made.path, "--out", tmp_path / "out")
    rows = (tmp_path / "out/gradebook.csv").read_text("utf-8-sig").splitlines()
    at = rows[0].split(",").index("score")
    assert [row.split(",")[at] for row in rows[1:]] == ["100", "50"], done.stderr
    page = text_of("".join(pages_in(tmp_path / "out/report.html").values()))
    assert "# --- cell 4" in page
    assert "more.ipynb is not a readable notebook" in page


def test_a_kit_has_a_clean_starter_and_checks_it(exercise, tmp_path):
    answer = {"nbgrader": {"solution": True}}
    made = from_notebook(
        exercise,
        text("Double it.\n<!-- BEGIN SOLUTION -->\nSECRET ![](attachment:a.png)\n<!-- END SOLUTION -->", attachments={"a.png": {"image/png": "SECRET"}}),
        cell(MARKED, outputs=[{"text": "SECRET"}], metadata=answer),
        "assert double(1) == 2\n### BEGIN HIDDEN TESTS\n'SECRET'\n### END HIDDEN TESTS",
        "%matplotlib inline\nx = ['SECRET',\n  2] # SOLUTION\nlen('SECRET') # SOLUTION NO PROMPT\n'SECRET' # SEED",
        '# BEGIN SOLUTION NO PROMPT\n"SECRET"\n# END SOLUTION\n""" # BEGIN PROMPT\ny = ...\n"""; # END PROMPT',
        cell("'SECRET'", metadata=answer),
        text("SECRET", metadata=answer),
        text("**SOLUTION:** SECRET"),
        text("Explain.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ==="),
        cell("# BEGIN SOLUTION", "raw"), text("SECRET"), "'SECRET'", cell("# END SOLUTION", "raw"),
        cell("# BEGIN TESTS", "raw"), "'SECRET'", cell("# END TESTS", "raw"),
        "# HIDDEN\n'SECRET'",
    )  # fmt: skip
    kit = tmp_path / "kit"
    done = subcommand("kit", "-e", made.path, "--out", kit)
    assert done.returncode == 0, done.stderr
    for name in ("lab.ipynb", ".grader/suite.json"):
        assert [word for word in ("SECRET", "n + n") if word in (kit / name).read_text()] == []
    starter = json.loads((kit / "lab.ipynb").read_bytes())
    sources = ["".join(one["source"]) for one in starter["cells"]]
    assert sources[3].startswith("%matplotlib inline\nx = ...")
    assert (sources[2], sources[4]) == ("assert double(1) == 2", "y = ...")
    check = [sys.executable, "-S", kit / "check.py"]
    assert "Replace cell 2, line 2 with your code" in run(check).stdout
    write(kit / "mine.py", DOUBLE)
    assert run(check).returncode == 0
    write(kit / "lab.ipynb", notebook("def double(n): return n"))
    assert run(check).returncode == 1


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["### BEGIN SOLUTION\nx = 1", "y = 1\n### END SOLUTION"], "cell 2, line 1: this BEGIN SOLUTION has no END"),
        (["for x in 'a': # SOLUTION\n    pass"], "cell 2: `# SOLUTION` can only end a simple statement"),
        (["# SOLUTION\nx = 1"], "cell 2: `# SOLUTION` can only end"),
        (["x = 1 # SOLUTION: one"], "cell 2, line 1: `x = 1 # SOLUTION: one` marks a region"),
        ([text("BEGIN SOLUTION\n42")], "cell 2: a BEGIN SOLUTION has no END"),
        ([cell("# BEGIN TESTS", "raw"), "1"], "cell 2: this BEGIN TESTS has no END"),
    ],
)  # fmt: skip
def test_a_doubtful_marker_is_refused(exercise, tmp_path, cells, message):
    done = subcommand(
        "kit", "-e", from_notebook(exercise, MARKED, *cells).path, "--out", tmp_path / "kit"
    )
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    ("key", "other", "message"),
    [
        ("starter", notebook(text("Go"), DOUBLE), "is the reference itself"),
        ("files", notebook(DOUBLE, text("Go")), "is the reference itself"),
        ("starter", notebook("x = 2 # SOLUTION"), "cell 1, line 1"),
        ("files", notebook(text("**SOLUTION:** 42")), "cell 1, line 1"),
    ],
    ids=range(4),
)
def test_the_leak_checks_see_into_notebooks(exercise, tmp_path, key, other, message):
    made = exercise(f"{key}: other.ipynb\n{CALLS}", DOUBLE, other_ipynb=other)
    done = subcommand("kit", "-e", made.path, "--out", tmp_path / "kit")
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_every_starter_named_as_a_notebook_is_one(exercise):
    own = notebook(cell("def double(n): ...", outputs=[{"text": "4"}]))
    for made, name, code in (
        (exercise(f"starter: s.ipynb\n{CALLS}", DOUBLE, s_ipynb=own), "solution.ipynb", "..."),
        (exercise(f"file: lab.ipynb\n{CALLS}", MARKED), "lab.ipynb", "NotImplementedError"),
        (from_notebook(exercise, DOUBLE), "lab.ipynb", ""),
    ):
        (only,) = json.loads(made.suite.starter.saved_files()[name])["cells"]
        assert (only["outputs"], code in "".join(only["source"])) == ([], True)
        assert "return" not in "".join(only["source"])


def test_a_reference_whose_dialogue_raises_is_refused(exercise):
    made = from_notebook(exercise, ASKS, "\n1 / 0", "print(n)", yaml=DIALOGUE)
    with pytest.raises(ExerciseError, match="crashed in cell 2, line 2"):
        _ = made.suite


@linux_only
def test_mistakes_and_the_audit_on_a_notebook(exercise, tmp_path):
    yaml = "mistakes: {squares: {edit: {n + n: n * n}, hint: Add.}}\ncases: [{input: [5]}]"
    main = f"{ASKS}\nif n < 0:\n    n = 0\nprint(double(n))"
    made = from_notebook(exercise, text("Lab"), MARKED, main, yaml=yaml)
    work = write(tmp_path / "work.py", f"{ASKS}\nprint(n ** 2)")
    assert cli_json(work, "-e", made.path)["problems"][0]["hint"] == "Add."
    report = cli("audit", "-e", made.path).stdout
    assert "cell 3, line 3: n = 0" in report
    assert "the change of cell 3, line 2 (`if n < 0:` to `if False:`)" in report


@pytest.mark.filterwarnings("ignore:invalid escape")
def test_any_cells_give_a_script_that_parses_and_keeps_its_lines():
    pieces = [*"%!?\\'\"()[]#:=\n\n\n \t\r\0\f\ud800é", "'''", "%%time", "%time ", "%%writefile a", "%%capture c", "x", "if x:", "import otter", "from IPython import *", "%run a", "# coding: none", "await x"]  # fmt: skip
    chance = random.Random(1)
    for _ in range(3000):
        noise = "".join(chance.choices(pieces, k=chance.randrange(10)))
        source = script(noise, "a = 1\nlast = 2")
        *_, last = ast.parse(source).body
        assert place_of(source, last.lineno)[:2] == (2, 2), noise


def test_plain_python_is_left_as_it_is():
    pieces = ["a = '''\n%x\n!y''' # it's (", "b = (1\n% 2)", "c = 1 \\\n%d", "e = '#\\'' + \"(\"", "f = 'a\\\n!b'", "g = {1:\n'''\"\nh?\n'''}", "i = a!=b", "j %= 2", "print('k = %d' % k)", "print('l = !m')"]  # fmt: skip
    chance = random.Random(2)
    for _ in range(300):
        code = "\n".join(chance.choices(pieces, k=4))
        assert f"\n{code}\npass " in script(f"{code}\n!ls").decode()


def test_damage_anywhere_gives_a_script_or_a_message():
    whole, chance, refused = notebook(text("a"), DOUBLE, kernelspec={}), random.Random(3), 0
    for _ in range(2000):
        at = chance.randrange(len(whole))
        damaged = whole[:at] + chance.choice([b"", b"1", b"\xff", b"\0", b"[]"]) + whole[at + chance.randrange(9) :]  # fmt: skip
        source = with_scripts({"a.ipynb": damaged})["a.ipynb"]
        try:
            check_readable("a.ipynb", source)
            ast.parse(source)
        except SubmissionError:
            refused += 1
    assert 0 < refused < 2000


def test_a_folder_with_a_notebook_and_a_module_as_the_reference(tmp_path):
    write(tmp_path / "ex/ref/lab.ipynb", notebook("from tools import one", MARKED))
    write(tmp_path / "ex/ref/tools.py", "def one():\n    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION\n")  # fmt: skip
    write(tmp_path / "ex/exercise.yaml", "reference: ref\ncases: [{call: double(one())}]")
    assert subcommand("build", "-e", tmp_path / "ex").returncode == 0
    work = tmp_path / "ex/student_template"
    assert "n + n" not in str(json.loads((work / "lab.ipynb").read_bytes())["cells"][1])
    write(work / "lab.ipynb", notebook("from tools import one", DOUBLE))
    assert cli_json(work, "-e", tmp_path / "ex")["problems"][0]["file"] == "tools.py"
    write(work / "tools.py", "def one(): return 1")
    for source in (work, work / "lab.ipynb"):
        assert cli_json(source, "-e", tmp_path / "ex")["score"] == 100


def test_an_imported_notebook_names_the_cell_of_a_missing_name(exercise, tmp_path):
    write(tmp_path / "work/solution.py", "from tools import double")
    write(tmp_path / "work/tools.ipynb", notebook("1 / 0", "def double(n:"))
    (problem,) = cli_json(tmp_path / "work", "-e", exercise(CALLS, DOUBLE).path)["problems"]
    assert (problem["file"], problem["cell"], problem["line"]) == ("tools.ipynb", 2, None)
    assert problem["message"].startswith("`double` is missing, because cell 2 cannot be read.")
