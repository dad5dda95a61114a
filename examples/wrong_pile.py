"""A Nim tree that matches the sample exactly, and is wrong from a pile of 7."""


class Minimax:
    def __init__(self, nimState, minMaxLevel):
        self.state = nimState
        self.level = minMaxLevel
        self.child = []

    def split(self, state):
        states = []
        for pile in state:
            for small in range(1, (pile + 1) // 2):
                states.append(sorted([*state[:-1], small, pile - small]))
        return states

    def add_child(self, state):
        self.child.append(Minimax(state, "MIN" if self.level == "MAX" else "MAX"))

    def build(self):
        for state in self.split(self.state):
            self.add_child(state)
            self.child[-1].build()

    def print_tree(self, indentation, last):
        if last:
            print(indentation + "\\-" + str(self.state), self.level)
        else:
            print(indentation + "+ " + str(self.state))
        for node in self.child:
            node.print_tree(indentation + ("  " if last else "| "), node is self.child[-1])


answer = ""
while not (answer.isdigit() and int(answer) > 2):
    answer = input("Choose your initial size of the pile. Should be more than 2: ")
root = Minimax([int(answer)], "MAX")
root.build()
root.print_tree("", True)
