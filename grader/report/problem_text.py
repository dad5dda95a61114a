"""One problem in words: the input, the fault and the hint."""

from grader.model.result import Problem
from grader.report.inert import inert, visible
from grader.report.lines import GREEN, RED, WIDTH, YELLOW, Line, paragraph
lazy from grader.compare.steps import statements_as_typed

_MOST_INPUTS = 12  # Arguments or typed lines listed for one problem.
_LONGEST_INPUT = 30
_MOST_FILE_LINES = 6
_INDENT = "   "  # Of a problem under its heading.


def explanation(problem: Problem) -> str:
    """Return one problem as plain text, for the formats that carry a message."""
    lines = problem_lines(problem, with_hint=True)
    return inert("\n".join(line.text.removeprefix(_INDENT) for line in lines).strip("\n"))


def problem_lines(problem: Problem, *, with_hint: bool) -> list[Line]:
    """Return what stands under a problem's heading: the input, the fault, and the hint."""
    finding = problem.finding
    code = statements_as_typed(problem.call)[-_MOST_INPUTS:]
    lines = [
        *(Line(f"{_INDENT}{visible(line)}") for line in code),
        *(line for name, start in problem.files for line in _given_file(name, start)),
        *_inputs("Arguments", problem.args),
        *_inputs("Typed", problem.typed),
        *paragraph(finding.message, _INDENT),
        *(Line(f"{_INDENT}  {visible(line)}"[: 2 * WIDTH]) for line in finding.trace),
        *_excerpt("Expected:", finding.expected, GREEN),
        *_excerpt("Yours:", finding.actual, RED),
    ]
    if problem.smaller:
        lines += _smaller(problem.smaller)
    for pointer in problem.pointers:
        lines += paragraph(pointer.text, _INDENT, colour=YELLOW)
    if problem.hint and with_hint:
        lines += paragraph(f"Hint: {problem.advice}", _INDENT, colour=YELLOW)
    return lines


def _smaller(problem: Problem) -> list[Line]:
    """Return a smaller input that fails alike, with the message where that is not the same."""
    finding = problem.finding
    opening = "A smaller input fails too"
    if finding.message.startswith(problem.case):
        return paragraph(f"{opening}: {finding.message}", _INDENT)
    said = "" if finding.line else f" {finding.message}"
    return paragraph(f"{opening}: {problem.case}.{said}", _INDENT)


def _given_file(name: str, start: str) -> list[Line]:
    """Return the first lines of a file that the case gives, unless it is not text."""
    rows = start.splitlines()
    if not rows or not "".join(rows).replace("\t", "").isprintable():
        return paragraph(f"Given: {name}{'' if rows else ', which is empty'}", _INDENT)
    shown = [row.expandtabs()[: WIDTH - 5] for row in rows[:_MOST_FILE_LINES]]
    more = ["..."] if rows[_MOST_FILE_LINES:] else []
    return [
        *paragraph(f"Given {name}:", _INDENT),
        *(Line(f"{_INDENT}  {row}") for row in shown + more),
    ]


def _inputs(label: str, inputs: tuple[str, ...]) -> list[Line]:
    """Return a list such as "Typed: 3, (empty line), abc", or nothing if there are no inputs."""
    if not inputs:
        return []
    listed = [_short(text) for text in inputs[:_MOST_INPUTS]]
    if len(inputs) > _MOST_INPUTS:
        listed.append("...")
    return paragraph(f"{label}: {', '.join(listed)}", _INDENT)


def _short(text: str) -> str:
    """Return one input for a list, in quotes if it has spaces at either end."""
    if not text:
        return "(empty line)"
    if text != text.strip():
        return f'"{text[:_LONGEST_INPUT]}"'
    return text[:_LONGEST_INPUT] + "..." if len(text) > _LONGEST_INPUT else text


def _excerpt(label: str, excerpt: tuple[str, ...], colour: str) -> list[Line]:
    """Return an excerpt under its label, with the lines at fault in colour."""
    if not excerpt:
        return []
    lines = [
        Line(f"{_INDENT}  {text}".rstrip(), colour if text.startswith(">") else "")
        for text in excerpt
    ]
    return [Line(_INDENT + label), *lines]
