"""Makes the judge's examples from five sources, a shard at a time. Run it again to go on."""

import argparse
import itertools
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import ArrayLike

from go9 import PASS, Color, Network, Rules, _core
from training.judge import endings, fights, unfinished
from training.positions import Labels, shards, write_shard
from training.teacher import Teacher

# `death` is each stone's chance to be dead. `finished` is NaN where that is not clear.
EXAMPLE = np.dtype([("stones", "i1", (9, 9)), ("death", "f2", 81), ("finished", "f2")])
Example = tuple[ArrayLike, ArrayLike, float]

SHARD = 4096
SOLVER_BUDGET = 30_000
# With more points in doubt or left to nobody, a board is open.
MAX_OPEN_POINTS = 16


def _plane(points: int) -> list[int]:
    return [points >> point & 1 for point in range(81)]


class Sources:
    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options

    @cached_property
    def _positions(self) -> Labels:
        return np.concatenate([np.load(path) for path in shards(self._options.labels)])

    def _draw(self, seed: int, count: int) -> Labels:
        return np.random.default_rng(seed).choice(self._positions, count, replace=False)

    def middle_games(self, seed: int) -> Iterator[Example]:
        labels = self._draw(seed, SHARD)
        labels = labels[labels["policy"][:, PASS] < 0.05]
        is_open = (abs(labels["ownership"]) < 0.7).sum(1) > MAX_OPEN_POINTS
        return zip(
            labels["stones"], unfinished.death(labels), np.where(is_open, 0, np.nan), strict=True
        )

    def learners_endings(self, seed: int) -> Iterator[Example]:
        rng = Random(seed)
        rates = rng.choices([0, 0, 0.05, 0.1, 0.2], k=SHARD)
        boards = [unfinished.learners_ending(rng, rate) for rate in rates]
        labels = unfinished.ask(
            Teacher(self._options.teacher), boards, rng.choices(list(Color), k=SHARD)
        )
        return zip(labels["stones"], unfinished.death(labels), itertools.repeat(0))

    def careless_endings(self, seed: int) -> Iterator[Example]:
        """Where the rollouts and the student differ, the network learns to doubt."""
        student, starts = Network(self._options.student), self._draw(seed, SHARD)
        for board, ownership in endings.played_out(np.random.default_rng(seed), student, starts):
            [(dead, _), *_] = _core.possible_verdicts(board)
            _, territories, living, _ = _core.count(board, Rules(), list(dead))
            if 81 - sum(map(len, territories)) - sum(living) <= MAX_OPEN_POINTS:
                stones = board.to_numpy()
                by_rollouts = np.isin(range(81), list(dead))
                yield stones, np.mean([by_rollouts, stones.ravel() * ownership < 0], axis=0), 1

    def invaded_walls(self, seed: int) -> Iterator[Example]:
        rng = Random(seed)
        for _ in range(SHARD):
            board, invaders = endings.invaded_walls(rng)
            yield board.to_numpy(), _plane(invaders), 1

    def solved_fights(self, seed: int) -> Iterator[Example]:
        rng = Random(seed)
        for kind, _ in fights.KINDS.values():
            count = SHARD // len(fights.KINDS)
            for fight in itertools.islice(fights.solved(rng, kind, SOLVER_BUDGET), count):
                death = np.add(_plane(fight.dead), np.divide(_plane(fight.unsettled), 2))
                yield fight.board.to_numpy(), death, np.nan if fight.unsettled else 1


SHARDS: dict[Callable[[Sources, int], Iterator[Example]], int] = {
    Sources.middle_games: 12,
    Sources.invaded_walls: 1,
    Sources.careless_endings: 7,
    Sources.solved_fights: 5,
    Sources.learners_endings: 5,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path, help="a KataGo network of model version 8")
    parser.add_argument("student", type=Path, help="the built-in network's weights")
    parser.add_argument("labels", type=Path, help="the shards that those were trained on")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()

    torch.set_num_threads(1)
    sources = Sources(options)
    options.folder.mkdir(parents=True, exist_ok=True)
    for source, count in SHARDS.items():
        for seed in range(count):
            path = options.folder / f"{source.__name__}-{seed}.npy"
            if not path.exists():
                write_shard(path, examples := np.fromiter(source(sources, seed), EXAMPLE))
                print(f"{path}: {len(examples)} boards, {time.process_time():.0f} s", flush=True)


if __name__ == "__main__":
    main()
