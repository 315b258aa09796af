"""Labels positions with the teacher, a shard at a time, on one core.

Run it again to go on. Several can share a folder if their seeds differ.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch

from go9 import PASS, Network, _core
from training import solved
from training.games import Game
from training.positions import Labels, write_shard
from training.teacher import Teacher

GAMES_AT_ONCE = 64
GAMES_PER_SHARD = 512
MAX_STUDENT_MOVES = 5


def _let_student_play(student: Network, games: list[Game]) -> None:
    """A move in each game that is not about to end: the teacher should see all of those."""
    games = [game for game in games if not game.is_over and game.moves[-1] != PASS]
    positions = [game.position() for game in games]
    logits, *_ = _core.network_outputs(student._core, positions)
    for game, row in zip(games, logits, strict=True):
        policy = game.policy(row)
        if policy[PASS] < 0.4:
            game.advance(policy)


def label_games(
    teacher: Teacher, student: Network | None, odd_share: float, rng: np.random.Generator
) -> Labels:
    """The positions in which the teacher moves, in whole games that it plays.

    A student makes most of the moves, so that the same number of labels covers more games.
    """
    waiting, playing, labels = (
        [Game(rng, odd_share) for _ in range(GAMES_PER_SHARD)],
        list[Game](),
        [],
    )
    while waiting or playing:
        while waiting and len(playing) < GAMES_AT_ONCE:
            playing.append(waiting.pop())
        labels.append(teacher.label(playing))
        for game, label in zip(playing, labels[-1], strict=True):
            game.review(float(label["value"]), float(label["margin"]))
            game.advance(label["policy"])
        if student:
            for _ in range(rng.integers(MAX_STUDENT_MOVES + 1)):
                _let_student_play(student, playing)
        playing = [game for game in playing if not game.is_over]
    return np.concatenate(labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path, help="a KataGo network of model version 8")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shards", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--student", type=Path, help="weights that play between the labels")
    parser.add_argument("--odd", type=float, default=0, help="the share of games from odd boards")
    parser.add_argument("--solved", action="store_true", help="solved fights, in place of games")
    options = parser.parse_args()

    torch.set_num_threads(1)
    teacher = Teacher(options.teacher)
    student = options.student and Network(options.student)
    options.folder.mkdir(parents=True, exist_ok=True)
    for shard in range(options.shards):
        path = options.folder / f"{options.seed}-{shard:04}.npy"
        if not path.exists():
            rng = np.random.default_rng([options.seed, shard])
            if options.solved:
                labels = solved.label_boards(teacher, rng)
            else:
                labels = label_games(teacher, student, options.odd, rng)
            write_shard(path, labels)
            print(f"{path}: {len(labels)} labels, {time.process_time():.0f} s in all", flush=True)


if __name__ == "__main__":
    main()
