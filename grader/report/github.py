"""GitHub Actions: the report in the log, annotations on the student's lines, and a job summary."""

import os
import re

from grader.languages.python import is_notebook
from grader.model.result import Result
from grader.report import View, text
from grader.report.inert import inert, shortened
from grader.report.problem_text import explanation

GRADED_EXITS_ZERO = False
_MOST_ANNOTATIONS = 10
_LONGEST_MESSAGE = 4096
_LONGEST_SUMMARY = 200_000  # Characters: under 1 MiB even at four bytes each.


def write(result: Result, view: View) -> str:
    """Return the text report and the annotations, and add to the job's summary."""
    lines = []
    for problem in result.problems[:_MOST_ANNOTATIONS]:
        finding = problem.finding
        place = {"file": finding.file or result.entry, "line": str(finding.line or 1)}
        for pointer in problem.pointers[:1]:
            place = {"file": pointer.file, "line": str(pointer.line)}
        if is_notebook(place["file"]):
            del place["line"]  # It would be a line of the JSON. The message names the cell.
        lines.append(_command("error", explanation(problem), title=problem.case, **place))
    lines.append(_command("notice", f"{result.score} / {result.max_score}", title="Score"))
    report = text.write(result, View())
    _summarise(f"Score: {result.score} / {result.max_score}", report)
    return report + "".join(lines)


def not_graded(message: str, max_score: float | None) -> str:
    """Return an error annotation, and add the message to the job's summary."""
    _summarise("Not graded", inert(message))
    return _command("error", inert(message), title="Not graded")


def code_block(body: str) -> str:
    """Return `body` as a Markdown code block, in a fence that nothing in it can close."""
    fence = "`" * max(3, max(map(len, re.findall("`+", body)), default=0) + 1)
    return f"{fence}text\n{body.rstrip()}\n{fence}"


def _summarise(heading: str, body: str) -> None:
    """Append to the job's summary, if this runs in GitHub Actions."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8") as summary:
            summary.write(f"## {heading}\n\n{code_block(shortened(body, _LONGEST_SUMMARY))}\n")


def _command(level: str, message: str, **properties: str) -> str:
    """Return a workflow command, escaped: "::error file=a.py,line=3::message"."""

    def escaped(value: str) -> str:
        return value.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    named = ",".join(
        f"{name}={escaped(inert(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{level} {named}::{escaped(shortened(message, _LONGEST_MESSAGE))}\n"
