reference: dates.py
cases:
  - tests: test_dates.py
  - {tests: "test_dates.py::*centur*", hidden: true, weight: 2}
