"""Some of the games that several `Columns` hold in a row. `bounds` has where each begins."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9._data.columns import Columns
from go9._system import memory
from go9._system.text import counted

# Taking games needs an index for each of their moves.
_GAMES_PER_PIECE = 2**14
# Joining parts pays up to this size.
_BYTES_PER_PART = 2**22

Rows = slice | Sequence[int] | NDArray[Any]


def extend(parts: list[Columns], more: Sequence[Columns]) -> None:
    """Joins the last parts while they are small and alike in size.

    A replay buffer thus has few parts, and copies each game only a few times.
    """
    parts += more
    while len(parts) > 1:
        old, new = pair = parts[-2:]
        # Games without policies would get rows of zeros, and an error names the source.
        are_alike = (old.bytes_per_move, old.source) == (new.bytes_per_move, new.source)
        if not are_alike or old.size > 2 * new.size or old.size + new.size > _BYTES_PER_PART:
            return
        memory.require("more games", old.size + new.size, "hold fewer games at a time")
        parts[-2:] = [Columns.join(pair, new.source)]


def row(index: int, count: int, noun: str) -> int:
    if not -count <= index < count:
        raise IndexError(f"index {index:,} is out of range for {counted(count, noun)}")
    return index % count


def rows(index: object, count: int, noun: str) -> NDArray[np.intp]:
    """The rows that a list of indices or a mask names, among `count` of something."""
    given = np.asarray(index)
    if given.ndim != 1 or (given.size and given.dtype.kind not in "biu"):
        raise TypeError(f"name several {noun}s by a list of indices, or by a mask")
    if given.dtype == np.bool_:
        if len(given) != count:
            raise IndexError(f"a mask of {len(given):,} is not for {counted(count, noun)}")
        return np.flatnonzero(given)
    if given.size:
        row(int(given.min()), count, noun)
        row(int(given.max()), count, noun)
    return given.astype(np.intp) % count


def by_range(parts: Sequence[Columns], bounds: Sequence[int], rows: range) -> Iterator[Columns]:
    while rows:
        part = bisect_right(bounds, rows[0]) - 1
        first, end = bounds[part : part + 2]
        if rows.step == 1 and rows[0] == first and rows.stop >= end:
            last = bisect_right(bounds, rows.stop) - 1
            yield from parts[part:last]
            rows = range(bounds[last], rows.stop)
            continue
        inside = rows[: bisect_left(rows, True, key=lambda row: not first <= row < end)]
        # A lone row may come with a step too large for NumPy.
        step = rows.step if len(inside) > 1 else 1
        yield parts[part].take(range(inside[0] - first, inside[-1] - first + step, step))
        rows = rows[len(inside) :]


def by_indices(
    parts: Sequence[Columns], bounds: Sequence[int], rows: NDArray[np.intp], files: str
) -> Iterator[Columns]:
    """`files` names the source of games that are shuffled together from several."""
    for first in range(0, len(rows), _GAMES_PER_PIECE):
        some = rows[first : first + _GAMES_PER_PIECE]
        which = np.searchsorted(bounds, some, "right") - 1
        order = which.argsort(kind="stable")
        used, cuts = np.unique(which[order], return_index=True)
        groups = zip(used.tolist(), np.split(some[order], cuts[1:]), strict=True)
        pieces = [parts[part].take(own - bounds[part]) for part, own in groups]
        if (which[:-1] <= which[1:]).all():
            yield from pieces
        else:
            sources = {piece.source for piece in pieces}
            source = sources.pop() if len(sources) == 1 else files
            yield Columns.join(pieces, source).take(order.argsort())
