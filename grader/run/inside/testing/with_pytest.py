"""Runs a pytest file, with pytest itself."""

from __future__ import annotations

import os
import sys

from grader.run.inside.testing import with_unittest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from grader.run.inside.messages import TestOrder
    from grader.run.inside.testing.progress import Progress

_WATCHED = ("pytest", "_pytest.runner", "_pytest.python_api", "_pytest.raises", "_pytest.unittest")


def prepare() -> list[object]:
    """Import the framework, and return what a program must leave alone."""
    for name in ("pytest", "_pytest.unittest"):
        __import__(name)

    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # What is installed must have no say.
    return [*with_unittest.prepare(), *loaded_parts(), sys.modules["pytest"].Function]


def loaded_parts() -> list[object]:
    """If pytest is loaded, disarm its `main`, and return the modules that decide on a pass."""
    if pytest := sys.modules.get("pytest"):
        vars(pytest)["main"] = lambda *_, **__: 0  # A file may call it without a main guard.
    return [sys.modules[name] for name in _WATCHED if name in sys.modules]


def run(order: TestOrder, progress: Progress) -> None:
    options = [f"-pno:{name}" for name in order["idle_plugins"]]
    if "capture" not in order["idle_plugins"]:
        options.append("-s")
    options += ["--assert=plain", "-c", os.devnull, "--rootdir=.", "--confcutdir=."]
    options.append("--import-mode=append")  # The program's folder stays first on the path.
    sys.modules["_pytest.config"].main([*options, order["file"]], plugins=[_Plugin(progress)])


class _Plugin:
    """Takes over pytest's loop, and tells `progress` of each outcome."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._call: Any = None

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if not hasattr(node, "runtest"):  # The file could not be imported.
            error = call.excinfo.value
            self._progress.fail(
                error.__cause__ if type(error).__name__ == "CollectError" else error
            )

    def pytest_internalerror(self, excinfo: Any) -> bool:
        self._progress.fail(excinfo.value)  # Such as an exit in the import.
        return True

    def pytest_runtestloop(self, session: Any) -> bool:
        progress = self._progress
        if session.testsfailed or not session.items:
            return True
        progress.guard.watch_tests(session.items[-1].module, sys.modules["unittest"].TestCase)
        tests = progress.chosen({item.nodeid.partition("::")[2]: item for item in session.items})
        following = [*(item for _, item in tests[1:]), None]
        for item, next_item in zip(progress.each(tests), following, strict=False):
            progress.note_place(getattr(item, "function", None))
            item.repr_failure = item._repr_failure_py = lambda *_, **__: ""  # That takes long.
            item.ihook.pytest_runtest_protocol(item=item, nextitem=next_item)
        progress.finish()

    def pytest_runtest_makereport(self, call: Any) -> None:
        self._call = call

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self._progress.fail(self._call.excinfo and self._call.excinfo.value)
        elif report.skipped or hasattr(report, "wasxfail"):
            self._progress.skip()
        elif report.when == "call":
            self._progress.succeed()
