"""Sets of points as the bits of an integer."""

from collections.abc import Iterator
from random import Random

import numpy as np

from go9 import Board

ALL = (1 << 81) - 1
TOP = (1 << 9) - 1
LEFT = ALL // TOP
RIGHT = LEFT << 8
EDGE = TOP | TOP << 72 | LEFT | RIGHT
CORNERS = (TOP | TOP << 72) & (LEFT | RIGHT)


def points(chosen: int) -> list[int]:
    found = []
    while chosen:
        found.append((chosen & -chosen).bit_length() - 1)
        chosen &= chosen - 1
    return found


def _sideways(chosen: int) -> int:
    return (chosen & ~LEFT) >> 1 | (chosen & ~RIGHT) << 1


def neighbors(chosen: int) -> int:
    return (_sideways(chosen) | chosen >> 9 | chosen << 9) & ALL


def ring(chosen: int) -> int:
    """The points around a set, diagonals included."""
    wide = chosen | _sideways(chosen)
    return (wide | wide >> 9 | wide << 9) & ALL & ~chosen


def connected(within: int, seeds: int) -> int:
    reached, before = seeds & within, 0
    while reached != before:
        reached, before = (reached | neighbors(reached)) & within, reached
    return reached


def parts(chosen: int) -> Iterator[int]:
    while chosen:
        yield (part := connected(chosen, chosen & -chosen))
        chosen &= ~part


def some(rng: Random, chosen: int, count: int) -> int:
    """This many of the points, or all if there are fewer."""
    return sum(1 << point for point in rng.sample(points(chosen), min(count, chosen.bit_count())))


def blob(rng: Random, seed: int, within: int, size: int) -> int:
    """A connected set that grows from `seed`, and tends to be round or to follow the edge."""
    for _ in range(size - seed.bit_count()):
        options = neighbors(seed) & within & ~seed
        snug = options & (_sideways(seed) & (seed >> 9 | seed << 9) | EDGE)
        seed |= some(rng, snug if snug and rng.random() < 0.6 else options, 1)
    return seed


def board_of(black: int, white: int) -> Board:
    stones = np.zeros(81, np.int8)
    stones[points(black)], stones[points(white)] = 1, -1
    return Board(stones.reshape(9, 9))
