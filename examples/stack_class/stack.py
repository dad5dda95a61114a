class Stack:
    """Last in, first out. `pop` raises IndexError when the stack is empty."""

    def __init__(self):
        # BEGIN SOLUTION
        self.items = []
        # END SOLUTION

    def push(self, item):
        # BEGIN SOLUTION
        self.items.append(item)
        # END SOLUTION

    def pop(self):
        # BEGIN SOLUTION
        return self.items.pop()
        # END SOLUTION

    def __len__(self):
        # BEGIN SOLUTION
        return len(self.items)
        # END SOLUTION
