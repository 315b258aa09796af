"""Games in a folder of Parquet files."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9._data import parquet
from go9._data.columns import POLICY, Columns
from go9._data.origin import Origin
from go9._errors import GoError
from go9._system import memory

# Programs that read a folder as one table pass over a name that begins with _ or a dot.
MANIFEST = "_run.json"
SHARD = re.compile(r"games-([0-9]{6,19})\.parquet")
_ADVICE = "load its files one by one"
_GAMES_PER_PIECE = 2**14
_BYTES_PER_PLACE = 32


def parquet_names(folder: str) -> list[str]:
    names = [name for name in os.listdir(folder) if not name.startswith((".", "_"))]
    return sorted(name for name in names if name.lower().endswith(".parquet"))


def read(folder: str) -> tuple[list[Columns], Origin | None]:
    """Of a run's folder only the shards, and of any other every Parquet file."""
    names = parquet_names(folder)
    if os.path.exists(os.path.join(folder, MANIFEST)):
        names = list(filter(SHARD.fullmatch, names))
    elif not names:
        raise GoError(f"{folder} holds no .parquet file")
    paths = [os.path.join(folder, name) for name in names]
    memory.require(f"{folder}: its games", sum(map(os.path.getsize, paths)), _ADVICE)
    parts: list[Columns] = []
    origins = []
    for path in paths:
        more, origin = parquet.read(path)
        parts += more
        origins.append(origin)
    is_one_run = bool(origins) and origins.count(origins[0]) == len(origins)
    return _in_order(parts, folder), origins[0] if is_one_run else None


def _in_order(parts: list[Columns], folder: str) -> list[Columns]:
    """By the games' numbers. Equal numbers stay in the order of their files."""
    by_first = sorted(parts, key=lambda part: int(part.numbers[0]))
    if all(isinstance(part.numbers, range) for part in parts) and all(
        one.numbers[-1] < other.numbers[0] for one, other in pairwise(by_first)
    ):
        return by_first
    needed = sum(part.size + _BYTES_PER_PLACE * len(part) for part in parts)
    memory.require(f"{folder}: sorting its games", needed, _ADVICE)
    order = np.argsort(np.concatenate([part.number_column() for part in parts]), kind="stable")
    firsts = np.cumsum([0, *map(len, parts)])
    return [
        piece
        for first in range(0, len(order), _GAMES_PER_PIECE)
        for piece in _gathered(parts, firsts, order[first : first + _GAMES_PER_PIECE], folder)
    ]


def _gathered(
    parts: list[Columns], firsts: NDArray[Any], places: NDArray[np.intp], folder: str
) -> Iterator[Columns]:
    """The games at these places, where those of part `i` begin at `firsts[i]`."""
    owners = np.searchsorted(firsts, places, "right") - 1
    rows = places - firsts[owners]
    breaks = np.flatnonzero(np.diff(owners)) + 1
    if len(breaks) < 64:
        for first, end in pairwise([0, *breaks.tolist(), len(places)]):
            yield parts[owners[first]].take(rows[first:end])
        return
    # Runs with the same numbers alternate game by game, and a part for each would take kilobytes.
    pieces = [parts[owner].take(rows[owners == owner]) for owner in np.unique(owners)]
    by_owner = np.argsort(owners, kind="stable")
    yield _joined(pieces, folder).take(np.argsort(by_owner))


def _joined(parts: list[Columns], folder: str) -> Columns:
    policies = None
    if any(part.policies is not None for part in parts):
        needed = 4 * POLICY * sum(len(part.moves) for part in parts)
        memory.require(f"{folder}: its policies", needed, _ADVICE)
        policies = np.concatenate(
            [
                np.zeros((len(part.moves), POLICY), np.float16)
                if part.policies is None
                else part.policies
                for part in parts
            ]
        )
    return Columns(
        starts=[part.start(row) for part in parts for row in range(len(part))],
        phase=0,
        moves=np.concatenate([part.moves for part in parts]),
        lengths=np.concatenate([part.lengths for part in parts]),
        margins=np.concatenate([part.margins for part in parts]),
        areas=np.concatenate([part.areas for part in parts]),
        endings=np.concatenate([part.endings for part in parts]),
        numbers=np.concatenate([part.number_column() for part in parts]),
        policies=policies,
        dead=np.concatenate([part.dead_stones() for part in parts]),
        source=folder,
    )
