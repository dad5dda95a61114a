"""Solve Nim, where a move takes toothpicks from one pile and whoever takes the last one loses."""

PROMPT = "Enter the piles, separated by spaces: "


def moves(piles: list[int]) -> list[list[int]]:
    """Return the states that one move can reach: each sorted, each once, in ascending order.

    Empty piles are dropped. A move must leave at least one toothpick.
    """
    # BEGIN SOLUTION
    states = []
    for index, pile in enumerate(piles):
        for left in range(pile):
            after = [*piles[:index], left, *piles[index + 1 :]]
            state = sorted(size for size in after if size)
            if state and state not in states:
                states.append(state)
    return sorted(states)
    # END SOLUTION


class Node:
    """A state, with the scored tree of all the play that can follow it."""

    def __init__(self, piles: list[int], level: str) -> None:
        """Build the children, then set `value`: 1 if MAX wins from here, and 0 if MIN does."""
        self.piles = piles
        self.level = level
        # BEGIN SOLUTION
        below = "MIN" if level == "MAX" else "MAX"
        self.children = [Node(state, below) for state in moves(piles)]
        values = [child.value for child in self.children]
        # With no move left, the player on turn must take the last toothpick, and loses.
        self.value: int = max(values, default=0) if level == "MAX" else min(values, default=1)
        # END SOLUTION

    def depth(self) -> int:
        """Return the number of moves in the longest game from here."""
        # BEGIN SOLUTION
        return max((1 + child.depth() for child in self.children), default=0)
        # END SOLUTION

    def print_tree(self, indentation: str, last: bool) -> None:
        """Print this node and all below it. `last` says that it is its parent's last child."""
        # BEGIN SOLUTION
        connector, more = ("\\-", "  ") if last else ("+ ", "| ")
        print(f"{indentation}{connector}{self.piles} {self.level} {self.value}")
        for child in self.children:
            child.print_tree(indentation + more, child is self.children[-1])
        # END SOLUTION


def ask_piles() -> list[int]:
    """Ask with PROMPT until the answer is one or more whole numbers above 0. Return them sorted."""
    # BEGIN SOLUTION
    while True:
        try:
            piles = [int(word) for word in input(PROMPT).split()]
        except ValueError:
            continue
        if piles and min(piles) > 0:
            return sorted(piles)
    # END SOLUTION


def main() -> None:
    """Ask for the piles, then print the tree, the best move and the depth."""
    # BEGIN SOLUTION
    root = Node(ask_piles(), "MAX")
    root.print_tree("", True)
    winning = [child.piles for child in root.children if child.value == 1]
    print("Best move:", winning[0] if winning else "none")
    print("Depth:", root.depth())
    # END SOLUTION


if __name__ == "__main__":
    main()
