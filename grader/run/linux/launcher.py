"""Starts a fork server, says what it protects, and asks it for one process per case."""

from __future__ import annotations

import _socket
import marshal
import os
from termios import TIOCSCTTY

from grader.errors import GraderError
from grader.model.program import Language
from grader.model.suite import Limits
from grader.run import interpreter, scratch, toolchain
from grader.run.linux import filters, procfs
from grader.run.seam import ENVIRONMENT, MEGABYTE, Job, Launcher, Process
from grader.storage import read_bytes

# Each protection, with the sets of means that give it.
_GIVEN_BY: dict[str, list[set[str]]] = {
    "files": [{"landlock"}, {"namespaces"}, {"file modes"}],
    "writes": [{"landlock"}, {"namespaces"}],
    "network": [{"seccomp"}, {"network namespace"}],
    "signals": [{"namespaces"}, {"seccomp"}, {"landlock scopes"}, {"user"}],
    "cleanup": [{"namespaces"}, {"seccomp"}],
}
_ALWAYS = ("environment", "time", "memory", "output", "disk", "processes")


class ForkLauncher(Launcher):
    def __init__(self, language: Language, secrets: tuple[str, ...], limits: Limits) -> None:
        plan = _plan(language, secrets, limits)
        fault = self._start_server(plan)
        if fault:  # Namespaces can fail halfway, and there is no way back out of them.
            fault = self._start_server({**plan, "namespaces": False})
        if fault:
            raise GraderError(f"The sandbox could not start: {fault}")
        self._server = 0
        self._number = 0  # Of the child that is waiting for a case, or running one.
        self._warm: set[str] = set()
        self.scratch = f"/proc/self/fd/{self._folder}"
        given = [name for name, ways in _GIVEN_BY.items() if any(w <= {*self.means} for w in ways)]
        self.protections = (*given, *_ALWAYS)

    def _start_server(self, plan: dict[str, object]) -> str:
        """Returns what went wrong, if anything did."""
        self._pid, descriptor = interpreter.fork_server()
        self.control = _socket.socket(fileno=descriptor)
        try:
            self.control.send(marshal.dumps(plan))
            __import__("grader.run.linux.terminal")  # With pexpect, while the server gets ready.
            message, rights, _, _ = self.control.recvmsg(4096, 64, _socket.MSG_CMSG_CLOEXEC)
        except OSError:
            message, rights = b"", []
        if not rights:
            self.control.close()
            os.waitpid(self._pid, 0)
            return marshal.loads(message) if message else "its interpreter ended"
        self.means = tuple(marshal.loads(message))
        self._folder, self._orders = memoryview(rights[0][2]).cast("i")
        return ""

    def start(self, job: Job) -> Process:
        from grader.run.linux.terminal import Terminal

        if not self._warm.issuperset(job.modules):
            self._warm.update(job.modules)
            self.stop(job.modules)
            self.await_end()
        return Terminal(self, job)

    def stop(self, modules: tuple[str, ...] = ()) -> None:
        """End the present child. The next is forked with these modules loaded."""
        try:
            os.write(self._orders, f"{self._number} {' '.join(modules)}\n".encode())
        except BrokenPipeError:
            pass  # `await_end` says so.

    def await_end(self) -> tuple[int, float, int]:
        """The present child's exit status, CPU seconds and peak memory."""
        message = self.control.recv(4096)
        ended: tuple[int, float, int] | str = marshal.loads(message) if message else "it was killed"
        if isinstance(ended, str):
            raise GraderError(f"The sandbox stopped working: {ended}")
        self._number += 1
        return ended

    def processes(self) -> list[int]:
        """Those of the running case. The server adopts any whose parent has gone."""
        self._server = self._server or procfs.children(self._pid)[0]
        return procfs.descendants(self._server)

    def close(self) -> None:
        os.close(self._orders)
        os.close(self._folder)
        self.control.close()
        os.waitpid(self._pid, 0)


def _plan(language: Language, secrets: tuple[str, ...], limits: Limits) -> dict[str, object]:
    without = os.environ.get("GRADER_WITHOUT", "").replace(",", " ").split()
    general, per_case = (b"", b"") if "seccomp" in without else filters.compiled()
    running = int(read_bytes("/proc/loadavg").split()[3].partition(b"/")[2])
    release = os.uname().release.replace("-", ".").split(".")[:2]
    temporary = os.path.realpath(os.environ.get("TMPDIR") or "/tmp")
    return {
        "readable": toolchain.readable(language),
        "secrets": toolchain.unreadable(secrets),
        "scratch": os.path.join(temporary, f"grade-{os.urandom(8).hex()}"),
        "environment": ENVIRONMENT,
        "namespaces": "namespaces" not in without and not _restricts_namespaces(),
        "without": without,
        "filter": general,
        "case_filter": per_case,
        "placeholder": filters.PLACEHOLDER,
        "take_terminal": TIOCSCTTY,
        "disk": limits.disk * MEGABYTE,
        "most_files": scratch.MOST_FILES,
        "processes": limits.processes,
        "running": running + 256,  # Room for what the user starts while we grade.
        "counts_per_namespace": [int(n) for n in release if n.isdigit()] >= [5, 14],
    }


def _restricts_namespaces() -> bool:
    """Ubuntu's switch. Knowing it spares a server that is bound to fail."""
    switch = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"
    return os.geteuid() != 0 and os.access(switch, os.R_OK) and read_bytes(switch).strip() == b"1"
