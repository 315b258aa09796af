"""Games from SGF files."""

import io
import os
import warnings
from collections.abc import Callable, Iterator
from itertools import chain, islice

from go9 import _sgf
from go9._errors import GoError, SgfError, SgfWarning
from go9._game import Game
from go9._sgf import limits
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
    return _games(name, read_file(name), on_error)


def _games(
    name: str, data: bytes | SgfError, on_error: Callable[[SgfError], object] | None
) -> Iterator[Game]:
    for label, reading in labelled_readings(name, data):
        try:
            if isinstance(reading, SgfError):
                raise reading
            game = Game._from_record(reading.record)
        except GoError as cause:
            error = SgfError(f"{label}: {cause}")
            if on_error is None:
                raise error from cause
            on_error(error)
            continue
        for doubt in reading.doubts:
            warnings.warn(f"{label}: {doubt}", SgfWarning, stacklevel=2)
        yield game


def read_file(name: str) -> bytes | SgfError:
    """A file's bytes, or the refusal of one that is too large."""
    with open(name, "rb") as file:
        is_too_large = os.fstat(file.fileno()).st_size > limits.MAX_FILE_BYTES
        return limits.file_too_large() if is_too_large else read_stream(file)


def read_stream(file: io.BufferedIOBase) -> bytes:
    """Stops just past the limit on a file, which the reader then reports."""
    data = io.BytesIO()
    # With `read`, a terminal would need a second Ctrl-D.
    while data.tell() <= limits.MAX_FILE_BYTES and (block := file.read1(2**18)):
        data.write(block)
    return data.getvalue()


def labelled_readings(
    name: str, data: bytes | SgfError
) -> Iterator[tuple[str, _sgf.Reading | SgfError]]:
    """Each game of a file, with the file's name and, in a collection, the game's number."""
    name = printable(name)
    if isinstance(data, SgfError):
        yield name, data
        return
    readings = _sgf.read_all(data)
    # The refusal of a game that is too large does not wait until a second one is found.
    is_large = limits.MAX_GAME_BYTES < len(data) <= limits.MAX_FILE_BYTES
    first = [] if is_large else list(islice(readings, 2))
    for number, reading in enumerate(chain(first, readings), 1):
        yield (name if len(first) == 1 else f"{name}, game {number}"), reading


def first_reading(name: str) -> tuple[_sgf.Reading, bool]:
    """A file's first game, and whether the file holds nothing else. Its messages name the file."""
    readings = labelled_readings(name, read_file(name))
    label, reading = next(readings)
    if isinstance(reading, SgfError):
        raise SgfError(f"{label}: {reading}")
    doubts = [f"{label}: {doubt}" for doubt in reading.doubts]
    return reading._replace(doubts=doubts), next(readings, None) is None
