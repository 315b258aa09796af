"""The margin over a game, as text for a terminal."""

import math
from collections.abc import Sequence


def draw_lead(
    margins: Sequence[float], *, width: int, rows: int, fancy: bool, cursor: int | None = None
) -> str:
    """`rows` lines of Black's lead, an axis, `rows` lines of White's, and the moves' numbers.

    `margins` are those after each move, and `cursor` is the index of one to point at.
    """
    per_column = max(math.ceil(len(margins) / (width - 7)), 1)
    shown: list[float] = []
    for first in range(0, len(margins), per_column):
        # Of a column's moves, the one that swings most: a mean would hide that.
        last = shown[-1] if shown else 0
        shown.append(max(margins[first : first + per_column], key=lambda one: abs(one - last)))
    per_row = math.ceil(max([rows, *map(abs, shown)]) / rows)
    axis, pointer = "─◆" if fancy else "-*"

    def bars(sign: int, row: int) -> str:
        symbols = {1: " ▄█", -1: " ▀█"}[sign] if fancy else {1: " .#", -1: " '#"}[sign]
        halves = (round(2 * (sign * margin / per_row - row + 1)) for margin in shown)
        label = f"{'B' if sign > 0 else 'W'}+{row * per_row}"
        return f"{label:>6} " + "".join(symbols[min(max(half, 0), 2)] for half in halves)

    at = None if cursor is None else cursor // per_column
    lines = [bars(1, row) for row in range(rows, 0, -1)]
    lines.append("     0 " + "".join(pointer if i == at else axis for i in range(len(shown))))
    lines += [bars(-1, row) for row in range(1, rows + 1)]
    numbers = (f"{column * per_column:>10}" for column in range(10, len(shown) + 1, 10))
    lines.append("  move " + "".join(numbers))
    return "\n".join(line.rstrip() for line in lines)
