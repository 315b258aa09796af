"""KataGo's networks of model version 8, read into PyTorch for 9×9 boards.

Activations are laid out as `[row, column, position, channel]`.
"""

import gzip
import io
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

VERSION = 8
POINTS_PER_UNIT = 20

# Winograd's F(3, 3) gives three outputs of a row for five products, by evaluating polynomials at
# five nodes. Three such tiles cover a row, so a 3×3 convolution takes 225 products instead of 729.
_POWERS = torch.vander(torch.tensor([0, 0.6, -0.6, 1.5, -1.5]).double(), increasing=True)
_EVALUATE = _POWERS[:, :3].float()
_TILES = torch.eye(11)[:, 1:10].unfold(0, 5, 3)
_TO_TILES = torch.einsum("kn,tpk->ntp", _POWERS.inverse().float(), _TILES).reshape(15, 9)
_FROM_TILE = _EVALUATE.T.contiguous()
_FROM_TILES = torch.einsum("in,ts->tins", _FROM_TILE, torch.eye(3)).reshape(9, 15)


class _File:
    """Lines of text, between which lie arrays of `float32`."""

    def __init__(self, path: Path) -> None:
        self._stream = io.BytesIO(gzip.decompress(path.read_bytes()))

    def words(self, count: int) -> list[str]:
        return [self._stream.readline().decode().strip() for _ in range(count)]

    def array(self, *shape: int) -> Tensor:
        data = self._stream.read(len("@BIN@") + 4 * int(np.prod(shape)) + len("\n"))
        return torch.tensor(np.frombuffer(data[len("@BIN@") : -1], "<f4")).reshape(shape)

    def dense(self) -> Tensor:
        return self.array(*map(int, self.words(3)[1:]))

    def bias(self) -> Tensor:
        return self.array(int(self.words(2)[1]))

    def filter(self) -> Tensor:
        """`[row, column, input, output]`."""
        return self.array(*map(int, self.words(7)[1:5]))


class _Convolution:
    def __init__(self, weights: Tensor) -> None:
        transformed = torch.einsum("ay,bx,yxio->baio", _EVALUATE, _EVALUATE, weights)
        self._weights = transformed.flatten(0, 1).contiguous()

    def __call__(self, x: Tensor) -> Tensor:
        positions, channels = x.shape[2:]
        x = _TO_TILES.expand(9, -1, -1).bmm(x.view(9, 9, -1))
        x = _TO_TILES.expand(5, -1, -1).bmm(x.view(9, 5, -1).transpose(0, 1))
        x = x.view(25, -1, channels).bmm(self._weights)
        x = _FROM_TILES.expand(5, -1, -1).bmm(x.view(5, 15, -1))
        x = _FROM_TILE.expand(27, -1, -1).bmm(x.view(5, 27, -1).transpose(0, 1))
        return x.view(9, 9, positions, -1)


class _Activation:
    """Batch normalisation and a rectifier."""

    def __init__(self, file: _File) -> None:
        _, channels, epsilon, has_scale, has_bias = file.words(5)
        mean, variance = file.array(int(channels)), file.array(int(channels))
        scale = file.array(int(channels)) if has_scale == "1" else 1
        bias = file.array(int(channels)) if has_bias == "1" else 0
        self._scale = scale * (variance + float(epsilon)).rsqrt()
        self._bias = bias - mean * self._scale
        file.words(1)

    def __call__(self, x: Tensor) -> Tensor:
        return torch.addcmul(self._bias, x, self._scale).relu_()


def _pool(x: Tensor) -> Tensor:
    """The mean, the mean times KataGo's measure of the board's size, and the maximum."""
    mean = x.mean((0, 1))
    return torch.cat([mean, mean * -0.5, x.amax((0, 1))], 1)


class _Block:
    def __init__(self, file: _File) -> None:
        self._pools = file.words(2)[0] == "gpool_block"
        self._before, first = _Activation(file), file.filter()
        self._width = first.shape[3]
        if self._pools:
            first = torch.cat([first, file.filter()], 3)
            self._before_pooling, self._pooled = _Activation(file), file.dense()
        self._first = _Convolution(first)
        self._between, self._second = _Activation(file), _Convolution(file.filter())

    def __call__(self, x: Tensor) -> Tensor:
        y = self._first(self._before(x))
        if self._pools:
            pooled = _pool(self._before_pooling(y[..., self._width :]))
            y = y[..., : self._width] + pooled @ self._pooled
        return self._second(self._between(y)).add_(x)


class KataGo:
    """The network in a `.bin.gz` file."""

    def __init__(self, path: Path) -> None:
        file = _File(path)
        _, version, _, _, _, blocks, *_ = file.words(11)
        if int(version) != VERSION:
            raise ValueError(f"{path} has model version {version}: give one of version {VERSION}")
        self._stem, self._scalars = file.filter().permute(3, 2, 0, 1).contiguous(), file.dense()
        self._blocks = [_Block(file) for _ in range(int(blocks))]
        self._trunk = _Activation(file)
        file.words(1)
        self._local, self._global = file.filter()[0, 0], file.filter()[0, 0]
        self._before_pooling, self._pooled = _Activation(file), file.dense()
        self._before_policy, self._policy = _Activation(file), file.filter()[0, 0]
        self._pass = file.dense()
        file.words(1)
        self._judge, self._before_judging = file.filter()[0, 0], _Activation(file)
        self._hidden = file.dense(), file.bias()
        file.words(1)
        self._outcome, self._score = (file.dense(), file.bias()), (file.dense(), file.bias())
        self._ownership = file.filter()[0, 0]

    @torch.inference_mode()
    def __call__(self, planes: Tensor, scalars: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The logits, the value, the margin and the ownership, for the mover."""
        x = torch.conv2d(planes, self._stem, padding="same").permute(2, 3, 0, 1).contiguous()
        x += scalars @ self._scalars
        for block in self._blocks:
            x = block(x)
        x = self._trunk(x)

        pooled = _pool(self._before_pooling(x @ self._global))
        points = self._before_policy(x @ self._local + pooled @ self._pooled) @ self._policy
        logits = torch.cat([points.view(81, -1).T, pooled @ self._pass], 1)

        x = self._before_judging(x @ self._judge)
        mean = x.mean((0, 1))
        hidden = _affine(torch.cat([mean, mean * -0.5, mean * 0.15], 1), *self._hidden).relu()
        win, loss, _ = _affine(hidden, *self._outcome).softmax(1).T
        # On finished boards the mean score runs low and the lead runs high.
        mean_score, _, lead, _ = _affine(hidden, *self._score).T * POINTS_PER_UNIT
        margin = (mean_score + lead) / 2
        return logits, win - loss, margin, (x @ self._ownership).view(81, -1).T.tanh()


def _affine(x: Tensor, weights: Tensor, bias: Tensor) -> Tensor:
    return x @ weights + bias
