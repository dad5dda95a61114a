"""The confined places where programs run."""

import sys
import time
from collections.abc import Callable

from grader.model.limits import Limits
from grader.model.program import Language
from grader.run.seam import Launcher
lazy from grader.run.linux.launcher import ForkLauncher  # Its modules are only on Linux.
lazy from grader.run.pipes import PipeLauncher


class Sandbox:
    """Launchers for each language, started when first needed. It runs one process at a time.

    `secrets` are paths that no program may read. With `pipes`, it works as it does on Windows.
    `libraries` are Python modules to load before a program's time starts: on Linux, only once.
    """

    def __init__(
        self,
        limits: Limits,
        secrets: tuple[str, ...] = (),
        pipes: bool = False,
        libraries: tuple[str, ...] = (),
    ) -> None:
        self._libraries = libraries
        self.seconds_to_start = 0.0  # The longest wait for a launcher, which a twin would have too.
        self.limits, self._secrets, self._pipes = limits, secrets, pipes
        self.sound_languages: set[str] = set()  # Languages whose toolchain is known to work here.
        self.meanwhile: Callable[[], None] = lambda: None  # Work to do while a batch runs.
        self._launchers: dict[tuple[str, bool], Launcher] = {}  # By language and `is_hidden`.

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def prepare(self, language: Language) -> None:
        """Let a launcher get ready in the background."""
        if (language.name, False) not in self._launchers:
            self._launchers[language.name, False] = self._new_launcher(language)

    def launcher(self, language: Language, *, is_hidden: bool = False) -> Launcher:
        """Return a launcher. One that has run a hidden case never runs a public one again.

        A program could leave a trace of its input there, if only in a counter of the kernel's.
        """
        key = language.name, is_hidden
        if key not in self._launchers:
            public = self._launchers.pop((language.name, False), None)
            self._launchers[key] = public or self._new_launcher(language)
        started = time.monotonic()
        self._launchers[key].wait_until_ready()
        self.seconds_to_start = max(self.seconds_to_start, time.monotonic() - started)
        return self._launchers[key]

    def twin(self) -> Sandbox:
        """Return another sandbox like this one, to run cases on another core."""
        return Sandbox(self.limits, self._secrets, self._pipes, self._libraries)

    def close(self) -> None:
        while self._launchers:
            self._launchers.popitem()[1].close()

    def abandon(self) -> None:
        """Close it just before this process ends, skipping what tidies up by itself."""
        while self._launchers:
            self._launchers.popitem()[1].abandon()

    def _new_launcher(self, language: Language) -> Launcher:
        if self._pipes or sys.platform != "linux":
            return PipeLauncher(language, self._secrets, self._libraries)
        libraries = () if language.tools() else self._libraries
        return ForkLauncher(language, self._secrets, self.limits, libraries)
