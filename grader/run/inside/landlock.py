"""Landlock: the kernel refuses every file but the runtime's and the scratch folder's.

Its three calls are made directly. Each binding on PyPI takes about 20 ms to import, half of a
whole grading, and would then weigh on every fork.
"""

from __future__ import annotations

import os
import struct

from grader.run.inside import kernel

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446  # The same on every architecture that we run on.
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICE = 1 << 6 | 1 << 11
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | 1 << 14 | 1 << 15
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
SCOPES_SINCE = 6


def version() -> int:
    try:
        return kernel.call("syscall", _CREATE, None, 0, 1)
    except OSError:
        return 0


def restrict(readable: list[str], secrets: list[str], writable: list[str]) -> None:
    abi = version()
    everything = (1 << _RIGHTS_BY_VERSION.get(abi, 16)) - 1
    attributes = struct.pack("QQQ", everything, 3 * (abi >= 4), 3 * (abi >= SCOPES_SINCE))
    ruleset = kernel.call("syscall", _CREATE, attributes, len(attributes), 0)

    def allow(path: str, rights: int) -> None:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            return
        rights &= everything if os.path.isdir(path) else everything & _FILE_RIGHTS
        kernel.call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
        os.close(descriptor)

    # Landlock can only allow, so a folder with a secret in it is allowed entry by entry.
    pending = list(readable)
    while pending:
        path = pending.pop()
        if any(secret.startswith(path + "/") for secret in secrets):
            allow(path, _READ_DIR)
            pending += [entry.path for entry in os.scandir(path) if not entry.is_symlink()]
        elif path not in secrets:
            allow(path, _EXECUTE | _READ_FILE | _READ_DIR)
    for path in writable:
        allow(path, everything & ~_MAKE_DEVICE)
    kernel.call("syscall", _RESTRICT, ruleset, 0)
    os.close(ruleset)
