reference: largest.c
cases:
  - input: []
  - input: [3, -7, 12 5]
  - input: [$numbers]
    generate: {numbers: "lists(integers(-99, 99), min_size=1, max_size=6)"}
    count: 8
