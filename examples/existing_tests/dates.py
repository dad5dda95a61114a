def is_leap(year):
    """Return whether a year has a 29th of February."""
    # BEGIN SOLUTION
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    # END SOLUTION
