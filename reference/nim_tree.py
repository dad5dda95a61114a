"""Print the minimax tree of Nim, where a move splits a pile into two unequal piles."""

PROMPT = "Choose your initial size of the pile. Should be more than 2: "


class Minimax:
    """A position in the game, and all the positions that can follow it."""

    def __init__(self, nimState: list[int], minMaxLevel: str) -> None:
        self.state = nimState
        self.level = minMaxLevel
        self.child: list[Minimax] = []

    def split(self, state: list[int]) -> list[list[int]]:
        """Return every state that one move can reach from `state`, each one sorted.

        For [6] that is [[1, 5], [2, 4]], and for [1, 5] it is [[1, 1, 4], [1, 2, 3]].
        """
        # BEGIN SOLUTION
        states = []
        for index, pile in enumerate(state):
            others = state[:index] + state[index + 1 :]
            # The smaller part stays below half, so the two parts are never equal.
            for smaller in range(1, (pile + 1) // 2):
                states.append(sorted([*others, smaller, pile - smaller]))
        return states
        # END SOLUTION

    def add_child(self, state: list[int]) -> None:
        """Append a new node for `state` to `self.child`. Its level is the opposite of ours."""
        # BEGIN SOLUTION
        level = "MIN" if self.level == "MAX" else "MAX"
        self.child.append(Minimax(state, level))
        # END SOLUTION

    def build(self) -> None:
        """Add a child for every move from this node, and build each child in turn."""
        # BEGIN SOLUTION
        for state in self.split(self.state):
            self.add_child(state)
        for node in self.child:
            node.build()
        # END SOLUTION

    def print_tree(self, indentation: str, last: bool) -> None:
        """Print this node and all below it. `last` says that it is its parent's last child."""
        # BEGIN SOLUTION
        if last:
            print(f"{indentation}\\-{self.state} {self.level}")
            indentation += "  "
        else:
            print(f"{indentation}+ {self.state}")
            indentation += "| "
        for node in self.child:
            node.print_tree(indentation, node is self.child[-1])
        # END SOLUTION


def ask_size() -> int:
    """Ask with PROMPT until the answer is a whole number above 2, and return that number."""
    # BEGIN SOLUTION
    while True:
        try:
            size = int(input(PROMPT))
        except ValueError:
            continue
        if size > 2:
            return size
    # END SOLUTION


def main() -> None:
    """Ask for the size, build the tree from a root at level "MAX", and print it."""
    # BEGIN SOLUTION
    root = Minimax([ask_size()], "MAX")
    root.build()
    root.print_tree("", True)
    # END SOLUTION


if __name__ == "__main__":
    main()
