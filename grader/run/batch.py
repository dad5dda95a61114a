"""Makes many calls into one program with few processes. The other side is `inside.batch`."""

from __future__ import annotations

from collections.abc import Sequence

from grader.model.transcript import Transcript
from grader.run.inside import BATCH_CUT, BATCH_VOID
from grader.run.request import Request
from grader.run.runner import Runner
from grader.run.sandbox import Sandbox

_MOST_CALLS = 2000  # In one process.
_MOST_FRUITLESS = 2  # Processes in a row that were cut at their first call.


def run_in_batches(
    runner: Runner, sandbox: Sandbox, requests: Sequence[Request]
) -> list[Transcript | None]:
    """Return a transcript for each call, or None where it must be made in a process of its own.

    The calls may not type or write anything. If one shows that the program keeps state, all get
    None, so a transcript never depends on the calls before it. The exception is state inside a
    library: see `Runner.is_self_contained`.
    """
    runs: list[Transcript | None] = [None] * len(requests)
    alike: dict[object, list[int]] = {}
    for at, request in enumerate(requests):
        key = request.args, request.files or None, request.time, request.is_hidden
        alike.setdefault(key, []).append(at)
    for places in alike.values():
        fruitless = 0
        while len(places) > 1 and fruitless < _MOST_FRUITLESS and runner.takes_batches:
            made, ending = runner.run_batch(sandbox, [requests[at] for at in places[:_MOST_CALLS]])
            if ending == BATCH_VOID:
                runner.takes_batches = False
                return [None] * len(requests)
            for at, run in zip(places, made, strict=False):
                runs[at] = run
            fruitless = 0 if made else fruitless + 1
            del places[: len(made) + 1 if ending == BATCH_CUT else len(made)]
    return runs
