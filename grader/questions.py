"""Grades an assignment of several questions: each on its own, and then their sum."""

from __future__ import annotations

from collections.abc import Callable

from grader.errors import SubmissionError
from grader.intake.choose import KIT_MARK, answer_to
from grader.model.program import Program
from grader.model.result import Result
from grader.model.transcript import Transcript
from grader.model.verdict import Aspect, Cause, Finding, Verdict
from grader.score import score
from grader.score.points import points
from grader.suite import Suite


def grade_questions(
    submission: Program, suite: Suite, grade_one: Callable[[Program, Suite], Result]
) -> Result:
    """Return the result of a submission that holds the files for all questions."""
    files = dict(submission.files)
    answers: list[tuple[Suite, Program | SubmissionError]] = []
    for question in suite.split():
        try:
            answers.append((question, answer_to(question, files)))
        except SubmissionError as error:
            answers.append((question, error))
    found = [answer for _, answer in answers if isinstance(answer, Program)]
    is_doubtful = _has_stray_work(submission, found, suite)
    results = [
        grade_one(answer, question)
        if isinstance(answer, Program)
        else _unanswered(question, str(answer), needs_review=is_doubtful)
        for question, answer in answers
    ]
    return Result(
        exercise=suite.name,
        title=suite.title,
        entry=submission.entry
        if len(found) == 1
        else f"{submission.entry} and {len(found) - 1} more",
        score=points(sum(result.score for result in results)),
        max_score=points(sum(result.max_score for result in results)),
        skills=tuple(skill for result in results for skill in result.skills),
        cases=tuple(case for result in results for case in result.cases),
        problems=tuple(
            sorted((p for result in results for p in result.problems), key=lambda p: p.hidden)
        ),
        review=next((result.review for result in results if result.review), ""),
        reading="; ".join(result.reading for result in results if result.reading),
        commit=submission.commit,
        protections=next((result.protections for result in results if result.protections), ()),
        withheld_cases=suite.withheld_cases,
        withheld_points=points(suite.withheld_points),
    )


def _has_stray_work(submission: Program, found: list[Program], suite: Suite) -> bool:
    """Return whether a source file belongs to no question, and so may be a misnamed answer."""
    used = {answer.root + answer.entry for answer in found}
    suffixes = tuple(suffix for language in suite.languages for suffix in language.suffixes)
    return any(
        name.lower().endswith(suffixes)
        and name not in used
        and name.rpartition("/")[2] not in (*suite.files, *suite.test_files)
        and not (suite.is_starter(content) or KIT_MARK in content[:200])
        for name, content in submission.files.items()
    )


def _unanswered(question: Suite, reason: str, *, needs_review: bool) -> Result:
    """Return the result of a question for which no program was found."""
    finding = Finding(Aspect.EVERY, Cause.NO_FILE, reason, needs_review=needs_review)
    verdicts = [
        Verdict() if case.name in question.waived else Verdict((finding,))
        for case in question.cases
    ]
    runs = [Transcript()] * len(verdicts)
    result = score(question, question.starter, runs, verdicts, reading=0)
    # The reason gives no input away, and no one case is to blame.
    problems = tuple(
        problem._replace(typed=(), args=(), hint="", hidden=False, case=question.entry)
        for problem in result.problems
    )
    cases = tuple(case._replace(run=None) for case in result.cases)
    return result._replace(problems=problems, cases=cases, review=reason if needs_review else "")
