"""A game as plain data: what every stored form holds."""

from collections.abc import Sequence
from typing import NamedTuple

from go9._color import Color
from go9._core import Board
from go9._rules import POINTS, Rules

COUNTED = "count"
# A game goes on (None), is counted, or was won by resignation, forfeit or time.
# Pickles hold indices into this, so a new ending goes last.
ENDINGS = (None, COUNTED, "B+R", "W+R", "B+F", "W+F", "B+T", "W+T")


class Record(NamedTuple):
    """Play may go on after two passes, and a counted game need not end with them."""

    rules: Rules
    start: Board
    turns: Sequence[tuple[Color, int]]
    ending: str | None
    # The verdict on the last position, or None to leave it to the rules.
    dead: frozenset[int] | None
    info: dict[str, str]


def stones_text(board: Board) -> str:
    """An `X`, an `O` or a `.` for each point."""
    symbols = {Color.BLACK: "X", Color.WHITE: "O", None: "."}
    return "".join([symbols[board[point]] for point in range(POINTS)])
