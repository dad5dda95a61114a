"""Starts a fork server, says what it protects, and asks it for one process per case."""

from __future__ import annotations

import _socket
import marshal
import os
import sys

from grader.errors import GraderError
from grader.model.program import Language
from grader.model.suite import Limits
from grader.run import interpreter, scratch, toolchain
from grader.run.linux import filters, procfs
from grader.run.seam import ENVIRONMENT, MEGABYTE, Job, Launcher, Process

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
        self._pid, descriptor = interpreter.fork_server()
        self.control = _socket.socket(fileno=descriptor)
        self._server = 0
        try:
            self.control.send(marshal.dumps(_plan(language, secrets, limits)))
            # Imported here so that the server confines itself in the meantime.
            from grader.run.linux.terminal import Terminal

            message, rights, _, _ = self.control.recvmsg(4096, 64, _socket.MSG_CMSG_CLOEXEC)
        except OSError as error:
            message, rights = marshal.dumps(str(error)), []
        if not rights:
            self.control.close()
            cause = marshal.loads(message) if message else "its interpreter ended"
            raise GraderError(f"The sandbox could not start: {cause}")
        self._terminal = Terminal
        self._folder = int.from_bytes(rights[0][2][:4], sys.byteorder)
        self.scratch = f"/proc/self/fd/{self._folder}"
        self.means = tuple(marshal.loads(message))
        given = [name for name, ways in _GIVEN_BY.items() if any(w <= {*self.means} for w in ways)]
        self.protections = (*given, *_ALWAYS)

    def start(self, job: Job) -> Process:
        return self._terminal(self, job)

    def processes(self) -> list[int]:
        """Those of the running case. The server adopts any whose parent has gone."""
        self._server = self._server or procfs.children(self._pid)[0]
        return procfs.descendants(self._server)

    def close(self) -> None:
        os.close(self._folder)
        self.control.close()
        os.waitpid(self._pid, 0)


def _plan(language: Language, secrets: tuple[str, ...], limits: Limits) -> dict[str, object]:
    without = os.environ.get("GRADER_WITHOUT", "").replace(",", " ").split()
    general, per_case = (b"", b"") if "seccomp" in without else filters.compiled()
    with open("/proc/loadavg", "rb") as file:
        running = int(file.read().split()[3].partition(b"/")[2])
    release = os.uname().release.replace("-", ".").split(".")[:2]
    temporary = os.path.realpath(os.environ.get("TMPDIR") or "/tmp")
    return {
        "readable": toolchain.readable(language),
        "secrets": toolchain.unreadable(secrets),
        "scratch": os.path.join(temporary, f"grade-{os.urandom(8).hex()}"),
        "environment": ENVIRONMENT,
        "without": without,
        "filter": general,
        "case_filter": per_case,
        "placeholder": filters.PLACEHOLDER,
        "disk": limits.disk * MEGABYTE,
        "most_files": scratch.MOST_FILES,
        "processes": limits.processes,
        "running": running + 256,  # Room for what the user starts while we grade.
        "counts_per_namespace": [int(n) for n in release if n.isdigit()] >= [5, 14],
    }
