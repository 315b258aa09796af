"""Games in files. pyarrow is imported only for Parquet."""

import os
from collections.abc import Callable, Iterable
from typing import BinaryIO

from go9._data.columns import Columns
from go9._data.origin import Origin
from go9._errors import GoError


def writer(name: str) -> Callable[[BinaryIO, Iterable[Columns], Origin | None], None]:
    """What writes the format that the end of `name` tells."""
    if name.lower().endswith(".sgf"):
        from go9._data import sgf

        return lambda file, parts, _: sgf.write(file, parts)
    if name.lower().endswith(".parquet"):
        from go9._data import parquet

        return parquet.write
    raise GoError(f"{name}: the name must end with .parquet or .sgf")


def read(name: str) -> tuple[list[Columns], Origin | None]:
    if name.lower().endswith(".sgf") and not os.path.isdir(name):
        raise GoError(f"{name}: load reads Parquet; for SGF use go9.Games(go9.read_sgf(path))")
    from go9._data import folders, parquet

    return folders.read(name) if os.path.isdir(name) else parquet.read(name)
