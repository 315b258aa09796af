"""The public model."""

from typing import Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from go9 import _checks, _core
from go9._data.samples import Samples
from go9._errors import GoError
from go9._players.network import Network, Outputs
from go9.nn import _weights
from go9.nn._layers import Layers, unpack

_MAX_BLOCKS = 1000
# More rows would hardly change the ranges.
_ROWS_FOR_RANGES = 4096


class Model(Layers):
    """`blocks` residual blocks on a trunk of 32 or 64 `channels`, with random weights.

    Called with `Samples.features`, it gives `logits`, `value`, `margin` and `ownership` as
    `Network.evaluate` does, but as tensors.
    """

    __module__ = "go9.nn"

    def __init__(self, *, blocks: int = 6, channels: int = 32) -> None:
        if _checks.integer("channels", channels, 1, 2**31) not in (32, 64):
            raise GoError(f"the engine runs 32 or 64 channels, not {channels}")
        super().__init__(_checks.integer("blocks", blocks, 0, _MAX_BLOCKS), channels)

    def forward(self, features: Tensor | ArrayLike) -> Outputs[Tensor]:
        inputs = (one.to(self._output.weight.dtype) for one in unpack(self._tensor(features)))
        logits, value, margin, ownership = self._before_tanh(*inputs)
        return Outputs(logits, value.tanh(), margin, ownership.tanh().view(-1, 9, 9))

    @classmethod
    def from_network(cls, network: Network) -> Self:
        """A model that answers as `network` does, to train further."""
        weights = _checks.instance("network", network, Network)._weights
        blocks, channels = _weights.design_of(weights)
        model = cls(blocks=blocks, channels=channels)
        _weights.restore(model, weights)
        return model

    def to_network(self, samples: Samples) -> Network:
        """This model in integers, whose ranges suit the positions of the `samples`.

        They need their `features`, and a few thousand varied ones are best. A search takes the
        network to be still learning.
        """
        if not _checks.instance("samples", samples, Samples):
            raise GoError("to_network needs at least one sample")
        # Rows at even steps could all have the same mover, or the same symmetry.
        order = np.random.default_rng(0).permutation(len(samples))
        rows = self._tensor(samples.features[order[:_ROWS_FOR_RANGES]])
        network = Network.__new__(Network)
        network._load(_weights.rounded(self, rows, is_learning=True), "this model")
        return network

    def _tensor(self, features: Tensor | ArrayLike) -> Tensor:
        rows = torch.as_tensor(features, device=self._output.weight.device)
        if rows.dtype != torch.int32 or rows.shape[1:] != (_core.FEATURES,):
            found = f"{rows.dtype} of shape {tuple(rows.shape)}"
            raise GoError(f"a Model takes the features of samples(features=True), not {found}")
        return rows
