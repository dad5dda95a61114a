def price_list(path):
    """Return the prices by name, from a file with lines such as "tea,3"."""
    # BEGIN SOLUTION
    with open(path) as file:
        rows = [line.split(",") for line in file]
    return {name: int(price) for name, price in rows}
    # END SOLUTION
