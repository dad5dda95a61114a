"""Shows steps as they look at Python's prompt."""

import re

from grader.compare.values.display import show
from grader.compare.words import plain_lines
from grader.model.transcript import Transcript


def as_typed(code: str) -> list[str]:
    """Return a statement with a prompt before each of its lines."""
    return [("... " if at else ">>> ") + line for at, line in enumerate(code.splitlines())]


def statements_as_typed(code: str) -> list[str]:
    """Return any number of statements with their prompts. An indented line continues one."""
    continues = re.compile(r"[\s)\]}]|(?:else|elif|except|finally)\b").match
    return [("... " if continues(line) else ">>> ") + line for line in code.splitlines()]


def shown_step(step: Transcript) -> list[str]:
    """Return a step of a session: what is typed, what it prints, and its value or its error."""
    lines = [*as_typed(step.call), *plain_lines(step.output)]
    if step.arguments:  # In a step, this holds the object's own `repr`.
        lines += str(step.arguments[0].value.root).splitlines()
    elif step.value and step.value.root is not None:
        lines.append(show(step.value, step.value.root))
    return [*lines, step.crash.summary] if step.crash else lines
