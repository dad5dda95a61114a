import turtle


def polygon(pen, sides, length):
    for _ in range(sides - 1):
        pen.forward(length)
        pen.left(360 / sides)


polygon(turtle.Turtle(), 6, 100)
turtle.done()
