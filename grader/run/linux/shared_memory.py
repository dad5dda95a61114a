"""Counts memory that is shared without a file, which need not be resident in any process."""

from grader.model.limits import MEGABYTE
from grader.run.linux import procfs

# How the kernel names a mapping that is anonymous, of a memfd, of System V and of POSIX.
_NAMES = ("/dev/zero", "[anon_shmem:", "/memfd:", "/SYSV", "/dev/shm/")
# Half of what one core can fill in that time. More would refuse honest programs with many pieces.
_FILLED_BETWEEN_SAMPLES = 8 * MEGABYTE


class SharedMemory:
    """The pieces of shared memory that one case holds.

    A piece counts in full, used or not, for only root may ask how much of it is filled. It keeps
    its largest size, because unmapping a part of it frees nothing.

    A piece may also have been filled and mostly unmapped before any sample saw it. So the pieces
    together count at least a fixed amount for each sample that first saw one of them. That is not
    needed for a memfd while it is open, because its whole size is known.
    """

    def __init__(self) -> None:
        self._sizes: dict[tuple[str, int], int] = {}  # By the piece's name and inode.
        self._first_seen: dict[tuple[str, int], int] = {}  # The number of that sample.
        self._samples = 0

    def beyond_resident(self, pids: list[int]) -> int:
        """Return the bytes in shared memory that `procfs.usage` has not counted."""
        held: dict[tuple[str, int], int] = {}
        mapped = [found for pid in pids for found in _mapped(pid)]
        memfds = [found for pid in pids for found in _open_memfds(pid)]
        for piece, size in (*mapped, *memfds):
            held[piece] = max(size, held.get(piece, 0), self._sizes.get(piece, 0))
        self._sizes = held
        unseen = self._possibly_unseen(held.keys() - {piece for piece, _ in memfds})
        if not held:
            return 0
        resident = sum(_resident(pid, is_alone=len(pids) == 1) for pid in pids)
        return max(0, max(sum(held.values()), unseen) - resident)

    def _possibly_unseen(self, pieces: set[tuple[str, int]]) -> int:
        """Note which of the pieces are new, and return the bytes that unmapped parts could hold."""
        self._samples += 1
        self._first_seen = {
            piece: self._first_seen.get(piece, self._samples)
            for piece in pieces
            if not piece[0].startswith("/dev/shm/")  # Every named lock is one of these.
        }
        return len(set(self._first_seen.values())) * _FILLED_BETWEEN_SAMPLES


def _mapped(pid: int) -> list[tuple[tuple[str, int], int]]:
    """Return each piece that a process maps, with how far into it the mapping reaches."""
    pieces = []
    for row in procfs.memory_map(pid).splitlines():
        if "s " not in row:  # Most rows are private, and this is the quickest way past them.
            continue
        span, rights, offset, _, inode, *name = row.split()
        if rights.endswith("s") and name and name[0].startswith(_NAMES):
            start, end = (int(edge, 16) for edge in span.split("-"))
            pieces.append(((name[0], int(inode)), int(offset, 16) + end - start))
    return pieces


def _open_memfds(pid: int) -> list[tuple[tuple[str, int], int]]:
    """Return each memfd that a process holds open, with its size. Seccomp allows none."""
    return [
        ((name.split()[0], info.st_ino), info.st_size)
        for name, info in procfs.unlinked_files(pid)
        if name.startswith("/memfd:")
    ]


def _resident(pid: int, *, is_alone: bool) -> int:
    """Return the shared bytes that `procfs.usage` counts for a process."""
    if is_alone:
        return procfs.size_in(pid, "status", "RssShmem") or 0
    return procfs.size_in(pid, "smaps_rollup", "Pss_Shmem") or 0
