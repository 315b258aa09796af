"""Checks of the arguments that several calls share, and the limits that they enforce."""

import operator
import os
import sys
from typing import Any, SupportsIndex, TypeGuard, TypeVar

from go9._color import Color
from go9._errors import GoError

T = TypeVar("T")

MOST_MOVES = 100_000
MOST_THREADS = 1024
MOST_HISTORY = 64


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    return value


def _is_integer(value: object) -> TypeGuard[SupportsIndex]:
    # A protocol's isinstance takes microseconds.
    return hasattr(type(value), "__index__") and not isinstance(value, bool)


def integer(name: str, value: object, least: int, most: int) -> int:
    if not _is_integer(value):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    number = operator.index(value)
    if not least <= number <= most:
        found = f", not {number}" if number.bit_length() < 100 else ""
        raise GoError(f"{name} must be from {least:,} to {most:,}{found}")
    return number


def color(value: object) -> Color:
    if isinstance(value, Color):
        return value
    if not _is_integer(value):
        raise TypeError(f"a colour is Color.BLACK or Color.WHITE, not {type(value).__name__}")
    if operator.index(value) not in (1, -1):
        raise GoError("a colour is Color.BLACK (1) or Color.WHITE (-1)")
    return Color(operator.index(value))


def seed(value: object) -> int:
    """The seed, or a fresh one for `None`. That one is below 2**53, so that JSON keeps it."""
    if value is None:
        return int.from_bytes(os.urandom(6))
    return integer("seed", value, 0, 2**64 - 1)


def threads(value: object) -> int:
    """The number of threads, or for `None` the cores that this process may use."""
    if value is not None:
        return integer("threads", value, 1, MOST_THREADS)
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MOST_THREADS)
    return min(os.cpu_count() or 1, MOST_THREADS)


def max_moves(value: object) -> int:
    return integer("max_moves", value, 1, MOST_MOVES)


def history(value: object) -> int:
    return integer("history", value, 1, MOST_HISTORY)


def memory(what: str, needed: int, advice: str) -> None:
    """Refuses work that cannot fit, before the allocation that would end the process."""
    if needed > 2**26 and needed > (limit := _memory_limit()):
        raise GoError(
            f"{what} would take {needed / 1e9:,.1f} GB, "
            f"and this process has {limit / 1e9:,.1f} GB of memory left: {advice}"
        )


def _memory_limit() -> int:
    """The least of the machine's memory, a container's share and the address space left."""
    if sys.platform == "win32":
        return 2**36
    import resource

    page = os.sysconf("SC_PAGE_SIZE")
    mapped = page * (_first_number("/proc/self/statm") or 0)
    limits = [os.sysconf("SC_PHYS_PAGES") * page]
    if container := _first_number("/sys/fs/cgroup/memory.max"):
        limits.append(container)
    if (space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        limits.append(space - mapped)
    return max(min(limits), 0)


def _first_number(path: str) -> int | None:
    try:
        with open(path, "rb") as file:
            return int(file.read().split()[0])
    except (OSError, ValueError, IndexError):
        return None


def pickled(name: str, state: object, version: int, fields: int) -> tuple[Any, ...]:
    """The fields of a pickled object, whose state starts with its format's version."""
    if not isinstance(state, tuple) or len(state) != fields + 1 or state[0] != version:
        raise GoError(f"this pickled {name} is damaged, or comes from a later go9")
    return state[1:]
