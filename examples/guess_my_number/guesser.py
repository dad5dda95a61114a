print("Think of a number from 1 to 100.")
low, high = 1, 100
while True:
    guess = (low + high) // 2
    answer = input(f"Is it {guess}? ")
    if answer == "yes":
        break
    if answer == "higher":
        low = guess + 1
    else:
        high = guess - 1
