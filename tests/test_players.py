"""Games: an instructor's script talks to the program through pexpect."""

import csv
import random
import sys
import textwrap

import pytest
from support import ROOT, cli, linux_only, needs, run, said, statuses, subcommand, write

from grader.classroom.checker_files import used_by_checkers
from grader.errors import ExerciseError, GraderError
from grader.kinds import player_process
from grader.kinds.player_host import _misread_number

EXAMPLE = ROOT / "examples/guess_my_number"
GUESS, GUESSER = ((EXAMPLE / name).read_text() for name in ("guess.py", "guesser.py"))
GAME = "advice: false\nlimits: {output: 50000}\ncases: [{player: guess.py, input: [37]}]"
ECHO = "print(input('Word: ') * 2)\n"
OTHER_LANGUAGES = {
    "work.c": """#include <stdio.h>
int main(void) { int low = 1, high = 100; char word[20];
  for (;;) { int guess = (low + high) / 2; printf("%d? ", guess); scanf("%19s", word);
    if (*word == 'y') return 0;
    if (*word == 'h') low = guess + 1; else high = guess - 1; } }""",
    "Work.java": """public class Work { public static void main(String[] args) { int low = 1, high = 100;
  while (true) { int guess = (low + high) / 2; System.out.print(guess + "? ");
    String word = new java.util.Scanner(System.in).nextLine();
    if (word.equals("yes")) return;
    if (word.equals("higher")) low = guess + 1; else high = guess - 1; } } }""",
    "work.js": """const lines = require("readline").createInterface({input: process.stdin, output: process.stdout});
function ask(low, high) { const guess = Math.floor((low + high) / 2);
  lines.question(guess + "? ", word => { if (word == "yes") lines.close();
    else if (word == "higher") ask(guess + 1, high); else ask(low, guess - 1); }); }
ask(1, 100);""",
}


@pytest.fixture
def guessing(shared_exercise):
    return shared_exercise(GAME, GUESSER, guess_py=GUESS)


@pytest.fixture
def scripted(exercise):
    """Makes an exercise of `- player: p.py` and nothing else, from the body of `play`."""

    def make(body, solution=ECHO, keys="", **files):
        body = textwrap.indent(textwrap.dedent(body), "    ")
        script = f"import pexpect, random, re\ndef play(p):\n{body}\n"
        return exercise(f"cases: [{{player: p.py{keys}}}]", solution, p_py=script, **files)

    return make


@pytest.mark.parametrize("pipes", [False, True])
def test_any_right_strategy_passes_and_each_failure_is_named(guessing, pipes):
    right = [
        (EXAMPLE / "from_above.py").read_text(),
        GUESSER + "input('Press Enter to close')",
        GUESSER.replace("{guess}", r"\033[1m{guess}\033[0m"),
    ]
    assert [guessing.grade(source, pipes=pipes).score for source in right] == [100] * 3
    for source, status, message in [
        ("while True: input('1? ')", "failed", "Seven guesses were not enough to find 37."),
        ("input('101? ')", "failed", "101 is not between 1 and 100."),
        ("input('Ready: ')", "waiting", "waits for input before it has printed what the game"),
        ("input('50? ')", "failed", "ends before it has printed"),
        ("input('50? '); 1 / 0", "crashed", 'After "lower" was typed, your program crashed'),
        ("input('50? ')\nwhile True: pass", "timeout", "is stuck in the loop"),
        ("while True: print('no' * 999)", "output-limit", "printed far more"),
        ("while True: input('37? ')", "waiting", "when there is nothing more to type"),
    ]:
        result = guessing.grade(source, pipes=pipes)
        assert (result.score, statuses(result)) == (0, [status])
        assert message in said(result)


def test_a_failure_shows_the_dialogue_and_not_the_script(guessing, tmp_path):
    done = cli(write(tmp_path / "a.py", "input('50? '); input('Well: ')"), "-e", guessing.path)
    assert "       50? lower\n     > Well:" in done.stdout
    assert 'A right program might print "Is it 25? "' in " ".join(done.stdout.split()).replace(
        '?"', '? "'
    )
    assert r"\d" not in done.stdout and "Typed" not in done.stdout


@linux_only
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(n, marks=needs(t))
        for n, t in zip(OTHER_LANGUAGES, ("cc", "javac", "node"), strict=True)
    ],
)
def test_other_languages(guessing, name):
    assert guessing.grade(OTHER_LANGUAGES[name], name).full_marks
    if name == "work.js":
        slow = OTHER_LANGUAGES[name].replace(
            "ask(low, guess - 1)", "setTimeout(ask, 100, low, guess - 1)"
        )
        assert guessing.grade(slow, name).full_marks
    if name == "work.c":
        assert "0 is not between" in said(
            guessing.grade(OTHER_LANGUAGES[name].replace("'h'", "'x'"), name)
        )
        with pytest.raises(GraderError, match="without --pipes"):
            guessing.grade(OTHER_LANGUAGES[name], name, pipes=True)


def test_the_object_is_pexpect_s_own_and_needs_no_clock(scripted):
    made = scripted(
        r"""
        assert isinstance(p, pexpect.spawnbase.SpawnBase)
        print("this goes nowhere")
        assert p.expect(["never", pexpect.EOF, pexpect.TIMEOUT], timeout=3600) == 2
        assert p.before == "Word: " and p.isalive()
        p.expect_exact("Word: ", timeout=0)
        p.send("é")
        p.sendline("b")
        assert p.expect(["never", r"(é.)+\r\n"], timeout=0) == 1 and p.match[1] == "éb"
        p.expect(pexpect.EOF)
        p.close()
        assert p.exitstatus == 0
        """
    )
    assert made.grade(ECHO + "input('Press Enter')").full_marks
    assert "when it should not" in said(made.grade(ECHO + "input(); input()"))


def test_the_end_of_input_and_lines_sent_ahead(scripted):
    total = "import sys\nprint(sum(map(int, sys.stdin)))"
    made = scripted("p.sendline(2); p.sendline('3'); p.sendeof()\nreturn p.read() == '5\\n'", total)
    assert made.grade(total).full_marks
    assert "rules of the game" in said(made.grade(total.replace("sum", "max")))
    assert made.suite.cases[0].golden.screen() == "2\n3\n5\n"


def test_a_program_may_go_on_waiting_if_the_reference_does(scripted):
    endless = f"while True: {ECHO}"
    made = scripted("p.sendline('a'); p.expect('aa')", endless)
    assert subcommand("build", "-e", made.path).returncode == 0  # Through the stored form.
    assert [statuses(made.grade(source)) for source in (endless, ECHO)] == [["passed"]] * 2


def test_random_is_seeded_by_the_case_and_is_not_the_program_s(exercise):
    script = "import random\ndef go(p):\n    p.sendline(random.random())\n    p.expect('False')"
    solution = "import random\nprint(input() == str(random.random()))"
    cases = "cases: [{player: p.py, seed: 1}, {player: p.py, seed: 2}, {player: p.py, seed: 1}]"
    first, second, third = (
        c.golden.typed for c in exercise(cases, solution, p_py=script).suite.cases
    )
    assert first == third != second


def test_whose_fault_an_exception_is(scripted):
    made = scripted("if int(p.read()) == 2: int('slip')", "print(1)")
    assert 'prints "abc" where the game needs a number' in said(made.grade("print('abc')"))
    assert "needs a number" in said(made.grade("print('9' * 5000 + 'x')"))
    assert statuses(made.grade("print(2); 1 / 0")) == ["crashed"]
    with pytest.raises(ExerciseError, match=r"p\.py, line 3, raised ValueError: .*slip"):
        made.grade("print(2)")
    hidden = scripted("{'1': 1}[p.read().strip()]", "print(1)", ", hidden: true")
    with pytest.raises(ExerciseError, match=r"a hidden case: p\.py, line 3, raised KeyError\.$"):
        hidden.grade("print('abc')")


def test_any_printed_text_that_is_no_number_is_traced_to_the_program():
    chance = random.Random(0)
    for _ in range(500):
        text = "x" + "".join(
            chance.choices("ab1 '\"\\\n\0é\u200b\U000e0001", k=chance.choice((3, 300)))
        )
        for convert in (int, float):
            with pytest.raises(ValueError, match=r"invalid|could not") as raised:
                convert(text)
            quoted = _misread_number(raised.value, f"So: {text}")
            assert quoted and text.startswith(quoted)
            assert _misread_number(raised.value, "other") is None


def test_nothing_hangs(scripted, monkeypatch):
    made = scripted(
        """
        while (line := p.readline()) != "done\\n":
            if line == "slow\\n": re.match("(a+)+b", "a" * 99)
            if line: p.sendline("more")
        """,
        "print('done')",
        ", limits: {output: 100000}",
    )
    assert "ends before" in said(made.grade("print('other')"))
    assert "still not over after 1,000 lines" in said(made.grade("while True: input('again\\n')"))
    with monkeypatch.context() as patch:
        patch.setattr(player_process, "SECONDS_PER_GAME", 0.3)
        with pytest.raises(ExerciseError, match=r"p\.py, line 5, was still running"):
            made.grade("print('slow')")
    assert made.grade("print('done')").full_marks


def test_the_script_s_time_is_not_the_program_s(scripted):
    body = "import time\np.expect('Word'); time.sleep(0.5); p.sendline('a'); p.expect('aa')"
    made = scripted(body, keys=", limits: {cpu: 0.2, sleep: 0.2}")
    assert made.grade(ECHO, pipes=True).full_marks


@linux_only
def test_where_the_kernel_does_not_show_reads(scripted, monkeypatch):
    raw = "import os, time\nos.write(1, b'a'); time.sleep(0.15); os.write(1, b'b'); os.write(1, os.read(0, 9) * 2)"
    made = scripted("p.expect(pexpect.TIMEOUT); p.sendline(p.before); p.expect('ab\\nab')", raw)
    assert made.suite
    monkeypatch.setattr("grader.run.linux.procfs._READS", ())
    assert made.grade(raw).full_marks
    assert statuses(made.grade("import os\nos.read(0, 9); os.read(0, 9)")) == ["waiting"]


@pytest.mark.parametrize(
    ("script", "keys", "message"),
    [
        ("import pexpect\nchild = pexpect.spawn('x')", "", "must define `def play(program):`"),
        ("def play(p:", "", "line 1 of p.py is not valid Python"),
        ("def play(p): pass", ", input: [1]", "a parameter for each line of `input`"),
        ("def play(p, n: int): pass", ", input: [x]", "needs a number for `n`"),
        ("def play(p): return 3", "", "must return nothing, True, False or a message"),
        ("def play(p): p.expect('Name')", "", "fails its player. It waits for input before it has printed what matches `Name`"),
        ("def play(p): return 'No.'", "", "The reference fails its player. No."),
        ("def play(p): open('a' + '.txt')", "", "only those files beside it"),
        ("import os\ndef play(p): os._exit(0)", "", "ended suddenly"),
        ("def play(p): pass", ", raises: KeyError", "`raises` does not go with `player`"),
    ],
)  # fmt: skip
def test_a_bad_script_gets_one_message(exercise, script, keys, message):
    made = exercise(f"cases: [{{player: p.py{keys}}}]", ECHO, p_py=script)
    with pytest.raises(ExerciseError) as raised:
        assert made.suite
    assert message in str(raised.value)


def test_only_a_public_script_reaches_a_kit_and_it_brings_its_files(exercise, tmp_path):
    cases = "advice: false\ncases: [{player: open.py, public: true}, {player: closed.py}]"
    script = "import helper\ndef play(p): p.sendline(helper.WORD); p.expect('catcat')"
    made = exercise(
        cases,
        ECHO,
        open_py=script,
        helper_py="WORD = open('word.txt').read()",
        word_txt="cat",
        closed_py="def play(p): p.sendline('zebra'); p.expect('zebrazebra')",
    )
    assert subcommand("kit", "-e", made.path, "--out", tmp_path / "kit").returncode == 0
    assert not any(b"zebra" in p.read_bytes() for p in (tmp_path / "kit").rglob("*") if p.is_file())
    for source, status in ((ECHO, 0), ("input()", 1)):
        write(tmp_path / "kit/solution.py", source)
        done = run([sys.executable, "-S", "check.py"], cwd=tmp_path / "kit")
        assert done.returncode == status, done.stdout + done.stderr
    assert "what matches `catcat`" in " ".join(done.stdout.split())
    write(made.folder / "word.txt", "dog")
    assert "fails its player" in subcommand("build", "-e", made.path).stderr
    write(made.folder / "open.py", "def play(p): open('solution.py')")
    assert (
        "solution.py is the reference itself"
        in subcommand("kit", "-e", made.path, "--out", tmp_path / "k").stderr
    )


def test_what_a_script_reads_elsewhere_counts_for_reuse(scripted, tmp_path):
    words = write(tmp_path / "words.txt", "a")
    assert used_by_checkers(scripted("import own", own_py="import math").suite, []) == set()
    assert used_by_checkers(scripted(f"open({str(words)!r})").suite, []) == {str(words)}
    assert used_by_checkers(scripted("import own", own_py="import os").suite, []) is None
    assert used_by_checkers(scripted("if False: pexpect.run('engine')").suite, []) is None


def test_a_class(guessing, tmp_path):
    for name, source in {"a": GUESSER, "b": "input('1? ')", "c": GUESSER + "#"}.items():
        write(tmp_path / f"class/{name}.py", source)
    done = cli(
        "class", tmp_path / "class", "-e", guessing.path, "--out", tmp_path / "out", "--jobs", 2
    )
    assert done.returncode == 0, done.stderr
    rows = csv.DictReader((tmp_path / "out/gradebook.csv").read_text("utf-8-sig").splitlines())
    assert [float(row["score"]) for row in rows] == [100, 0, 100]


@linux_only
def test_the_audit_offers_a_game_that_exposes_a_lucky_program(exercise, tmp_path):
    script = "def play(p, word): p.sendline(word); p.expect(word * 2)"
    made = exercise(
        "cases: [{player: guess.py, each: {n: [37, 50]}, input: [$n]}]", ECHO, guess_py=script
    )
    write(tmp_path / "class/lucky.py", "input(); print(3737, 5050)")
    done = cli("audit", "-e", made.path, tmp_path / "class")
    assert 'FAIL lucky differs from the reference on {player: "guess.py", input: ["' in done.stdout
