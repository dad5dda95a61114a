"""Choose a move by looking a few moves ahead, in any game that games.py describes."""

from typing import Any

from games import Game


def minimax_value(game: Game, state: Any, depth: int) -> int:
    """Return the score that best play by both sides reaches within `depth` moves."""
    raise NotImplementedError  # Replace this line with your code.


def best_move(game: Game, state: Any, depth: int) -> int | None:
    """Return a move that reaches that score, or None if the game is over. `depth` is 1 or more."""
    raise NotImplementedError  # Replace this line with your code.
