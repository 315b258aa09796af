"""Learn how urgent each 3×3 shape is as a reply to a move beside it.

The model picks one of the empty points around the last move, or plays elsewhere, with odds that
depend on the shape around that point alone. It is fitted to KataGo's favourite moves.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from training.judge.rollouts.records import positions

RING = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
# The weight of playing elsewhere, as in rust/tactics/shape.rs.
ELSEWHERE = 32
OUTPUT = Path(__file__).parents[3] / "rust/tactics/replies.bin"


def shapes(stones: NDArray[np.int8]) -> NDArray[np.int64]:
    """Each point's shape as rust/tactics/shape.rs codes it. The mover's stones are +1."""
    padded = np.pad(stones, ((0, 0), (1, 1), (1, 1)), constant_values=2)
    codes = np.zeros(stones.shape, np.int64)
    for bit, (down, right) in enumerate(RING):
        there = padded[:, 1 + down : 10 + down, 1 + right : 10 + right]
        codes |= (there > 0) << bit | ((there < 0) | (there == 2)) << (bit + 8)
    return codes.reshape(-1, 81)


def shape_classes() -> NDArray[np.int64]:
    """For each code, the least code among its eight symmetries."""
    codes = np.arange(1 << 16)
    least, ring = codes, RING
    for turn in range(8):
        ring = [(b, a) if turn % 2 else (-a, b) for a, b in ring]
        moved = sum((codes >> bit & 0x101) << RING.index(step) for bit, step in enumerate(ring))
        least = np.minimum(least, moved)
    return least


def main() -> None:
    rows = [p for p in positions(sys.argv[1:]) if p.last != 81]
    stones = np.array([p.board.to_numpy() * int(p.board.to_play) for p in rows], np.int8)
    last, favourite = np.array([(p.last, p.favourite) for p in rows]).T
    row, column = (
        line[:, None] + np.array(steps)
        for line, steps in zip(np.divmod(last, 9), zip(*RING, strict=True), strict=True)
    )
    around = np.clip(row * 9 + column, 0, 80)
    is_open = (np.minimum(row, column) >= 0) & (np.maximum(row, column) < 9)
    is_open &= np.take_along_axis(stones.reshape(-1, 81), around, 1) == 0
    classes = shape_classes()
    codes = torch.tensor(classes[np.take_along_axis(shapes(stones), around, 1)])
    chosen = np.c_[is_open & (around == favourite[:, None]), np.ones(len(rows), bool)].argmax(1)

    logits = torch.zeros(1 << 16, requires_grad=True)
    optimizer = torch.optim.Adam([logits], lr=0.25)
    for _ in range(60):
        choices = (logits[codes] - 2.5).masked_fill(torch.tensor(~is_open), -1e9)
        choices = torch.nn.functional.pad(choices, (0, 1))
        loss = torch.nn.functional.cross_entropy(choices, torch.tensor(chosen), reduction="sum")
        optimizer.zero_grad()
        (loss + 0.3 * logits.square().sum()).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    print(f"{len(rows):,} positions, loss {loss.item() / len(rows):.3f}")
    weights = ELSEWHERE * np.exp(logits.detach().numpy()[classes] - 2.5)
    table = np.clip(weights.round(), 0, 255).astype(np.uint8)
    table.tofile(OUTPUT)


if __name__ == "__main__":
    main()
