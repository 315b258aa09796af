"""Between a model and the weights file that `rust/network/weights.rs` reads.

An activation is a whole number of its channel's step, from 0 to 127. A convolution gives
`(sum + bias) * multiplier >> 16`, where `sum + bias` must fit 16 bits.
"""

import copy
import io
import struct

import numpy as np
import torch
from torch import Tensor, nn

from go9 import _core
from go9._errors import GoError
from go9._rules import POINTS
from go9.nn._layers import HIDDEN, PLANES, Convolution, Layers, unpack

# The magic, the version, the hash, and whether it is learning.
_HEADER_BYTES = 24
# The planes, the trunk's channels, the hidden units and layers, and the number of convolutions.
_SHAPE = struct.Struct("<5I")
# A set point in an input plane.
_ON = 16
_MAX_ACTIVATION = 127
_MAX_SUM = 32767 / 1.15
# The share of activations that may be cut off at the top, so that the rest get finer steps.
_CLIPPED = 1e-4
# The file has no steps, as a rectifier makes any choice of them as good as another.
_RESTORED_STEP = 1 / 32


def _shape(model: Layers) -> bytes:
    shape = _SHAPE.pack(PLANES, model._pointwise.in_features, HIDDEN, 2, len(model._layers))
    for layer in model._layers:
        is_first = layer.by_point is not None
        flags = (layer.size == 3, layer.joins_trunk, is_first, layer.pools, is_first)
        bits = sum(flag << bit for bit, flag in enumerate(flags))
        shape += struct.pack("<2I", layer.filter.out_features, bits)
    return shape


def design_of(weights: bytes) -> tuple[int, int]:
    """The blocks and the channels of a file that the core has read."""
    _, channels, _, _, count = _SHAPE.unpack_from(weights, _HEADER_BYTES)
    blocks = (count - 2) // 3
    if weights[8] == 1 or not weights.startswith(_shape(Layers(blocks, channels)), _HEADER_BYTES):
        raise GoError("these weights have another design than a Model's, such as go9 0.1's")
    return blocks, channels


def _tops(x: Tensor) -> Tensor:
    """For each channel, nearly its highest activation."""
    values = x.flatten(0, 1).T
    return values.topk(1 + int(_CLIPPED * values.shape[1])).values[:, -1].clamp(min=1e-3)


def _pooled_steps(steps: Tensor) -> Tensor:
    """Rust pools by sum, in place of the mean."""
    return torch.cat([steps / POINTS, steps])


class _Ranges:
    """What each convolution of a model takes and gives on some positions."""

    def __init__(self, model: Layers, features: Tensor) -> None:
        # For each layer, its mean input and its largest sums, and the tops of its activations.
        self.means: list[Tensor] = []
        self.sums: list[Tensor] = []
        self.tops: list[Tensor] = []
        for layer in model._layers:
            layer.register_forward_hook(self._note)
        model._pointwise.register_forward_pre_hook(lambda _, x: self.tops.append(_tops(x[0])))
        if not all(output.isfinite().all() for output in model._before_tanh(*unpack(features))):
            raise GoError("this model gives NaN or infinity on the samples")
        del self.tops[0]

    def _note(self, _: nn.Module, inputs: tuple[Tensor, ...], y: Tensor) -> None:
        self.means.append(inputs[0].mean(0, keepdim=True))
        self.tops.append(_tops(inputs[0]))
        self.sums.append(y.abs().amax((0, 1)))


class _Writer(io.BytesIO):
    def array(self, values: Tensor, dtype: str) -> None:
        whole = values if dtype == "<f4" else values.round().long()
        self.write(whole.numpy().astype(dtype).tobytes())

    def convolution(
        self, layer: Convolution, mean: Tensor, sums: Tensor, x_steps: Tensor, y_steps: Tensor
    ) -> None:
        weights = layer.filter.weight * x_steps.repeat(layer.size**2)
        finest = torch.maximum(weights.abs().amax(1) / 127, (sums + y_steps) / _MAX_SUM)
        multipliers = (finest / y_steps * 2**16).ceil().clamp(max=32767)
        unit = multipliers * y_steps / 2**16
        weights /= unit[:, None]
        whole = weights.round().clamp(-127, 127)
        # The bias makes up for the mean error, which would add up over the board in the margin.
        error = layer.apply_filter(mean / x_steps, weights - whole).mean((0, 1))
        self.array(whole, "i1")
        # Half a step turns the shift's rounding down into rounding to the nearest.
        self.array((layer.filter.bias + y_steps / 2) / unit + error, "<i2")
        self.array(multipliers, "<i2")
        if layer.by_point is not None:
            self.array(layer.by_point.view(POINTS, -1) / unit, "<i2")
        if layer.shift is not None:
            heard = layer.shift.weight * (_pooled_steps(x_steps) if layer.pools else 1)
            self.array(heard.T / unit, "<f4")


@torch.no_grad()
def rounded(original: Layers, features: Tensor, *, is_learning: bool) -> bytes:
    """The weights file, with steps that suit these positions."""
    model = copy.deepcopy(original).float().cpu()
    for name, weights in model.named_parameters():
        if not weights.isfinite().all():
            raise GoError(f"this model has NaN or infinity in {name}")
    ranges, file = _Ranges(model, features.cpu()), _Writer()
    # A convolution can only scale down, so a channel that is hardly ever on gets coarser steps.
    least = (2 * _MAX_ACTIVATION / _MAX_SUM * sums for sums in ranges.sums)
    highest = map(torch.maximum, ranges.tops, least)
    layers = list(zip(model._layers, ranges.means, ranges.sums, highest, strict=True))
    trunk = torch.stack([tops for layer, *_, tops in layers if layer.joins_trunk]).amax(0)

    file.write(struct.pack("<I", is_learning) + _shape(model))
    steps = torch.full([PLANES], 1 / _ON)
    for layer, mean, sums, tops in layers:
        before, steps = steps, (trunk if layer.joins_trunk else tops) / _MAX_ACTIVATION
        file.convolution(layer, mean, sums, before, steps)
    for weights, bias in zip(model._pointwise.weight * steps, model._pointwise.bias, strict=True):
        unit = weights.abs().max().clamp(min=1e-12) / 32767
        file.array(weights / unit, "<i2")
        file.array(torch.stack([unit, bias]), "<f4")
    model._hidden.weight[:, : 2 * len(steps)] *= _pooled_steps(steps)
    for dense in model._hidden, model._deeper, model._output:
        file.array(dense.weight.T, "<f4")
        file.array(dense.bias, "<f4")
    return _core.Network.sealed(file.getvalue())


class _Reader(io.BytesIO):
    def array(self, dtype: str, *shape: int) -> Tensor:
        data = self.read(int(np.prod(shape)) * np.dtype(dtype).itemsize)
        return torch.tensor(np.frombuffer(data, dtype).astype(np.float32)).view(shape)

    def matrix(self, layer: nn.Linear, scale: Tensor | float = 1) -> None:
        layer.weight.copy_(self.array("<f4", layer.in_features, layer.out_features).T * scale)

    def convolution(self, layer: Convolution, pooled_steps: Tensor) -> None:
        weights = self.array("i1", *layer.filter.weight.shape)
        biases, multipliers = self.array("<i2", 2, len(weights))
        unit = multipliers * _RESTORED_STEP / 2**16
        x_step = _RESTORED_STEP if layer.by_point is None else 1 / _ON
        layer.filter.weight.copy_(weights * unit[:, None] / x_step)
        layer.filter.bias.copy_(biases * unit - _RESTORED_STEP / 2)
        if layer.by_point is not None:
            layer.by_point.copy_((self.array("<i2", POINTS, len(unit)) * unit).flatten())
        if layer.shift is not None:
            self.matrix(layer.shift, unit[:, None] / (pooled_steps if layer.pools else 1))


@torch.no_grad()
def restore(model: Layers, weights: bytes) -> None:
    """Gives a model of the file's design its weights."""
    file, channels = _Reader(weights), model._pointwise.in_features
    file.seek(_HEADER_BYTES + len(_shape(model)))
    pooled_steps = _pooled_steps(torch.full([channels], _RESTORED_STEP))
    for layer in model._layers:
        file.convolution(layer, pooled_steps)
    for head in range(model._pointwise.out_features):
        whole, (unit, bias) = file.array("<i2", channels), file.array("<f4", 2)
        model._pointwise.weight[head] = whole * unit / _RESTORED_STEP
        model._pointwise.bias[head] = bias
    for dense in model._hidden, model._deeper, model._output:
        file.matrix(dense)
        dense.bias.copy_(file.array("<f4", dense.out_features))
    model._hidden.weight[:, : 2 * channels] /= pooled_steps
