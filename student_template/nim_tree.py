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
        raise NotImplementedError  # Replace this line with your code.

    def add_child(self, state: list[int]) -> None:
        """Append a new node for `state` to `self.child`. Its level is the opposite of ours."""
        raise NotImplementedError  # Replace this line with your code.

    def build(self) -> None:
        """Add a child for every move from this node, and build each child in turn."""
        raise NotImplementedError  # Replace this line with your code.

    def print_tree(self, indentation: str, last: bool) -> None:
        """Print this node and all below it. `last` says that it is its parent's last child."""
        raise NotImplementedError  # Replace this line with your code.


def ask_size() -> int:
    """Ask with PROMPT until the answer is a whole number above 2, and return that number."""
    raise NotImplementedError  # Replace this line with your code.


def main() -> None:
    """Ask for the size, build the tree from a root at level "MAX", and print it."""
    raise NotImplementedError  # Replace this line with your code.


if __name__ == "__main__":
    main()
