"""Finds the hole in a border that leaves a player's territory to nobody."""

from collections.abc import Iterator

from go9._color import Color
from go9._core import Board, History
from go9._errors import IllegalMoveError
from go9._rules import DEFAULT_RULES, POINTS
from go9._score import Score

# Two stones can fence off a point or two almost anywhere, so less than this is no sign of a gap.
_SEVERAL = 3
# Walling off this few stones is a fight with an invader, not the closing of a border.
_STRAY = 2


def find_gap(board: Board, color: Color, dead: frozenset[int]) -> tuple[int, ...]:
    """The point or two whose filling would turn several neutral points into `color`'s territory.

    `dead` is the verdict on the board as it stands. Without a gap, the answer is empty.
    """
    if sum(board[point] is color.opponent for point in range(POINTS)) <= _STRAY:
        return ()
    score = Score(board, DEFAULT_RULES, dead)
    owned = score.territory(color) | score.territory(color.opponent)
    neutral = {point for point in range(POINTS) if board[point] is None} - owned

    def gain(filled: Board, stones: tuple[int, ...]) -> int:
        # A stone that can be captured at once closes nothing.
        if any(len(filled.liberties(stone)) < 2 for stone in stones):
            return 0
        left = [point for point in dead if filled[point] is not None]
        won = len(Score(filled, DEFAULT_RULES, left).territory(color) & neutral)
        return won if won and _faces_opponent(filled, color, stones) else 0

    ones = dict(_fillings(board, color, sorted(neutral)))
    alone = {point: gain(filled, (point,)) for point, filled in ones.items()}
    gaps: dict[tuple[int, ...], int] = {(p,): n for p, n in alone.items() if n >= _SEVERAL}
    best_alone = max(gaps.values(), default=0)
    for first, filled in ones.items():
        for second, both in _fillings(filled, color, [p for p in ones if p > first]):
            together = gain(both, (first, second))
            if together - max(alone[first], alone[second], best_alone) >= _SEVERAL:
                gaps[first, second] = together

    # A stone just outside a gap encloses one point more, but people look for the break in the
    # wall: the point with the most friends beside it.
    def rank(gap: tuple[int, ...]) -> int:
        friends = sum(board[beside] is color for point in gap for beside in _neighbors(point))
        return gaps[gap] + 2 * friends

    return max(gaps, key=rank, default=())


def _fillings(board: Board, color: Color, points: list[int]) -> Iterator[tuple[int, Board]]:
    for point in points:
        try:
            history = History(board)
            history.play(point, color)
        except IllegalMoveError:
            continue
        yield point, history.board


def _faces_opponent(filled: Board, color: Color, stones: tuple[int, ...]) -> bool:
    """Whether `stones` border on the opponent's side of the board, not just on stray stones."""
    seen = set(stones)
    for start in (point for stone in stones for point in _neighbors(stone)):
        side, todo = [], [start]
        while todo:
            point = todo.pop()
            if point not in seen and filled[point] is not color:
                seen.add(point)
                side.append(filled[point])
                todo += _neighbors(point)
        if side.count(color.opponent) > _STRAY:
            return True
    return False


def _neighbors(point: int) -> list[int]:
    row, column = divmod(point, 9)
    steps = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return [r * 9 + c for r, c in steps if 0 <= r < 9 and 0 <= c < 9]
