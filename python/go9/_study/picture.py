"""A board or a game as SVG."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from go9 import _checks
from go9._core import Board
from go9._errors import GoError
from go9._game import Game
from go9._system.text import printable


def svg(
    board_or_game: Board | Game,
    *,
    marks: Mapping[Any, str] | None = None,
    heat: ArrayLike | None = None,
) -> str:
    """A picture, as a notebook shows it. A game's has its last move, and its result or its count.

    `marks` gives points a short text, and `heat` is 9×9 from -1 (White's) to 1 (Black's), as
    `Analysis.ownership` is.

    >>> go9.svg(go9.Board(), marks={"E5": "a"})
    '<svg ...>a</text>...'
    """
    if not isinstance(board_or_game, Board | Game):
        raise TypeError(f"svg draws a Board or a Game, not {type(board_or_game).__name__}")
    if not isinstance(marks, Mapping | None):
        raise TypeError(f"marks must be a dict, not {type(marks).__name__}")
    texts = [(p, printable(_checks.instance("a mark", x, str))) for p, x in (marks or {}).items()]
    try:
        shares = np.zeros((9, 9)) if heat is None else np.asarray(heat, np.float32)
    except ValueError as error:
        raise GoError(f"heat must be 9×9 numbers: {error}") from None
    if shares.shape != (9, 9) or not np.abs(shares).max() <= 1:
        raise GoError("heat must be 9×9 numbers from -1 to 1")
    return board_or_game._svg(texts, shares.ravel().tolist())
