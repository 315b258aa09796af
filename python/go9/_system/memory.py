"""Refusing work that cannot fit in memory: a failed allocation in Rust would end the process."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from go9._errors import GoError

# A look at the memory takes about 50 µs, so small claims add up to this between two looks.
SMALL = 2**25
# The address space of a thread: its stack, and the heap that glibc reserves for it.
_BYTES_PER_THREAD = 80 * 2**20
# Where the system does not tell.
_DEFAULT_MEMORY = 2**36
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")

_unseen = 0


def require(what: str, needed: int, advice: str) -> None:
    """Refuses work that needs more bytes than are left."""
    global _unseen
    _unseen += needed
    if _unseen > SMALL:
        if needed > (limit := left()):
            raise GoError(
                f"{what} would take {_size(needed)}, "
                f"and this process has {_size(limit)} of memory left: {advice}"
            )
        _unseen = 0


@contextmanager
def claim(what: str, needed: int, advice: str) -> Iterator[None]:
    """As `require`, for a block that may yet run out of memory, since `needed` is an estimate."""
    require(what, needed, advice)
    try:
        yield
    except MemoryError as error:
        raise GoError(f"{what} would take more memory than this process has: {advice}") from error


def left() -> int:
    """The least that is left of the machine's memory, a container's and the address space."""
    totals = [numbers[0] for numbers in map(_numbers, _CONTAINER_LIMITS) if numbers]
    # The system needs a part of the machine.
    free = min([_machine() * 9 // 10, *totals]) - _used()[1]
    space = _address_space_left()
    return max(free if space is None else min(free, space), 0)


def affordable(threads: int, besides: int = 0) -> int:
    """As many of `threads` as fit in half of a capped address space, after `besides` bytes."""
    if threads == 1 or (space := _address_space_left()) is None:
        return threads
    return max(min(threads, (space - besides) // 2 // _BYTES_PER_THREAD), 1)


def _machine() -> int:
    if sys.platform != "win32":
        with suppress(AttributeError, OSError, ValueError):
            if (pages := os.sysconf("SC_PHYS_PAGES")) > 0:
                return pages * os.sysconf("SC_PAGE_SIZE")
    return _DEFAULT_MEMORY


def _address_space_left() -> int | None:
    if sys.platform == "linux":
        with suppress(ImportError):
            import resource

            if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
                return limit - _used()[0]
    return None


def _used() -> tuple[int, int]:
    """The bytes that this process has mapped, and those that it holds itself."""
    from mmap import PAGESIZE

    mapped, resident, of_files = _numbers("/proc/self/statm")[:3] or (0, 0, 0)
    return mapped * PAGESIZE, (resident - of_files) * PAGESIZE


def _numbers(path: str) -> list[int]:
    try:
        with open(path, "rb") as file:
            return list(map(int, file.read().split()))
    except (OSError, ValueError):
        return []


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 10**9 else f"{count / 1e6:,.0f} MB"
