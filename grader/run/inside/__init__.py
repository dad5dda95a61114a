"""The code that shares a process with programs. It never holds an answer.

It imports as little as it can, and nothing once a program has started: each module makes every
fork slower, and a student's file may have any module's name.
"""

# Printed before each read of the keyboard, so its place among the output is exact. A program
# that prints it gains nothing that calling input() would not give it.
WAITING = b"\x1b_waiting\x1b\\"

NEXT_STEP = "\x1b_step\x1b\\"  # Printed after each step of a session.
SUBJECT_FILE = "<subject>"  # The file name in the code that a student's own tests are run on.
FAILED_TO_START = b"\xff\xff\xff\xff"  # Begins the report of a child that could not run its job.

# How a batch ends:
BATCH_FULL = "full"  # It has made all of its runs, or as many as it has room for.
BATCH_CUT = "cut"  # The next run must be made alone.
BATCH_UNREAD = "unread"  # The program does not compile, so one report stands for every run.
BATCH_VOID = "void"  # Every run must be made alone: the program keeps state or cannot be watched.

USER_NAME = "student"  # What every program is told, whoever runs it.
# User ids from here on are far above real accounts, and each belongs to one fork server alone.
FIRST_SPARE_USER = 1 << 30

# Where the reference imports one of these, it is loaded before a program's time starts.
# They print nothing, write nothing and start no thread as they load.
LIBRARIES = (
    "datascience", "matplotlib", "networkx", "numpy", "pandas", "scipy", "seaborn", "sklearn",
    "sympy",
)  # fmt: skip

# Slow to import, common in first courses, and without effects that a fork would carry over.
# `decimal` has one: its C part ties itself for good to the `numbers` that is loaded with it.
WARM_MODULES = (
    "abc", "bisect", "collections", "copy", "dataclasses", "enum", "functools", "heapq",
    "itertools", "json", "math", "operator", "random", "re", "string", "typing",
)  # fmt: skip
