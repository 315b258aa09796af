"""Games from files."""

import io
import os
import warnings
from collections.abc import Callable, Iterator
from itertools import chain, islice

from go9 import _sgf
from go9._errors import SgfError, SgfWarning
from go9._game import Game
from go9._sgf.limits import FILE_BYTES, GAME_BYTES
from go9._system.text import printable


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


def read_bounded(file: io.BufferedIOBase) -> bytes:
    """The file's bytes. Reading stops just past the limit, which the reader then reports."""
    data = io.BytesIO()
    # With `read`, a terminal would need a second Ctrl-D.
    while data.tell() <= FILE_BYTES and (block := file.read1(2**18)):
        data.write(block)
    return data.getvalue()


def labelled_readings(name: str, data: bytes) -> Iterator[tuple[str, _sgf.Reading | SgfError]]:
    """Each game of a file, with the file's name and, in a collection, the game's number."""
    name, readings = printable(name), _sgf.read_all(data)
    # The refusal of a game that is too large does not wait until a second one is found.
    is_large = GAME_BYTES < len(data) <= FILE_BYTES
    first = [] if is_large else list(islice(readings, 2))
    for number, reading in enumerate(chain(first, readings), 1):
        yield (name if len(first) == 1 else f"{name}, game {number}"), reading


def first_reading(name: str) -> tuple[_sgf.Reading, bool]:
    """A file's first game, and whether the file holds nothing else. Its messages name the file."""
    with open(name, "rb") as file:
        readings = labelled_readings(name, read_bounded(file))
    label, reading = next(readings)
    if isinstance(reading, SgfError):
        raise SgfError(f"{label}: {reading}")
    doubts = [f"{label}: {doubt}" for doubt in reading.doubts]
    return reading._replace(doubts=doubts), next(readings, None) is None
