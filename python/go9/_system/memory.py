"""Refusing work that cannot fit in memory: a failed allocation in Rust would end the process."""

from go9._core import free_memory as left
from go9._errors import GoError

__all__ = ["SMALL", "left", "require"]

# A look at the memory takes time, so small needs add up to this between two looks.
SMALL = 2**27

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


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 10**9 else f"{count / 1e6:,.0f} MB"
