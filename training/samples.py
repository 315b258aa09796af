"""Labels as the tensors that the student learns from."""

from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from go9 import PASS, Game, transform_move
from training.positions import Labels, Position, unpack
from training.student import PLANES

# Planes, in the order of `rust/network/inputs.rs`.
_OCCUPIED_OR_KO = 1 << 1 | 1 << 2 | 1 << 9
_RECENT_MOVES = 1 << 10 | 1 << 11
_BITS = ((torch.arange(1 << PLANES)[:, None] >> torch.arange(PLANES)) & 1).float()
_SYMMETRIES = torch.tensor([[transform_move(move, k) for move in range(82)] for k in range(8)])


class Samples(NamedTuple):
    # For each point, a bit for each plane.
    points: Tensor
    scalars: Tensor
    policy: Tensor
    value: Tensor
    margin: Tensor
    ownership: Tensor

    @classmethod
    def of(cls, labels: Labels) -> Self:
        labels = _with_exact_counts(labels)
        planes, scalars = zip(*(Position.of(label).inputs() for label in labels), strict=True)
        points = np.einsum("npq,p->nq", unpack(planes), 1 << np.arange(PLANES, dtype=np.int32))
        answers = (torch.from_numpy(labels[name].copy()) for name in cls._fields[2:])
        return cls(torch.from_numpy(points), torch.tensor(scalars), *answers)

    def joined(self, *others: "Samples") -> "Samples":
        return Samples(*map(torch.cat, zip(self, *others, strict=True)))

    def draw(self, count: int) -> "Samples":
        """Random samples, each under a random symmetry. A few forget their last moves."""
        chosen = torch.randint(len(self.value), (count,))
        points, scalars, policy, value, margin, ownership = (field[chosen] for field in self)
        moves = _SYMMETRIES[torch.randint(8, (count,))]
        points = points.gather(1, moves[:, :PASS])
        points[torch.rand(count) < 0.03] &= ~_RECENT_MOVES
        policy, ownership = policy.gather(1, moves), ownership.gather(1, moves[:, :PASS])
        return Samples(points, scalars, policy, value, margin, ownership)

    def inputs(self) -> tuple[Tensor, Tensor]:
        planes = torch.embedding(_BITS, self.points).view(-1, 9, 9, PLANES)
        return planes.permute(0, 3, 1, 2), self.scalars

    def log_policy(self, logits: Tensor) -> Tensor:
        """The student need not learn that occupied points and kos are forbidden."""
        forbidden = torch.nn.functional.pad(self.points & _OCCUPIED_OR_KO, (0, 1)) != 0
        return logits.masked_fill(forbidden, -1e4).log_softmax(1)


def _with_exact_counts(labels: Labels) -> Labels:
    """Where the teacher would end a game, its margin is off by up to a point: count instead."""
    labels = labels.copy()
    for label in (labels[i] for i in np.flatnonzero(labels["passed"] & ~labels["area"])):
        if label["policy"][PASS] > 0.5:
            position, sign = Position.of(label), int(label["to_play"])
            dead = np.flatnonzero(label["stones"].ravel() * sign * label["ownership"] < 0)
            game = Game(rules=position.rules, start=position.board)
            margin = game.score(dead=dead.tolist()).margin * sign
            if abs(margin - label["margin"]) < 1.5:
                label["margin"], label["value"] = margin, np.sign(margin)
    return labels
