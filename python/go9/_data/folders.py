"""Games in a folder of Parquet files."""

import os
import re
import warnings
from itertools import accumulate
from typing import Any

import numpy as np

from go9._data import origin, parquet, selection
from go9._data.columns import Columns
from go9._data.starts import json_object
from go9._errors import GoError
from go9._system import memory

# Programs that read a folder as one table pass over a name that begins with _ or a dot.
MANIFEST = "_run.json"
SHARD = re.compile(r"games-([0-9]{6,19})\.parquet")


def parquet_names(folder: str) -> list[str]:
    names = [name for name in os.listdir(folder) if not name.startswith((".", "_"))]
    return sorted(name for name in names if name.lower().endswith(".parquet"))


def read_manifest(folder: str) -> dict[str, Any] | None:
    """`None` if the folder has none. A damaged one is empty."""
    if not os.path.exists(path := os.path.join(folder, MANIFEST)):
        return None
    with open(path, "rb") as file:
        return json_object(file.read()) or {}


def read(folder: str) -> tuple[list[Columns], origin.Origin | None]:
    """Of a run's folder only the shards, and of any other every Parquet file."""
    names = parquet_names(folder)
    if (manifest := read_manifest(folder)) is not None:
        names = list(filter(SHARD.fullmatch, names))
    elif not names:
        raise GoError(f"{folder} holds no .parquet file")
    paths = [os.path.join(folder, name) for name in names]
    size = sum(map(os.path.getsize, paths))
    memory.require(f"{folder}: its games", size, "load its files one by one")
    files = [parquet.read(path) for path in paths]
    parts = [part for some, _ in files for part in some]
    planned = (manifest or {}).get("games")
    if isinstance(planned, int) and (missing := planned - sum(map(len, parts))) > 0:
        problem = f"{folder} lacks {missing:,} of its run's {planned:,} games"
        warnings.warn(f"{problem}: unless it is still running, run it again", stacklevel=3)
    return _in_order(parts, folder) if parts else [], origin.shared([one for _, one in files])


def _in_order(parts: list[Columns], folder: str) -> list[Columns]:
    """By the games' numbers. Equal numbers stay in the order of their files."""
    numbers = np.concatenate([part.number_column() for part in parts])
    if (numbers[:-1] <= numbers[1:]).all():
        return parts
    bounds = [0, *accumulate(map(len, parts))]
    return list(selection.by_indices(parts, bounds, numbers.argsort(kind="stable"), folder))
