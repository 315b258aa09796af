"""Games as an SGF collection."""

from collections.abc import Iterable
from typing import BinaryIO

from go9._data.columns import Columns
from go9._errors import SgfError
from go9._sgf import limits


def write(file: BinaryIO, parts: Iterable[Columns]) -> None:
    """Refuses what `read_sgf` would refuse."""
    size = 0
    for part in parts:
        for row in range(len(part)):
            try:
                data = part.game(row).to_sgf().encode()
            except (SgfError, TypeError) as error:
                error.add_note(f"in game {part.numbers[row]}")
                raise
            size += len(data)
            if size > limits.MAX_FILE_BYTES:
                raise SgfError(
                    f"these games pass the limit of {limits.MAX_FILE_BYTES >> 20} MiB for an SGF "
                    "file: save fewer at a time, or save them as .parquet"
                )
            file.write(data)
    if not size:
        raise SgfError("an SGF file must hold at least one game")
