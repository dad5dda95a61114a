"""References, starters and given files that are more than one file."""

import io
import shutil
import sys

import pytest
from support import (
    ROOT,
    cli,
    cli_json,
    graded_in,
    linux_only,
    make_exercise,
    needs,
    run,
    subcommand,
    write,
    write_zip,
)

from grader.golden import current_suite
from grader.intake import load_submission

SHOP = ROOT / "examples/shop_project"
INIT, CART, PRICES = (
    (SHOP / f"shop/{name}.py").read_text() for name in ("__init__", "cart", "prices")
)
MAIN = "from shapes import area\nfrom show import show\nshow(area(int(input())))\n"
SHAPES = "def area(n):\n    # BEGIN SOLUTION\n    import secret\n    return secret.square(n)\n    # END SOLUTION\n"
MY_SHAPES = "def area(n):\n    return n**2\n"
FILES = {
    "main.py": MAIN,
    "shapes.py": SHAPES,
    "show.py": "show = print\n",
    "secret.py": "def square(n): return n * n\n",
}


def in_folder(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder


def kit_of(exercise, folder):
    done = subcommand("kit", "-e", exercise, "--out", folder)
    assert done.returncode == 0, done.stderr
    paths = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {
        name for name in paths if not name.startswith((".grader", "check.py", "README", "test_ex"))
    }


def graded(work, exercise):
    suite = current_suite(str(exercise))
    return graded_in(suite, load_submission(str(work), suite))


@pytest.fixture(scope="module", params=["src/main.py", "src"])
def areas(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("ex")
    in_folder(folder / "src", FILES)
    yaml = f"reference: {request.param}\ncases: [{{input: [3]}}, {{input: [5]}}]"
    assert subcommand("build", "-e", write(folder / "exercise.yaml", yaml)).returncode == 0
    return folder / "exercise.yaml"


def test_the_kit_has_what_the_starter_needs_and_no_more(areas, tmp_path):
    assert kit_of(areas, tmp_path / "kit") == {"main.py", "shapes.py", "show.py"}
    check = [sys.executable, "-S", tmp_path / "kit/check.py"]
    assert "`area` is not written yet" in run(check).stdout
    write(tmp_path / "kit/shapes.py", MY_SHAPES)
    assert [run([*check, *file]).returncode for file in ([], [tmp_path / "kit/shapes.py"])] == [
        0,
        0,
    ]
    assert len(list(areas.parent.glob("student_template/*.py"))) == 3


@pytest.mark.parametrize("files", [
    {"shapes.py": MY_SHAPES},
    {"week/main.py": MAIN, "week/shapes.py": MY_SHAPES, "week/show.py": "show = print"},
    {"main.py": MAIN, "shapes (1).py": MY_SHAPES},
    {"shapes.py": "from mine import *", "mine.py": MY_SHAPES},
])  # fmt: skip
def test_only_the_work_need_be_handed_in(areas, tmp_path, files):
    assert graded(write_zip(tmp_path / "work.zip", files), areas).score == 100


@pytest.mark.parametrize("files", [
    {"a/b/shop/__init__.py": INIT, "a/b/shop/cart.py": CART, "a/b/shop/prices.py": PRICES},
    {"__init__.py": INIT, "cart.py": CART, "prices.py": PRICES},
    {"shop-main/cart.py": CART, "shop-main/prices.py": PRICES},
    {"cart-1.py": CART, "Prices.py": PRICES},
    {"shop/__init__.py": INIT.replace("shop.", "."), "shop/cart.py": CART, "shop/prices.py": PRICES, "prices/market.csv": "x,1"},
])  # fmt: skip
def test_a_package_is_found_however_it_is_handed_in(tmp_path, files):
    assert graded(write_zip(tmp_path / "work.zip", files), SHOP / "exercise.yaml").score == 100


def test_one_file_of_a_package_stands_for_all_and_a_crash_names_its_own(tmp_path):
    shop = shutil.copytree(SHOP / "shop", tmp_path / "shop")
    write(shop / "prices.py", PRICES.replace("int(price)", "int(name)"))
    [problem] = graded(shop / "cart.py", SHOP / "exercise.yaml").problems
    assert (problem.finding.file, problem.finding.line) == ("shop/prices.py", 6)


def test_two_copies_are_not_guessed_between(tmp_path):
    done = cli(
        write_zip(
            tmp_path / "work.zip", {"old/shop/cart.py": CART, "new/shop/cart.py": CART + "#"}
        ),
        "-e",
        SHOP,
    )
    assert (done.returncode, "more than one copy" in done.stderr) == (2, True)


def test_a_dialogue_runs_a_packages_main(tmp_path):
    game = {
        "game/__init__.py": "SIDES = 4",
        "game/__main__.py": "from . import SIDES\nprint(SIDES * int(input()))",
    }
    exercise = write(
        in_folder(tmp_path / "ex", game) / "exercise.yaml", "reference: game\ncases: [{input: [2]}]"
    )
    for sides, score in ((4, 100), (5, 0)):
        work = in_folder(tmp_path / f"work{sides}", game | {"game/__init__.py": f"SIDES = {sides}"})
        assert graded(work, exercise).score == score


def test_a_written_starter_brings_its_modules(tmp_path):
    in_folder(
        tmp_path / "ex/start",
        {"begin.py": "import tools\n", "tools.py": "ONE = 1\n", "other.py": ""},
    )
    made = make_exercise(
        tmp_path / "ex",
        "starter: start/begin.py\ncases: [{}]",
        "import tools\nprint(tools.ONE)",
        tools_py="ONE = 1\n",
    )
    assert kit_of(made.path, tmp_path / "kit") == {"solution.py", "tools.py"}
    assert made.grade("from tools import ONE\nprint(ONE)").score == 100


def test_a_given_folder_is_followed(exercise):
    made = exercise(
        "files: [data/]\ncases: [{}]", "import os\nprint(sorted(os.listdir('data/in')))"
    )
    write(made.folder / "data/in/a.pdf", "1")
    assert subcommand("build", "-e", made.path).returncode == 0
    assert made.grade("print([open('data/in/a.pdf').read() and 'a.pdf'])").score == 100
    (made.folder / "data/in/a.pdf").rename(made.folder / "data/in/b.pdf")
    assert made.grade("print(['b.pdf'])").score == 100


def test_a_folder_with_the_answers_cannot_be_given(exercise):
    done = subcommand("build", "-e", exercise("files: [.]\ncases: [{}]", "print(1)").path)
    assert "cannot be a folder that holds this exercise file" in done.stderr


def test_a_mistake_and_a_mutant_may_be_in_any_file(tmp_path):
    cost = """\
        def cost(count):
            # BEGIN SOLUTION
            if count > 5:
                return 1
            return 3 * count
            # END SOLUTION
    """
    in_folder(tmp_path, {"shop/__init__.py": "from shop.cart import cost", "shop/cart.py": cost})
    yaml = """
        reference: shop
        cases: [{call: cost(2)}]
        mistakes:
          forget the count: {hint: Count them., edit: {" * count": ""}}
    """
    report = cli("audit", "-e", write(tmp_path / "exercise.yaml", yaml)).stdout
    assert 'ok   "forget the count" loses' in report
    assert "shop/cart.py, line 4: return 1" in report
    assert "shop/cart.py, line 3: `5` to `6`" in report


@linux_only
@needs("cc")
def test_a_project_in_c(tmp_path):
    main = '#include <stdio.h>\n#include "twice.h"\nint main(){printf("%d\\n", twice(4));}'
    twice = "int twice(int n){\n// BEGIN SOLUTION\nreturn 2 * n;\n// END SOLUTION\n}"
    in_folder(tmp_path / "ex/src", {"main.c": main, "twice.h": "int twice(int);", "twice.c": twice})
    exercise = write(tmp_path / "ex/exercise.yaml", "reference: src\ncases: [{}]")
    assert kit_of(exercise, tmp_path / "kit") == {"main.c", "twice.c", "twice.h"}
    work = write(tmp_path / "work/twice.c", "int twice(int n){return n + n;}")
    assert graded(work, exercise).score == 100


COUNT = "def count(name):\n    # BEGIN SOLUTION\n    return len(open(name).read())\n    # END SOLUTION\n"
MY_COUNT = "def count(name): return sum(map(len, open(name)))"


def test_only_data_that_students_see_named_is_handed_out(tmp_path):
    names = (
        "pub.txt",
        "secret.txt",
        "private/pub.txt",
        "main.py.bak",
        "main",
        "maps/1.txt",
        "a.csv",
    )
    files = dict.fromkeys(names, "text") | {"main.py": COUNT + '# See a.csv and "maps".'}
    files["scratch.ipynb"] = '{"cells": [], "nbformat": 4}'
    files["in/pub.txt"] = files.pop("pub.txt")
    in_folder(tmp_path / "ex/src", files)
    cases = """[{call: count("in/pub.txt")}, {call: count("secret.txt"), hidden: true}]"""
    exercise = write(tmp_path / "ex/exercise.yaml", f"reference: src\ncases: {cases}")
    assert kit_of(exercise, tmp_path / "kit") == {"main.py", "in/pub.txt", "maps/1.txt", "a.csv"}
    assert "secret.txt" not in (tmp_path / "kit/.grader/suite.json").read_text()
    assert graded(write(tmp_path / "work/main.py", MY_COUNT), exercise).score == 100
    assert graded(tmp_path / "ex/src", exercise).score == 100


def test_data_that_only_the_solution_names_is_graded_with_but_not_handed_out(tmp_path):
    in_folder(
        tmp_path / "ex/src", {"main.py": COUNT.replace("(name).", "('w.txt')."), "w.txt": "1"}
    )
    exercise = write(tmp_path / "ex/exercise.yaml", "reference: src\ncases: [{call: count(0)}]")
    mine = write(tmp_path / "main.py", MY_COUNT.replace("open(name)", "open('w.txt')"))
    assert graded(mine, exercise).score == 100
    assert (
        "Only the solution names w.txt"
        in subcommand("kit", "-e", exercise, "--out", tmp_path / "kit").stderr
    )


def test_a_link_to_the_reference_is_no_submission(tmp_path):
    (tmp_path / "ada").symlink_to(SHOP / "shop")
    done = cli(tmp_path / "ada", "-e", SHOP)
    assert (done.returncode, "has no program" in done.stderr) == (2, True), done.stderr


def test_a_readme_is_the_handout_or_is_refused(tmp_path):
    stub = "# See README.md.\n" + SHAPES.replace("secret.square(n)", "n").replace("secret", "os")
    in_folder(
        tmp_path, {"a/a.py": stub, "a/README.md": "First", "b/b.py": stub, "b/README.md": "Second"}
    )
    question = "  X: {reference: X, handout: X/README.md, cases: [{call: area(1)}]}\n"
    yaml = "questions:\n" + question.replace("X", "a") + question.replace("X", "b")
    exercise = write(tmp_path / "exercise.yaml", yaml)
    assert kit_of(exercise, tmp_path / "kit") == {"a.py", "b.py"}
    assert (tmp_path / "kit/README.md").read_text().endswith("First\nSecond")
    write(exercise, "reference: a\ncases: [{call: area(1)}]")
    assert (
        "or make it the `handout`"
        in subcommand("kit", "-e", exercise, "--out", tmp_path / "kit").stderr
    )


def test_a_loose_file_corrects_a_zipped_project(tmp_path):
    inner = {"w/shop/cart.py": CART, "w/shop/prices.py": "wrong = 1"}
    files = {"w.zip": write_zip(io.BytesIO(), inner).getvalue(), "prices.py": PRICES}
    assert graded(write_zip(tmp_path / "work.zip", files), SHOP / "exercise.yaml").score == 100


def test_a_package_as_a_question(tmp_path):
    stub = "def f():\n    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION\n"
    inside = {
        "__init__.py": "from .a import m as a\nfrom .b import m as b",
        "a/m.py": stub,
        "b/m.py": stub,
    }
    in_folder(tmp_path / "ex/geo", inside)
    write(tmp_path / "ex/other.py", stub)
    yaml = "advice: false\nquestions:\n  geo: {reference: geo, cases: [{call: a.f() + b.f()}]}\n  other: {reference: other.py, cases: [{call: f()}]}"
    exercise = write(tmp_path / "ex/exercise.yaml", yaml)
    assert subcommand("build", "-e", exercise).returncode == 0
    kit_of(exercise, tmp_path / "kit")
    in_folder(tmp_path / "kit/geo (1)", inside)
    assert cli_json(tmp_path / "kit", "-e", exercise)["score"] == 50
    in_folder(tmp_path / "kit/geo", inside)
    for path in ("geo", "geo/a/m.py"):
        assert run([sys.executable, "-S", "check.py", path], cwd=tmp_path / "kit").returncode == 0
    done = subcommand("export", "prairielearn", "-e", exercise, "--out", tmp_path / "out")
    assert "cannot tell geo/a/m.py from geo/b/m.py" in done.stderr
