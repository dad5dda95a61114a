"""Explains the crashes of code that calls into a program."""

from __future__ import annotations

import builtins
import re

from grader.model.transcript import Crash
from grader.model.verdict import Aspect, Cause, Finding

_NO_GLOBALS = "Check the spelling. Variables of your main program do not exist in this call."


def explained(name: str, crash: Crash, failed: Finding) -> Finding:
    """Reword a crash that comes from how the function was called, and not from what it does."""
    if crash.frames and crash.name == "NameError":
        return failed._replace(message=f"{failed.message} {_NO_GLOBALS}")
    if crash.frames or crash.name not in ("NameError", "AttributeError", "TypeError"):
        return failed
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
