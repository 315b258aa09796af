"""Where handicap stones go."""

from collections.abc import Collection

from go9._color import Color
from go9._core import Board, parse_move
from go9._rules import PASS, POINTS

FIXED = range(2, 10)
FREE = range(2, PASS)

_STARS = [parse_move(name) for name in ("C3", "G7", "C7", "G3", "C5", "G5", "E3", "E7")]
_CENTER = parse_move("E5")
# With a stone on every second point, each white move would be suicide. More gain nothing.
_BEYOND_THE_STARS = sorted(
    set(range(0, PASS, 2)) - {*_STARS, _CENTER},
    key=lambda point: ((point // 9 - 4) ** 2 + (point % 9 - 4) ** 2, abs(point - _CENTER), point),
)


def placement(stones: int) -> list[int]:
    """The protocol's fixed points, and beyond nine stones go9's own, up to 41."""
    if stones in (5, 7):
        return [*_STARS[: stones - 1], _CENTER]
    return [*_STARS, _CENTER, *_BEYOND_THE_STARS][:stones]


def board(points: Collection[int]) -> Board:
    """Black stones on `points`, with White to play."""
    rows = ("".join(".X"[p in points] for p in range(row, row + 9)) for row in range(0, POINTS, 9))
    return Board.from_diagram("\n".join(rows), to_play=Color.WHITE)
