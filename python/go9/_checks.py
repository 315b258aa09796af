"""Checks of the arguments that several calls share, and the limits that they enforce."""

import operator
import os
import sys
from numbers import Real
from typing import Any, SupportsIndex, TypeGuard, TypeVar

from go9 import _core
from go9._color import Color
from go9._errors import GoError

T = TypeVar("T")

# In a record, in a start, and as `max_moves`.
MAX_RECORD_MOVES = 100_000
MAX_GAME_MOVES = _core.MAX_GAME_MOVES
MAX_GAME_NUMBER = 2**63 - 1
MAX_THREADS = 1024
MAX_HISTORY = 64
MAX_SECONDS = 86_400


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    return value


def flag(name: str, value: object) -> bool:
    # A NumPy bool cannot exist before NumPy is loaded.
    if isinstance(value, getattr(sys.modules.get("numpy"), "bool_", ())):
        return bool(value)
    return instance(name, value, bool)


def _is_integer(value: object) -> TypeGuard[SupportsIndex]:
    # A protocol's isinstance takes microseconds. NumPy's bool has `__index__` before 2.3.
    return hasattr(type(value), "__index__") and type(value).__name__ != "bool"


def integer(name: str, value: object, least: int, most: int) -> int:
    if not _is_integer(value):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    number = operator.index(value)
    if not least <= number <= most:
        found = f", not {number}" if number.bit_length() < 100 else ""
        raise GoError(f"{name} must be from {least:,} to {most:,}{found}")
    return number


def number(name: str, value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    return value


def seconds(name: str, value: object) -> float:
    if not 0 < (given := number(name, value)) <= MAX_SECONDS:
        raise GoError(f"{name} must be more than 0 and at most {MAX_SECONDS:,}")
    return float(given)


def share(name: str, value: object) -> float:
    if not 0 <= (given := number(name, value)) <= 1:
        raise GoError(f"{name} must be from 0 to 1")
    return float(given)


def color(value: object) -> Color:
    if isinstance(value, Color):
        return value
    if not _is_integer(value):
        raise TypeError(f"a colour is Color.BLACK or Color.WHITE, not {type(value).__name__}")
    if (sign := operator.index(value)) not in (1, -1):
        raise GoError("a colour is Color.BLACK (1) or Color.WHITE (-1)")
    return Color(sign)


def seed(value: object) -> int:
    """The seed, or a fresh one for `None`. That one is below 2**53, so that JSON keeps it."""
    if value is None:
        return int.from_bytes(os.urandom(6))
    return integer("seed", value, 0, 2**64 - 1)


def threads(value: object) -> int:
    """The number of threads, or for `None` the cores that this process may use."""
    if value is not None:
        return integer("threads", value, 1, MAX_THREADS)
    return min(_core.cores(), MAX_THREADS)


def game_numbers(first: object, games: object) -> range:
    start = integer("first", first, 0, MAX_GAME_NUMBER)
    return range(start, start + integer("games", games, 0, MAX_GAME_NUMBER - start))


def max_moves(value: object) -> int:
    return integer("max_moves", value, 1, MAX_RECORD_MOVES)


def history(value: object) -> int:
    return integer("history", value, 1, MAX_HISTORY)


def too_long() -> GoError:
    return GoError(f"a game cannot have more than the limit of {MAX_GAME_MOVES:,} moves")
