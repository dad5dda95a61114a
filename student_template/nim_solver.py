"""Solve Nim, where a move takes toothpicks from one pile and whoever takes the last one loses."""

PROMPT = "Enter the piles, separated by spaces: "


def moves(piles: list[int]) -> list[list[int]]:
    """Return the states that one move can reach: each sorted, each once, in ascending order.

    Empty piles are dropped. A move must leave at least one toothpick.
    """
    raise NotImplementedError  # Replace this line with your code.


class Node:
    """A state, with the scored tree of all the play that can follow it."""

    def __init__(self, piles: list[int], level: str) -> None:
        """Build the children, then set `value`: 1 if MAX wins from here, and 0 if MIN does."""
        self.piles = piles
        self.level = level
        raise NotImplementedError  # Replace this line with your code.

    def depth(self) -> int:
        """Return the number of moves in the longest game from here."""
        raise NotImplementedError  # Replace this line with your code.

    def print_tree(self, indentation: str, last: bool) -> None:
        """Print this node and all below it. `last` says that it is its parent's last child."""
        raise NotImplementedError  # Replace this line with your code.


def ask_piles() -> list[int]:
    """Ask with PROMPT until the answer is one or more whole numbers above 0. Return them sorted."""
    raise NotImplementedError  # Replace this line with your code.


def main() -> None:
    """Ask for the piles, then print the tree, the best move and the depth."""
    raise NotImplementedError  # Replace this line with your code.


if __name__ == "__main__":
    main()
