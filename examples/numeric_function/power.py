def power(base, exponent):
    """Return `base` to the whole number `exponent`."""
    # BEGIN SOLUTION
    if exponent < 0:
        return 1 / power(base, -exponent)
    return base * power(base, exponent - 1) if exponent else 1
    # END SOLUTION
