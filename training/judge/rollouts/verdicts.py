"""Learn what each kind of evidence against a verdict weighs.

The examples are the positions of play.py's games at which people would stop: KataGo is sure of
every stone, and the borders are closed. Its verdicts are the labels, so they are model-labelled.
The judge's own weights decide how many rollouts it plays, so build go9 and run this twice.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

import go9
from go9 import _core
from training.judge.rollouts.records import Position, positions

EVIDENCE = [
    "Each doubtful cluster that is dead.",
    "The log odds that those clusters live in a rollout.",
    "Each of them that does not lie in the opponent's territory.",
    "Dead stones of both colours touch.",
    "How open the neutral regions are.",
    "Each family that lives with neither two eyes nor a seki.",
]
SURE = 70
OUTPUT = Path(__file__).parents[3] / "rust/judge/weights.rs"


def verdict_if_finished(position: Position) -> frozenset[int] | None:
    ownership = np.array(position.ownership)
    stones = position.board.to_numpy().ravel()
    if (abs(ownership[stones != 0]) <= SURE).any():
        return None
    named = np.flatnonzero(ownership * stones < 0).tolist()
    dead, (black, white), *_ = _core.count(position.board, go9.Rules(), named)
    living = set(np.flatnonzero(stones).tolist()) - dead
    neutral = np.delete(ownership, [*black, *white, *living])
    is_closed = len(neutral) <= 8 and (abs(neutral) < SURE).all()
    return dead if is_closed and len(dead) == len(named) else None


def examples(paths: list[str]) -> Iterator[tuple[go9.Board, frozenset[int]]]:
    """Each game's first finished position, and its last if the verdict has changed."""
    first = None
    for position in positions(paths):
        is_last = position.moves_left == 1
        if position.moves_left <= 16 and (first is None or is_last):
            dead = verdict_if_finished(position)
            if dead is not None and dead != first:
                first = dead
                yield position.board, dead
        if is_last:
            first = None


def main() -> None:
    choices, total = [], 0
    for board, dead in examples(sys.argv[1:]):
        total += 1
        verdicts = dict(_core.possible_verdicts(board))
        if len(verdicts) > 1 and dead in verdicts:
            choices.append(torch.tensor(list(verdicts.values())) - torch.tensor(verdicts[dead]))
    evidence = torch.nn.utils.rnn.pad_sequence(choices, batch_first=True)
    unused = torch.arange(evidence.shape[1]) >= torch.tensor([[len(c)] for c in choices])
    weights = torch.zeros(len(EVIDENCE), requires_grad=True)
    optimizer = torch.optim.Adam([weights], lr=0.05)
    for _ in range(600):
        loss = (-evidence @ weights).masked_fill(unused, -1e9).logsumexp(1).sum()
        optimizer.zero_grad()
        (loss + 0.5 * weights.square().sum()).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    print(f"{total:,} positions, {len(choices):,} in doubt, loss {loss.item() / len(choices):.3f}")
    rows = [
        f"    // {meaning}\n    {weight:.2f},\n"
        for meaning, weight in zip(EVIDENCE, weights.tolist(), strict=True)
    ]
    OUTPUT.write_text(
        "//! Written by `training/judge/rollouts/verdicts.py`.\n\n"
        "/// What each kind of evidence against a verdict weighs.\n#[rustfmt::skip]\n"
        f"pub const WEIGHTS: [f32; {len(rows)}] = [\n{''.join(rows)}];\n"
    )


if __name__ == "__main__":
    main()
