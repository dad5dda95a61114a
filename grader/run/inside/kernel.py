"""Linux calls that Python's standard library lacks. Values are those of the kernel's headers."""

from __future__ import annotations

import ctypes
import os
import struct

_libc = ctypes.CDLL(None, use_errno=True)
_prctl = _libc.prctl
_prctl.argtypes = (ctypes.c_int, *[ctypes.c_ulong] * 4)

SET_DUMPABLE, SET_KEEP_CAPABILITIES, SET_SECCOMP, SET_SECUREBITS = 4, 8, 22, 28
SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVS, AMBIENT_CAPABILITY = 36, 38, 47
READ_ANY_FILE = 2  # CAP_DAC_READ_SEARCH


def call(name: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(word) if isinstance(word, int) else word for word in arguments]
    return _checked(getattr(_libc, name)(*words), name)


def prctl(option: int, first: int = 0, second: int = 0, third: int = 0) -> None:
    _checked(_prctl(option, first, second, third, 0), "prctl")


def watch(pid: int) -> int:
    """A descriptor that is readable once the process ends. Portable builds lack os.pidfd_open."""
    return call("syscall", 434, pid, 0)


def load_filter(instructions: bytes) -> None:
    """Apply a compiled seccomp filter to this process and all that it starts."""
    buffer = ctypes.create_string_buffer(instructions)
    program = struct.pack("HP", len(instructions) // 8, ctypes.addressof(buffer))
    header = ctypes.create_string_buffer(program)
    prctl(SET_SECCOMP, 2, ctypes.addressof(header))


def keep_capabilities(mask: int) -> None:
    header = struct.pack("Ii", 0x20080522, 0)
    call("capset", header, struct.pack("6I", mask, mask, mask, 0, 0, 0))


def _checked(result: int, name: str) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return result
