reference: polygon.py
setup: import turtle
cases:
  - name: $sides sides of $length
    call: turtle.clearscreen(); polygon(turtle.Turtle(), $sides, $length); turtle.drawn_lines()
    each: {sides: [3, 7], length: [50, 80]}
