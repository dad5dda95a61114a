"""Explains the crashes of code that calls into a program, and beginners' usual wrong values."""

import builtins
import re

from grader.compare.ending import as_sentence
from grader.model.transcript import Crash, Transcript
from grader.model.value import Value
from grader.model.verdict import Aspect, Cause, Finding

_NO_GLOBALS = (
    "Check its spelling and its capitals. If your main program sets it from input, it does not "
    "exist in this call: use a parameter."
)


def explained(name: str, crash: Crash, failed: Finding, *, should_raise: bool = False) -> Finding:
    """Reword a crash that comes from how the function was called, and not from what it does.

    With `should_raise`, the call's last statement is meant to raise something.
    """
    if crash.frames and crash.name == "NameError":
        return failed._replace(message=f"{failed.message} {_NO_GLOBALS}")
    is_deliberate = crash.frames and crash.frames[-1].source.startswith("raise ")
    if is_deliberate and not should_raise and all(f.function != "<module>" for f in crash.frames):
        message = (
            f"{name} should raise nothing here, but line {crash.frames[-1].line} raises "
            f"{as_sentence(crash.summary)}"
        )
        return failed._replace(message=message)
    if crash.frames or crash.name not in ("NameError", "AttributeError", "TypeError"):
        return failed
    # Python may add a guess of its own, which names something else.
    crash = crash._replace(message=crash.message.partition(". Did you ")[0])
    quoted = [] if crash.name == "TypeError" else re.findall(r"'(\w+)'", crash.message)[:2]
    missing = quoted[-1] if quoted else ""
    if (len(quoted) > 1 and hasattr(builtins, quoted[0])) or "NoneType" in quoted:
        message = f"{name} gets a value of the wrong type from your code ({crash.summary})."
    elif len(quoted) > 1 and "object" in crash.message:
        message = (
            f"{name} needs `{missing}` in the class `{quoted[0]}`. Check its name, and that "
            "it is inside the class."
        )
    elif missing:
        message = f"{name} needs `{missing}`, and your program has none. Check its name."
    else:
        message = f"{name} cannot be called as the assignment describes it ({crash.summary})."
    topic = f"{Cause.UNCALLABLE} {crash.message}"
    return Finding(Aspect.EVERY, Cause.UNCALLABLE, message, evidence=missing, topic=topic)


def with_likely_reason(wrong: Finding, golden: Transcript, run: Transcript) -> Finding:
    """Add to a wrong value that the call asks for input, or prints, where it should not."""
    if run.typed and not golden.typed:
        reason = "It asks for input, but should use only its parameters."
    elif run.value == Value() and run.output.strip() and not golden.output:
        reason = "It prints something. Printing a result is not the same as returning it."
    else:
        return wrong
    return wrong._replace(message=f"{wrong.message} {reason}")
