"""What the kernel says of a running case: what it uses, and whether it waits for its terminal."""

from __future__ import annotations

import os
import stat

from grader.run.seam import Usage

_TICK = 1 / os.sysconf("SC_CLK_TCK")
_PAGE = os.sysconf("SC_PAGE_SIZE")
_MOST_TASKS = 2000
# System call numbers: reads, waits on an epoll descriptor, and other waits for descriptors.
_READS, _EPOLLS, _POLLS = {
    "x86_64": (("0", "17", "19"), ("232", "281", "441"), ("7", "23", "270", "271")),
    "aarch64": (("63", "65", "67"), ("22", "441"), ("72", "73")),
}.get(os.uname().machine, ((), (), ()))


def children(pid: int) -> list[int]:
    threads = _threads(pid)
    if threads and not os.path.exists(f"{threads[0]}/children"):  # An optional kernel feature.
        everyone = [name for name in os.listdir("/proc") if name.isdigit()]
        return [int(name) for name in everyone if _stat(f"/proc/{name}")[1:2] == [str(pid)]]
    return [int(child) for thread in threads for child in _read(f"{thread}/children").split()]


def descendants(pid: int) -> list[int]:
    found = children(pid)
    for child in found:
        if len(found) < _MOST_TASKS:
            found += children(child)
    return found


def usage(pids: list[int], unlinked_files: bool) -> Usage:
    cpu = memory = tasks = disk = 0
    for pid in pids:
        if fields := _stat(f"/proc/{pid}"):
            cpu += sum(map(int, fields[11:15]))
            tasks += int(fields[17])
            # After a fork the same pages count in both processes; Pss shares them out.
            shared = len(pids) > 1 and _read(f"/proc/{pid}/smaps_rollup").partition("\nPss:")[2]
            memory += int(shared.split()[0]) * 1024 if shared else int(fields[21]) * _PAGE
        if unlinked_files:
            files = [_describe(path) for path in _listing(f"/proc/{pid}/fd")]
            disk += sum(
                f.st_size for f in files if f and stat.S_ISREG(f.st_mode) and not f.st_nlink
            )
    return Usage(cpu * _TICK, memory, disk, tasks, _asleep(pids))


def waits_for(terminal: int, pids: list[int]) -> bool | None:
    """None where all are asleep, and the kernel does not say on what."""
    device = os.fstat(terminal).st_rdev
    unsure = not _READS
    for pid in pids:

        def is_terminal(descriptor: int, pid: int = pid) -> bool:
            info = _describe(f"/proc/{pid}/fd/{descriptor}")
            return info is not None and info.st_rdev in (device, os.makedev(5, 0))  # Or /dev/tty.

        for thread in _threads(pid):
            number, first, *_ = [*_read(f"{thread}/syscall").split(), "", ""]
            # In state D it is still on its way out of a read that has been answered.
            if number in _READS and is_terminal(int(first, 16)) and _stat(thread)[:1] == ["S"]:
                return True
            if number in _EPOLLS:
                watched = _read(f"/proc/{pid}/fdinfo/{int(first, 16)}").split("tfd:")[1:]
                if any(is_terminal(int(row.split()[0])) for row in watched) and _asleep(pids):
                    return True
            # A wait on no descriptors is a sleep: that is how Python 3.10 sleeps.
            unsure = unsure or not number or (number in _POLLS and first != "0x0")
    return None if unsure and _asleep(pids) else False


def _asleep(pids: list[int]) -> bool:
    states = {"".join(_stat(thread)[:1]) for pid in pids for thread in _threads(pid)}
    return bool(states) and states.isdisjoint("RD")


def _threads(pid: int) -> list[str]:
    return _listing(f"/proc/{pid}/task")


def _stat(folder: str) -> list[str]:
    return _read(f"{folder}/stat").rpartition(")")[2].split()


# A process can end between any two of these looks.
def _read(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().decode(errors="replace")
    except OSError:
        return ""


def _listing(folder: str) -> list[str]:
    try:
        return [f"{folder}/{name}" for name in os.listdir(folder)]
    except OSError:
        return []


def _describe(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except OSError:
        return None
