"""An autograder and exercise kit. `grader.grading.grade` is the way through it."""

__version__ = "0.1.0"
