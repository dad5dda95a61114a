"""Ask for a height from 1 to 8, and print a pyramid of that height."""

# BEGIN SOLUTION
height = 0
while not 1 <= height <= 8:
    answer = input("Height: ")
    height = int(answer) if answer.isdigit() else 0
for row in range(1, height + 1):
    print(" " * (height - row) + "#" * row)
# END SOLUTION
