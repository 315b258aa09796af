"""Games in one Parquet file."""

import json
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from go9._data import origin as _origin
from go9._data import parquet_reader as _parquet
from go9._data.columns import Columns
from go9._data.origin import Origin
from go9._data.tables import SCHEMA, from_table, to_table
from go9._errors import GoError
from go9._system import threads as _threads

FORMAT = 1
# A row group holds about 16 MB before compression. A policy makes a move this much larger.
_GROUP_BYTES = 2**24
_BYTES_PER_SEARCHED_MOVE = 165
_BYTES_PER_GAME = 64


def write(file: BinaryIO, parts: Iterable[Columns], origin: Origin | None) -> None:
    """Takes the parts as they come, and holds one row group at a time."""
    groups = ([to_table(part) for part in group] for group in _row_groups(parts))
    _parquet.write(file, SCHEMA, groups, json.dumps({"format": FORMAT, **(origin or {})}))


def _row_groups(parts: Iterable[Columns]) -> Iterator[list[Columns]]:
    """Games with policies stay apart, or the others would be loaded with rows of zeros."""
    group: list[Columns] = []
    size = 0
    for piece in (piece for part in parts for piece in _pieces(part)):
        _threads.check()
        if group and (
            size + _size(piece) > _GROUP_BYTES
            or (piece.policies is None) != (group[0].policies is None)
        ):
            yield group
            group, size = [], 0
        group.append(piece)
        size += _size(piece)
    if group:
        yield group


def _a_move(part: Columns) -> int:
    return 1 if part.policies is None else _BYTES_PER_SEARCHED_MOVE


def _size(part: Columns) -> int:
    return _a_move(part) * len(part.moves) + _BYTES_PER_GAME * len(part)


def _pieces(part: Columns) -> Iterator[Columns]:
    return part.pieces(_a_move(part), _BYTES_PER_GAME, _GROUP_BYTES)


def size(name: str) -> int:
    """About the bytes that the file's games take in memory."""
    with _opened(name) as reader:
        return reader.size()


def read(name: str) -> tuple[list[Columns], Origin | None]:
    with _opened(name) as reader:
        origin, parts = _origin_of(reader.metadata), []
        for table in reader.tables():
            _threads.check()
            parts.append(from_table(table, name))
        return parts, origin


@contextmanager
def _opened(name: str) -> Iterator[_parquet.Reader]:
    """Every error names the file."""
    # Opening a named pipe would wait for a writer.
    if stat.S_ISFIFO(os.stat(name).st_mode):
        raise GoError(f"{name}: Parquet cannot be read from a pipe")
    with open(name, "rb") as file:
        try:
            yield _parquet.Reader(file, SCHEMA)
        except GoError as error:
            raise GoError(f"{name}: {error}") from error
        except OSError as error:
            raise OSError(error.errno, error.strerror, name) from error


def _origin_of(metadata: bytes | None) -> Origin | None:
    if metadata is None:
        raise GoError("it is not a go9 data set: its metadata has no key go9")
    try:
        fields = json.loads(metadata)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or type(fields.get("format")) is not int:
        raise GoError("its metadata is damaged")
    if (version := fields.pop("format")) != FORMAT:
        raise GoError(
            f"it has format {version!s:.20}, and this go9 reads format {FORMAT}: upgrade go9"
        )
    return _origin.checked(fields) if fields else None
