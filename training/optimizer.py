"""Muon for a model's inner layers, and AdamW for the rest."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

MUON_RATE = 0.011
MUON_DECAY = 0.05
MOMENTUM = 0.95
ADAM_RATE = 0.003
# For weights whose inputs are large and all positive. At the full rate they switch channels off.
GENTLE_RATE = 0.0005


def _orthogonalised(x: Tensor) -> Tensor:
    """Muon's Newton-Schulz iteration, which brings every singular value near to 1."""
    if len(x) > x.shape[1]:
        return _orthogonalised(x.T).T
    x = x / (x.square().sum().sqrt() + 1e-7)
    for _ in range(5):
        square = x @ x.T
        x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
    return x


class Optimizer:
    def __init__(
        self, model: nn.Module, inner: Iterable[Tensor], gentle: Iterable[Tensor] = ()
    ) -> None:
        self._model = model
        self._momenta = {weight: torch.zeros_like(weight) for weight in inner}
        slow = dict.fromkeys(gentle)
        rest = [p for p in model.parameters() if p not in self._momenta and p not in slow]
        groups: list[dict[str, Any]] = [{"params": rest}, {"params": list(slow)}]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)

    def step(self, loss: Tensor, pace: float) -> float:
        """Learns from one batch's loss at `pace` times the full rates, and returns that loss."""
        self._model.zero_grad()
        torch.autograd.backward(loss)
        for group, rate in zip(self._adam.param_groups, (ADAM_RATE, GENTLE_RATE), strict=True):
            group["lr"] = rate * pace
        self._adam.step()
        for weight, momentum in self._momenta.items():
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 1 - MOMENTUM)
            update = _orthogonalised(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
            weight.data -= MUON_RATE * pace * (update.view_as(weight) + MUON_DECAY * weight.data)
        return loss.item()
