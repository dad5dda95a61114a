def digit_sum(number):
    """Return the sum of the digits of a whole number that is not negative."""
    # BEGIN SOLUTION
    return sum(int(digit) for digit in str(number))
    # END SOLUTION
