"""Refusing work that cannot fit in memory: a failed allocation in Rust would end the process."""

from contextlib import suppress

from go9._errors import GoError

# A look at the memory takes time, so small needs add up to this between two looks.
SMALL = 2**27
# psutil sees only the whole machine.
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")

_unchecked = 0


def require(what: str, needed: int, advice: str) -> None:
    """Refuses work that needs more bytes than are left."""
    global _unchecked
    _unchecked += needed
    if _unchecked > SMALL:
        if needed > (limit := left()):
            raise GoError(
                f"{what} would take {_size(needed)}, "
                f"and this process has {_size(limit)} of memory left: {advice}"
            )
        _unchecked = 0


def left() -> int:
    """The bytes that are available on the machine, and within a container's limit."""
    import psutil

    free: int = psutil.virtual_memory().available
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError), open(path) as file:
            free = min(free, int(file.read()) - psutil.Process().memory_info().rss)
    return max(free, 0)


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 10**9 else f"{count / 1e6:,.0f} MB"
