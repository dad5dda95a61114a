def polygon(pen, sides, length):
    """Draw a regular polygon with the turtle `pen`, turning left."""
    # BEGIN SOLUTION
    for _ in range(sides):
        pen.forward(length)
        pen.left(360 / sides)
    # END SOLUTION
