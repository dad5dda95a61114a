"""The portable launcher: a new process per case, on pipes. It imports nothing POSIX-only."""

import contextlib
import marshal
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from typing import IO

from grader.errors import GraderError
from grader.model.limits import MEGABYTE
from grader.model.program import Language
from grader.run import interpreter, scratch
from grader.run.input_pipe import InputPipe
from grader.run.seam import ENVIRONMENT, Ending, Job, Launcher, Process, Usage
from grader.storage import read_bytes
lazy from grader.run import seatbelt

if sys.platform == "win32":
    from grader.run.windows_group import ProcessGroup

_START_UP = 0.1  # Seconds that are not charged to a program that cannot say when it starts.
_GRACE = 0.2  # Seconds to wait for the last output of a program that has ended.


class PipeLauncher(Launcher):
    """Runs each job in a new process, which is confined only on macOS."""

    def __init__(
        self, language: Language, secrets: tuple[str, ...], libraries: tuple[str, ...]
    ) -> None:
        self._language, self._libraries = language, libraries
        self._temporary = tempfile.TemporaryDirectory(prefix="grade-", ignore_cleanup_errors=True)
        self._folder = os.path.realpath(self._temporary.name)
        self.scratch = os.path.join(self._folder, "scratch")
        os.mkdir(self.scratch)
        self._prefix: list[str] = []
        self.mechanisms, self.protections = (), ("environment", "time", "output")
        if sys.platform == "darwin":
            self._prefix = seatbelt.prefix(language, secrets, self._folder)
        if self._prefix:
            self.mechanisms = ("seatbelt",)
            self.protections += ("files", "writes", "network", "signals")

    def start(self, job: Job) -> Process:
        request, report = (os.path.join(self._folder, name) for name in ("job", "report"))
        memory = job.limits.memory * MEGABYTE
        python = job.python and job.python._asdict()
        with open(request, "wb") as file, open(report, "wb"):
            marshal.dump((memory, self._libraries_for(job), python), file)
        if job.argv:
            argv = [os.path.join(self.scratch, job.argv[0]), *job.argv[1:]]
        else:
            argv = [*interpreter.command("single"), request, report]
        keyboard = InputPipe(line_by_line=self._language.drops_typed_ahead)
        try:
            child = subprocess.Popen(
                [*self._prefix, *argv],
                bufsize=0,
                stdin=keyboard.theirs,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=self.scratch,
                env={**self._environment(job), **job.environment},
                start_new_session=True,
            )
        except OSError as error:
            keyboard.close()
            raise GraderError(f"The program could not be started: {error}") from error
        return _Piped(child, keyboard, job, report, self.scratch)

    def close(self) -> None:
        self._temporary.cleanup()

    def _libraries_for(self, job: Job) -> tuple[str, ...]:
        """Return the libraries that a job uses. Here each process pays for loading its own."""
        if job.python and job.python.tests:  # Test files have imports too.
            return self._libraries
        return tuple(name for name in self._libraries if name.partition(".")[0] in job.imports)

    def _environment(self, job: Job) -> dict[str, str]:
        environment = ENVIRONMENT | interpreter.environment()
        environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP", "USERPROFILE"), self.scratch)
        if job.argv or os.name == "nt":
            environment["PATH"] = os.environ.get("PATH", os.defpath)
        return environment


class _Piped(Process):
    """A running program on three pipes.

    Threads do the reading and writing, because Windows cannot wait on several pipes.
    """

    def __init__(
        self,
        child: subprocess.Popen[bytes],
        keyboard: InputPipe,
        job: Job,
        report: str,
        folder: str,
    ) -> None:
        self._child, self._keyboard, self._report, self._folder = child, keyboard, report, folder
        if sys.platform == "win32":
            self._group = ProcessGroup(child.pid)
        self.hides_reads = not job.announces_reads
        # Computing cannot be told from sleeping here, so a case may use both allowances.
        self._pace = job.limits.cpu / (job.limits.cpu + job.limits.sleep)
        self._started = None if job.python else time.monotonic() + _START_UP
        self._gone_since = 0.0
        self._printed: queue.Queue[bytes] = queue.Queue()
        self._errors = bytearray()
        self._most_output = job.limits.output
        self._is_open = True
        self._threads = [
            threading.Thread(target=target, args=(stream,), daemon=True)
            for target, stream in (
                (self._take_output, child.stdout),
                (self._take_errors, child.stderr),
            )
        ]
        for thread in self._threads:
            thread.start()

    def read(self, timeout: float) -> bytes | None:
        if not self._is_open:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(timeout)
            is_over = self._child.returncode is not None
            return None if is_over and not self._keyboard.has_unreported_read() else b""
        try:
            chunk = self._printed.get(timeout=timeout)
        except queue.Empty:
            if self._child.poll() is not None:  # A process that it started holds the pipe open.
                self._gone_since = self._gone_since or time.monotonic()
                self._is_open = time.monotonic() - self._gone_since < _GRACE
            return b""
        self._is_open = bool(chunk)
        return chunk

    def type(self, data: bytes) -> None:
        self._keyboard.type(data)

    def end_input(self) -> None:
        self._keyboard.end_input()

    def is_waiting(self) -> bool | None:
        return None if self.hides_reads else False

    def offer(self, data: bytes) -> bool:
        return self._keyboard.offer(data)

    def usage(self) -> Usage:
        return Usage(cpu=self._cpu_seconds(), disk=scratch.size(self._folder))

    def finish(self) -> Ending:
        child, cpu = self._child, self._cpu_seconds()
        if sys.platform == "win32":
            self._group.end()
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, 9)
        child.kill()
        status = child.wait()
        self._keyboard.close()
        for thread in self._threads:
            thread.join(_GRACE)
        fits = os.path.getsize(self._report) < self._most_output + 16 * MEGABYTE
        report = read_bytes(self._report) if fits else b""
        return Ending(
            exit_status=status, usage=Usage(cpu=cpu), stderr=bytes(self._errors), report=report
        )

    def _cpu_seconds(self) -> float:
        """Estimate CPU time from the clock, so that it runs out after the CPU and sleep limits."""
        if self._started is None:
            # The interpreter begins its report just before it runs the program.
            if os.path.getsize(self._report):
                self._started = time.monotonic()
            return 0
        return max(0, time.monotonic() - self._started - self.kept_waiting) * self._pace

    def _take_output(self, stream: IO[bytes]) -> None:
        taken = 0
        with stream:
            while taken < 4 * self._most_output and (chunk := stream.read(1 << 16)):
                taken += len(chunk)
                self._printed.put(chunk)
        self._printed.put(b"")

    def _take_errors(self, stream: IO[bytes]) -> None:
        with stream:
            while self.side_output <= self._most_output and (chunk := stream.read(1 << 16)):
                self._errors += chunk
                self.side_output = len(self._errors)
