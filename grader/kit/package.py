"""Writes a set of files as a folder or a zip, without destroying anyone's work."""

from __future__ import annotations

import hashlib
import io
import json
import zipfile
from pathlib import Path

from grader import storage
from grader.errors import GraderError

_MANIFEST = "written.json"  # What we wrote last time, to tell our files from edited ones.


def write(files: dict[str, bytes], out: Path) -> None:
    if out.suffix.lower() == ".zip":
        out.parent.mkdir(parents=True, exist_ok=True)
        storage.write_atomically(out, _zipped(files))
        return
    engine = next(name for name in files if name.endswith("/suite.json")).rpartition("/")[0]
    manifest = out / engine / _MANIFEST
    ours: dict[str, str] = json.loads(manifest.read_bytes()) if manifest.is_file() else {}

    def is_ours(name: str) -> bool:
        path = out / name
        return not path.exists() or _digest(path.read_bytes()) in (ours.get(name), now.get(name))

    now = {name: _digest(content) for name, content in files.items()}
    if edited := [name for name in files if not is_ours(name)]:
        raise GraderError(
            f"{out / edited[0]} has other content, which would be lost. "
            "Move it away, or choose another --out."
        )
    for name in ours.keys() - files.keys():
        if is_ours(name) and (out / name).resolve().is_relative_to(out.resolve()):
            (out / name).unlink(missing_ok=True)
    for name, content in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        storage.write_atomically(out / name, content, _mode(content))
    storage.write_atomically(manifest, json.dumps(now))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _mode(content: bytes) -> int:
    return 0o755 if content.startswith(b"#!") else 0o644


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, (0o100000 | _mode(content)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
