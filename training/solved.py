"""Finished boards with a proved verdict, for what the teacher misreads: sekis, races and rings."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random

import numpy as np

from go9 import PASS, Board, Color, Game, GoError
from training.judge import fights
from training.judge.fights import Fight
from training.judge.sets import ALL, blob, board_of, neighbors, parts, points, ring, some
from training.positions import Labels, Position, rules_of
from training.teacher import Line, Teacher

SOLVER_BUDGET = 10_000
# The boards of each kind in a shard.
COUNTS = {
    "sekis with eyes": 500,
    "sekis with outside liberties": 500,
    "capturing races": 600,
    "small enclosed groups": 200,
    "huge groups": 100,
    "rings": 50,
}
# Each comes with so many colours, movers and rules.
VARIANTS = 3


def boards(kind: str, seed: int) -> Iterator[Fight]:
    return _rings(Random(seed)) if kind == "rings" else fights.cases(kind, seed, SOLVER_BUDGET)


def _rings(rng: Random) -> Iterator[Fight]:
    """White lives around a black group by two eyes that look false."""
    while True:
        eye = some(rng, ALL, 1)
        eyes = eye | some(rng, ring(eye | ring(eye)), 1)
        inner = blob(rng, eyes | ring(eyes), ALL, rng.randint(0, 22))
        gaps = some(rng, ring(inner) & ~neighbors(inner), 2)
        white = (ring(inner) | neighbors(gaps)) & ~gaps & ~inner
        outside = ALL & ~inner & ~white & ~gaps
        black = inner & ~eyes | fights.fenced(rng, outside)
        with suppress(GoError):
            board = board_of(black, white)
            is_roomy = any(part.bit_count() >= fights.ROOMY for part in parts(outside & ~black))
            has_two_eyes = all(neighbors(part) & gaps == gaps for part in parts(white))
            counts = [len(list(parts(one))) for one in (outside, inner & ~eyes, gaps, white)]
            if is_roomy and has_two_eyes and counts == [1, 1, 2, 2] and not neighbors(gaps) & black:
                yield Fight(board, 0, 0)


def label_boards(teacher: Teacher, rng: np.random.Generator) -> Labels:
    """The teacher's labels where it gives the proved verdict, and elsewhere those of the count."""
    seed = int(rng.integers(2**32))
    drawn = [one for kind, count in COUNTS.items() for one in islice(boards(kind, seed), count)]
    drawn *= VARIANTS
    lines = [_line(fight, rng) for fight in drawn]
    labels = np.concatenate([teacher.label(lines[i : i + 64]) for i in range(0, len(lines), 64)])
    for label, fight in zip(labels, drawn, strict=True):
        _correct(label, points(fight.dead))
    return labels


def _line(fight: Fight, rng: np.random.Generator) -> Line:
    """With either side as Black and to move, and a komi that mostly makes the game close."""
    stones, area = fight.board.to_numpy() * rng.choice([1, -1]), rng.random() < 0.25
    board = Board(stones, to_play=Color(rng.choice([1, -1])))
    even = Game(rules=rules_of(0, area), start=board).score(dead=points(fight.dead)).margin
    komi = np.clip(round(even + rng.normal(0, 5)), -60, 60) + 0.5
    line = Line(board, rules_of(komi, area))
    if not area and rng.random() < 0.4:
        line.play(PASS)
    return line


def _correct(label: np.void, dead: list[int]) -> None:
    position, stones = Position.of(label), label["stones"].ravel()
    sign = int(label["to_play"])
    score = Game(rules=position.rules, start=position.board).score(dead=dead)
    owners = stones.astype(np.float32)
    for color in Color:
        owners[list(score.territory(color))] = color
    if (label["ownership"] * sign * owners)[stones != 0].min() < 0.5:
        label["ownership"], label["margin"] = owners * sign, score.margin * sign
        label["value"] = np.tanh(score.margin * sign / (2 if label["area"] else 0.5))
        if not label["area"]:
            label["policy"] = 0.1 * label["policy"] + 0.9 * (np.arange(PASS + 1) == PASS)
