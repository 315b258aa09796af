"""The games that play.py wrote, as positions."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

import go9


class Position(NamedTuple):
    """A position, the two moves before it, and what KataGo made of it."""

    board: go9.Board
    last: int
    before_last: int
    favourite: int
    # From -100 (White's) to 100 (Black's), point by point.
    ownership: list[int]
    moves_left: int


def positions(paths: Sequence[str]) -> Iterator[Position]:
    for path in paths:
        with open(path) as file:
            for line in file:
                if line.endswith("\n"):
                    yield from _replay(**json.loads(line))


def _replay(
    handicap: list[str],
    moves: list[int],
    inherited: int,
    ownership: list[list[int]],
    favourites: list[int],
) -> Iterator[Position]:
    stones = np.zeros(81, np.int8)
    stones[[go9.parse_move(name) for name in handicap]] = 1
    first = go9.Color.WHITE if handicap else go9.Color.BLACK
    board, last, before_last = go9.Board(stones.reshape(9, 9), to_play=first), go9.PASS, go9.PASS
    for turn, move in enumerate(moves):
        if turn >= inherited:
            labels = favourites[turn - inherited], ownership[turn - inherited]
            yield Position(board.copy(), last, before_last, *labels, len(moves) - turn)
        board.play(move)
        last, before_last = move, last
