"""Namespaces: a file system that holds only the runtime, no network and no other process."""

from __future__ import annotations

import os

from grader.run.inside import kernel

SCRATCH = "/scratch"
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty")

_MOUNT, _IPC, _USER, _PID, _NETWORK = 0x20000, 0x8000000, 0x10000000, 0x20000000, 0x40000000
_READ_ONLY, _NO_SUID, _NO_DEV, _NO_EXEC = 1, 2, 4, 8
_REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 32, 0x1000, 0x4000, 0x40000
_STAGE = "/tmp"  # Any folder will do: only this namespace sees what is mounted on it.
_LINKS = {"fd": "/proc/self/fd", "shm": SCRATCH}
_LINKS |= {"stdin": "tty", "stdout": "tty", "stderr": "fd/2"}


def enter() -> str:
    """How it was done: "plain" with root's powers, through a "user" namespace, or "" not at all.

    The next child of this process is the first of the new process namespace. An OSError means
    that the machine allowed the first step and refused a later one, as Ubuntu can.
    """
    user, group = os.geteuid(), os.getegid()
    for way in ("plain", "user") if user == 0 else ("user",):
        try:
            kernel.call("unshare", _MOUNT | _PID | _IPC | (_USER if way == "user" else 0))
            break
        except OSError:
            continue
    else:
        return ""
    if way == "user":
        maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
        for name, text in maps.items():
            if os.path.exists(path := f"/proc/self/{name}"):  # gVisor may lack `setgroups`.
                with open(path, "wb", buffering=0) as file:
                    file.write(text.encode())
    _mount("none", "/", flags=_RECURSIVE | _PRIVATE)
    return way


def leave_network() -> bool:
    try:
        kernel.call("unshare", _NETWORK)
    except OSError:
        return False
    return True


def change_root(real: dict[str, str], secrets: list[str], disk: int, most_files: int) -> None:
    """`real` holds each readable path, with where its links lead."""
    tops: list[str] = []
    for path in sorted(set(real.values())):
        if not _within(path, tops):
            tops.append(path)
    sources = {path: os.open(path, os.O_PATH) for path in (*tops, *DEVICES) if os.path.exists(path)}
    _mount("tmpfs", _STAGE, "tmpfs", _NO_SUID, "mode=755")
    for path, descriptor in sources.items():
        _bind(f"/proc/self/fd/{descriptor}", _STAGE + path, read_only=path not in DEVICES)
        os.close(descriptor)
    links = {path: target for path, target in real.items() if not _within(path, tops)}
    for path, target in (links | {f"/dev/{k}": v for k, v in _LINKS.items()}).items():
        if not os.path.lexists(_STAGE + path):
            os.makedirs(os.path.dirname(_STAGE + path), exist_ok=True)
            os.symlink(target, _STAGE + path)
    for path in secrets:
        if _within(path, tops) and os.path.isdir(_STAGE + path):
            _mount("tmpfs", _STAGE + path, "tmpfs", _READ_ONLY)
        elif _within(path, tops) and os.path.exists(_STAGE + path):
            _mount("/dev/null", _STAGE + path, flags=_BIND)
    os.makedirs(_STAGE + SCRATCH, exist_ok=True)
    options = f"mode=700,size={disk},nr_inodes={most_files}"
    _mount("tmpfs", _STAGE + SCRATCH, "tmpfs", _NO_SUID | _NO_DEV, options)
    os.mkdir(_STAGE + "/proc")
    try:
        _mount("proc", _STAGE + "/proc", "proc", _READ_ONLY | _NO_SUID | _NO_DEV | _NO_EXEC)
    except OSError:
        pass  # Containers that mask parts of /proc allow no second one. Python needs none.
    _mount("none", _STAGE, flags=_REMOUNT | _BIND | _READ_ONLY | _NO_SUID)
    os.chroot(_STAGE)
    os.chdir("/")


def _within(path: str, folders: list[str]) -> bool:
    return any(map(f"{path}/".startswith, [folder + "/" for folder in folders]))


def _bind(source: str, target: str, read_only: bool) -> None:
    is_folder = os.path.isdir(source)
    if not os.path.isdir(folder := target if is_folder else os.path.dirname(target)):
        os.makedirs(folder)
    if not is_folder:
        os.close(os.open(target, os.O_CREAT | os.O_WRONLY))
    _mount(source, target, flags=_BIND | _RECURSIVE)
    if read_only:
        locked = os.statvfs(target).f_flag & (_NO_DEV | _NO_EXEC)  # These may not be dropped.
        _mount("none", target, flags=_REMOUNT | _BIND | _READ_ONLY | _NO_SUID | locked)


def _mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    paths = os.fsencode(source), os.fsencode(target)
    kernel.call("mount", *paths, kind.encode() or None, flags, options.encode() or None)
