"""Plays Nim against play_nim.py, and objects as soon as the program throws a win away.

It knows the game by Bouton's rule, and so gives nothing of minimax away.
"""

import functools
import operator
import random
import re


def play(program, start):
    piles = sizes_in(start)
    while piles:
        gives_up = program.expect([r"I leave \[([\d, ]*)\]\.\n", r"I give up\.\n"])
        assert not gives_up, f"best_move gives None at {piles}, but the game is not over."
        left = sizes_in(program.match[1])
        assert left in reachable(piles), f"No move leads from {piles} to {left}."
        if is_won(piles) and is_won(left):
            return f"From {piles} your program can win, but it leaves {left}, and then it cannot."
        if not left:
            break
        # The player leaves a win open where it can, to see whether the program finds it.
        choices = reachable(left)
        slips = [after for after in choices if after and is_won(after)]
        piles = random.choice(slips or choices)
        program.expect_exact("What do you leave?")
        program.sendline(" ".join(map(str, piles)) or "0")
    return None


def sizes_in(text):
    return sorted(map(int, re.findall(r"\d+", text)))


def reachable(piles):
    """Return the piles that each move leaves."""
    return [
        sorted(size for size in (*piles[:at], left, *piles[at + 1 :]) if size)
        for at, pile in enumerate(piles)
        for left in range(pile)
    ]


def is_won(piles):
    """Return whether the player on turn can win."""
    if all(size == 1 for size in piles):
        return len(piles) % 2 == 0
    return functools.reduce(operator.xor, piles) != 0
