"""Trains the judge's network for some minutes of one core, and writes it in integers.

Run it again to go on from the checkpoint in the folder. rust/judge/opinion.rs is its twin.
"""

import argparse
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from go9 import Board, _core
from training.optimizer import Optimizer
from training.positions import shards

COUNTS, RELATIONS, UNITS, ROUNDS = 48, 4, 32, 3
ONE, WEIGHT_ONE, MAX_WEIGHT, MAX_ACTIVATION = 256, 1024, 2, 16
NODE = np.dtype([("head", "u1"), ("counts", "u1", COUNTS), ("related", "u1", (RELATIONS, 11))])

GROUPS_PER_BATCH = 2048
HELD_OUT = 0.03


class Graphs(NamedTuple):
    """Boards that have the same number of groups."""

    counts: Tensor
    # [board, group, relation, other group]
    related: Tensor
    death: Tensor
    sizes: Tensor
    finished: Tensor

    @classmethod
    def of(cls, nodes: NDArray[np.void], examples: NDArray[np.void]) -> "Graphs":
        heads = nodes["head"].astype(int)
        planes = np.unpackbits(nodes["related"], axis=3, count=81, bitorder="little")
        related = np.take_along_axis(planes, heads[:, None, None], axis=3)
        death = np.take_along_axis(examples["death"], heads, axis=1)
        fields = nodes["counts"], related, death, nodes["counts"][..., 0], examples["finished"]
        return cls(*(torch.from_numpy(field.copy()) for field in fields))

    def part(self, rows: Tensor | slice) -> "Graphs":
        return Graphs(*(field[rows] for field in self))

    def draw(self, groups: int) -> "Graphs":
        boards, groups_per_board = self.death.shape
        return self.part(torch.randint(boards, (groups // groups_per_board,)))


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        rounds = [nn.Linear(UNITS * (1 + RELATIONS), UNITS) for _ in range(ROUNDS)]
        self.layers = [nn.Linear(COUNTS, UNITS), *rounds, nn.Linear(UNITS, 2)]
        self._all = nn.ModuleList(self.layers)

    def forward(self, graphs: Graphs) -> tuple[Tensor, Tensor]:
        """The log odds that each group is dead, and that each board is finished."""
        first, *rounds, last = self.layers
        related = graphs.related.float().flatten(1, 2)
        means = related / (related.sum(2, keepdim=True) + 1)
        states = first(graphs.counts.float().sqrt() / 2).clamp(0, MAX_ACTIVATION)
        for layer in rounds:
            heard = torch.cat([states, (means @ states).view(*states.shape[:2], -1)], 2)
            states = (states + layer(heard)).clamp(0, MAX_ACTIVATION)
        death, finished = last(states).unbind(2)
        return death, finished.mean(1)

    def rounded(self) -> bytes:
        scaled = [
            part.detach().flatten()
            for layer in self.layers
            for part in (layer.weight * WEIGHT_ONE, layer.bias * ONE)
        ]
        return torch.cat(scaled).round().numpy().astype("<i2").tobytes()


def loss(model: Model, graphs: Graphs) -> Tensor:
    """A large group matters more than a small one, and a finished board more than an open one."""
    death, finished = model(graphs)
    known, target = ~graphs.finished.isnan(), graphs.finished.float().nan_to_num()
    weights = graphs.sizes.float() ** 0.25 * (0.4 + target[:, None])
    return binary_cross_entropy_with_logits(
        death, graphs.death.float(), weights
    ) + 0.2 * binary_cross_entropy_with_logits(finished, target, known.float())


def read(folder: Path) -> list[Graphs]:
    examples = np.concatenate([np.load(path) for path in shards(folder)])
    np.random.default_rng(0).shuffle(examples)
    nodes = [np.frombuffer(_core.group_graph(Board(stones)), NODE) for stones in examples["stones"]]
    sizes = np.array([len(groups) for groups in nodes])
    rows = [np.flatnonzero(sizes == size) for size in np.unique(sizes) if size]
    return [Graphs.of(np.stack([nodes[i] for i in some]), examples[some]) for some in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the shards that label.py made")
    parser.add_argument("weights", type=Path, help="the file to write")
    parser.add_argument("--minutes", type=float, default=5)
    options = parser.parse_args()

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    everything = read(options.folder)
    cuts = [int(HELD_OUT * len(graphs.death)) for graphs in everything]
    seen = [graphs.part(slice(cut, None)) for graphs, cut in zip(everything, cuts, strict=True)]
    unseen = [graphs.part(slice(cut)) for graphs, cut in zip(everything, cuts, strict=True) if cut]
    shares = torch.tensor([float(graphs.death.numel()) for graphs in seen])

    model, checkpoint = Model(), options.folder / "checkpoint.pt"
    if checkpoint.exists():
        model.load_state_dict(torch.load(checkpoint))
    optimizer = Optimizer(model, [layer.weight for layer in model.layers[:-1]])
    began, steps = time.process_time(), 0
    while (done := (time.process_time() - began) / (60 * options.minutes)) < 1:
        # Boards of few groups are mostly finished and those of many are not, so a step sees both.
        drawn = [seen[index].draw(GROUPS_PER_BATCH // 2) for index in torch.multinomial(shares, 2)]
        optimizer.step(loss(model, drawn[0]) + loss(model, drawn[1]), min(1 - done, 50 * done))
        for layer in model.layers:
            layer.weight.data.clamp_(-MAX_WEIGHT, MAX_WEIGHT)
        if (steps := steps + 1) % 2000 == 0:
            torch.save(model.state_dict(), checkpoint)
    torch.save(model.state_dict(), checkpoint)
    options.weights.write_bytes(model.rounded())
    with torch.no_grad():
        for name, part in [("seen", [g.part(slice(300)) for g in seen]), ("unseen", unseen)]:
            losses = [float(loss(model, graphs)) for graphs in part]
            print(name, np.average(losses, weights=[graphs.death.numel() for graphs in part]))
    print(f"{steps * GROUPS_PER_BATCH} groups in {time.process_time() - began:.0f} s")


if __name__ == "__main__":
    main()
