class Cart:
    def __init__(self, prices):
        self.prices, self.items = prices, []

    def add(self, name, count):
        self.items.append((name, count))

    def total(self):
        """Return what all the items cost together."""
        # BEGIN SOLUTION
        return sum(self.prices[name] * count for name, count in self.items)
        # END SOLUTION
