"""Games in one Parquet file."""

import json
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import numpy as np

from go9 import _parquet
from go9._columns import Columns
from go9._datasets.tables import SCHEMA, from_table, to_table
from go9._errors import GoError
from go9._origin import Origin

FORMAT = 1
# A row group holds about 16 MB before compression. A policy makes a move this much larger.
_GROUP_BYTES = 2**24
_BYTES_A_SEARCHED_MOVE = 165
_BYTES_A_GAME = 64


def write(file: BinaryIO, parts: Iterable[Columns], origin: Origin | None) -> None:
    """Takes the parts as they come, and holds one row group at a time."""
    groups = ([to_table(part) for part in group] for group in _row_groups(parts))
    _parquet.write(file, SCHEMA, groups, json.dumps({"format": FORMAT, **(origin or {})}))


def _row_groups(parts: Iterable[Columns]) -> Iterator[list[Columns]]:
    """Games with policies stay apart, or the others would be loaded with rows of zeros."""
    group: list[Columns] = []
    size = 0
    for piece in (piece for part in parts for piece in _pieces(part)):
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


def _size(part: Columns) -> int:
    a_move = 1 if part.policies is None else _BYTES_A_SEARCHED_MOVE
    return a_move * len(part.moves) + _BYTES_A_GAME * len(part)


def _pieces(part: Columns) -> Iterator[Columns]:
    games = int(np.ceil(len(part) / np.ceil(_size(part) / _GROUP_BYTES)))
    for first in range(0, len(part), games):
        yield part.take(range(len(part))[first : first + games])


def read(name: str) -> tuple[list[Columns], Origin | None]:
    """Every error names the file."""
    with open(name, "rb") as file:
        try:
            reader = _parquet.Reader(file)
            origin = _origin(reader.metadata)
            return [from_table(table, name) for table in reader.tables(SCHEMA)], origin
        except GoError as error:
            raise GoError(f"{name}: {error}") from error
        except OSError as error:
            raise OSError(error.errno, error.strerror, name) from error


def _origin(metadata: bytes | None) -> Origin | None:
    if metadata is None:
        raise GoError("it is not a go9 data set: its metadata has no key go9")
    try:
        fields = json.loads(metadata)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or type(fields.get("format")) is not int:
        raise GoError("its metadata is damaged")
    if (version := fields.pop("format")) != FORMAT:
        raise GoError(f"it has format {version}, and this go9 reads format {FORMAT}: upgrade go9")
    if fields and (type(fields.get("seed")) is not int or not 0 <= fields["seed"] < 2**64):
        raise GoError("its metadata is damaged")
    return fields or None
