"""A right answer in other words costs a tenth or nothing, and a wrong one costs the case."""

import random
import sys

import pytest
from support import cli_json, run, said, subcommand, write

from grader.compare.wording.line import phrases_of, read_line


def cases(*inputs):
    return f"cases: {[{'input': typed} for typed in inputs]}\n"


def program(body):
    return f"n = int(input('N: '))\n{body}"


NUMBERS = cases([2], [3], [14])
SUM = "print('The sum is:', n * (n + 1) // 2)"
PARITY = "print('The number is odd.' if n % 2 else 'The number is even.')"
PRIME = "print(n, 'is prime' if n < 4 else 'is not prime')"
BARE = "print(n * n + 1)"
TWO = "print('Least:', n - 1); print('Most:', n + 1)"
JOINED = "print('Numbers:', ', '.join(map(str, range(n))))"
STARS = "for i in range(n): print(('*' * (i + 1)).rjust(n))"
FRAME = "print('#' * 6); print('#' + str(n).center(4) + '#'); print('#' * 6)"
STEPS = "for i in range(n): print(i)"
GUESS = "print('Too low' if n < 3 else 'Too high')"
HALF = "print('Half:', n / 2)"
MONEY = "print(f'Price: {n / 2:.2f}')"


@pytest.mark.parametrize(
    ("reference", "submission", "score"),
    [
        # What nobody at a terminal would call a difference.
        (SUM, f"print(); {SUM}; print()", 100),
        (f"print(); {SUM}", SUM, 100),
        (SUM, "import sys; print('The sum is:', n * (n + 1) // 2, file=sys.stderr)", 100),
        (SUM, f"import sys; print('n is', n, file=sys.stderr); {SUM}", 100),
        ("print(n / 10 * 3)", "print(n * 3 / 10)", 100),
        # Fixed wording.
        (SUM, "print('the sum is', n * (n + 1) // 2)", 90),
        (SUM, "print(f'Total = {n * (n + 1) // 2}.')", 90),
        (SUM, "print(n * (n + 1) // 2)", 90),
        (SUM, f"print('=' * 9); {SUM}; print('Goodbye')", 90),
        (SUM, f"print('Looking at', n); {SUM}", 90),
        (f"print('Results:'); print('-' * 9); {SUM}", SUM, 90),
        (BARE, "print('Answer:', n * n + 1)", 90),
        (PARITY, "print('Odd' if n % 2 else 'Even')", 90),
        (PARITY, "print('Your numbr is odd!' if n % 2 else 'Your numbr is even!')", 90),
        (PRIME, "print(n, 'is a prime.' if n < 4 else 'is not a prime.')", 90),
        (TWO, "print('Least:', n - 1); print(); print('Most:', n + 1)", 90),
        (JOINED, "print('The numbers are', ', '.join(map(str, range(n))))", 90),
        ("print(n * 2.0)", "print(n * 2)", 90),
        (PARITY, "print(n, 'is odd' if n % 2 else 'is even')", 90),
        (PARITY, "print('That is an odd number' if n % 2 else 'That is an even number')", 90),
        (PRIME, "print(n, 'is prime!' if n < 4 else \"isn't prime\")", 90),
        (GUESS, "print('Too small' if n < 3 else 'Too big')", 90),
        (TWO, "print('Min:', n - 1); print('Max:', n + 1)", 90),
        (SUM, f"print([n]); {SUM}", 90),
        ("print('Bar:', '*' * n)", "print('Stars:', '*' * n)", 90),
        # What is computed.
        (TWO, "print('Max:', n - 1); print('Min:', n + 1)", 0),
        ("print(n, 'miles is', 2 * n, 'km')", "print(n, 'kilometres is', 2 * n, 'miles')", 0),
        ("print('Length:', n, 'cm')", "print('Length:', n, 'm')", 0),
        (SUM, f"{SUM}; print('No result')", 0),
        (GUESS, "print('Too big' if n < 3 else 'Too small')", 0),
        (SUM, "print('the sum is', n * (n + 1) // 2 + 1)", 0),
        (SUM, "print('The sum is:', -n * (n + 1) // 2)", 0),
        (SUM, "print('The sum is:', n * (n + 1) // 2, n)", 0),
        (SUM, "print('The sum is not:', n * (n + 1) // 2)", 0),
        (SUM, "print('The sum is:')", 0),
        (SUM, f"{SUM}; print('The sum is:', n)", 0),
        (BARE, "print('First:', n * n + 1); print('Answer:', n)", 0),
        (BARE, f"{BARE}; print(0)", 0),
        (BARE, "print(n * n + 1, chr(0))", 0),
        (STEPS, "for i in range(n + 1): print('Step', i)", 0),
        (STEPS, "for i in range(-1, n): print(i)", 0),
        (TWO, "print('Most:', n - 1); print('Least:', n + 1)", 0),
        (HALF, "print('Half:', n // 2)", 0),
        (MONEY, "print('Price:', n / 2)", 0),
        ("print(f'{n:03}')", "print(n)", 0),
        ("print(n, '<' if n < 3 else '>', 3)", "print(n, '>' if n < 3 else '<', 3)", 0),
        # Which of its fixed answers it gives.
        (PARITY, "print('Even' if n % 2 else 'Odd')", 0),
        (PARITY, "print('The number is odd or even.')", 0),
        (PARITY, "print('The number is odd.'); print('The number is even.')", 0),
        (PARITY, "print('The number is.')", 0),
        ("print('You can drive' if n > 99 else \"You can't vote\")", "print('You can vote')", 0),
        (
            PARITY,
            "import sys; print('The number is odd.\\nThe number is even.', file=sys.stderr)",
            0,
        ),
        (PRIME, "print(n, 'is not a prime' if n < 4 else 'is a prime')", 0),
        ("print('valid' if n < 99 else 'bad')", "print('invalid')", 0),
        ("print('Grade:', 'A' if n < 3 else 'B')", "print('Grade:')", 0),
        ("print('Result:', 'YES' if n < 3 else 'yes')", "print('Result:', 'Yes')", 0),
        # Commas and spaces that change with the input.
        (JOINED, "print('Numbers:', ' '.join(map(str, range(n))))", 0),
        (JOINED, "print('Numbers:', ','.join(map(str, range(n))))", 0),
        (JOINED, "print('Numbers:', ', '.join(map(str, range(n))) + ',')", 0),
        (STARS, "for i in range(n): print('*' * (i + 1))", 0),
        (STARS, "for i in range(n): print(('*' * (i + 1)).rjust(n) + '\\n')", 0),
        (STARS, f"print('*'); exec({STARS!r})", 0),
        (FRAME, "print('#' + str(n).center(4) + '#')", 0),
        ("print('Bar:', '*' * n)", "print('Bar:', '*' * (n + 1))", 0),
        ("print(f'Total:{n:4}')", "print(f'Total:{n}')", 0),
    ],
)
def test_output(shared_exercise, reference, submission, score):
    result = shared_exercise(NUMBERS, program(reference)).grade(program(submission))
    assert result.score == score, said(result)


@pytest.mark.parametrize(
    ("reference", "submission", "score"),
    [
        ("print('Hello,', text)", "print('Hi', text)", 90),
        ("print(text.upper())", "print('Loud:', text.upper())", 90),
        ("print('Loud:', text.upper())", "print('Loud:', text.title())", 0),
        ("print('Tidy:', text.strip(','))", "print('Tidy:', text)", 0),
        ("print('!' + text + '!')", "print(text + '!')", 0),
        ("print('Last:', text.split()[-1])", "print('Last:', text)", 0),
    ],
)
def test_words_that_come_from_the_input(shared_exercise, reference, submission, score):
    made = shared_exercise(cases(["ab cd,"], ["e fg,"]), f"text = input('Text: ')\n{reference}")
    result = made.grade(f"text = input('Text: ')\n{submission}")
    assert result.score == score, said(result)


def asking(refusal, test="n < 0", prompt="input('Age: ')"):
    return f"while True:\n n = int({prompt})\n if not {test}: break\n {refusal}\nprint(n + 1)"


@pytest.mark.parametrize(
    ("reference", "submission", "score"),
    [
        (asking("pass"), asking("print('Once more, please')"), 90),
        (asking("print('Invalid age')"), asking("print('Once more, please')"), 90),
        (asking("print('Invalid age')"), asking("pass"), 90),
        (asking("pass"), asking("pass", prompt="input('Age:\\n')"), 100),
        (asking("pass", prompt="print('Age:') or input()"), asking("pass"), 100),
        (asking("pass"), "print('Welcome to 2 ages')\n" + asking("pass"), 90),
        ("print('Ages')\n" + asking("pass"), asking("pass"), 90),
        (asking("pass"), asking("pass", test="n < -99"), 0),
        (asking("print('Low' if n < -5 else 'Near')"), asking("print('Near' if n < -5 else 'Low')"), 0),
        (asking("print('Low' if n < -5 else 'Near')"), asking("pass"), 0),
    ],
)  # fmt: skip
def test_asking_again(shared_exercise, reference, submission, score):
    result = shared_exercise(cases([-1, 4], [-9, -2, 7]), reference).grade(submission)
    assert result.score == score, said(result)


def test_a_refusal_among_other_answers_may_be_reworded_but_not_dropped(exercise):
    def roots(refusal):
        return f"while n := int(input('N: ')): {refusal} if n < 0 else print(n * n)"

    made = exercise(cases([-1, 2, 0], [3, -2, 0]), roots("print('Invalid number')"))
    refusals = ["print('Give me one above 0')", "print('Valid number')", "None"]
    assert [made.grade(roots(refusal)).score for refusal in refusals] == [90, 0, 0]


def test_a_menu_may_be_reworded_and_laid_out_anew(exercise):
    def menu(lines, step=1):
        return f"while print({lines!r}) or input('> ') == '1': print('Balance', 5 * {step})"

    made = exercise(cases([2], [1, 1, 2]), menu("1) Balance 2) Quit"))
    assert made.grade(menu("1. Balance\n2. Leave")).score == 90
    assert made.grade(menu("1. Balance\n2. Leave", step=2)).score == 45


def test_an_answer_without_a_line_break_is_no_prompt(exercise):
    made = exercise(cases([1, 2], [3, 4]), "for _ in 'ab': print(int(input()) * 2, end=' ')")
    assert made.grade("print(int(input()) * 3, end=' '); print(int(input()) * 2)").score == 0


@pytest.mark.parametrize(
    ("setting", "score"),
    [("", 90), ("presentation: free", 100), ("presentation: strict", 0), ("compare: exact", 0)],
)
def test_the_author_sets_the_cost(exercise, setting, score):
    made = exercise(f"{NUMBERS}{setting}", program(SUM))
    assert made.grade("n = int(input('n? ')); print('Sum', n * (n + 1) // 2)").score == score
    assert made.grade("n = int(input('n? ')); print('Sum', n)").score < 50


def test_any_number_of_differences_are_one_problem_after_the_wrong_answers(exercise):
    made = exercise(NUMBERS, program(TWO))
    result = made.grade("n = int(input('?')); print('Hi\\nleast', min(n - 1, 9), '\\nmost', n + 1)")
    assert result.score == 60
    assert [problem.finding.is_presentation for problem in result.problems] == [False, True]


def test_lines_in_any_order_may_be_reworded(exercise):
    made = exercise(f"{NUMBERS}compare: unordered", program(TWO))
    assert made.grade(program("print('most =', n + 1); print('least =', n - 1)")).score == 90
    assert made.grade(program("print('most =', n - 1); print('least =', n + 1)")).score == 0
    assert (
        made.grade(program("print('Most:', n + 1); print(); print('Least:', n - 1)")).score == 100
    )


def test_a_written_file_has_no_presentation(exercise):
    made = exercise(f"{NUMBERS}writes: out", program("print('Sum:', n, file=open('out', 'w'))"))
    assert made.grade(program("print('sum', n, file=open('out', 'w'))")).score == 0


def test_the_kit_judges_alike_and_holds_no_hidden_wording(exercise, tmp_path):
    reference = program(f"{SUM}\nif n > 50: print('Jackpot')")
    made = exercise("cases: [{input: [2]}, {input: [3]}, {input: [99], hidden: true}]", reference)
    assert subcommand("kit", "-e", made.path, "--out", tmp_path / "kit").returncode == 0
    assert "jackpot" not in (tmp_path / "kit/.grader/suite.json").read_text().lower()
    assert "cost a tenth" in (tmp_path / "kit/README.md").read_text()
    write(tmp_path / "kit/solution.py", program("print('Total', n * (n + 1) // 2)"))
    done = run([sys.executable, "check.py"], cwd=tmp_path / "kit")
    assert "2 of 2 cases have the right answer" in done.stdout


def test_one_case_alone_is_judged_by_what_all_of_them_show(exercise, tmp_path):
    made = exercise(NUMBERS, program(PARITY))
    work = write(tmp_path / "work.py", program("print('Even' if n % 2 else 'Odd')"))
    assert cli_json(work, "-e", made.path, "--case", "input 14")["score"] == 0


def random_text(rng):
    pieces = [
        "Sum",
        "is",
        "not",
        "a",
        "é",
        "-",
        "5",
        "0.50",
        ".",
        ",",
        " ",
        "  ",
        "<",
        "*",
        "'",
        "$",
    ]
    return "".join(rng.choices(pieces, k=rng.randrange(9)))


def test_any_line_is_its_gaps_and_its_values():
    rng = random.Random(1)
    for _ in range(3000):
        text = random_text(rng)
        line = read_line(text, phrases_of([random_text(rng), "Sum is"]), "")
        assert "".join(map("".join, zip(line.gaps, (*line.values, ""), strict=True))) == text
        assert not any(character.isdigit() for character in "".join(line.gaps))


def test_no_wording_rescues_a_wrong_number(exercise):
    rng = random.Random(2)
    made = exercise(NUMBERS, program(TWO))
    for _ in range(15):
        before, between, after = (random_text(rng).replace("5", "") for _ in range(3))
        work = f"print({before!r}, n - 1, {between!r}); print('Most:', n + 7, {after!r})"
        assert made.grade(program(work)).score == 0
