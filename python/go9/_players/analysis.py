"""What a search has found."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9._color import Color
from go9._rules import PASS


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
    candidates: tuple[Candidate, ...] = ()


def from_core(found: dict[str, Any], mover: Color) -> Analysis:
    """The core gives every figure for the mover."""
    candidates = tuple(
        Candidate(**one | {"margin": one["margin"] * mover, "line": tuple(one["line"])})
        for one in found["candidates"]
    )
    visits = np.zeros(PASS + 1, np.int32)
    visits[[one.move for one in candidates]] = [one.visits for one in candidates]
    return Analysis(
        move=candidates[0].move,
        policy=found["policy"],
        visits=visits,
        win_rate=found["win_rate"],
        margin=found["margin"] * mover,
        ownership=found["ownership"] * int(mover),
        line=candidates[0].line,
        candidates=candidates,
    )
