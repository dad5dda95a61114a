"""Choose a move by looking a few moves ahead, in any game that games.py describes."""

from typing import Any

from games import Game


def minimax_value(game: Game, state: Any, depth: int) -> int:
    """Return the score that best play by both sides reaches within `depth` moves."""
    # BEGIN SOLUTION
    moves = game.moves(state)
    if depth == 0 or not moves:
        return game.score(state)
    values = [minimax_value(game, game.after(state, move), depth - 1) for move in moves]
    # Ask the game whose turn it is: in Kalah a player can move twice in a row.
    return max(values) if game.max_to_move(state) else min(values)
    # END SOLUTION


def best_move(game: Game, state: Any, depth: int) -> int | None:
    """Return a move that reaches that score, or None if the game is over. `depth` is 1 or more."""
    # BEGIN SOLUTION
    best = best_moves(game, state, depth)
    return best[0] if best else None
    # END SOLUTION


# BEGIN HIDDEN
def best_moves(game: Game, state: Any, depth: int) -> list[int]:
    """Every move that is best."""
    target = minimax_value(game, state, depth)
    return [
        move
        for move in game.moves(state)
        if minimax_value(game, game.after(state, move), depth - 1) == target
    ]


# END HIDDEN
