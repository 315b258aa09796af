"""Games as an SGF collection."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import cycle
from typing import BinaryIO

from go9._data.columns import AREA_BYTES, Columns, points_of
from go9._errors import SgfError
from go9._record import COUNTED, OUTCOMES
from go9._score import result_text
from go9._sgf import Writer


def write(file: BinaryIO, parts: Iterable[Columns]) -> None:
    """Refuses what `read_sgf` would refuse."""
    is_empty = True
    for part in parts:
        texts = _going_on(part) if _shares_its_starts(part) else _one_by_one(part)
        for number in part.numbers:
            try:
                file.write(next(texts))
            except (SgfError, TypeError) as error:
                error.add_note(f"in game {number}")
                raise
            is_empty = False
    if is_empty:
        raise SgfError("an SGF file must hold at least one game")


def _one_by_one(part: Columns) -> Iterator[bytes]:
    return (part.game(row)._sgf() for row in range(len(part)))


def _shares_its_starts(part: Columns) -> bool:
    """Whether the games were played here, and nothing in their first nodes needs their moves."""
    return part.source is None and all(
        "HA" not in start._info and not start._comments.keys() - {0} for start in part.starts
    )


def _going_on(part: Columns) -> Iterator[bytes]:
    """The same texts as `_one_by_one`, with what a start's games share made once."""
    writers = cycle(Writer(one._record(), one._history.packed()) for one in part.starts)
    moves, end = part.moves.tobytes(), 0
    dead = part.dead_stones().view(f"V{AREA_BYTES}").ravel()
    columns = (column.tolist() for column in (part.lengths, part.endings, part.margins, dead))
    for length, ending, margin, bits, writer in zip(*columns, writers, strict=False):
        more, outcome = moves[end : (end := end + length)], OUTCOMES[ending]
        result = _result(margin) if outcome == COUNTED else outcome and str(outcome)
        yield writer.write(more, outcome, result, points_of(bits))


_result = lru_cache(1024)(result_text)
