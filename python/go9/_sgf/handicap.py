"""How many of Black's first stones are a handicap."""

from collections.abc import Sequence
from itertools import takewhile

from go9._color import Color
from go9._core import Board
from go9._rules import PASS, POINTS
from go9._sgf import values


def _setup(start: Board) -> tuple[int, int]:
    stones = [start[point] for point in range(POINTS)]
    return stones.count(Color.BLACK), stones.count(Color.WHITE)


def declared(text: str, start: Board, turns: Sequence[tuple[Color, int]]) -> tuple[int, str | None]:
    """The handicap that `HA` gives and the record bears out, and what is doubtful about it."""
    number = values.number(text)
    if number is None or number < 0 or number % 1:
        return 0, f"{values.quote('HA', text)} is not a number of stones: it is ignored"
    stones = int(number)
    if stones == 0:
        return 0, None
    black, white = _setup(start)
    if stones == 1:
        # Servers write HA[1] for a game without komi, in which Black simply moves first.
        return min(black, 1), None
    if white:
        # The setup is a later position of a handicap game.
        return min(stones, POINTS), None
    if black < stones:
        # Freely placed stones may be written as moves, with or without White's passes.
        opening = takewhile(lambda turn: turn[0] is Color.BLACK or turn[1] == PASS, turns)
        black = min(stones, black + sum(move != PASS for _, move in opening))
    if black == stones:
        return stones, None
    found = min(stones, black) if black > 1 else 0
    doubt = f"{values.quote('HA', text)} does not match the {black} that Black starts with"
    return found, f"{doubt}: the handicap is {found}"


def apparent(start: Board) -> int:
    """The handicap of a record without `HA`: only black stones, with White to move."""
    black, white = _setup(start)
    return black if not white and start.to_play is Color.WHITE else 0
