"""Plots and turtle drawings need no display, never wait, and can be compared."""

import importlib.util
import sys

import pytest
from support import (
    cli,
    linux_only,
    python_program,
    run,
    said,
    statuses,
    write,
)

from grader.compare.values.display import as_python
from grader.grading import grade

needs_matplotlib = pytest.mark.skipif(
    not importlib.util.find_spec("matplotlib"), reason="needs matplotlib"
)
SQUARE = (
    "import turtle\ndef square(n):\n    for _ in range(4): turtle.forward(n); turtle.left(90)\n"
)
LINES = "setup: import turtle\ncases: [{call: 'turtle.clearscreen(); square(50); turtle.drawn_lines()'}]"
TOUR = """
from turtle import *
import turtle
screen = Screen()
screen.setup(400, 300); screen.title("Tour"); screen.bgcolor("light blue"); screen.tracer(5, 100)
colormode(255); color((1, 2, 3), "#ff0000"); shape("turtle"); shapesize(2); speed(1); delay(500)
size = numinput("Tour", "Size?", 10, minval=1)
name = textinput("Tour", "Name?")
begin_fill(); circle(size); end_fill(); dot(5); clearstamp(stamp()); write(name, font=("Arial", 9))
forward(1e9); undo(); left(90); forward(size)
other = Turtle().clone(); other.goto(3, 4); other.onclick(print)
onkey(print, "Up"); listen(); update()
def tick():
    other.forward(1); ontimer(tick, 60_000)
ontimer(tick, 20); ontimer(lambda: print("second"), 10); ontimer(lambda: print("first"))
try:
    pencolor("#12")
except turtle.TurtleGraphicsError:
    print("no colour")
print(name, round(xcor()), round(ycor()), heading(), tracer(), speed(), window_width(), bgcolor())
done(); print(other.position()); screen.exitonclick(); bye()
"""
TOURED = "no colour\nAda 0 25 90.0 5 1 400 light blue\nfirst\nsecond\n(1001.00,4.00)\n"
PLOTS = """
import os, sys, threading
import matplotlib
matplotlib.use("TkAgg")
import matplotlib.pyplot as plt
from PIL import Image
matplotlib.use("QtAgg"); plt.ion(); plt.rcParams["font.family"] = "No Such Font"
print(sorted(os.listdir()), plt.get_fignums(), threading.active_count())
figure, axes = plt.subplots()
axes.plot([1, 2]); axes.set_title("$x^2$")
plt.show(block=True); figure.show(); plt.pause(600)
print(plt.ginput(2, timeout=0), plt.waitforbuttonpress())
plt.savefig("plot.png"); plt.savefig("plot.svg")
Image.open("plot.png").show()
print(Image.open("plot.png").size, sorted(os.listdir()))
"""


def first_run(made, source, pipes=False):
    return made.grade(source, pipes=pipes).cases[0].run


@pytest.mark.parametrize("pipes", [False, True])
def test_a_turtle_program_runs_to_its_end(shared_exercise, pipes):
    made = shared_exercise("cases: [{input: [x, 0, 25, Ada]}]", TOUR)
    ran = first_run(made, TOUR, pipes)
    assert (ran.printed, ran.stderr) == (("Size? ",) * 3 + ("Name? ", TOURED), "")


@linux_only
def test_turtles_in_a_kit(exercise, tmp_path):
    made = exercise("cases: [{input: [25, Ada]}]", TOUR)
    assert cli("kit", "-e", made.path, "--out", tmp_path / "kit").returncode == 0
    done = run([sys.executable, "-S", tmp_path / "kit/check.py", write(tmp_path / "a.py", TOUR)])
    assert done.returncode == 0, done.stdout + done.stderr


def test_lines_are_compared_however_they_were_drawn(exercise):
    made = exercise(LINES, SQUARE)
    start = "import turtle\ndef square(n):\n    t = turtle.Turtle()\n    "
    for body, is_right in {
        "t.left(90)\n    for _ in range(8): t.fd(n / 3); t.fd(2 * n / 3); t.right(90)": True,
        "t.bk(9); t.clear(); t.pu(); t.goto(n, n); t.pd(); t.setx(0); t.home(); t.fd(n); t.sety(n)": True,
        "for _ in range(4): t.fd(n); t.left(90)\n    t.goto(7, 7); t.undo(); turtle.exitonclick()": True,
        "for _ in range(4): t.fd(n); t.right(90)": False,
        "for _ in range(3): t.fd(n); t.left(90)": False,
        "t.pu()\n    for _ in range(4): t.fd(n); t.left(90)": False,
        "for _ in range(4): t.fd(20); t.pu(); t.fd(1); t.pd(); t.fd(n - 21); t.left(90)": False,
    }.items():
        result = made.grade(start + body)
        assert result.full_marks == is_right, (body, said(result))
        assert statuses(result) == ["passed" if is_right else "failed"]


def test_no_call_finds_the_turtle_where_another_left_it(exercise):
    source = "import turtle\ndef go(n): turtle.circle(n, 360 * n / 10); turtle.left(9 * (n - 10))\n"
    cases = "[{call: 'go($n); turtle.pos(), turtle.heading()', each: {n: [10, 5, 3]}}]"
    made = exercise(f"setup: import turtle\ncases: {cases}", source)
    assert [as_python(case.golden.value)[1] for case in made.suite.cases] == [0, 135, 45]
    assert made.grade(source + "turtle.done()").full_marks
    assert statuses(made.grade(source.replace("9 *", "8 *"))) == ["passed", "failed", "failed"]


def test_a_students_own_turtle_module_is_left_alone(exercise):
    made = exercise("files: [turtle.py]\ncases: [{}]", "import turtle", turtle_py="print('own')")
    assert made.suite.cases[0].golden.output == "own\n"


@pytest.mark.parametrize(
    ("yaml", "warning"),
    [
        ("cases: [{call: square(5)}]", 'nothing to compare in the case "square(5)"'),
        ("cases: [{}]", "no case looks at the picture"),
        (LINES, ""),
    ],
)
def test_a_case_that_sees_nothing_of_the_drawing_is_pointed_out(exercise, yaml, warning):
    made = exercise(yaml, SQUARE)
    built = cli("build", "-e", made.path)
    assert (built.returncode, bool(built.stderr)) == (0, bool(warning))
    assert warning in built.stderr
    if "call: square" in yaml:
        audited = cli("audit", "-e", made.path)
        assert (audited.returncode, "FAIL The reference draws" in audited.stdout) == (1, True)


@needs_matplotlib
def test_plots_neither_wait_nor_warn_nor_leave_files(exercise):
    made = exercise("cases: [{}]", PLOTS)
    files = "'plot.png', 'plot.svg', 'work.py'"
    for pipes in (False, True):
        ran = first_run(made, PLOTS, pipes)
        assert (ran.stop, ran.output, ran.stderr) == (
            None,
            f"['work.py'] [] 1\n[] None\n(640, 480) [{files}]\n",
            "",
        )


@needs_matplotlib
def test_no_call_finds_anothers_plot(exercise):
    source = "import pandas\ndef draw(n): pandas.Series(range(n)).plot()\n"
    cases = "[{call: 'draw($n); [len(l.get_ydata()) for l in plt.gca().lines]', each: {n: [2, 3]}}]"
    made = exercise(f"setup: import matplotlib.pyplot as plt\ncases: {cases}", source)
    assert [as_python(case.golden.value) for case in made.suite.cases] == [[2], [3]]
    with made.suite.sandbox() as sandbox:
        for work, expected in (
            ("import pylab\ndef draw(n): pylab.plot(range(n)); pylab.show()", "passed"),
            (source.replace("range(n)", "range(2)"), "failed"),
        ):
            result = grade(python_program(work, "work.py"), made.suite, sandbox, trusted=True)
            assert statuses(result) == ["passed", expected]
