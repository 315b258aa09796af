"""Which points of a board hang together."""

from collections.abc import Container, Iterable

from go9._color import Color
from go9._core import Board
from go9._rules import POINTS


def neighbors(point: int) -> list[int]:
    row, column = divmod(point, 9)
    steps = {-9: row > 0, -1: column > 0, 1: column < 8, 9: row < 8}
    return [point + step for step, is_inside in steps.items() if is_inside]


def connected(points: Iterable[int], within: Container[int]) -> set[int]:
    """The `points`, and all that they reach along the lines `within` some others."""
    found = new = set(points)
    while new := {p for one in new for p in neighbors(one) if p in within} - found:
        found |= new
    return found


def stones(board: Board, color: Color) -> set[int]:
    return {point for point in range(POINTS) if board[point] is color}


def in_atari(board: Board, color: Color) -> set[int]:
    return {point for point in stones(board, color) if len(board.liberties(point)) == 1}
