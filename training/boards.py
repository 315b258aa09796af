"""Positions that no good game reaches, but users do: diagrams, and games of the random player."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

import go9
from go9 import Board, Color


def odd_board(rng: np.random.Generator) -> Board:
    to_play = Color(rng.choice([1, -1]))
    if rng.random() < 0.35:
        [game] = go9.selfplay(1, seed=int(rng.integers(2**32)), max_moves=int(rng.integers(8, 110)))
        return Board(game.board.to_numpy(), to_play=to_play)
    while True:
        with suppress(go9.GoError):
            return Board(_walls(rng) * rng.choice([1, -1]), to_play=to_play)


def _walls(rng: np.random.Generator) -> NDArray[np.int8]:
    """Two walls across the board, with now and then a gap in them or a stray stone."""
    bend = rng.choice([0, 0.3, 0.7])
    steps = rng.choice([-1, 0, 1], 9, p=[bend / 2, 1 - bend, bend / 2])
    columns = np.clip(rng.integers(1, 6) + steps.cumsum(), 0, 7)
    apart = rng.choice([0, 1, 2, 3], p=[0.55, 0.15, 0.15, 0.15])
    behind = np.arange(9) <= columns[:, None]
    ahead = np.arange(9) > np.minimum(columns + apart, 7)[:, None]
    black, white = (_rim(side, rng.choice([1, 1, 1, 2])) for side in (behind, ahead))
    stones = (black.astype(np.int8) - white).ravel()
    stones[rng.choice(np.flatnonzero(stones), rng.choice([0, 0, 1, 1, 2]))] = 0
    strays = rng.choice(np.flatnonzero(stones == 0), rng.choice([0, 0, 1, 1, 2, 3, 6]))
    stones[strays] = rng.choice([1, -1], len(strays))
    return stones.reshape(9, 9)


def _rim(side: NDArray[np.bool_], thickness: int) -> NDArray[np.bool_]:
    """The points of a side that lie this near to the rest of the board."""
    window = (2 * thickness + 1,) * 2
    rest = np.lib.stride_tricks.sliding_window_view(np.pad(~side, thickness), window)
    rim: NDArray[np.bool_] = side & rest.any(axis=(2, 3))
    return rim
