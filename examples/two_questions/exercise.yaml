questions:
  a:
    points: 30
    reference: celsius.py
    cases: [{input: [212]}, {input: [100]}, {input: [-40]}]
  b:
    points: 70
    reference: digits.py
    cases: [{call: digit_sum(7)}, {call: digit_sum(1204)}, {call: digit_sum(0)}]
