"""What every comparison can do. A new one needs only a NAME and `compare_text`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar

from grader.compare.context import Context
from grader.model.configured import Configured
from grader.model.transcript import Transcript
from grader.model.value import Value
from grader.model.verdict import Aspect, Cause, Finding, Presentation, Verdict
from grader.shapes import Entry, Keys
lazy from grader.compare import words
lazy from grader.compare.complaints import wrong_complaint
lazy from grader.compare.dialogue import compare_apart, with_ending
lazy from grader.compare.screen import as_text
lazy from grader.compare.tolerance import Tolerance
lazy from grader.compare.turns import Side
lazy from grader.compare.values import why_not_comparable, wrong_value

# The modules that compare are imported when first needed, for a right run needs none of them.

type ReadFile = Callable[[str], str]  # Given a key under `compare`, returns the file that it names.


class Comparison(Configured, ABC):
    """A way to tell a right answer from a wrong one, with the options that the exercise gave it."""

    NAME: ClassVar[str]  # What an exercise file calls it.
    KEYS: ClassVar[Keys] = {}  # Its own keys under `compare`. All take `tolerance`.
    TAKES_FALLBACK: ClassVar[bool] = False  # It can judge `Transcript.fallback` for a dialogue.
    PRESENTATION: ClassVar[Presentation] = Presentation.TENTH  # Unless the exercise says.
    HAS_LAST_WORD: ClassVar[bool] = False  # It is asked even about a run that repeats a golden one.
    USES_WORDING: ClassVar[bool] = True  # If not, `Context.wording` is not worth learning.
    SUBSTANCE: ClassVar[str] = Aspect.ANSWER  # The aspect that says whether the content is right.

    def __init__(self, *, tolerance: Tolerance | None = None) -> None:
        self.tolerance = tolerance

    @classmethod
    def load(cls, entry: Entry, tolerance: Tolerance | None, read_file: ReadFile) -> Comparison:
        """Make one from the keys under `compare`."""
        return cls(tolerance=tolerance)

    @property
    def aspects(self) -> tuple[str, ...]:
        """The aspects that it judges besides those of every case."""
        return ()

    @property
    def is_secret(self) -> bool:
        """Whether it gives the solution away, so that its cases must stay out of kits."""
        return False

    # Judging.

    @abstractmethod
    def compare_text(self, expected: str, actual: str, context: Context) -> Verdict:
        """Compare two texts."""

    def compare_file(self, expected: str, actual: str, context: Context) -> Verdict:
        """Compare the content of a written file."""
        return self.compare_text(expected, actual, context)

    def compare_dialogue(self, golden: Transcript, run: Transcript, context: Context) -> Verdict:
        """Compare all that two runs printed. If it differs, tell prompts from answers."""
        whole = self.compare_text(golden.output, run.output, context)
        if not whole.findings:
            return whole
        return compare_apart(self.compare_answers, golden, run, context)

    def compare_answers(self, expected: Side, actual: Side, context: Context) -> Verdict:
        """Compare the lines of two dialogues that are not questions."""
        return self.compare_text(as_text(expected.answers), as_text(actual.answers), context)

    def judge_dialogue(
        self, golden: Transcript, run: Transcript, failed: Finding | None, context: Context
    ) -> Verdict:
        """Judge a run of the whole program. `failed` says what was wrong with how it ended."""
        if failed and failed.is_fatal:
            return Verdict((failed,), unjudged=(Aspect.PROMPTS,))
        verdict = self.compare_dialogue(golden, run, context)
        if golden.stderr and golden.exit_status and not self.HAS_LAST_WORD:
            complaint = wrong_complaint(golden, run, context.wording)
            verdict = Verdict((complaint,)).plus(verdict) if complaint else verdict
        return with_ending(verdict, golden, run, failed)

    def judge_printed(
        self, name: str, golden: Transcript, run: Transcript, context: Context
    ) -> Verdict:
        """Judge what the call `name` printed."""
        if not golden.output and run.output.strip():
            first = words.quoted(run.output.strip().partition("\n")[0])
            message = f"{name} should print nothing, but it prints {first}."
            return Verdict((Finding(Aspect.PRINTED, Cause.PRINTS, message),))
        return self.judge_dialogue(golden, run, None, context)

    def compare_value(
        self, name: str, expected: Value, actual: Value, context: Context
    ) -> Finding | None:
        """Compare what the call `name` returned."""
        return wrong_value(name, expected, actual, self.tolerance)

    def spelling_in(self, runs: Sequence[Transcript]) -> int | None:
        """Return which spelling a program mostly uses, where it must keep to one of several.

        The reference's own is 0. The number comes back to each case as `Context.spelling`.
        """
        return None

    def shows_answer(self, run: Transcript, lines_typed: int) -> bool:
        """Return whether any answer, right or wrong, follows the case's last typed line."""
        return True

    # Preparing, when the exercise is built.

    def learn(self, goldens: Sequence[Transcript]) -> Comparison:
        """Return a copy that has learnt from the golden runs of all the cases that use it."""
        return self

    def why_not_comparable(self, value: Value) -> str:
        """Say what it cannot judge in a value of the reference and what to do, or return ""."""
        return why_not_comparable(value)

    def inconclusive_aspects(self, golden: Transcript) -> tuple[str, ...]:
        """Return the aspects of which a golden run shows too little to earn points alone.

        This is for runs that repeat the golden one. For others, `compare_text` must say so itself.
        """
        return ()

    def outline(self, golden: Transcript) -> Transcript | None:
        """Return a golden run with just enough of its answer to judge the dialogue before it.

        None means that the answer cannot be cut down.
        """
        return None

    def for_one_case(self) -> Comparison:
        """Return a copy that can judge one case without the evidence of the others."""
        return self

    def picture(self, golden: Transcript) -> str:
        """Return a golden run as SVG, for the handout. Raise ValueError if it cannot be drawn."""
        raise ValueError(f"`{self.NAME}` output cannot be drawn.")
