"""Games in a folder of Parquet files."""

import os
import re
from itertools import pairwise

import numpy as np

from go9._columns import Columns
from go9._datasets import parquet
from go9._errors import GoError
from go9._origin import Origin

# Programs that read a folder as one table pass over a name that begins with _ or a dot.
MANIFEST = "_run.json"
_SHARD = re.compile(r"games-([0-9]{6,19})\.parquet")


def shard_name(index: int, shards: int) -> str:
    return f"games-{index:0{max(6, len(str(shards - 1)))}}.parquet"


def shard_index(name: str) -> int | None:
    return int(found[1]) if (found := _SHARD.fullmatch(name)) else None


def parquet_names(folder: str) -> list[str]:
    names = [name for name in os.listdir(folder) if not name.startswith((".", "_"))]
    return sorted(name for name in names if name.lower().endswith(".parquet"))


def read(folder: str) -> tuple[list[Columns], Origin | None]:
    """Of a run's folder only the shards, and of any other every Parquet file."""
    names = parquet_names(folder)
    if os.path.exists(os.path.join(folder, MANIFEST)):
        names = list(filter(_SHARD.fullmatch, names))
    elif not names:
        raise GoError(f"{folder} holds no .parquet file")
    parts: list[Columns] = []
    origins = []
    for name in names:
        more, origin = parquet.read(os.path.join(folder, name))
        parts += more
        origins.append(origin)
    is_one_run = bool(origins) and origins.count(origins[0]) == len(origins)
    return _in_order(parts), origins[0] if is_one_run else None


def _in_order(parts: list[Columns]) -> list[Columns]:
    """By the games' numbers. Equal numbers stay in the order of their files."""
    by_first = sorted(parts, key=lambda part: int(part.numbers[0]))
    if all(isinstance(part.numbers, range) for part in parts) and all(
        one.numbers[-1] < other.numbers[0] for one, other in pairwise(by_first)
    ):
        return by_first
    order = np.argsort(np.concatenate([part.number_column() for part in parts]), kind="stable")
    owners = np.repeat(np.arange(len(parts)), list(map(len, parts)))[order]
    firsts = np.cumsum([0, *map(len, parts)])
    rows = order - firsts[owners]
    # Each stretch of neighbours in one file becomes a part.
    breaks = np.flatnonzero((np.diff(owners) != 0) | (np.diff(rows) != 1)) + 1
    return [
        parts[owners[first]].take(range(int(rows[first]), int(rows[end - 1]) + 1))
        for first, end in pairwise([0, *breaks.tolist(), len(order)])
    ]
