"""What porting a real first course ran into, each with a small program of the same sort."""

import os
import re
import sys

import pytest
from support import cli, run, said, subcommand, write

from grader.report.problem_text import explanation
from grader.testfiles.cutting import without_tests

FACTORIAL = """
import math
while (n := int(input("Number: "))) > 0:
    print(f"The factorial is {math.factorial(n)}")
print("Thanks and bye!")
"""
TAX = """
gift = int(input("Gift: "))
print(f"Amount of tax: {gift // 10} euros" if gift >= 5000 else "No tax!")
"""
SHAPES = """
side = int(input("Side: "))
print(f"Area of the square: {side * side}" if side > 2 else f"Area of the triangle: {side}")
"""
SAVE = """
name = input("File: ")
open(name, "w").write(input("Text: ").upper())
print(f"Data stored in file {name}")
"""
MENU = """
while True:
    print("1 - add, 0 - quit")
    if input("Choice: ") == "0":
        break
    print("Added", input("Entry: ").upper())
    print()
"""
TINY = """
n = int(input("N: "))
print(f"{n / 100000} metres away")
"""
ROUNDS = """
for _ in range(int(input("Rounds: "))):
    print("-------------")
    print("Double:", 2 * int(input("Number: ")))
"""
MONTHS = """
months = int(input("Cost: ")) // 10
print(f"Number of months: {months}")
"""
DIARY = """
year, month, day = map(int, input("Date: ").split())
print(input(f"Entry for {day:02}.{month:02}.{year}: ").upper())
"""
GRID = """
def draw(n):
    for row in range(3):
        print("_ " * n + "#")
"""
WORDS = """
def load():
    print("Loading words...")
    print(2, "words loaded.")
    return ["ab", "cde"]
def longest(): return max(load(), key=len)
def count(n): return n * len(load())
def judge(n):
    print("Too low" if n < 5 else "Too high")
    return n - 5
"""
REPORT = """
open("report.txt", "w").write(open("names.txt").read().upper())
print("Report written to report.txt")
"""
LETTER = """
open("letter.txt", "w").write("Dear " + input("Name: "))
print("The letter is in letter.txt")
"""
HOURS = """
days = int(input("Days: "))
print("Hours in that many days:", 24 * days)
"""
LARGER = """
one, other = int(input("One: ")), int(input("Other: "))
print("The larger is", max(one, other))
"""
BAG = """
if weights := [int(weight) for weight in input("Weights: ").split()]:
    print(f"There are {len(weights)} things in the bag, and together they weigh {sum(weights)} kg")
    print(f"The bag is {sum(weights) - 1} kg too heavy")
"""
MARKS = """
title, mark = input("Course: "), int(input("Mark: "))
report = f"{title}\\n{'=' * len(title)}\\nname  mark\\nada   {mark}"
"""
PRINTED_MARKS = MARKS + "print(report)"
SAVED_MARKS = MARKS + "open('marks.txt', 'w').write(report)"
FIXED_MARKS = SAVED_MARKS.replace("len(title)", "5")
UNDERLINE = """
title = input("Title: ")
print(title, "-" * len(title), sep="\\n")
"""
NAMES = "for name in input('Names: ').split(): print(name)"
LISTED = "items = input('Items: ').split(); print('You have', items)"
CREW = """
def crew():
    for name in "Ada Bo Cy".split():
        print(name)
"""
CREW_LOOP = CREW[CREW.index("for") :]
CASES = {
    PRINTED_MARKS: "[{input: [Logic, 3]}, {input: [Algebra, 4]}]",
    SAVED_MARKS: "[{input: [$c, 3], each: {c: [Logic, Algebra]}, writes: marks.txt}]",
    FIXED_MARKS: "[{input: [$c, 3], each: {c: [Logic, Algebra]}, writes: marks.txt}]",
    UNDERLINE: "[{input: [Logic]}, {input: [Algebra 2]}]",
    NAMES: "[{input: [b a]}, {input: [c]}]",
    LISTED: "[{input: [a b]}, {input: [c]}]",
    CREW: "[{call: crew()}]",
    REPORT: "[{files: {names.txt: $n}, each: {n: [ada, bo]}, writes: report.txt}]",
    LETTER: "[{input: [$n], each: {n: [Ada, Bo]}, writes: letter.txt}]",
    HOURS: "[{input: [0]}, {input: [7]}]",
    LARGER: "[{input: [2, 9]}, {input: [3, 5]}]",
    BAG: "[{input: [2 3]}, {input: ['']}]",
    MONTHS: "[{input: [30]}, {input: [90]}]",
    DIARY: "[{input: [2020 5 1, a]}, {input: [2021 3 12, b]}]",
    GRID: "[{call: draw(1)}, {call: draw(2); draw(3)}]",
    WORDS: "[{call: longest()}, {call: count(2)}, {call: judge(1)}, {call: judge(2)}, {call: judge(9)}]",
    ROUNDS: "[{input: [1, 2]}, {input: [2, 4, 5]}]",
    FACTORIAL: "[{input: [3, 4, 0]}, {input: [5, 0]}]",
    TAX: "[{input: [100]}, {input: [6000]}]",
    SHAPES: "[{input: [2]}, {input: [3]}]",
    SAVE: "[{input: [a.txt, one], writes: a.txt}, {input: [b.txt, two], writes: b.txt}]",
    MENU: "[{input: [1, a, 0]}, {input: [1, b, 1, c, 0]}]",
    TINY: "[{input: [1]}, {input: [2]}]",
}


@pytest.mark.parametrize(
    ("reference", "old", "new", "score"),
    [
        (FACTORIAL, 'print("Thanks and bye!")', "", 90),
        (FACTORIAL, 'print(f"The factorial is {math.factorial(n)}")', "pass", 0),
        (TAX, " euros", "", 95),
        (TAX, "Amount of tax", "Tax", 95),
        (TAX, "No tax!", "Tax!", 50),
        (TAX, "Amount of tax", "No tax", 50),
        (SHAPES, "Area of the square", "Area", 50),
        (SAVE, 'print(f"Data stored in file {name}")', "", 90),
        (SAVE, ".upper()", "", 0),
        (REPORT, 'print("Report written to report.txt")', "", 90),
        (REPORT, ".upper()", "", 0),
        (LETTER, 'print("The letter is in letter.txt")', "", 90),
        (LETTER, "Dear", "Hi", 0),
        (PRINTED_MARKS, "len(title)", "5", 95),
        (PRINTED_MARKS, "'='", "'-'", 0),
        (SAVED_MARKS, "len(title)", "5", 95),
        (SAVED_MARKS, "len(title)}\\nname  mark\\nada   {mark", "5}\\nname  mark\\nada   {mark + 1", 0),
        (SAVED_MARKS, "{'=' * len(title)}", "", 0),
        (FIXED_MARKS, "5", "len(title)", 95),
        (UNDERLINE, "len(title)", "5", 50),
        (CREW, CREW_LOOP, "print('''Ada\n    Bo\n    Cy''')", 90),
        (CREW, CREW_LOOP, "print('''Ada\n    Cy\n    Bo''')", 0),
        (NAMES, "print(name)", "print('', name)", 0),
        (HOURS, '"Hours in that many days:"', 'days, "days is"', 90),
        (HOURS, '"Hours in that many days:", 24', 'days, "days is", 12', 45),
        (HOURS, '"Hours in that many days:"', "days", 0),
        (HOURS, '"Hours in that many days:", 24 * days', '24 * days, "days is", days', 45),
        (LARGER, '"The larger is", max(one, other)', 'one, "is larger than", other', 0),
        (BAG, " things", "", 95),
        (BAG, "There are {len(weights)} things in the bag, and together they weigh", "{len(weights)} in the bag:", 50),
        (MENU, "    print()\n", "", 100),
        (MENU, "    print()\n", "    print([])\n", 90),
        (LISTED, "items =", "print([]); items =", 90),
        (MENU, "    print()\n", "    print('\\n\\xa0\\n')\n", 90),
        (ROUNDS, "-------------", "----------", 90),
        (ROUNDS, "2 *", "3 *", 0),
        (TINY, "metres away", "m away", 90),
        (MONTHS, "Number of months: {months}", "Saving {months * 10} takes {months} months.", 90),
        (MONTHS, "Number of months: {months}", "Saving {months} takes {months * 10} months.", 0),
        (MONTHS, "Number of months: {months}", "It takes 1 year and {months} months", 0),
        (MONTHS, "{months}", "{months} or {months + 1} months", 0),
        (MONTHS, "{months}", "{months} + 1 = {months + 1}", 0),
        (DIARY, "{day:02}.{month:02}.{year}", "{year}-{month:02}-{day:02}", 90),
        (DIARY, "{day:02}.{month:02}.", "{day}.{month}.", 90),
        (DIARY, "{day:02}.{month:02}.", "{month:02}.{day:02}.", 0),
        (DIARY, "{day:02}.{month:02}.{year}", "{year}-{month:02}-{day + 1:02}", 0),
        (GRID, '"#")\n', '"#")\n    print()\n', 95),
        (GRID, '"#")\n', '"#")\n        print()\n', 0),
        (WORDS, '    print("Loading words...")\n    print(2, "words loaded.")\n', "", 96),
        (WORDS, 'print("Too low" if n < 5 else "Too high")', "pass", 40),
    ],
)  # fmt: skip
def test_what_a_difference_costs(shared_exercise, reference, old, new, score):
    assert old in reference
    result = shared_exercise(f"cases: {CASES[reference]}", reference).grade(
        reference.replace(old, new)
    )
    assert result.score == score


SUM = """
print("Type numbers:")
total = 0
while (n := int(input())) != -1:
    total += n
print("Sum:", total)
"""
NOTES = """
while print("1 - add, 2 - list") or (choice := input("Choice: ")) != "0":
    print("Saved" if choice == "1" else "Listed")
"""
PERSON = """
def new_person(age):
    if age < 0:
        raise ValueError("Are you sure?")
    return age
"""
ADD = "def add(items, n): items.append(n)"
CASES |= {
    SUM: "[{input: [1, -4, -1]}, {input: [2, 3, -1]}]",
    NOTES: "[{input: [2, 1, 0]}, {input: [1, 1, 1, 1, 0]}]",
    PERSON: "[{call: new_person(0)}]",
    ADD: "[{call: 'add([], 1)'}]",
}


@pytest.mark.parametrize(
    ("reference", "old", "new", "message"),
    [
        (SUM, "!= -1", ">= 0", 'should read another line, but it prints "Sum: 1" and ends'),
        (SUM, SUM[: SUM.index("))")], "total = 0\nwhile (n := int(input('Number: '", '"Type numbers:" once, and then reads its lines without'),
        (NOTES, '"Listed"', '"Listed\\nSaved"', 'After "2" is typed, your program prints "Saved", which'),
        (NOTES, '"Listed"', '"Listed\\nListed"', 'prints "Listed" more often than it should'),
        (ROUNDS, "-------------", "----------", 'prints "----------", but it should be "-------------"'),
        (NAMES, "input('Names: ').split()", "sorted(input('Names: ').split())", "in another order"),
        (PERSON, "< 0", "<= 0", "should raise nothing here, but line 4 raises ValueError: Are you sure? "),
        (PERSON, "new_person", "newPerson", "your program has none. Check its name. You have one called `newPerson`"),
        (ADD, "append(n)", "append(n); return items", "should return nothing, but it returns a value"),
    ],
)  # fmt: skip
def test_what_a_student_is_told(shared_exercise, reference, old, new, message):
    made = shared_exercise(f"cases: {CASES[reference]}", reference)
    assert message in said(made.grade(reference.replace(old, new)))


@pytest.mark.parametrize("call", ["f()[:2]", "f()[1:]", "x = f()[0:3:2]; x", "(lambda: f()[:1])()"])
def test_a_call_may_take_a_slice(exercise, call):
    made = exercise(f"cases: [{{call: '{call}'}}]", "def f(): return [1, 2, 3]")
    assert made.grade("def f(): return list(range(1, 4))").full_marks
    assert not made.grade("def f(): return [3, 2, 1]").score


WATCH = """
class Watch:
    def __init__(self): self.ticks = []
    def tick(self, by): self.ticks.append(1000 * by)
    def __str__(self): return str(len(self.ticks))
"""
WATCH_CASE = """
advice: false
cases:
  - name: twelve ticks
    call: |
      watch = Watch()
      for by in range(12):
          watch.tick(by)
      str(watch)
  - call: w = Watch(); [w.tick(by) for by in range(12)]; w.ticks
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("__str__", "str", "where `Watch` has no `__str__` or, for `repr`, no `__repr__`."),
        ("__str__", "str", ">>> for by in range(12):\n...     watch.tick(by)\n>>> str(watch)"),
        ("self.ticks.append(1000 * by)", "\n        raise ValueError", "should raise nothing here, but line 5"),
        ("append(1000 * by)", "extend([1000 * by] * (1 + (by == 11)))", "... (cut short). It has 13 items, not 12. Item 12 should not be 11000. (The first is 0.)"),
    ],
)  # fmt: skip
def test_what_is_said_of_a_call_of_several_lines(shared_exercise, old, new, message):
    result = shared_exercise(WATCH_CASE, WATCH).grade(WATCH.replace(old, new))
    told = " ".join(map(explanation, result.problems))
    assert " ".join(message.split()) in " ".join(told.split())


def test_an_excerpt_shows_that_the_dialogue_goes_on(shared_exercise):
    made = shared_exercise(f"cases: {CASES[NOTES]}", NOTES)
    finding = made.grade(NOTES.replace('"Listed"', '"Saved"')).problems[0].finding
    assert finding.expected[-2:] == ("  Choice: 1", "  ...")
    assert "  ..." not in finding.expected[:-1]


def test_one_bug_of_a_class_is_pointed_out_once(exercise, tmp_path):
    cases = "{name: one, call: f(1)}, {name: two, call: f(2)}, {name: zero, call: f(0)}"
    made = exercise(f"advice: false\ncases: [{cases}]", "def f(n): return 2 * n")
    for number in range(3):
        write(tmp_path / f"class/s{number}.py", f"def f(n): return n  # {number}")
    printed = cli("class", tmp_path / "class", "-e", made.path, "--out", tmp_path / "out").stdout
    assert printed.count("Check the exercise") == 1


def test_a_repeated_call_is_not_named_with_its_number(exercise):
    yaml = "cases: [{call: size(), files: {a.txt: x}}, {call: size(), files: {a.txt: xy}}]"
    result = exercise(yaml, "def size(): return len(open('a.txt').read())").grade(
        "def size(): return 1"
    )
    assert result.problems[0].case == "size() (2)"
    assert said(result).startswith("size() gives 1, where 2 is right")


def test_a_case_with_a_name_of_its_own_is_not_said_to_give_a_value(exercise):
    long = f"size({list(range(40))})"
    yaml = f"cases: [{{name: an empty list, call: 'size([])'}}, {{call: '{long}'}}, {{call: 'size([0])'}}]"
    result = exercise(yaml, "size = len").grade("def size(items): return 1")
    said_first = [case.message.partition(",")[0] for case in result.cases]
    assert said_first == ["The call gives 1", "The call gives 1", ""]
    assert [problem.call for problem in result.problems] == ["size([])", long]


NAMED = """
skills: {short: 1, long: 1}
cases:
  - {name: no items, call: 'size([])', skills: short}
  - {name: one item, call: 'size([7])', skills: short}
  - {name: two alike, call: 'size([7, 7])', skills: long}
  - {name: many items, call: 'size([1, 2, 3, 4])', skills: long, hint: Count them all.}
"""


def test_a_function_that_is_never_right_is_one_problem_whatever_its_cases_are_called(exercise):
    made = exercise(NAMED, "size = len")

    def problems(body):
        result = made.grade(f"def size(items): return {body}")
        return [(problem.case, problem.skills) for problem in result.problems]

    hinted = ("many items", ("long",))
    assert problems("len(items) + 1") == [("no items", ("short", "long")), hinted]
    assert problems("len(set(items)) or None") == [
        ("no items", ("short",)),
        ("two alike", ("long",)),
    ]


def test_the_limits_of_a_case_add_to_those_of_its_group(exercise):
    yaml = "limits: {sleep: 7}\ncases: [{limits: {cpu: 9}, cases: [{call: f(), limits: {memory: 99}}]}]"
    [case] = exercise(yaml, "def f(): return 1").suite.cases
    assert (case.limits.sleep, round(case.limits.cpu), case.limits.memory) == (7, 9, 99)


HELPERS = '''
def letters(word):
    """
    >>> letters("abracadabra")
    5
    """
    return len(set(word))
def f(n): return n + 1
def g(n): return n + 2
def h(n): return n + 3
'''


def test_a_kit_leads_a_beginner_from_the_top(exercise, tmp_path):
    calls = "{call: f(100)}, {call: f(200)}, {call: f(300)}, {call: g(1)}, {call: h(1)}"
    yaml = f"advice: false\nfile: work.py\ncases: [{calls}, {{tests: solution.py}}]"
    assert (
        subcommand("kit", "-e", exercise(yaml, HELPERS).path, "--out", tmp_path / "kit").returncode
        == 0
    )
    handout = (tmp_path / "kit" / "README.md").read_text()
    assert re.findall(r">>> (\w+)", handout) == ["f", "g", "h", "letters"]
    assert '>>> letters("abracadabra")\n5' in handout
    work = write(tmp_path / "kit" / "work.py", "f = g = h = letters = print")
    checked = run([sys.executable, "check.py"], cwd=work.parent)
    assert "Fix this next: f(100)" in checked.stdout and not checked.stderr
    os.utime(write(work.with_name("work (1).py"), HELPERS), (2**31, 2**31))
    assert "work (1).py is newer" in run([sys.executable, "check.py"], cwd=work.parent).stderr


def test_f_strings_may_repeat_their_quotes(exercise):
    reference = "def card(row): return row['name'].upper() + ': ' + '\\n'.join(row['tags'])"
    made = exercise(
        "rules: no map\ncases: [{call: \"card({'name': 'a', 'tags': 'xy'})\"}]", reference
    )
    newer = 'def card(row):\n    return f"{row["name"].upper()}: {"\\n".join(row["tags"])}"\n'
    assert made.grade(newer).full_marks
    assert "crashed on line 2 with KeyError" in said(made.grade(newer.replace("tags", "tag")))
    assert not made.grade(newer.replace('row["tags"]', 'map(str, row["tags"])')).score
    assert "Python cannot read line 2" in said(made.grade(newer.replace("upper()}", "upper()")))


@pytest.mark.parametrize(
    "roll", ["random.seed() or random.randint(1, 6)", "random.Random().randint(1, 6)"]
)
def test_seeding_without_a_seed_does_not_repeat_a_draw(exercise, roll):
    reference = "import random\ndef roll(): return random.randint(1, 6)"
    made = exercise("cases: [{call: 'len({roll() for _ in range(200)})'}]", reference)
    assert made.grade(f"import random\ndef roll(): return {roll}").full_marks


def test_feedback_shows_the_files_that_a_case_gives(exercise):
    cases = "cases: [{call: total(), files: {n.txt: \"1\\n2\\n\"}}, {call: total(), files: {n.txt: '77'}, hidden: true}]"
    made = exercise(cases, "def total(): return sum(map(int, open('n.txt')))")
    printed = cli(
        write(made.folder / "in/work.py", "def total(): return 0"), "-e", made.path
    ).stdout
    assert ("   Given n.txt:\n     1\n     2\n" in printed, "77" in printed) == (True, False)


@pytest.mark.parametrize(
    ("reference", "shared"),
    [("def f(xs): xs.sort()", "def f(xs): xs.reverse()"), ("def f(xs): print(min(xs))", "def f(xs): print(xs[0])")],
)  # fmt: skip
def test_a_class_is_never_told_to_ignore_the_answer(exercise, tmp_path, reference, shared):
    made = exercise("cases: [{call: 'f([2, 1, 3])'}]", reference)
    for number in range(3):
        write(tmp_path / f"class/s{number}.py", f"{shared}\n# {number}")
    printed = cli("class", tmp_path / "class", "-e", made.path, "--out", tmp_path / "out").stdout
    assert ("also_right" in printed, "ignore" in printed) == (True, False)


def test_an_async_helper_of_a_hidden_test_is_cut_with_it():
    text = "async def secret():\n    return 42\n\ndef test_a():\n    pass\n\ndef test_h():\n    assert secret()\n"
    assert "42" not in without_tests(text, {7})


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def double(n): print(2 * n)", "not the same as returning it"),
        ("def double(n): return 2 * len(input('n? '))", "should use only its parameters"),
        ("n = int(input())\ndef double(_): return 2 * n", "sets it from input"),
    ],
)
def test_a_beginners_slip_in_a_function_is_named(exercise, source, words):
    made = exercise("cases: [{call: double(4)}]", "def double(n): return 2 * n")
    assert words in said(made.grade(source))


def test_what_is_ignored_is_not_blamed_beside_a_crash(exercise):
    reference = "class Box:\n    def __init__(self): print('Loading')\n    def get(self): return 1"
    made = exercise('ignore: printed\ncases: [{session: ">>> b = Box()\\n>>> b.get()"}]', reference)
    told = said(made.grade("class Box:\n    def get(self): return self.item"))
    assert ("AttributeError" in told, "Loading" in told) == (True, False)


def test_tests_that_only_print_their_verdicts_are_refused(exercise):
    tests = "from solution import f\ndef test_f():\n    print('SUCCESS' if f() == 1 else 'FAILURE')"
    made = exercise("cases: [{tests: t.py}]", "def f(): return 1", t_py=tests)
    assert "t.py has no assertion" in subcommand("build", "-e", made.path).stderr
