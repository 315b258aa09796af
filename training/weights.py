"""Between a student and the weights file that `rust/network/weights.rs` reads.

An activation is a whole number of its channel's step, from 0 to 127. A convolution gives
`(sum + bias) * multiplier >> 16`, where `sum + bias` must fit 16 bits.
"""

import io
import struct

import numpy as np
import torch
from torch import Tensor, nn

from training.student import CHANNELS, Student

MAGIC = b"go9 net\n"
VERSION = 1
# The magic, the version, and the hash of all that follows.
HEADER = struct.Struct("<8sIQ")
# The blocks and the channels.
SHAPE = struct.Struct("<II")
# A set point in an input plane.
ON = 16
MAX_ACTIVATION = 127
MAX_SUM = 32767 / 1.15
# The share of activations that may be cut off at the top, so that the rest get finer steps.
CLIPPED = 1e-4
# The file has no steps, as a rectifier makes any choice of them as good as another.
RESTORED_STEP = 1 / 32


def _fnv1a(data: bytes) -> int:
    state = 0xCBF29CE484222325
    for byte in data:
        state = (state ^ byte) * 0x100000001B3 % 2**64
    return state


def _steps(*activations: Tensor) -> Tensor:
    """A step for each channel, that serves all of these layers."""
    channels = [x.transpose(0, 1).flatten(1) for x in activations]
    tops = [x.topk(1 + int(CLIPPED * x.shape[1])).values[:, -1] for x in channels]
    return torch.stack(tops).amax(0).clamp(min=1e-3) / MAX_ACTIVATION


def _pooled_steps(steps: Tensor) -> Tensor:
    """Rust pools by sum, in place of the mean."""
    return torch.cat([steps / 81, steps])


class _Writer(io.BytesIO):
    def array(self, values: Tensor, dtype: str) -> None:
        self.write((values if dtype == "<f4" else values.round()).numpy().astype(dtype).tobytes())

    def convolution(
        self, layer: nn.Conv2d, x: Tensor, y: Tensor, x_steps: Tensor, y_steps: Tensor
    ) -> Tensor:
        """Writes a layer that turned `x` into `y`, and returns the unit of each channel's sum."""
        assert layer.bias is not None
        weights = layer.weight * x_steps[:, None, None]
        finest = torch.maximum(
            weights.abs().amax((1, 2, 3)) / 127, (y.abs().amax((0, 2, 3)) + y_steps) / MAX_SUM
        )
        multipliers = (finest / y_steps * 2**16).ceil().clamp(max=32767)
        unit = multipliers * y_steps / 2**16
        weights /= unit[:, None, None, None]
        whole = weights.round().clamp(-127, 127)
        # The bias makes up for the mean error, which would add up over the board in the margin.
        error = torch.conv2d(x.mean(0) / x_steps[:, None, None], weights - whole, padding=1)
        # Half a step turns the shift's rounding down into rounding to the nearest.
        biases = (layer.bias + y_steps / 2) / unit + error.mean((1, 2))
        self.array(whole.permute(0, 2, 3, 1), "i1")
        self.array(biases.round().long(), "<i2")
        self.array(multipliers, "<i2")
        return unit


@torch.no_grad()
def rounded(student: Student, planes: Tensor, scalars: Tensor) -> bytes:
    """The weights file, with steps that suit these positions."""
    entry = student.entry(planes, scalars)
    trunk = [entry.relu()]
    for block in student.blocks:
        trunk.append(block(trunk[-1]))
    steps = _steps(*trunk)

    file = _Writer()
    file.write(SHAPE.pack(len(student.blocks), CHANNELS))
    unit = file.convolution(student.stem, planes, entry, torch.tensor([1 / ON]), steps)
    file.array(student.scalars.weight.T / unit, "<f4")
    for block, x in zip(student.blocks, trunk, strict=False):
        inner = block.inner(x)
        inner_steps = _steps(inner)
        unit = file.convolution(block.first, x, inner, steps, inner_steps)
        if block.pooled:
            file.array((block.pooled.weight * _pooled_steps(steps)).T / unit, "<f4")
        inner.relu_()
        file.convolution(block.second, inner, block.second(inner), inner_steps, steps)
    for weights, bias in zip(student.pointwise.weight * steps, student.pointwise.bias, strict=True):
        unit = weights.abs().max() / 32767
        file.array(weights / unit, "<i2")
        file.array(torch.stack([unit, bias]), "<f4")
    hidden = student.hidden.weight.clone()
    hidden[:, : 2 * CHANNELS] *= _pooled_steps(steps)
    for values in hidden.T, student.hidden.bias, student.output.weight.T, student.output.bias:
        file.array(values, "<f4")
    return HEADER.pack(MAGIC, VERSION, _fnv1a(file.getvalue())) + file.getvalue()


class _Reader(io.BytesIO):
    def array(self, dtype: str, *shape: int) -> Tensor:
        data = self.read(int(np.prod(shape)) * np.dtype(dtype).itemsize)
        return torch.tensor(np.frombuffer(data, dtype).astype(np.float32)).view(shape)

    def matrix(self, layer: nn.Linear, scale: Tensor | float = 1) -> None:
        layer.weight.copy_(self.array("<f4", layer.in_features, layer.out_features).T * scale)

    def convolution(self, layer: nn.Conv2d, into: float) -> Tensor:
        """Fills a layer, and returns the unit of each channel's sum."""
        assert layer.bias is not None
        weights = self.array("i1", CHANNELS, 3, 3, layer.in_channels).permute(0, 3, 1, 2)
        biases, multipliers = self.array("<i2", 2, CHANNELS)
        unit: Tensor = multipliers * RESTORED_STEP / 2**16
        layer.weight.copy_(weights * unit[:, None, None, None] / into)
        layer.bias.copy_(biases * unit - RESTORED_STEP / 2)
        return unit[:, None]


@torch.no_grad()
def restored(data: bytes) -> Student:
    """A student that answers as the weights file does, to train further."""
    if HEADER.unpack_from(data) != (MAGIC, VERSION, _fnv1a(data[HEADER.size :])):
        raise ValueError(f"these are not intact go9 weights of version {VERSION}")
    file = _Reader(data[HEADER.size :])
    student = Student(blocks=SHAPE.unpack(file.read(SHAPE.size))[0])
    pooled_steps = _pooled_steps(torch.full([CHANNELS], RESTORED_STEP))

    unit = file.convolution(student.stem, 1 / ON)
    file.matrix(student.scalars, unit)
    for block in student.blocks:
        unit = file.convolution(block.first, RESTORED_STEP)
        if block.pooled:
            file.matrix(block.pooled, unit / pooled_steps)
        file.convolution(block.second, RESTORED_STEP)
    for head in range(student.pointwise.out_features):
        weights, (unit, bias) = file.array("<i2", CHANNELS), file.array("<f4", 2)
        student.pointwise.weight[head] = weights * unit / RESTORED_STEP
        student.pointwise.bias[head] = bias
    for layer in student.hidden, student.output:
        file.matrix(layer)
        layer.bias.copy_(file.array("<f4", layer.out_features))
    student.hidden.weight[:, : 2 * CHANNELS] /= pooled_steps
    return student
