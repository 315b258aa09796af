"""What a search has found."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A move that was searched, with its probability before the search, and as in `Analysis`."""

    __module__ = "go9"

    move: int
    visits: int
    prior: float
    win_rate: float
    margin: float
    line: tuple[int, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis:
    """What a search found.

    `policy` and `visits` have an entry for each move. `win_rate` is the mover's. `margin` and
    `ownership` (9×9, from -1 to 1) are expected values, positive for Black. `line` starts with
    `move` and goes on as the search expects. `candidates` are the searched moves, best first.
    """

    __module__ = "go9"

    move: int
    policy: NDArray[np.float32]
    visits: NDArray[np.int32]
    win_rate: float
    margin: float
    ownership: NDArray[np.float32]
    line: tuple[int, ...]
    candidates: tuple[Candidate, ...]
