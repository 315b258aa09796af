"""Labels as the tensors that the student learns from."""

from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from go9 import PASS, Game, _core, transform_move
from training.positions import Labels, Position

# Planes, in the order of `rust/network/inputs.rs`.
_OCCUPIED_OR_KO = 1 << 1 | 1 << 2 | 1 << 9
_RECENT_MOVES = 1 << 10 | 1 << 11
_SYMMETRIES = torch.tensor([[transform_move(move, k) for move in range(82)] for k in range(8)])


class Samples(NamedTuple):
    features: Tensor
    policy: Tensor
    value: Tensor
    margin: Tensor
    ownership: Tensor

    @classmethod
    def of(cls, labels: Labels) -> Self:
        labels = _with_exact_counts(labels)
        features = _core.network_inputs([Position.of(label) for label in labels])
        answers = (torch.from_numpy(labels[name].copy()) for name in cls._fields[1:])
        return cls(torch.from_numpy(features), *answers)

    def joined(self, *others: "Samples") -> "Samples":
        return Samples(*map(torch.cat, zip(self, *others, strict=True)))

    def draw(self, count: int) -> "Samples":
        """Random samples, each under a random symmetry. A few forget their last moves."""
        chosen = torch.randint(len(self.value), (count,))
        features, policy, value, margin, ownership = (field[chosen] for field in self)
        moves = _SYMMETRIES[torch.randint(8, (count,))]
        features[:, :PASS] = features.gather(1, moves[:, :PASS])
        features[torch.rand(count) < 0.03, :PASS] &= ~_RECENT_MOVES
        policy, ownership = policy.gather(1, moves), ownership.gather(1, moves[:, :PASS])
        return Samples(features, policy, value, margin, ownership)

    def log_policy(self, logits: Tensor) -> Tensor:
        """The student need not learn that occupied points and kos are forbidden."""
        forbidden = torch.nn.functional.pad(self.features[:, :PASS] & _OCCUPIED_OR_KO, (0, 1)) != 0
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
