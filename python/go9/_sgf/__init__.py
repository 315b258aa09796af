"""What SGF's properties mean, to and from `Record`. docs/formats.md states the rules."""

import warnings
from collections.abc import Callable
from typing import TypeVar

from go9._errors import GoError, SgfError, SgfWarning
from go9._record import Record
from go9._sgf.reading import Reading, first_entry, read
from go9._sgf.writing import Writer

__all__ = ["Reading", "Writer", "read", "read_first"]

T = TypeVar("T")


def read_first(data: bytes | str, build: Callable[[Record], T]) -> T:
    """Builds the first game. Its warnings point at the caller of this function's caller."""
    if not isinstance(data, bytes | bytearray | memoryview | str):
        raise TypeError(
            f"data must be bytes or a str, not {type(data).__name__}: read_sgf takes a path"
        )
    try:
        reading = read(first_entry(data))
        game = build(reading.record)
    except GoError as error:
        raise SgfError(str(error)) from error
    for doubt in reading.doubts:
        warnings.warn(doubt, SgfWarning, stacklevel=3)
    return game
