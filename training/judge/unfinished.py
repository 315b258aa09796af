"""Boards on which no sensible player would stop, with the teacher's view of each stone."""

import random

import numpy as np
from numpy.typing import NDArray

from go9 import PASS, Board, Color, Rules
from training.positions import Labels
from training.teacher import Line, Teacher

MAX_MOVES = 243
BOARDS_AT_ONCE = 64


def learners_ending(rng: random.Random, pass_rate: float) -> Board:
    """The end of a game whose moves are passes at this rate, and else uniform and legal."""
    board, passes = Board(), 0
    for _ in range(MAX_MOVES):
        move = PASS if rng.random() < pass_rate else rng.choice(board.legal_moves())
        board.play(move)
        passes = passes + 1 if move == PASS else 0
        if passes == 2:
            break
    return board


def death(labels: Labels) -> NDArray[np.float32]:
    """Each stone's chance to be dead, as `[board, point]`."""
    signs = labels["stones"].reshape(-1, 81) * labels["to_play"][:, None]
    chances: NDArray[np.float32] = (1 - signs * labels["ownership"].astype(np.float32)) / 2
    return chances


def ask(teacher: Teacher, boards: list[Board], movers: list[Color]) -> Labels:
    lines = [
        Line(Board(board.to_numpy(), to_play=mover), Rules())
        for board, mover in zip(boards, movers, strict=True)
    ]
    firsts = range(0, len(lines), BOARDS_AT_ONCE)
    return np.concatenate([teacher.label(lines[i : i + BOARDS_AT_ONCE]) for i in firsts])
