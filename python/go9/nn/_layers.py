"""The layers that `rust/network/layers.rs` runs, in floating point.

Activations are laid out as `[position, point, channel]`.
"""

import torch
from torch import Tensor, nn

from go9._players.network import Outputs
from go9._rules import POINTS

PLANES, SCALARS, HIDDEN = 32, 4, 64
# As in rust/network/.
POINTS_PER_UNIT, MAX_KOMI, VALUE_PER_POINT = 20, 50, 0.2


def unpack(features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The planes, the scalars, and the komi beyond what those can hold."""
    bits = torch.arange(PLANES, dtype=features.dtype, device=features.device)
    planes, given = (features[:, :POINTS, None] >> bits) & 1, features[:, POINTS:] / 4
    komi = given[:, :1].clamp(-MAX_KOMI, MAX_KOMI)
    scalars = torch.cat([komi / POINTS_PER_UNIT, given[:, 1:]], 1)
    return planes.float(), scalars, given[:, 0] - komi[:, 0]


def _as_image(x: Tensor) -> Tensor:
    return x.view(len(x), 9, 9, x.shape[2]).permute(0, 3, 1, 2)


def pool(x: Tensor) -> Tensor:
    return torch.cat([x.mean(1), torch.max_pool2d(_as_image(x), 9).flatten(1)], 1)


class Convolution(nn.Module):
    """The first one hears the scalars, and has a bias for each point. One that `pools` hears the
    mean and the maximum of its inputs."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        size: int = 1,
        *,
        joins_trunk: bool = False,
        is_first: bool = False,
        pools: bool = False,
    ) -> None:
        super().__init__()
        self.size, self.joins_trunk, self.pools = size, joins_trunk, pools
        # As `[output, (row, column, input)]`, so that it is a matrix to an optimizer.
        self.filter = nn.Linear(size * size * inputs, outputs)
        heard = SCALARS if is_first else 2 * inputs * pools
        self.shift = nn.Linear(heard, outputs, bias=False) if heard else None
        self.by_point = nn.Parameter(torch.zeros(POINTS * outputs)) if is_first else None

    def apply_filter(self, x: Tensor, weights: Tensor, bias: Tensor | None = None) -> Tensor:
        if self.size == 1:
            return nn.functional.linear(x, weights, bias)
        taps = weights.view(len(weights), 3, 3, -1).permute(0, 3, 1, 2)
        return torch.conv2d(_as_image(x), taps, bias, padding=1).permute(0, 2, 3, 1).flatten(1, 2)

    def forward(self, x: Tensor, scalars: Tensor) -> Tensor:
        """Before the trunk is added, and before the rectifier."""
        y = self.apply_filter(x, self.filter.weight, self.filter.bias)
        if self.shift is not None:
            y = y + self.shift(pool(x) if self.pools else scalars)[:, None]
        return y if self.by_point is None else y + self.by_point.view(POINTS, -1)


class Layers(nn.Module):
    """Each block narrows the trunk to half its channels for one 3×3 layer, and widens it again."""

    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
        inner = channels // 2
        self._layers = [Convolution(PLANES, channels, joins_trunk=True, is_first=True)]
        for block in range(blocks):
            self._layers += [
                Convolution(channels, inner, pools=block % 2 == 1),
                Convolution(inner, inner, 3),
                Convolution(inner, channels, joins_trunk=True),
            ]
        self._layers.append(Convolution(channels, channels, pools=True))
        self._convolutions = nn.ModuleList(self._layers)
        # The policy and the ownership.
        self._pointwise = nn.Linear(channels, 2)
        self._hidden = nn.Linear(2 * channels + SCALARS + 2, HIDDEN)
        self._deeper = nn.Linear(HIDDEN, HIDDEN)
        # The pass, the value and the margin.
        self._output = nn.Linear(HIDDEN, 3)

    def _convolve(self, x: Tensor, scalars: Tensor) -> Tensor:
        trunk = None
        for layer in self._layers:
            y = layer(x, scalars)
            x = (y + trunk if layer.joins_trunk and trunk is not None else y).relu()
            trunk = x if layer.joins_trunk else trunk
        return x

    def _before_tanh(self, planes: Tensor, scalars: Tensor, beyond: Tensor) -> Outputs[Tensor]:
        """The value and the ownership are the `tanh` of those given here."""
        x = self._convolve(planes, scalars)
        points, ownership = self._pointwise(x).unbind(2)
        count = ownership.tanh().sum(1, keepdim=True) + scalars[:, :1] * POINTS_PER_UNIT
        summary = [pool(x), scalars, count / POINTS_PER_UNIT, count / (count.abs() + 2)]
        units = self._hidden(torch.cat(summary, 1)).relu()
        passing, value, margin = self._output((units + self._deeper(units)).relu()).unbind(1)
        margin = count[:, 0] + margin * POINTS_PER_UNIT + beyond
        value = torch.where(beyond == 0, value, margin * VALUE_PER_POINT)
        return Outputs(torch.cat([points, passing[:, None]], 1), value, margin, ownership)
