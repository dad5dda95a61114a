"""The code that shares a process with programs. It never holds an answer.

It imports as little as it can, and nothing once a program has started: each module makes every
fork slower, and a student's file may have any module's name.
"""

# Printed before each read of the keyboard, so its place among the output is exact. A program
# that prints it gains nothing that calling input() would not give it.
WAITING = b"\x1b_waiting\x1b\\"

USER_NAME = "student"  # What every program is told, whoever runs it.
# User ids from here on are far above real accounts, and each belongs to one fork server alone.
FIRST_SPARE_USER = 1 << 30

# Slow to import, common in first courses, and without effects that a fork would carry over.
# `decimal` has one: its C part ties itself for good to the `numbers` that is loaded with it.
WARM_MODULES = (
    "abc", "bisect", "collections", "copy", "dataclasses", "enum", "functools", "heapq",
    "itertools", "json", "math", "operator", "random", "re", "string", "typing",
)  # fmt: skip
