class Account:
    def __init__(self, name):
        self.name, self.balance = name, 0

    def __repr__(self):
        return f"<{self.name}: {self.balance}>"

    def pay_in(self, amount):
        self.balance += amount

    def take_out(self, amount):
        """Return what is left. Raise ValueError if there is not enough."""
        # BEGIN SOLUTION
        if amount > self.balance:
            raise ValueError("not enough money")
        self.balance -= amount
        return self.balance
        # END SOLUTION
