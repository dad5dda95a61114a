"""A download's files, whether it is a zip or a folder. They are read one student at a time."""

from __future__ import annotations

import os
import threading
import zipfile

from grader.errors import GraderError
from grader.intake import archive, folder
from grader.intake.files import MOST_BYTES, check_size, is_clutter, is_document
from grader.storage import read_bytes

_MOST_ENTRIES = 1_000_000


class Listing:
    """`names` are relative, with forward slashes. One that ends in a slash is an empty folder."""

    path: str
    names: list[str]

    def read(self, names: dict[str, str]) -> dict[str, bytes]:
        """Takes the name that each file is to have, with the name that it has here."""
        raise NotImplementedError

    def text(self, name: str) -> bytes:
        """One file that describes the download, which may be larger than a submission."""
        raise NotImplementedError

    def folder_of(self, prefix: str) -> str:
        """The real folder with this name, if there is one."""
        return ""


class ZipListing(Listing):
    def __init__(self, path: str) -> None:
        with archive.explained(path):
            self._archive = zipfile.ZipFile(path)
        members = self._archive.infolist()
        if len(members) > _MOST_ENTRIES:
            raise GraderError(f"{path} holds more than {_MOST_ENTRIES:,} files.")
        self._members = {archive.name_of(member): member for member in members}
        self._lock = threading.Lock()
        self.path, self.names = path, _kept(list(self._members))

    def read(self, names: dict[str, str]) -> dict[str, bytes]:
        with self._lock:
            members = [(new, self._members[old]) for new, old in names.items()]
            return archive.read_members(self._archive, members)

    def text(self, name: str) -> bytes:
        if self._members[name].file_size > 10 * MOST_BYTES:
            raise GraderError(f"{name} in {self.path} is larger than {10 * MOST_BYTES >> 20} MB.")
        with archive.explained(self.path):
            return self._archive.read(self._members[name])


class FolderListing(Listing):
    def __init__(self, path: str, closed: tuple[str, ...]) -> None:
        self.path, names = path, []
        skipped = set(map(os.path.realpath, closed))
        for parent, folders, files in os.walk(os.path.realpath(path)):
            prefix = os.path.relpath(parent, os.path.realpath(path)).replace(os.sep, "/") + "/"
            prefix = prefix.removeprefix("./")
            for group in (folders, files):
                group[:] = [name for name in group if os.path.join(parent, name) not in skipped]
            names += [prefix + name for name in files] + [f"{prefix}{name}/" for name in folders]
            folders[:] = [name for name in folders if not is_clutter(name)]
        self.names = _kept(names)

    def read(self, names: dict[str, str]) -> dict[str, bytes]:
        # A link could lead to another student's file.
        paths = {new: os.path.join(self.path, old) for new, old in names.items()}
        paths = {new: p for new, p in paths.items() if os.path.isfile(p) and not os.path.islink(p)}
        with folder.explained():
            check_size(
                len(paths), sum(os.path.getsize(p) for p in paths.values() if not is_document(p))
            )
            return {new: b"" if is_document(p) else read_bytes(p) for new, p in paths.items()}

    def text(self, name: str) -> bytes:
        return read_bytes(os.path.join(self.path, name))

    def folder_of(self, prefix: str) -> str:
        path = os.path.join(self.path, prefix)
        return path if os.path.isdir(path) and not os.path.islink(path) else ""


def _kept(names: list[str]) -> list[str]:
    """Without clutter. A folder that held nothing else stays, so that its student is not lost."""
    kept = set()
    for name in names:
        parts = name.split("/")
        clutter = (at for at, part in enumerate(parts) if part != ".." and is_clutter(part))
        cut = next(clutter, None)
        kept.add(name if cut is None else "/".join([*parts[:cut], ""]))
    ordered = sorted(kept - {"", "/"})
    return [
        name
        for name, following in zip(ordered, [*ordered[1:], ""], strict=False)
        if not (name.endswith("/") and following.startswith(name))
    ]
