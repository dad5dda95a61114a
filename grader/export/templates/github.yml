# Feedback on the public cases. Your instructor grades from a separate copy.
name: Check
on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
@libraries@      - name: Check the exercise
        run: python3 check.py . --all --format github
