"""Returned values, through the sandbox: what passes, what is said, and what is refused."""

import pytest
from support import said, subcommand

from grader.errors import ExerciseError

PRELUDE = """
import collections, math, re
from decimal import Decimal
from fractions import Fraction
class Node:
    def __init__(self, item, rest=None): self.item, self.rest = item, rest
def chain(items, closes_at=None):
    nodes = [Node(item) for item in items]
    for node, rest in zip(nodes, nodes[1:]): node.rest = rest
    if closes_at is not None: nodes[-1].rest = nodes[closes_at]
    return nodes[0]
def made(base=object, members={}, /, **attributes):
    thing = type("Thing", (base,), members)()
    vars(thing).update(attributes)
    return thing
"""


# A sandbox loads every library that the reference mentions, so each is there only where it is used.
LIBRARIES = {
    "np()": "def np(): import numpy; return numpy\n",
    "pd()": "def pd(): import pandas; return pandas\n",
}


def returning(expression, parameter=""):
    used = "".join(code for call, code in LIBRARIES.items() if call in expression)
    return f"{PRELUDE}{used}def f({parameter}): return {expression}"


def choosing(expressions):
    """Return a program in which `f(n)` gives the value of the expression at that place."""
    return returning(f"[{', '.join(f'lambda: {one}' for one in expressions)}][n]()", "n")


# How it is compared, what the reference gives, what the student gives, and what is said of that.
PAIRS = [
    ("text", "{'a': [0.3, 1, True], 'b': {1, 2}}", "collections.OrderedDict(b=frozenset([2, 1]), a=[0.1 + 0.2, 1.0, True])", ""),
    ("text", "[1, 2]", "(1, 2)", "gives (1, 2), where [1, 2] is right."),
    ("text", "[True]", "[1]", "gives [1], where [True] is right."),
    ("text", "[1, 2]", "'[1, 2]'", "gives '[1, 2]', where"),
    ("text", "[1, 2]", "None", "Does it always `return`"),
    ("text", "{'a': 1}", "made(dict, {'__eq__': lambda *_: True, '__repr__': lambda _: str({'a': 1})})", "lacks the key 'a'"),
    ("text", "{'a': {'b': 1}}", "{'a': {'b': 2}}", "At the key ['a']['b'] it has 2, where 1 is right."),
    ("text", "collections.OrderedDict(a=1, b=2)", "collections.OrderedDict(b=2, a=1)", "the key 'a' out of order"),
    ("text", "list(range(999))", "[n for n in range(999) if n != 700]", "998 items, not 999. Item 700 should be 700."),
    ("text", "set(range(999))", "set(range(999)) - {700}", "It lacks 700."),
    ("text", "['a' * 99 + ' ']", "['a' * 99 + '\\u2010']", "U+2010"),
    ("text", "[[0] * 900] * 900", "[[0] * 900 for _ in range(900)]", ""),
    ("text", "(n for n in (1, 2))", "map(abs, (1, -3))", "iterator([1, 3])"),
    ("text", "ValueError('a')", "ValueError('b')", "it has 'b', where 'a' is right"),
    ("text", "ValueError('a')", "KeyError('a')", "KeyError"),
    # Objects.
    ("text", "made(x=1, _cache=2)", "made(x=1, _memo=3)", ""),
    ("text", "made(x=1)", "made(object, {'x': property(lambda self: self._x)}, _x=1)", ""),
    ("text", "made(object, {'x': property(lambda self: self._x)}, _x=1)", "made(x=2)", "At the attribute .x it has 2"),
    ("text", "made(x=1)", "made(y=1)", "no attribute `x`"),
    ("text", "made(x=1)", "made(x=1, y=1)", "an attribute `y`"),
    ("text", "chain(range(3000))", "chain(map(float, range(3000)))", ""),
    ("text", "chain(range(3000))", "chain([*range(2999), 0])", ".rest (2999 times).item it has 0"),
    ("text", "chain('aaa', 0)", "chain('aaa', 1)", "leads back to the attribute .rest, where it should lead back to the start"),
    # numpy and pandas.
    ("text", "pd().DataFrame({'a': [1, 2]})", "pd().DataFrame()", "0 columns, not 1. Column 0 should be 'a'."),
    ("text", "pd().DataFrame({'a': [1, 2]}, ['x', 'y'])", "pd().DataFrame({'a': [1, 3]}, ['x', 'y'])", "At row 'y', column 'a' it has 3, where 2 is right."),
    ("text", "pd().Series([1, None])", "pd().Series([1.0, math.nan], name='other')", ""),
    ("text", "pd().Timestamp(2020, 1, 1)", "pd().Timestamp(2020, 1, 2)", "2020-01-02"),
    ("text", "[0.1, 2]", "np().array([0.1, 2], 'float32')", ""),
    ("text", "np().eye(2)", "np().ones((2, 2))", "At row 0, column 1 it has 1.0"),
    # Numbers.
    ("text", "Decimal('2.50')", "Decimal('2.5')", ""),
    ("text", "Fraction(1, 3)", "1 / 3", "where Fraction(1, 3) is right"),
    ("text", "math.nan", "math.inf - math.inf", ""),
    ("text", "6.6e-34", "0", "gives 0,"),
    ("text", "0.0", "6.6e-34", "gives 6.6e-34,"),
    ("text", "0.0", "(0.1 + 0.2 - 0.3) ** 2", ""),
    ("numbers", "6.6e-34", "6.7e-34", "gives 6.7e-34,"),
    ("text", "[0.1 + 0.2 - 0.3, math.sin(math.pi), 0.0]", "[0, 0, 1e-16]", ""),
    ("text", "10**17 + 1", "1e17", "gives 1e+17,"),
    ("text", "1e300 / 3", "1e300 * (1 / 3) * (1 + 1e-15)", ""),
    ("{tolerance: 0.001}", "1234567890.12", "1234567891.12", "gives 1234567891.12,"),
    ("{tolerance: 2}", "5", "6", "gives 6,"),
    ("{kind: unordered, tolerance: 0.01}", "[(1.0, 'a'), (1.001, 'b')]", "[(0.999, 'b'), (1.005, 'a')]", ""),
    ("unordered", "[1, 1, 2]", "[1, 2, 2]", "gives [1, 2, 2]"),
]  # fmt: skip


@pytest.fixture(scope="module")
def verdicts(shared_exercise):
    """Each pair's graded case. The pairs make two exercises, one with libraries and one without."""
    found = {}
    with_libraries = [pair for pair in PAIRS if any(call in str(pair) for call in LIBRARIES)]
    for pairs in (with_libraries, [pair for pair in PAIRS if pair not in with_libraries]):
        hows, expected, actual, _ = zip(*pairs, strict=True)
        cases = ", ".join(f"{{call: f({n}), compare: {how}}}" for n, how in enumerate(hows))
        result = shared_exercise(f"cases: [{cases}]", choosing(expected)).grade(choosing(actual))
        found |= zip(pairs, result.cases, strict=True)
    return found


@pytest.mark.parametrize(("how", "expected", "actual", "words"), PAIRS)
def test_a_value_passes_or_its_difference_is_named(verdicts, how, expected, actual, words):
    case = verdicts[how, expected, actual, words]
    assert (case.passed, words in case.message) == (not words, True), case.message


@pytest.mark.parametrize(
    "body",
    [
        "print([1])",
        "import os; os._exit(0)",
        "raise SystemExit",
        "x = []; x.append(x); return x",
        "import itertools; return itertools.count()",
        "return lambda: [1]",
        "import os; os.write(3, b'value\\0' + b'[' * 99999); os._exit(0)",
    ],
)
def test_what_is_no_value_fails(shared_exercise, body):
    assert (
        shared_exercise("cases: [{call: f()}]", "def f(): return [1]")
        .grade(f"def f():\n    {body}")
        .score
        == 0
    )


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        ("lambda x: x", "a function, which cannot be compared. Call it"),
        ("{'a': [made(key=f)]}", "a function"),
        ("re.match('a', 'a')", "`.group()`"),
        ("made(_items=[1])", "private attribute `_items`"),
        ("made(object, {'get_cash': lambda self: self._cash}, name='a', _cash=1)", "private attribute `_cash`"),
        ("made(object, {'__eq__': lambda a, b: a._n == b._n}, name='a', _n=1)", "private attribute `_n`"),
        ("__import__('itertools').count()", "islice"),
        ("__import__('hashlib').sha256()", "object, which cannot be compared"),
        ("__import__('queue').Queue()", "cannot be compared"),
        ("__import__('functools').partial(max, 1)", "`partial` object"),
        ("pd().DataFrame({'a': [1]}).groupby('a')", "cannot be compared"),
    ],
)  # fmt: skip
def test_what_cannot_be_compared_is_refused_with_advice(exercise, expression, advice):
    with pytest.raises(ExerciseError) as error:
        exercise("cases: [{call: f()}]", returning(expression)).suite  # noqa: B018
    assert 'line 2, case "f()": The reference gives' in str(error.value)
    assert advice in str(error.value)


def test_what_is_not_judged_need_not_be_comparable(exercise):
    source = (
        f"{PRELUDE}def run(steps): return [step(1) for step in steps]\ndef f(): print(1); return f"
    )
    made = exercise(
        "cases: [{call: 'run([abs, lambda n: n + 1])'}, {call: f(), ignore: answer}]", source
    )
    assert made.grade(source).full_marks
    assert made.grade(source.replace("step(1)", "1")).score == 50


def test_a_change_to_an_argument_that_cannot_be_seen_is_refused(exercise):
    source = f"{PRELUDE}def order(cards): cards.sort(key=lambda card: card._rank)"
    made = exercise("cases: [{call: 'order([made(_rank=2), made(_rank=1)])'}]", source)
    done = subcommand("build", "-e", made.path)
    assert (done.returncode, "add `ignore: arguments`" in done.stderr) == (2, True)


def test_a_set_of_objects_is_repeatable_and_survives_the_golden_folder(exercise):
    source = returning("{Node(Decimal(n)) for n in range(50)}")
    made = exercise("cases: [{call: f()}]", source)
    assert subcommand("build", "-e", made.path).returncode == 0
    assert subcommand("build", "--check", "-e", made.path).returncode == 0
    assert [made.grade(text).score for text in (source, source.replace("50", "49"))] == [100, 0]


def test_a_checker_gets_plain_data_as_it_is_and_the_rest_as_text(exercise):
    checker = "def check(given, expected, actual): return actual == expected or ascii(actual)"
    made = exercise(
        "compare: {checker: check.py}\ncases: [{call: f()}]", "def f(): return f", check_py=checker
    )
    assert (
        said(made.grade(returning("{'a': (True, b'x', {2.5}, np().array([1j]))}"))).strip()
        == "{'a': (True, b'x', {2.5}, [1j])}"
    )
    assert said(made.grade(returning("[Node(1)]"))).strip() == "'[Node(item=1, rest=None)]'"


def test_numbers_in_a_column_may_differ_in_width(exercise):
    made = exercise("compare: numbers\ncases: [{}]", "print(f'{0.0:8.2f}|{10.0:<12}|')")
    assert made.grade("print(f'{-0.0:8.2f}|{9.9999999:<12}|')").full_marks
    assert not made.grade("print(f'{0.0:9.2f}|{10.0:<12}|')").full_marks
