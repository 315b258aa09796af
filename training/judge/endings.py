"""Boards on which people might stop: careless games played out, and walls with stray invaders."""

from contextlib import suppress
from random import Random

import numpy as np
from numpy.typing import NDArray

from go9 import PASS, Board, GoError, Network, Rules, _core
from training.judge import sets
from training.judge.fights import ROOMY, fenced, zones
from training.positions import Labels, Position

MAX_MOVES = 110
# One stone may really live in a larger territory, whatever the borders say.
MAX_INVADED = 42

Ownership = NDArray[np.float32]


def played_out(
    rng: np.random.Generator, student: Network, starts: Labels
) -> list[tuple[Board, Ownership]]:
    """Each board on which both players of the student's policy would pass, and Black's ownership.

    People misread, try hopeless invasions and play on for nothing, so these players do too.
    """
    rules, endings = Rules(), {}
    games = [Position.of(start)._replace(rules=rules) for start in starts]
    blunders = rng.choice([0, 0.05, 0.15, 0.3, 0.5], len(games))
    lingering = rng.choice([0, 0.3, 0.6, 0.8], len(games))
    for _ in range(MAX_MOVES):
        logits, _, _, ownership = _core.network_outputs(student._core, games)
        ownership = ownership.reshape(-1, PASS)
        logits = np.where([game.board.legal_mask() for game in games], logits, -np.inf)
        would_pass = logits[:, PASS] > logits.max(1) - 1
        lingers = would_pass & (rng.random(len(games)) < lingering)
        invades = lingers & (rng.random(len(games)) < 0.6)
        logits[:, :PASS] += 20 * (invades[:, None] & (ownership < -0.5))
        logits[:, PASS] = np.where(would_pass & ~lingers, np.inf, -1e9)
        temperature = np.where(rng.random(len(games)) < blunders, 2.5, 0.9)
        moves = (logits / temperature[:, None] + rng.gumbel(size=logits.shape)).argmax(1).tolist()
        goes_on = np.ones(len(games), bool)
        for i, ((board, recent, passed, _), move) in enumerate(zip(games, moves, strict=True)):
            if passed and would_pass[i]:
                endings[board.to_numpy().tobytes()] = board.copy(), ownership[i] * board.to_play
            goes_on[i] = not (passed and move == PASS)
            board.play(move)
            games[i] = Position(board, (move, recent[0]), move == PASS, rules)
        games = [game for game, kept in zip(games, goes_on, strict=True) if kept]
        blunders, lingering = blunders[goes_on], lingering[goes_on]
        if not games:
            break
    return list(endings.values())


def invaded_walls(rng: Random) -> tuple[Board, int]:
    """Two closed territories with a few stones thrown into them, and those stones."""
    while True:
        if rng.random() < 0.4:
            left = sets.LEFT * ((1 << rng.randint(3, 6)) - 1)
            sides = [left, sets.ALL & ~left]
        else:
            first = sets.some(rng, sets.EDGE, 1)
            sides = [*zones(rng, first, sets.some(rng, sets.EDGE & ~first, 1), sets.ALL)]
        border = sets.neighbors(sides[0]) & sides[1]
        sides[1] &= ~sets.some(rng, border, rng.choice([0, 0, 1, 3, 81]))
        walls = [fenced(rng, side) for side in sides]
        lands = [side & ~wall for side, wall in zip(sides, walls, strict=True)]
        sizes = [land.bit_count() for land in lands]
        invaders = [
            sets.some(rng, land, rng.choice([0, 1, 1, 2, 3]) * (size <= MAX_INVADED))
            for land, size in zip(lands, sizes, strict=True)
        ]
        if min(sizes) >= 2 * ROOMY:
            with suppress(GoError):
                board = sets.board_of(walls[0] | invaders[1], walls[1] | invaders[0])
                return board, invaders[0] | invaders[1]
