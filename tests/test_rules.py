"""Rules resolve names as Python does, and judge only what a case reaches."""

import pytest
from support import swept

from grader.compare.rules import broken, names_in
from grader.languages.python import Python
from grader.model.program import Program
from grader.model.verdict import Cause


def finding(rule, source, call="f(x)", exercise_files=(), **modules):
    """Judge a program for a call, or as a whole if `call` is None. "__" in a name is a slash."""
    files = {"main.py": source} | {f"{n.replace('__', '/')}.py": s for n, s in modules.items()}
    program = Program(frozendict({n: s.encode() for n, s in files.items()}), "main.py", Python())
    return broken(rule, program, exercise_files, called=None if call is None else names_in(call))


def verdicts(name, source, *call, **modules):
    """Return whether "no NAME" holds, and whether "must use NAME" does."""
    rules = (f"no {name}", f"must use {name}")
    return tuple(not finding(rule, source, *call, **modules) for rule in rules)


USED, UNUSED, UNKNOWN = (False, True), (True, False), (True, True)
BAG = "class Bag:\n def __init__(s, xs): s.xs = %s\n def sort(s): %s\ndef f(x): Bag(x).sort()"
NODE = "class N:\n def __init__(s, left=None): s.left = left\n %s\ndef f(x): return N(x).%s"
GUARD = "\nif __name__ == '__main__':\n "


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("max", "import builtins\ndef f(x): return builtins.max(x)"),
        ("max", "from builtins import max as m\ndef f(x): return m(x)"),
        ("max", "m = max\ndef f(x): return m(x)"),
        ("max", "max = max\ndef f(x): return max(x)"),
        ("max", "old = max\ndef max(x): return old(x)\ndef f(x): return max(x)"),
        ("max", "def f(x, max=max): return max(x)"),
        ("max", "def f(x):\n a, b = min, max\n return b(x)"),
        ("max", "def f(x): return sorted(x, key=max)"),
        ("max", "def f(x): return [max for max in x], max(x)"),
        ("max", "def f(x): return [max for max in max(x)]"),
        ("max", "def g(max): pass\ndef f(x): return g(1), max(x)"),
        ("max", "class A:\n def max(s, x): return max(x)\ndef f(x): return A().max(x)"),
        ("max", "def f(x):\n max = 0\n def g():\n  global max\n  return max(x)\n return g()"),
        ("max", "def f(x): return max(x)" + GUARD + "max = f([1])"),
        ("max", "def f(x): return x.max()"),
        ("max", "import builtins\ndef f(x): return getattr(builtins, 'max')(x)"),
        ("sum", "def f(x): return sum(x)\nn = input()\nsum = 0"),
        ("sort", "def f(x): x.sort()"),
        ("sort", "def f(x): list.sort(x)"),
        ("sort", "def f(x):\n s = x.sort\n s()"),
        ("sort", "def sort(x): x.sort()\ndef f(x): sort(x)"),
        ("sort", BAG % ("list(xs)", "s.xs and s.xs.sort()")),
        ("sort", BAG % ("xs", "s.xs.sort()")),
        ("sort", "class Unused:\n def sort(s): pass\ndef f(x): x.sort()"),
        ("sort", "class L(list):\n def sort(s): super().sort()\ndef f(x): L(x).sort()"),
        ("sort", "class L(list):\n def go(self): self.sort()\ndef f(x): L(x).go()"),
        ("list.sort", "def f(x): x.sort()"),
        (
            "count",
            "class A:\n def __init__(s): s.count = 0\ndef f(x): return A(), str(x).count('a')",
        ),
        ("factorial", "from math import factorial as g\ndef f(x): return g(x)"),
        ("factorial", "from math import factorial as f"),
        ("math.sqrt", "import math as m\ndef f(x): return m.sqrt(x)"),
        ("math.sqrt", "from math import *\nfrom os import *\ndef f(x): return sqrt(x)"),
        ("math.pow", "from math import *\ndef f(x): return pow(x, 2)"),
        ("math", "def f(x):\n from math import pi\n return pi"),
        ("math", "def f(x): return __import__('math').pi"),
        ("np.sum", "import numpy\ndef f(x): return numpy.sum(x)"),
        ("loops", "T = []\nfor i in range(9): T.append(i)\ndef f(x): return T[x]"),
        ("loops", "T = {}\ndef fill():\n for i in 'ab': T[i] = 1\nfill()\ndef f(x): return T[x]"),
        ("loops", "class A:\n def __len__(s):\n  while 1: pass\ndef f(x): return len(A())"),
        ("max", "f = max"),
        ("lambda", "f = lambda x: x"),
        ("class", "class A: pass\ndef f(x): return A()"),
        ("imports", "import os\ndef f(x): return os.sep"),
    ],
)
def test_a_use_is_found(name, source):
    assert verdicts(name, source) == USED


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("max", "def max(x): return x[0]\ndef f(x): return max(x)"),
        ("max", "def f(x): return max(x)\nmax = lambda x: x[0]"),
        ("max", "def f(max): return max"),
        ("max", "def f(x): return [max for max in x]"),
        ("max", "def f(x): return [(max := v) for v in x], max"),
        ("max", "def f(x):\n for v in x:\n  if v: print(max)\n  max = v"),
        ("max", "def g():\n global max\n max = 1\ndef f(x): return g(), max"),
        ("max", "def f(x):\n max = 0\n def g():\n  nonlocal max\n  max += 1\n g()\n return max"),
        ("max", "def f(x):\n try: pass\n except OSError as max: return max"),
        ("max", "def f(x):\n match x:\n  case [max]: return max"),
        ("max", "from math import pi as max\ndef f(x): return max"),
        ("max", "class B:\n def __init__(s): s.max = 0\ndef f(x): return B().max"),
        ("max", "class B:\n max = 1\n top = max\ndef f(x): return B.max"),
        ("max", "class A:\n def max(s): pass\nclass B(A): pass\ndef f(x): return B().max()"),
        ("max", "def f(x):\n return 1\n max(x)"),
        ("max", "def f(x):\n if False: max(x)"),
        ("max", "def f(x):\n def unused(): return max(x)"),
        ("max", "def f(x): return max(x)\ndef f(x): return x"),
        ("max", "def f(x): return x\ndef test(): assert f(1) == max(1, 0)\ntest()"),
        ("sort", BAG % ("xs", "pass")),
        ("list", "def f(x: list) -> list: return [].copy()"),
        ("math.sqrt", "import cmath\ndef f(x): return cmath.sqrt(x), x.sqrt()"),
        ("sqrt", "from math import *\ndef sqrt(x): return x\ndef f(x): return sqrt(x)"),
        ("sqrt", "from math import sqrt\ndef sqrt(x): return x\ndef f(x): return sqrt(x)"),
        ("OrderedDict", "from collections import OrderedDict\ndef f(x): return x"),
        ("math", "import math\ndef f(x): return x" + GUARD + "print(f(math.pi))"),
        (
            "imports",
            "from __future__ import annotations\ndef f(x): pass" + GUARD + "import doctest",
        ),
        ("loops", "def f(x): return x" + GUARD + "for t in (1, 2): print(f(t))"),
        ("loops", "M = {}\ndef f(x): return M\nfor t in (1, 2):\n M[t] = 0\n print(f(t))"),
        ("loops", "class A:\n def show(s):\n  while 1: pass\ndef f(x): return A()"),
    ],
)
def test_what_is_no_use(name, source):
    assert verdicts(name, source, "x = 1; f(x)") == UNUSED


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("sort", "class A:\n def sort(s): pass\ndef g(a): a.sort()\ndef f(x): g(A())"),
        ("count", "import collections as c\nP = c.namedtuple('P', 'count')\ndef f(x): return P(x).count"),
        ("max", "import sys\ndef f(x): return sys.float_info.max"),
        ("str.count", "def f(x): return x.count(1)"),
        ("recursion", NODE % ("def count(s): return s.left.count() if s.left else 0", "count()")),
        ("recursion", "def f(x): return x and TABLE[0](x - 1)\nTABLE = [f]"),
        ("recursion", "def f(x): return (lambda g: g(g, x))(lambda g, n: n and g(g, n - 1))"),
        ("recursion", "import tkinter\ndef f(x): x.after(10, f)"),
        ("recursion", "import turtle\n" + NODE % ("def fd(s): s.left and s.left.fd()", "fd()")),
        ("recursion", "from functools import *\n@singledispatch\ndef f(x): pass\n@f.register\ndef _(x: list): f(x[0])"),
    ],
)  # fmt: skip
def test_a_doubt_never_counts_against_the_student(name, source):
    assert verdicts(name, source) == UNKNOWN


@pytest.mark.parametrize(
    "source",
    [
        "def f(x): return x and f(x - 1)",
        "def f(x): return g(x)\ndef g(x): return x and f(x - 1)",
        "f = lambda x: x and f(x - 1)",
        "def f(x):\n go = lambda n: n and go(n - 1)\n return go(x)",
        "def f(x):\n def go(n): return n and go(n - 1)\n return go(x)",
        "def f(x):\n g = f\n return x and g(x - 1)",
        "def f(x): return sum(map(f, x))",
        "def f(x): return max(x, key=f)",
        "def f(x): return list(map(lambda y: f(y), x))",
        "def f(x): return [f(y) for y in x]",
        "def each(g, x): return [g(y) for y in x]\ndef f(x): return each(f, x)",
        "import functools\n@functools.cache\ndef f(x): return x and f(x - 1)",
        "def memo(g): return lambda n: g(n)\ndef f(x): return x and f(x - 1)\nf = memo(f)",
        "from math import factorial as f\ndef f(x): return x and f(x - 1)",
        "async def f(x): return x and await f(x - 1)",
        NODE % ("def h(s, n): return n and s.h(n - 1)", "h(1)"),
        NODE % ("@classmethod\n def h(cls, n): return n and cls.h(n - 1)", "h(1)"),
        NODE % ("@staticmethod\n def h(n): return n and N.h(n - 1)", "h(1)"),
        NODE % ("def h(s): return s.left.h() if s.left else 0", "h()"),
        NODE % ("def h(s): return [child.h() for child in s.left]", "h()"),
        NODE % ("@property\n def h(s): return s.left.h if s.left else 0", "h"),
        NODE % ("def insert(s):\n  if s.left: s.left.insert()\n  else: s.left = N()", "insert()"),
        "class T:\n def __init__(s, n): s.rest = n and T(n - 1)\ndef f(x): return T(x)",
    ],
)
def test_recursion_is_found(source):
    assert verdicts("recursion", source) == USED
    assert not finding("must be recursive", source)
    assert not finding("f must be recursive", source)


@pytest.mark.parametrize(
    "source",
    [
        "import math\ndef factorial(x): return math.factorial(x)\nf = factorial",
        "def f(x):\n from math import factorial as f\n return f(x)",
        "def sort(x): x.sort()\ndef f(x): sort(x)",
        BAG % ("xs or []", "s.xs and s.xs.sort()"),
        BAG % ("[]", "s.xs and s.xs.sort()"),
        BAG % ("xs", "s.xs.sort()"),
        "class A:\n def __init__(s): pass\nclass B(A):\n def __init__(s): super().__init__()\ndef f(x): B()",
        "class A:\n def g(s): pass\nclass B(A):\n def g(s): A.g(s)\ndef f(x): B().g()",
        "class A:\n def g(s): pass\nclass B:\n def __init__(s): s.a = A()\n def g(s): s.a and s.a.g()\ndef f(x): B().g()",
        "def g(): pass\nclass A:\n def g(s): g()\ndef f(x): A().g()",
        "class A:\n def __init__(s, o): s.same = isinstance(o, A)\ndef f(x): A(x)",
        "def f(f): return f(1)",
        "def f(x):\n f.calls += 1\n print(f, f.calls)",
        "def f(x): return x\ndef dummy(): dummy()",
        "def f(x):\n def dummy(): dummy()\n unused = lambda: f(x)",
        "def f(x):\n if 0: f(x)\n return False and f(x)\n f(x)",
        "def f(x):\n if x: return 1\n else: return 2\n f(x)",
        "def f(x): return f(x)\ndef f(x): return x",
        "def f(x): return x\nold = f\ndef f(x): return old(x)",
        "def log(g): return lambda x: g(x)\n@log\ndef f(x): return h(x)\n@log\ndef h(x): return x",
        "def g(x): return x\ndef f(x): return g(g(x))\nprint(f(f(1)))",
        "T = {}\nT[0] = 1\ndef f(x): return T[x]\nT[1] = f(0)",
    ],
)  # fmt: skip
def test_what_is_no_recursion(source):
    assert verdicts("recursion", source) == UNUSED
    assert finding("f must be recursive", source)


@pytest.mark.parametrize(
    "source",
    [
        "from tools import top\ndef f(x): return top(x)",
        "from tools import *\ndef f(x): return top(x)",
        "import tools as t\ndef f(x): return t.top(x)",
        "from tools import top as f",
        "import box.tools\ndef f(x): return box.tools.top(x)",
        "from box import tools\ndef f(x): return tools.top(x)",
    ],
)
def test_the_students_modules_are_followed(source):
    own = "def max(x): return x and max(x[1:])\ndef top(x): return max(x)\nprint(min(1, 2))"
    for module, expected in ((own, UNUSED), ("def top(x): return max(x)", USED)):
        assert verdicts("max", source, tools=module, box__tools=module) == expected
    assert verdicts("recursion", source, tools=own, box__tools=own) == USED
    assert verdicts("min", source, tools=own, box__tools=own) == UNUSED


def test_a_table_in_another_module_is_judged():
    tools = "T = [n for n in range(9)]"
    for source in ("from tools import T\ndef f(x): T[x]", "import tools\ndef f(x): tools.T[x]"):
        assert verdicts("loops", source, tools=tools) == USED


def test_a_file_of_the_exercise_is_a_library():
    source, tools = "import tools\ndef f(x): return tools.top(x)", "def top(x): return max(x)"
    assert verdicts("max", source, "f(1)", ["tools.py"], tools=tools) == UNUSED
    assert verdicts("tools.top", source, "f(1)", ["tools.py"], tools=tools) == USED


def test_a_whole_program_is_judged_from_its_main_program():
    source = "def dummy(): dummy()\ndef f(x): return x" + GUARD + "for t in (1, 2): print(f(t))"
    assert verdicts("loops", source, None) == USED
    assert verdicts("recursion", source, None) == UNUSED
    assert verdicts("max", "max = max(1, 2)\nprint(max)", None) == USED
    assert verdicts("max", "max = 2\nprint(max)", None) == UNUSED
    assert verdicts("max", "import game", None, game="print(max(1, 2))") == USED
    assert verdicts("max", "import game", None, game=GUARD + "print(max(1, 2))") == UNUSED


def test_each_call_is_judged_by_what_it_reaches():
    source = "class S:\n def top(s): return max(s.xs)\n def size(s): return 0"
    assert verdicts("max", source, "S().top()") == USED
    assert verdicts("max", source, "S().size()") == UNUSED


@pytest.mark.parametrize("call", [None, "getattr(submission, 'f')(1)"])
def test_with_nowhere_to_start_every_function_is_judged(call):
    assert verdicts("max", "def f(x): return max(x)", call) == USED


LINE = "def line(n): return n and line(n - 1)\n"


@pytest.mark.parametrize(
    ("source", "is_kept"),
    [
        (LINE + "def f(x): line(x)", True),
        (LINE + "def g(x): line(x)\ndef f(x): g(x)", True),
        (LINE + "def f(x): return list(map(line, x))", True),
        (LINE + "draw = line\ndef f(x): draw(x)", True),
        ("line = lambda n: n\ndef f(x): line(x)", True),
        ("from tools import line\ndef f(x): line(x)", True),
        ("import tools\ndef f(x): tools.line(x)", True),
        (LINE + "def f(x): print(x)", False),
        (LINE + "def f(x): line", False),
        (LINE + "def f(x):\n line = '*' * x\n print(line)", False),
        (LINE + "def f(x):\n return\n line(x)", False),
        (LINE + "def unused(): line(1)\ndef f(x): pass\nline(2)", False),
        ("def f(x): line(x)", False),
    ],
)
def test_a_function_must_call_another(source, is_kept):
    for rule in ("must call line", "f must call line", "`f()` must call `line()`"):
        assert (not finding(rule, source, tools=LINE)) == is_kept


def test_a_rule_can_say_which_function_must_use_something():
    source = "def f(x): return [y for y in x]\ndef g(x): return list(x)"
    assert not finding("f must use comprehensions", source, "g([])")
    assert finding("g must use comprehensions", source, "f([])")


@pytest.mark.parametrize(
    ("condition", "expected"), [("True", USED), ("1", USED), ("x", UNUSED), ("x == True", UNUSED)]
)
def test_a_loop_without_a_condition(condition, expected):
    assert verdicts("while True", f"def f(x):\n while {condition}: break") == expected


def test_a_librarys_function_can_be_asked_for_too():
    assert not finding("must call max", "def f(x): return max(x)")
    assert finding("must call max", "def f(x): return min(x)")


def test_that_the_case_calls_a_function_is_not_enough():
    source = LINE + "def f(x): print(x)"
    assert finding("must call line", source, "line(1); f(1)")
    assert finding("f must call line", source + "\nline(1); f(1)", None)
    assert not finding("must call line", source + "\nline(1); f(1)", None)


@pytest.mark.parametrize(
    ("method", "is_kept"),
    [
        ("def add(self, x): super().add(x)", True),
        ("def add(self, x): Bag.add(self, x)", True),
        ("def add(self, x): super(Safe, self).add(x)", True),
        ("def add(self, x): self.put(x)\n def put(self, x): super().add(x)", True),
        ("pass", True),
        ("def add(self, x): self.items.append(x)", False),
        ("def add(self, x): x and self.add(x - 1)", False),
        ("def add(self, x): pass\n def other(self): super().add(1)", False),
    ],
)
def test_a_method_must_call_its_parents(method, is_kept):
    source = f"class Bag:\n def add(self, x): self.items.append(x)\nclass Safe(Bag):\n {method}"
    assert (not finding("Safe.add must call Bag.add", source, "Safe().add(1)")) == is_kept


def test_a_rule_can_name_the_method_of_one_class():
    source = "class A:\n def n(s, x): return x and s.n(x - 1)\nclass B:\n def n(s, x): return x"
    assert not finding("A.n must be recursive", source)
    assert finding("B.n must be recursive", source) and finding("C.n must be recursive", source)


def test_names_in_leaves_out_the_calls_own_variables():
    assert names_in("s = Stack(); s.push(len('ab'))") == {"Stack", "push", "len"}
    assert names_in("import math\ndef g(f): return f\n[f(x) for x in g(1)]") == {"f"}


def test_the_finding_says_where():
    assert finding("no max", "def g(x): max(x)\ndef f(x):\n return max(x)").line == 3
    assert finding("no recursion", "def f(x): g(x)\ndef g(x): g(x)").line == 2
    assert finding("no max", "def f(:").cause is Cause.UNREADABLE


def lines(pattern, count=3000):
    return "".join(pattern.format(n=n, next=n + 1) + "\n" for n in range(count))


HOSTILE = {
    "deep sum": lambda: "f = " + "x+" * 2000 + "x",
    "deeper than Python reads": lambda: "f = " + "(" * 5000,
    "attributes": lambda: "f = x" + ".a()" * 900,
    "lambdas": lambda: "f = " + "lambda: " * 400 + "f",
    "elif": lambda: "def f(x):\n if x: return\n" + lines(" elif x == {n}: return", 500),
    "aliases": lambda: "def f(x): a0()\n" + lines("def a{n}(): return a{next}()"),
    "imports itself": lambda: lines("import main", 20_000),
    "rebinding": lambda: lines("f = f or g{n}"),
    "inheritance": lambda: "class C0: pass\n" + lines("class C{next}(C{n}):\n def f(s): s.a = s.a.f()"),
    "own base": lambda: "while 1:\n class f(f):\n  def g(s): s.h(super().h)",
    "too long": lambda: "f = 1\n" * 200_000,
}  # fmt: skip
SAMPLE = [kind for kind in HOSTILE if kind not in ("imports itself", "rebinding", "aliases")]


@pytest.mark.timeout(60)
@pytest.mark.parametrize("kind", swept(HOSTILE, SAMPLE))
def test_hostile_source_is_judged_in_time(kind):
    source = HOSTILE[kind]()
    expected = (False, False) if kind in ("deeper than Python reads", "too long") else UNUSED
    for call in ("f(x)", None):
        assert verdicts("recursion", source, call) == verdicts("max", source, call) == expected
