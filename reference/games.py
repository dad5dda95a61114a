"""The rules of two games. This file is given: use it, and do not change it.

States never change: a move gives a new one. MAX wants a high score, and MIN a low one.
"""

from typing import Any, Protocol


class Game(Protocol):
    def moves(self, state: Any) -> list[int]:
        """The legal moves. There are none once the game is over."""

    def after(self, state: Any, move: int) -> Any:
        """The state that a move leads to."""

    def max_to_move(self, state: Any) -> bool:
        """Whether it is MAX's turn."""

    def score(self, state: Any) -> int:
        """The result of a finished game, or an estimate for one that is not."""


class TicTacToe:
    """A state is nine characters, row by row, such as "X...O....". X is MAX, and moves first."""

    START = "........."
    LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))

    def moves(self, state: str) -> list[int]:
        return [] if self.score(state) else [at for at, mark in enumerate(state) if mark == "."]

    def after(self, state: str, move: int) -> str:
        if state[move] != ".":
            raise ValueError(f"square {move} is taken")
        return state[:move] + ("X" if self.max_to_move(state) else "O") + state[move + 1 :]

    def max_to_move(self, state: str) -> bool:
        return state.count("X") == state.count("O")

    def score(self, state: str) -> int:
        """1 if X has a line, -1 if O has, and otherwise 0."""
        for a, b, c in self.LINES:
            if state[a] == state[b] == state[c] != ".":
                return 1 if state[a] == "X" else -1
        return 0


KalahState = tuple[tuple[int, ...], bool]


class Kalah:
    """A state is (board, max_to_move). The board has MAX's pits and store, then MIN's.

    A move is the index of one of the mover's pits. Its seeds are sown one to a place, onwards,
    past the other player's store. A last seed in the mover's own store gives another move. A last
    seed in an empty pit of the mover's goes to the store, along with the seeds opposite, if there
    are any. Once either side is empty, each player keeps the seeds on their own side.
    """

    START: KalahState = ((4, 4, 4, 4, 4, 4, 0, 4, 4, 4, 4, 4, 4, 0), True)

    def moves(self, state: KalahState) -> list[int]:
        board, is_max = state
        own, other = ([p for p in self._pits(board, s) if board[p]] for s in (is_max, not is_max))
        return own if other else []

    def after(self, state: KalahState, move: int) -> KalahState:
        board, is_max = list(state[0]), state[1]
        pits = self._pits(state[0], is_max)
        if move not in pits or not board[move]:
            raise ValueError(f"pit {move} cannot be played")
        store, skipped = pits.stop, self._pits(state[0], not is_max).stop
        seeds, board[move], place = board[move], 0, move
        while seeds:
            place = (place + 1) % len(board)
            if place != skipped:
                board[place] += 1
                seeds -= 1
        opposite = len(board) - 2 - place
        if place in pits and board[place] == 1 and board[opposite]:
            board[store] += 1 + board[opposite]
            board[place] = board[opposite] = 0
        return tuple(board), is_max if place == store else not is_max

    def max_to_move(self, state: KalahState) -> bool:
        return state[1]

    def score(self, state: KalahState) -> int:
        """MAX's seeds less MIN's: those in the stores, or all of them once the game is over."""
        board, half = state[0], len(state[0]) // 2
        if self.moves(state):
            return board[half - 1] - board[-1]
        return sum(board[:half]) - sum(board[half:])

    def _pits(self, board: tuple[int, ...], of_max: bool) -> range:
        half = len(board) // 2
        return range(half - 1) if of_max else range(half, len(board) - 1)


TIC_TAC_TOE = TicTacToe()
KALAH = Kalah()
