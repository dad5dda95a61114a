reference: power.py
rules: [must be recursive, no pow]
compare: {tolerance: 0.000001}
cases:
  - call: power(0, -1)
    raises: ZeroDivisionError
  - call: power($base, $exponent)
    generate: {base: "floats(0.5, 3)", exponent: "integers(-4, 9)"}
