"""Games from files."""

import os
import warnings
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from go9 import _sgf
from go9._errors import SgfError, SgfWarning
from go9._game import Game
from go9._sgf.limits import FILE_BYTES


def read_sgf(
    path: str | os.PathLike[str], *, on_error: Callable[[SgfError], object] | None = None
) -> Iterator[Game]:
    """Iterates over the games of an SGF file.

    A game that cannot be read raises an `SgfError` that names it. With `on_error`, the error goes
    there instead, and the other games follow.
    """
    if on_error is not None and not callable(on_error):
        raise TypeError(f"on_error must be a callable, not {type(on_error).__name__}")
    name = os.fsdecode(path)
    with open(name, "rb") as file:
        return _games(name, read_bounded(file), on_error)


def _games(name: str, data: bytes, on_error: Callable[[SgfError], object] | None) -> Iterator[Game]:
    for label, reading in labelled_readings(name, data):
        try:
            if isinstance(reading, SgfError):
                raise reading
            game = _sgf.replay(reading.record, Game._from_record)
        except SgfError as error:
            error.args = (f"{label}: {error}",)
            if on_error is None:
                raise
            on_error(error)
            continue
        for doubt in reading.doubts:
            warnings.warn(f"{label}: {doubt}", SgfWarning, stacklevel=2)
        yield game


def read_bounded(file: BinaryIO) -> bytes:
    """The file's bytes. Reading stops just past the limit, which the reader then reports."""
    data = bytearray()
    while len(data) <= FILE_BYTES and (block := file.read(2**20)):
        data += block
    return bytes(data)


def labelled_readings(name: str, data: bytes) -> Iterator[tuple[str, _sgf.Reading | SgfError]]:
    """Each game of a file, with the file's name and, in a collection, the game's number."""
    readings = _sgf.read_all(data)
    first = list(islice(readings, 2))
    for number, reading in enumerate(chain(first, readings), 1):
        yield (f"{name}, game {number}" if len(first) > 1 else name), reading


def first_reading(name: str) -> tuple[_sgf.Reading, bool]:
    """A file's first game, and whether the file holds nothing else. Its messages name the file."""
    with open(name, "rb") as file:
        (label, reading), *others = islice(labelled_readings(name, read_bounded(file)), 2)
    if isinstance(reading, SgfError):
        raise SgfError(f"{label}: {reading}")
    return reading._replace(doubts=[f"{label}: {doubt}" for doubt in reading.doubts]), not others
