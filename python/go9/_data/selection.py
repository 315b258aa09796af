"""Some of the games that several `Columns` hold in a row. `bounds` has where each begins."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from go9._data.columns import Columns

# Taking games needs an index for each of their moves.
_GAMES_PER_PIECE = 2**14


def by_range(parts: Sequence[Columns], bounds: Sequence[int], rows: range) -> Iterator[Columns]:
    while rows:
        part = bisect_right(bounds, rows[0]) - 1
        first, end = bounds[part : part + 2]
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
