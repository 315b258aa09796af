"""Measure the judge on solved fights that it was not trained on, and on unfinished boards.

Run it with PYTHONPATH=.. The unfinished boards need PyTorch and a KataGo network.
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from judging import judged
from numpy.typing import NDArray
from training.judge import fights, sets

import go9

# Training draws from seeds below 1,000.
SEED = 2026
# Many times what the judge allows itself.
SOLVER_BUDGET = 3_000_000

Cases = tuple[str, list[go9.Board], list[frozenset[int]]]


def solved_fights(count: int) -> Iterator[Cases]:
    for name in fights.KINDS:
        found = list(itertools.islice(fights.cases(name, SEED, SOLVER_BUDGET), count))
        yield (
            name,
            [one.board for one in found],
            [frozenset(sets.points(one.dead)) for one in found],
        )


def _dead_groups(board: go9.Board, death: NDArray[np.float32]) -> frozenset[int]:
    stones = np.flatnonzero(board.to_numpy()).tolist()
    groups = {board.group(point) for point in stones}
    return frozenset().union(*(group for group in groups if death[list(group)].mean() > 0.5))


def unfinished_boards(model: Path, count: int) -> Iterator[Cases]:
    """The right verdict is that of the teacher's ownership, averaged over who moves."""
    from training.judge import unfinished
    from training.teacher import Teacher

    rng, teacher = Random(SEED), Teacher(model)
    player = go9.Search(evaluate=go9.Network(), simulations=1)
    cut = [
        go9.selfplay(count // 100, player=player, seed=moves, max_moves=moves, threads=1)
        for moves in range(10, 60, 2)
    ]
    kinds = {
        "uniform moves": [unfinished.learners_ending(rng, 0) for _ in range(count * 3 // 8)],
        "a pass one time in five": [
            unfinished.learners_ending(rng, 0.2) for _ in range(count * 3 // 8)
        ],
        "the network's games, cut off": [game.board for game in go9.Games(cut)],
    }
    for name, boards in kinds.items():
        views = [unfinished.ask(teacher, boards, [mover] * len(boards)) for mover in go9.Color]
        deaths = np.mean(list(map(unfinished.death, views)), axis=0)
        yield name, boards, list(map(_dead_groups, boards, deaths))


def _winner(board: go9.Board, dead: frozenset[int]) -> go9.Color | None:
    return go9.Game(start=board).score(dead=dead).winner


def report(table: Iterator[Cases], pythons: list[str | None]) -> None:
    print("| boards | judge | wrong verdicts | wrong winners | µs |\n|---|---|---:|---:|---:|")
    for name, boards, right in table:
        for python in pythons:
            verdicts, seconds = judged(boards, python)
            wrong = [row for row in zip(boards, verdicts, right, strict=True) if row[1] != row[2]]
            winners = sum(
                _winner(board, ours) != _winner(board, true) for board, ours, true in wrong
            )
            cells = "the other" if python else "this go9", len(wrong), winners, round(seconds * 1e6)
            print(f"| {len(boards)} {name}", *cells, sep=" | ", end=" |\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other", help="the path of a Python that has another release")
    parser.add_argument("--fights", type=int, default=500, help="how many of each kind")
    parser.add_argument("--teacher", type=Path, help="a KataGo network of model version 8")
    parser.add_argument("--unfinished", type=int, default=2000)
    options = parser.parse_args()
    pythons: list[str | None] = [None, options.other] if options.other else [None]
    if options.fights:
        report(solved_fights(options.fights), pythons)
    if options.teacher:
        report(unfinished_boards(options.teacher, options.unfinished), pythons)


if __name__ == "__main__":
    main()
