"""A board as an RGB array, put together from one tile for each point."""

from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from go9._color import Color
from go9._core import Board
from go9._draw import STAR_POINTS
from go9._rules import POINTS
from go9._score import Score

# A multiple of 16, which video encoders want.
_TILE = 48
_WOOD, _INK, _RED = (220, 179, 92), (70, 50, 20), (200, 30, 30)
_STONE = {Color.BLACK: (20, 20, 20), Color.WHITE: (245, 245, 245)}


# A colour marks that player's territory.
_Mark = Color | Literal["last", "ko"] | None


def draw_picture(board: Board, last: int | None, score: Score | None) -> NDArray[np.uint8]:
    """`uint8[432, 432, 3]`, with A9 at the top left. `score` adds dead stones and territory."""
    marks: dict[int | None, _Mark] = {last: "last", board.ko: "ko"}
    dead: frozenset[int] = frozenset()
    if score is not None:
        marks |= {point: color for color in Color for point in score.territory(color)}
        dead = score.dead
    picture = np.empty((9, _TILE, 9, _TILE, 3), np.uint8)
    for point in range(POINTS):
        row, column = divmod(point, 9)
        edges = (row == 0, row == 8, column == 0, column == 8)
        picture[row, :, column] = _tile(
            edges, point in STAR_POINTS, board[point], point in dead, marks.get(point)
        )
    return picture.reshape(9 * _TILE, 9 * _TILE, 3)


@cache
def _tile(
    edges: tuple[bool, bool, bool, bool], star: bool, stone: Color | None, dead: bool, mark: _Mark
) -> NDArray[np.uint8]:
    y, x = np.mgrid[:_TILE, :_TILE] - (_TILE - 1) / 2
    circle, square = np.hypot(x, y), np.maximum(abs(x), abs(y))
    tile = np.full((_TILE, _TILE, 3), _WOOD, np.float64)

    def paint(color: tuple[int, int, int], depth: NDArray[np.float64], opacity: float = 1) -> None:
        """`depth` is how far each pixel lies inside the shape, which smooths its outline."""
        tile[:] += opacity * np.clip(depth + 0.5, 0, 1)[..., None] * (color - tile)

    lines = 1 - np.minimum(abs(x), abs(y))
    for at_the_edge, outwards in zip(edges, (-y, y, -x, x), strict=True):
        if at_the_edge:
            lines = np.minimum(lines, 1 - outwards)
    paint(_INK, lines)
    if star:
        paint(_INK, 4.5 - circle)
    if stone is not None:
        if not dead:
            paint(_INK, 22.5 - circle)
        paint(_STONE[stone], 21.5 - circle, 0.5 if dead else 1)
    if mark == "last":
        paint(_RED, 1.5 - abs(circle - 9))
    elif mark == "ko":
        paint(_RED, 1 - abs(square - 10))
    elif mark is not None:
        paint(_STONE[mark], 7 - square)
    return tile.round().astype(np.uint8)
