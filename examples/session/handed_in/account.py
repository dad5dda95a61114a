class Account:
    def __init__(self, name):
        self.name, self.balance = name, 0

    def pay_in(self, amount):
        self.balance += amount

    def take_out(self, amount):
        self.balance -= amount
        if self.balance < 0:
            raise ValueError("not enough money")
        return self.balance
