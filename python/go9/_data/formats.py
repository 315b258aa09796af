"""The formats of a file of games. `Games.save`, `Games.load` and `--out` all go by `FORMATS`."""

from collections.abc import Callable, Iterable
from typing import BinaryIO, NamedTuple, NoReturn

from go9._data.columns import Columns
from go9._data.origin import Origin
from go9._errors import GoError


class Format(NamedTuple):
    read: Callable[[str], tuple[list[Columns], Origin | None]]
    write: Callable[[BinaryIO, Iterable[Columns], Origin | None], None]
    keeps_policies: bool = True


def _parquet() -> Format:
    from go9._data import parquet

    return Format(parquet.read, parquet.write)


def _sgf() -> Format:
    from go9._data import sgf

    def read(name: str) -> NoReturn:
        raise GoError(f"{name}: load reads Parquet; for SGF use go9.Games(go9.read_sgf(path))")

    return Format(read, lambda file, parts, _: sgf.write(file, parts), keeps_policies=False)


# By the end of a file's name. A format is imported only when it is used, as it may need an extra.
FORMATS = {".parquet": _parquet, ".sgf": _sgf}


def of(name: str, default: str | None = None) -> Format:
    """The format that the end of `name` tells, or else that of the `default` ending."""
    if (ending := next(filter(name.lower().endswith, FORMATS), default)) is None:
        raise GoError(f"{name}: the name must end with {' or '.join(FORMATS)}")
    return FORMATS[ending]()
