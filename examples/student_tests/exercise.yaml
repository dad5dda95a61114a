reference: postage.py
cases:
  - student_tests: test_postage.py
    count: 3
mistakes:
  accept a weight of nothing:
    hint: A letter weighs something.
    edit: {"grams <= 0": "grams < 0"}
