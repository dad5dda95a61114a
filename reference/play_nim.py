"""Play Nim against your own best_move: python play_nim.py. This file is given: do not change it.

A move takes one or more toothpicks from one pile. Whoever takes the very last one loses.
"""

from collections.abc import Callable

NimState = tuple[tuple[int, ...], bool]


class Nim:
    """A state is (piles, max_to_move). It has the same four methods as the games in games.py.

    The toothpicks are numbered from 0, pile after pile. A move is one of them: it is taken, along
    with those after it in its pile.
    """

    def moves(self, state: NimState) -> list[int]:
        return list(range(sum(state[0])))

    def after(self, state: NimState, move: int) -> NimState:
        piles, is_max = state
        if move not in self.moves(state):
            raise ValueError(f"{move!r} is not one of the moves {self.moves(state)}")
        at, left = 0, int(move)
        while left >= piles[at]:
            at, left = at + 1, left - piles[at]
        sizes = (*piles[:at], left, *piles[at + 1 :])
        return tuple(sorted(size for size in sizes if size)), not is_max

    def max_to_move(self, state: NimState) -> bool:
        return state[1]

    def score(self, state: NimState) -> int:
        """1 if MIN has taken the last toothpick, -1 if MAX has, and otherwise 0."""
        piles, is_max = state
        if piles:
            return 0
        return 1 if is_max else -1


NIM = Nim()


def play_nim(best_move: Callable[[Nim, NimState, int], int | None], piles: list[int]) -> None:
    """Play one game against the person at the keyboard. `best_move` is MAX, and moves first."""
    state = tuple(sorted(piles)), True
    print(f"The piles are {list(state[0])}.")
    while state[0]:
        if not NIM.max_to_move(state):
            state = ask_move(state)
        elif (move := best_move(NIM, state, sum(state[0]))) is None:
            print("I give up.")
            return
        else:
            state = NIM.after(state, move)
            print(f"I leave {list(state[0])}.")
    print("I win." if NIM.score(state) == 1 else "You win.")


def ask_move(state: NimState) -> NimState:
    """Ask for the piles that the person leaves, such as `1 2`, until one move can reach them."""
    while True:
        words = input("What do you leave? ").replace(",", " ").split()
        for move in NIM.moves(state):
            after = NIM.after(state, move)
            if sorted(map(str, after[0])) == sorted(word for word in words if word != "0"):
                return after
        print("Take from one pile, and type the sizes that are left. Type 0 for none.")


if __name__ == "__main__":
    import lookahead

    play_nim(lookahead.best_move, [1, 2, 2])
