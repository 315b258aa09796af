"""SGF text to and from `Record`. docs/sgf.md states the rules that it follows."""

import warnings
from collections.abc import Callable
from typing import TypeVar

from go9._errors import GoError, SgfError, SgfWarning
from go9._record import Record
from go9._sgf.reading import Reading, read
from go9._sgf.splitting import main_lines
from go9._sgf.writing import write

__all__ = ["Reading", "main_lines", "read", "read_first", "write"]

T = TypeVar("T")


def read_first(data: bytes | str, build: Callable[[Record], T]) -> T:
    """Builds the first game. Its warnings point at the caller of this function's caller."""
    if isinstance(data, bytearray | memoryview):
        data = bytes(data)
    if not isinstance(data, bytes | str):
        raise TypeError(
            f"data must be bytes or a str, not {type(data).__name__}: read_sgf takes a path"
        )
    try:
        reading = read(next(main_lines(data)))
        game = build(reading.record)
    except GoError as error:
        raise SgfError(str(error)) from error
    for doubt in reading.doubts:
        warnings.warn(doubt, SgfWarning, stacklevel=3)
    return game
