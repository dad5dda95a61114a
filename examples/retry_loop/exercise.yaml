reference: pyramid.py
cases:
  - input: [abc, 0, 9, 2]
  - input: [$height]
    generate: {height: "integers(1, 8)"}
