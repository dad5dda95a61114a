"""The other two bundled exercises, against figures that do not come from their references."""

import functools
import itertools
import runpy
import sys

import pytest
from support import ROOT, graded_in, lost, python_program, run

from grader.exercise.locate import locate
from grader.golden import current_suite

GAMES = runpy.run_path(str(ROOT / "reference/games.py"))
SOLVER = runpy.run_path(str(ROOT / "reference/nim_solver.py"))


def graded(name, source):
    return graded_in(current_suite(locate(name)), python_program(source, "work.py"))


def nodes(node):
    return [node, *(below for child in node.children for below in nodes(child))]


@pytest.mark.parametrize(
    ("piles", "figures"),
    [
        ([1, 2, 2], (1, 28, 12, 4, [[2, 2]])),
        ([1, 1, 1], (0, 3, 1, 2, [])),
        ([1, 2, 3], (0, 129, 58, 5, [])),
        ([1, 3, 5], (1, 3582, 1669, 8, [[1, 2, 3]])),
    ],
)
def test_solver_figures(piles, figures):
    root = SOLVER["Node"](piles, "MAX")
    leaves = sum(not node.children for node in nodes(root))
    winning = [child.piles for child in root.children if child.value]
    assert (root.value, len(nodes(root)), leaves, root.depth(), winning) == figures


def test_solver_sample():
    assert (ROOT / "cases/nim-solver.golden/piles-1-2.txt").read_text() == (
        "Enter the piles, separated by spaces: 1 2\n\\-[1, 2] MAX 1\n  + [1] MIN 1\n"
        "  + [1, 1] MIN 0\n  | \\-[1] MAX 0\n  \\-[2] MIN 0\n    \\-[1] MAX 0\n"
        "Best move: [1]\nDepth: 2\n"
    )


def test_every_winning_move_is_recorded():
    for case in current_suite(locate("nim-solver")).cases:
        root = SOLVER["Node"](sorted(map(int, case.inputs.lines[-1].split())), "MAX")
        winning = {f"Best move: {child.piles}" for child in root.children if child.value}
        recorded = {golden.screen().splitlines()[-2] for golden in case.accepted()}
        assert recorded == (winning or {"Best move: none"})


def test_solver_in_another_style():
    source = (ROOT / "reference/nim_solver.py").read_text()
    source = source.replace('"| "', '"|   "').replace("MAX", "Max").replace("MIN", "Min")
    assert graded("nim-solver", source.replace("winning[0]", "winning[-1]")).full_marks
    assert lost(graded("nim-solver", source.replace(" {self.value}", ""))) == {"values"}
    assert lost(graded("nim-solver", source.replace(" {self.level}", ""))) == {"levels"}


def test_tic_tac_toe_figures():
    game = GAMES["TIC_TAC_TOE"]

    @functools.cache
    def count(state):
        below = [count(game.after(state, move)) for move in game.moves(state)]
        best = max if game.max_to_move(state) else min
        value = best((row[2] for row in below), default=game.score(state))
        return 1 + sum(row[0] for row in below), sum(row[1] for row in below) or 1, value

    assert count(game.START) == (549946, 255168, 0)


def test_kalah_rules():
    game = GAMES["KALAH"]
    assert game.after(game.START, 2) == ((4, 4, 0, 5, 5, 5, 1, 4, 4, 4, 4, 4, 4, 0), True)
    assert game.after(((1, 0, 2, 0, 1, 3, 1, 0), True), 0) == ((0, 0, 2, 4, 1, 0, 1, 0), False)


def test_lookahead_accepts_pruning_and_the_last_of_equal_moves():
    source = """
def minimax_value(game, state, depth, low=-999, high=999):
    if not depth or not game.moves(state):
        return game.score(state)
    for move in game.moves(state):
        value = minimax_value(game, game.after(state, move), depth - 1, low, high)
        low, high = (max(low, value), high) if game.max_to_move(state) else (low, min(high, value))
        if low >= high:
            break
    return low if game.max_to_move(state) else high

def best_move(game, state, depth):
    value = lambda move: minimax_value(game, game.after(state, move), depth - 1)
    return (max if game.max_to_move(state) else min)(game.moves(state)[::-1], key=value, default=None)
"""
    assert graded("lookahead", source).full_marks


def test_nim_agrees_with_the_solver_and_with_the_player():
    nim = runpy.run_path(str(ROOT / "reference/play_nim.py"))["NIM"]
    player = runpy.run_path(str(ROOT / "cases/nim_player.py"))

    @functools.cache
    def value(state):
        values = [value(nim.after(state, move)) for move in nim.moves(state)]
        return (max if nim.max_to_move(state) else min)(values, default=nim.score(state))

    for piles in itertools.combinations_with_replacement((1, 2, 3), 3):
        state, root = (piles, True), SOLVER["Node"](list(piles), "MAX")
        assert (value(state) == 1) == (root.value == 1) == player["is_won"](piles)
        afters = [list(nim.after(state, move)[0]) for move in nim.moves(state)]
        assert afters == player["reachable"](piles)


def test_a_search_that_stops_short_loses_at_nim():
    source = (ROOT / "reference/lookahead.py").read_text()
    result = graded(
        "lookahead",
        source.replace("= best_moves(game, state, depth)", "= best_moves(game, state, 1)"),
    )
    assert any("your program can win" in case.message for case in result.cases)


def test_a_person_can_play_nim_against_the_reference():
    done = run([sys.executable, "-B", ROOT / "reference/play_nim.py"], input="3\n1 2\n0\n")
    assert done.stdout.startswith(
        "The piles are [1, 2, 2].\nI leave [2, 2].\nWhat do you leave? Take"
    )
    assert done.stdout.endswith("I leave [1].\nWhat do you leave? I win.\n")
