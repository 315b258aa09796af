"""The built-in network in floating point. `rust/network/shape.rs` describes it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

PLANES = 16
SCALARS = 4
CHANNELS = 32
HIDDEN = 32
BLOCKS = 4
POINTS_PER_UNIT = 20


class Outputs(NamedTuple):
    """The value and the ownership are the `tanh` of those given here."""

    logits: Tensor
    value: Tensor
    margin: Tensor
    ownership: Tensor


def _convolution(inputs: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, CHANNELS, 3, padding=1)


def _by_point(x: Tensor) -> Tensor:
    """`[position, point, channel]`, which is how the activations lie in memory."""
    return x.permute(0, 2, 3, 1).flatten(1, 2)


def _pool(x: Tensor) -> Tensor:
    return torch.cat([_by_point(x).mean(1), torch.max_pool2d(x, 9).flatten(1)], 1)


class Block(nn.Module):
    def __init__(self, pools: bool) -> None:
        super().__init__()
        self.first, self.second = _convolution(CHANNELS), _convolution(CHANNELS)
        self.pooled = nn.Linear(2 * CHANNELS, CHANNELS, bias=False) if pools else None

    def inner(self, x: Tensor) -> Tensor:
        """The first layer, before its rectifier."""
        y: Tensor = self.first(x)
        return y.add_(self.pooled(_pool(x))[..., None, None]) if self.pooled else y

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.second(self.inner(x).relu_())
        return y.add_(x).relu_()


class Student(nn.Module):
    def __init__(self, blocks: int = BLOCKS) -> None:
        super().__init__()
        self.stem, self.scalars = _convolution(PLANES), nn.Linear(SCALARS, CHANNELS, bias=False)
        self.blocks = [Block(pools=index % 2 == 1) for index in range(blocks)]
        self.trunk = nn.Sequential(*self.blocks)
        # The policy and the ownership.
        self.pointwise = nn.Linear(CHANNELS, 2)
        self.hidden = nn.Linear(2 * CHANNELS + SCALARS + 2, HIDDEN)
        # The pass, the value and the margin.
        self.output = nn.Linear(HIDDEN, 3)

    def entry(self, planes: Tensor, scalars: Tensor) -> Tensor:
        """The first layer, before its rectifier."""
        x: Tensor = self.stem(planes)
        return x.add_(self.scalars(scalars)[..., None, None])

    def forward(self, planes: Tensor, scalars: Tensor) -> Outputs:
        x = self.trunk(self.entry(planes, scalars).relu_())
        points, ownership = self.pointwise(_by_point(x)).unbind(2)
        count = ownership.tanh().sum(1, keepdim=True) + scalars[:, :1] * POINTS_PER_UNIT
        summary = [_pool(x), scalars, count / POINTS_PER_UNIT, count / (count.abs() + 2)]
        passing, value, margin = self.output(self.hidden(torch.cat(summary, 1)).relu()).unbind(1)
        logits = torch.cat([points, passing[:, None]], 1)
        return Outputs(logits, value, count[:, 0] + margin * POINTS_PER_UNIT, ownership)
