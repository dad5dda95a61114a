"""The fork server: a confined, warm interpreter that forks one process per case.

It is given descriptors and nothing else. Each child reads its own job after the fork, so no
program can find another's code, or another case's input, in the memory that it inherits.
"""

from __future__ import annotations

import _signal
import _socket
import fcntl
import gc
import marshal
import os
import resource
import select
import sys
from termios import TIOCSCTTY

from grader.run.inside import WARM_MODULES, confine, kernel, keyboard, namespaces, program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_MESSAGE = 1 << 17
_REPORT = 3


def main(clean: set[str]) -> NoReturn:
    control = _socket.socket(fileno=fcntl.fcntl(0, fcntl.F_DUPFD, 200))
    try:
        os.closerange(_REPORT, control.fileno())
        os.closerange(control.fileno() + 1, 1 << 20)
        os.umask(0o022)
        way = namespaces.available()
        _rehearse()
        plan = marshal.loads(control.recv(_MESSAGE))
        way = "" if "namespaces" in plan["without"] else way
        outer_pid = os.getpid()
        scratch = namespaces.SCRATCH if way else plan["scratch"]
        if way:
            namespaces.enter(way)
        else:
            os.mkdir(scratch, 0o700)
        if server := os.fork():
            _clean_up_after(server, control, "" if way else scratch)
        means = confine.confine(plan, way, scratch, outer_pid)
        _Server(control, plan, scratch, means, clean).serve()
    except Exception as error:
        control.send(marshal.dumps(f"{type(error).__name__}: {error}"))
    finally:
        os._exit(0)


def _rehearse() -> None:
    """Pay once for what the compiler sets up on first use."""
    program.calls.compile_statements(b"def f(x):\n    return [x for x in f'{x}']", "")


def _clean_up_after(server: int, control: _socket.socket, scratch: str) -> NoReturn:
    """Stay outside the sandbox, to remove its folder even if the grader was killed."""
    control.close()
    os.waitpid(server, 0)
    if scratch:
        from grader.run.scratch import wipe

        wipe(scratch)
        os.rmdir(scratch)
    os._exit(0)


class _Server:
    def __init__(
        self,
        control: _socket.socket,
        plan: dict[str, Any],
        scratch: str,
        means: list[str],
        clean: set[str],
    ) -> None:
        self._control, self._scratch, self._means = control, scratch, means
        self._isolated = "namespaces" in means
        shared = "seccomp" in means and not self._isolated
        self._case_filter: bytes = plan["case_filter"] if shared else b""
        self._placeholder: bytes = plan["placeholder"]
        self._warm: dict[str, Any] = {}
        self._needs: dict[str, list[str]] = {}
        self._woken, wake = os.pipe()
        os.set_blocking(wake, False)
        for stream in (0, 1, 2):
            os.dup2(wake if stream else self._woken, stream)
        keyboard.install()
        os.chdir(scratch)
        os.environ.clear()
        os.environ.update(plan["environment"], HOME=scratch, TMPDIR=scratch)
        program.prepare(clean)
        kernel.prctl(kernel.SET_CHILD_SUBREAPER, 1)
        _signal.signal(_signal.SIGINT, _signal.SIG_DFL)  # Process 1 is deaf to what it leaves be.
        _signal.signal(_signal.SIGCHLD, lambda *_: None)
        _signal.set_wakeup_fd(wake, warn_on_full_buffer=False)

    def serve(self) -> None:
        folder = os.open(".", os.O_RDONLY).to_bytes(4, sys.byteorder)
        rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, folder)]
        self._control.sendmsg([marshal.dumps(self._means)], rights)
        gc.freeze()
        while True:
            message, rights, _, _ = self._control.recvmsg(_MESSAGE, 64)
            if not message:
                return
            if not rights:
                continue  # An order to stop a case that had just ended.
            modules = message.decode().split()[1:]
            self._warm_up(modules)
            descriptors = memoryview(rights[0][2]).cast("i")
            if (child := os.fork()) == 0:
                self._become_case(modules, *descriptors)
            for descriptor in descriptors:
                os.close(descriptor)
            self._control.send(marshal.dumps(self._see_out(child)))

    def _warm_up(self, modules: list[str]) -> None:
        """Load modules here, but keep them out of sight of programs that do not import them."""
        for name in modules:
            if name in WARM_MODULES and name not in self._needs:
                before = set(sys.modules)
                sys.modules.update(self._warm)
                __import__(name)
                self._needs[name] = [loaded for loaded in sys.modules if loaded not in before]
                self._warm.update({key: sys.modules.pop(key) for key in self._needs[name]})
                gc.freeze()

    def _see_out(self, child: int) -> tuple[int, float, int]:
        """Wait until the case ends or is stopped, then end everything that it started."""
        while not os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            if self._control in select.select([self._control, self._woken], [], [])[0]:
                os.kill(child, _signal.SIGKILL)
                break
            os.read(self._woken, 4096)
        self._kill_all(child)
        _, status, usage = os.wait4(child, 0)
        try:
            while True:
                self._kill_all(0)
                os.wait()
        except ChildProcessError:
            cpu = usage.ru_utime + usage.ru_stime
            return os.waitstatus_to_exitcode(status), cpu, usage.ru_maxrss * 1024

    def _kill_all(self, group: int) -> None:
        try:
            if self._isolated:
                os.kill(-1, _signal.SIGKILL)
            elif group:
                os.killpg(group, _signal.SIGKILL)  # The case filter keeps all in this group.
        except ProcessLookupError:
            pass

    def _become_case(self, modules: list[str], terminal: int, errors: int, link: int) -> NoReturn:
        try:
            _signal.set_wakeup_fd(-1)
            _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
            _signal.signal(_signal.SIGINT, _signal.default_int_handler)
            os.setsid()
            fcntl.ioctl(terminal, TIOCSCTTY, 0)
            for number, descriptor in enumerate((terminal, terminal, errors, link)):
                os.dup2(descriptor, number)
            os.closerange(_REPORT + 1, 256)
            kernel.prctl(kernel.SET_DUMPABLE, 1)  # The grader looks at what it is waiting for.
            if self._case_filter:
                own_id = os.getpid().to_bytes(4, sys.byteorder)
                kernel.load_filter(self._case_filter.replace(self._placeholder, own_id))
            request = b""
            while piece := os.read(_REPORT, 1 << 16):
                request += piece
            cpu, memory, argv, entry, args, *rest = marshal.loads(request)
            confine.lower(resource.RLIMIT_CPU, cpu)
            confine.lower(resource.RLIMIT_DATA, memory)
            if argv:
                _execute([*argv, *args])
            for name in modules:
                sys.modules.update({key: self._warm[key] for key in self._needs[name]})
            program.Run(self._scratch, _REPORT).start(entry, args, *rest)
        except BaseException as error:
            os.write(_REPORT, b"\xff\xff\xff\xff" + repr(error).encode())
        finally:
            os._exit(126)


def _execute(argv: list[str]) -> NoReturn:
    os.set_inheritable(_REPORT, False)
    for ignored in (_signal.SIGPIPE, _signal.SIGXFSZ):  # Python ignores these; others must not.
        _signal.signal(ignored, _signal.SIG_DFL)
    os.environ["PATH"] += ":" + os.path.dirname(argv[0])
    os.execv(argv[0], argv)
