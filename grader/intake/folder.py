"""A submission's folder, without its clutter and without what links point to outside it."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from grader.errors import SubmissionError
from grader.intake.files import check_size, is_clutter, is_document, is_safe_name


@contextlib.contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SubmissionError(f"Cannot read {error.filename}: {error.strerror}.") from error


def read(folder: str, secrets: tuple[str, ...]) -> dict[str, bytes]:
    root, closed = os.path.realpath(folder), set(map(os.path.realpath, secrets))
    files: dict[str, bytes] = {}
    size = 0
    pending = [""]
    with explained():
        for parent in pending:
            for entry in sorted(os.scandir(os.path.join(root, parent)), key=lambda e: e.name):
                name = parent + entry.name
                real = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
                if is_clutter(entry.name) or real in closed or not is_safe_name(name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    is_environment = os.path.exists(os.path.join(real, "pyvenv.cfg"))
                    pending += [] if is_environment else [name + "/"]
                elif entry.is_file() and real.startswith(os.path.join(root, "")):
                    size += 0 if is_document(name) else entry.stat().st_size
                    check_size(len(files) + 1, size)
                    files[name] = b"" if is_document(name) else Path(real).read_bytes()
    return files
