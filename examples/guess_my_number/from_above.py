guess, step = 64, 32
while (answer := input(f"{min(guess, 100)}? ")) != "yes":
    guess += step if answer == "higher" else -step
    step //= 2
