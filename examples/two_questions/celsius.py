fahrenheit = float(input("Degrees Fahrenheit: "))
print(f"That is {(fahrenheit - 32) * 5 / 9:.1f} degrees Celsius.")
