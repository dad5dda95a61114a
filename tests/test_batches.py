"""Cases that share a process give just what each gives in a process of its own."""

import random

import pytest
from support import cli_json, linux_only, python_program, said, statuses, subcommand, write

from grader.calls import Calls
from grader.model.limits import Limits
from grader.model.transcript import Stop
from grader.model.value import Value
from grader.run.runner import Runner

CALLS = "cases: [{call: f($n), each: {n: [1, 2, 3, 4]}}]"
F = "def f(n): return [n]"
DIALOGUES = "cases: [{input: [$n], each: {n: [1, 2, 3, 4]}}]"
DOUBLE = "print(2 * int(input('n: ')))"


@pytest.fixture
def processes(monkeypatch):
    """The jobs that have been started. They are only counted."""
    started, make = [], Runner._job
    monkeypatch.setattr(Runner, "_job", lambda *args: started.append(make(*args)) or started[-1])
    return started


@pytest.fixture
def both_ways(monkeypatch, processes):
    """Gives the score with batches and their processes, if the result is the same without."""

    def untimed(result):
        cases = [c._replace(run=c.run._replace(cpu_seconds=0)) for c in result.cases]
        return result._replace(cases=tuple(cases))

    def graded(made, source):
        with monkeypatch.context() as patch:
            patch.setattr("grader.grading.run_together", lambda batcher, cases: {})
            apart = made.grade(source)
        processes.clear()
        together = made.grade(source)
        assert untimed(together) == untimed(apart)
        return together.score, len(processes)

    return graded


@pytest.mark.parametrize(
    ("source", "score"),
    [
        (F, 100),
        ("def f(n): return [n] if n % 2 else [0]", 50),
        ("def f(n): return [n // (n - 2) * 0 + n]", 75),
        ("def f(n): print('é', n, end=''); return [n]", 90),
        ("def f(n) return", 0),
        ("import sys\ndef f(n): return [n] if n > 1 else sys.exit('no')", 75),
        ("TABLE = {n: [n] for n in range(9)}\ndef f(n): return TABLE[n]\nprint(f(1))", 100),
        ("class A:\n  def g(self, n): self.n = n; return [n]\nf = lambda n: A().g(n)", 100),
        ("from dataclasses import dataclass\nfrom typing import List\n@dataclass\nclass A: n: List[int]\nf = lambda n: A([n]).n", 100),
        ("import random\nf = lambda n: [n + int(random.random())]\nx = input()", 100),
    ],
)  # fmt: skip
def test_calls_that_keep_nothing_share_one_process(shared_exercise, both_ways, source, score):
    assert both_ways(shared_exercise(CALLS, F), source) == (score, 1)


@pytest.mark.parametrize(
    ("source", "score"),
    [
        # It piles up results, and so is wrong the second time.
        ("def f(n, kept=[]): kept.append(n); return kept", 0),
        ("kept = []\ndef f(n): kept.append(n); return kept", 0),
        ("class A: kept = []\ndef f(n): A.kept += [n]; return A.kept", 0),
        ("def make():\n  k = []\n  return lambda n: k.append(n) or k\nf = make()", 0),
        ("def f(n): f.k = getattr(f, 'k', []) + [n]; return f.k", 0),
        ("import math\ndef f(n): math.k = getattr(math, 'k', []) + [n]; return math.k", 0),
        ("import itertools\nc = itertools.count()\nf = lambda n: [n + next(c)]", 0),
        ("a, b = [0], []\ndef f(n):\n  if a: b.append(a.pop()); return [n]", 0),
        ("d = {'a': 0}\ndef f(n):\n  if 'a' in d: d['b'] = d.pop('a'); return [n]", 0),
        ("def f(n):\n  print(n, file=open('k', 'a'))\n  return list(map(int, open('k')))", 0),
        ("def f(n):\n  import helper\n  helper.k.append(n); return helper.k", 0),
        (
            "from decimal import getcontext as c\ndef f(n): p = c().prec; c().prec = 3; return [n * (p == 3)]",
            0,
        ),
        (
            "import sys\ndef f(n): p = sys.getrecursionlimit(); sys.setrecursionlimit(5000); return [n * (p == 5000)]",
            0,
        ),
        ("def f(n):\n  import statistics as s; s.k = getattr(s, 'k', []) + [n]; return s.k", 0),
        # It keeps something, and is right all the same.
        ("import functools\nf = functools.cache(lambda n: [n])", 100),
        ("calls = 0\ndef f(n):\n  global calls; calls += 1; return [n]", 100),
        ("import random\nrandom.seed(1)\nf = lambda n: [n + (random.random() > 0.2)]", 100),
        ("import os\ndef f(n): os.write(1, b''); os.system('true'); return [n]", 100),
        ("import time\ndef f(n): time.sleep(0.01); return [n]", 100),
        # Only one call goes wrong, and must not spoil the others.
        ("import os\ndef f(n): os.write(1, b'x' * (n == 2)); return [n]", 97.5),
        ("import os\ndef f(n): return [n] if n != 2 else os._exit(0)", 75),
        ("def f(n): return [n] if n != 2 else input() + input()", 75),
        ("import sys\ndef f(n): return [n] if n != 2 else sys.stdout.close()", 75),
    ],
)
def test_what_a_call_leaves_never_reaches_the_next(shared_exercise, both_ways, source, score):
    made = shared_exercise(f"{CALLS}\nfiles: [helper.py]", F, helper_py="k = []")
    assert both_ways(made, source)[0] == score


def test_one_cases_replacement_does_not_reach_another(exercise):
    roll = "def roll():\n  import random; return random.randint(1, 10**6)"
    mocked = "'import random; random.randint = max; roll()'"
    made = exercise(
        f"cases: [{{call: {mocked}}}, {{call: roll() + $n, each: {{n: [0, 0.0]}}}}]", roll
    )
    assert [case.golden.value.root == 10**6 for case in made.suite.cases] == [True, False, False]
    assert (
        made.grade(f"calls = []\n{roll.replace('import', 'calls.append(1); import')}").score == 100
    )


def test_an_endless_loop_that_prints_is_told_so_in_every_case(exercise):
    made = exercise(f"{DIALOGUES}\nlimits: {{output: 50000}}", DOUBLE)
    result = made.grade("n = int(input('n: '))\nwhile n: print(n)")
    assert (statuses(result), result.review) == (["output-limit"] * 4, "")


def test_the_search_for_a_proof_leaves_no_tracing_on(exercise):
    slow = "import sys\ndef work():\n  for _ in range(10**6): pass\n  return getattr(sys, 'gettrace')()"
    made = exercise("cases: [{input: [1]}]\nfiles: [helper.py]", DOUBLE, helper_py=slow)
    source = "import helper\non = True\nwhile on: on = False; assert not helper.work()"
    assert made.grade(f"{source}\n{DOUBLE}").score == 100


# It times each search for a proof. Under another name, `sys` leaves it self-contained.
WATCHES_TRACING = """
from time import process_time
import sys
system, marks = sys, []
system.addaudithook(lambda event, _: event.endswith(".settrace") and marks.append(process_time()))
while process_time() < 0.6:
    i = 0
    while i < 10**5: i += 1
searches = [end - start for start, end in zip(marks[::2], marks[1::2])]
print(len(searches), sum(searches[:-1]))
"""


@linux_only
def test_the_search_for_a_proof_takes_little_of_a_right_programs_time(exercise):
    suite = exercise("cases: [{input: []}]\nlimits: {cpu: 0.9}", "print()").suite
    with suite.sandbox() as sandbox:
        runner = suite.runner(python_program(WATCHES_TRACING), sandbox)
        searches, seconds_before_last = runner.run(sandbox, suite.cases[0].request()).output.split()
    assert int(searches) > 0
    assert float(seconds_before_last) < 0.9 / 25


def test_what_a_library_remembers_costs_nothing(exercise):
    third = "from decimal import *\ndef f(n):\n  if n == 1: getcontext().prec = 2\n"
    source = third + "  return str(Decimal(n) / 7)"
    made = exercise(f"{CALLS}\nignore: state", source)
    assert [len(case.golden.value.root) for case in made.suite.cases] == [4, 30, 30, 30]
    assert made.grade(source).score == 100


@pytest.mark.parametrize(
    ("source", "score", "is_shared"),
    [
        (DOUBLE, 100, True),
        ("total = globals().get('total', 0) + int(input('n: '))\nprint(2 * total)", 100, True),
        ("import helper\nhelper.k.append(int(input('n: ')))\nprint(2 * sum(helper.k))", 100, True),
        (f"{DOUBLE}; input('Press Enter')", 100, True),
        (f"import sys\n{DOUBLE}; print('note', file=sys.stderr); exit()", 100, True),
        ("n = int(input('Number? '))\nprint(2 * n + (n == 3), 1 / (n - 4) and '')", 45, True),
        ("import sys\nprint('n: ', end='')\nprint(2 * int(sys.stdin.read(1)))", 100, True),
        (f"class A:\n  def __del__(self): print(7)\na = A()\n{DOUBLE}", 0, False),
        ("import math\nmath.k = getattr(math, 'k', 0) + int(input('n: '))\nprint(2 * math.k)", 100, False),
        ("import time\ntime.time = time.time()\n" + DOUBLE, 100, False),
        (f"import os\n{DOUBLE}", 100, False),
        (f"{DOUBLE}; input(); input()", 0, False),
    ],
)  # fmt: skip
def test_a_dialogue_starts_afresh(shared_exercise, both_ways, source, score, is_shared):
    made = shared_exercise(f"{DIALOGUES}\nfiles: [helper.py]", DOUBLE, helper_py="k = []")
    earned, processes = both_ways(made, source)
    assert (earned, processes == 1) == (score, is_shared)


def test_programs_put_together_at_random_fare_alike(shared_exercise, both_ways):
    made, chance = shared_exercise(CALLS, F), random.Random(7)
    steps = [
        "kept.append(n)", "kept.clear()", "print(n)", "out += kept", "box.n = n", "out = out[:1]",
        "out[0] += box.n", "flag = not flag", "out *= 1 + flag", "1 / (n - 2)", "pass",
    ]  # fmt: skip
    for _ in range(10):
        body = "".join(f"  if n != {chance.randint(0, 4)}: {s}\n" for s in chance.sample(steps, 2))
        top = "kept, flag = [], False\nclass box: n = 0\ndef f(n):\n  global flag; out = [n]\n"
        both_ways(made, f"{top}{body}  return out")


def test_hidden_calls_have_a_process_of_their_own(exercise, processes):
    made = exercise(
        "cases: [{call: f(1)}, {call: f(2)}, {call: f($n), each: {n: [731, 732]}, hidden: true}]", F
    )
    assert made.suite
    processes.clear()
    assert made.grade(F).score == 100
    assert [("731" in repr(job), "f(1)" in repr(job)) for job in processes] == [
        (False, True),
        (True, False),
    ]


def test_batches_work_on_pipes(exercise, processes):
    for yaml, source in ((CALLS, F), (DIALOGUES, DOUBLE)):
        made = exercise(yaml, source)
        assert made.suite
        processes.clear()
        assert (made.grade(source, pipes=True).score, len(processes)) == (100, 1)


@linux_only
@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "while n > 0: m = n - 1",
        "while len(items) < 5: items = sorted(items[:2]); m = 1e9 + n",
        "while n: n = step(n)",
    ],
)
def test_a_loop_that_repeats_its_state_is_stopped_at_once(shared_exercise, loop):
    source = f"step = lambda n: 1 + n % 3\ndef f(n):\n  items = [n]\n  if n % 2:\n    {loop}\n  return [n]"
    result = shared_exercise(f"{CALLS}\nlimits: {{cpu: 10}}", F).grade(source)
    assert (statuses(result), result.review) == (["timeout", "passed"] * 2, "")
    assert ("stuck in the loop on line 5" in said(result), result.problems[0].finding.line) == (
        True,
        5,
    )
    assert [case.run.is_endless for case in result.cases] == [True, False] * 2


@pytest.mark.parametrize(
    "slow",
    [
        "it = iter(range(10**6))\nwhile next(it, None) is not None: pass",
        "import random\nwhile random.random() > 1e-6 * 2: pass",
        "import numpy\nfor _ in range(9):\n  while numpy.random.rand() > 5e-5: pass",
        "import random\nfor _ in range(9):\n  while sum(map(random.getrandbits, [15])): pass",
        "from time import monotonic\nend = monotonic() + 0.06\nwhile monotonic() < end: pass",
        "for _ in [0] * 500000:\n  on = True\n  while on: on = False",
        "def ones():\n  while True: yield 1\nsum(zip(ones(), range(500000)).__next__()) + sum(a for a, _ in zip(ones(), range(500000)))",
        "i = [0]\ndef more(): i[0] += 1; return i[0] < 500000\nwhile more(): pass",
        "class N:\n  __eq__ = lambda *_: True\nat = N(); at.i = 0\nwhile at.i < 500000: at.i += 1",
        "zeros, on = [0] * 10**6, True\nwhile on and [0 for z in zeros]: on = False",
        "import threading\nstop = []\nthreading.Timer(0.06, stop.append, [1]).start()\nwhile not stop: pass",
    ],
)  # fmt: skip
def test_a_loop_that_will_end_is_never_stopped(shared_exercise, slow):
    result = shared_exercise("cases: [{input: [1]}]", DOUBLE).grade(f"{slow}\n{DOUBLE}")
    assert result.score == 100, said(result)


@linux_only
def test_the_references_library_is_there_for_every_program(exercise, tmp_path):
    made = exercise(CALLS, "import numpy\nf = lambda n: numpy.array([n])")
    probe = "import sys\nf = lambda n: [n * ('numpy' in sys.modules)]"
    assert made.grade(probe).score == 100
    # A module of the student's own still comes before one that numpy has loaded.
    write(tmp_path / "work/numbers.py", "one = 1")
    work = write(tmp_path / "work/work.py", "import numbers\nf = lambda n: [n * numbers.one]")
    assert cli_json(work, "-e", made.path)["score"] == 100


def test_a_loaded_library_does_not_make_its_draws_look_repeatable(exercise):
    made = exercise(CALLS, "import numpy.random\nf = lambda n: numpy.random.rand()")
    assert "not repeatable" in subcommand("build", "-e", made.path).stderr


def test_many_programs_can_be_given_many_calls(exercise, processes):
    suite = exercise(f"{CALLS}\nsetup: K = 10", F).suite
    calls = Calls([f"g({n} + K)" for n in range(100)], suite, Limits(cpu=0.3))
    processes.clear()
    with suite.sandbox() as sandbox:
        doubled = calls.run(python_program("g = lambda n: 2 * n"), sandbox)
        assert ([run.value for run in doubled], len(processes)) == (
            [Value(2 * n + 20) for n in range(100)],
            1,
        )
        piled = calls.run(python_program("def g(n, k=[]): k += [n]; return len(k)"), sandbox)
        assert {run.value for run in piled} == {Value(1)}
        stuck = calls.run(python_program("def g(n):\n  while n: n += 1"), sandbox)
        assert [run.stop for run in stuck] == [Stop.CPU] * 2 + [Stop.CUT] * 98
