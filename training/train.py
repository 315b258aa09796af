"""Trains the student on one core until a time of day, taking in new shards as they appear.

The parameters live in a mapped file. Run the command again to go on, or several times at once to
use more cores: each process adds its steps to the same parameters, without locks.
"""

import argparse
import itertools
import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, huber_loss

from go9 import Network
from go9.nn import Model
from go9.nn._layers import unpack
from training import checkpoint
from training.optimizer import Optimizer
from training.positions import shards
from training.samples import Samples

BATCH = 512
WARM_UP_STEPS = 50
STEPS_PER_REPORT = 500
# A channel that is active at a smaller share of the points is dead.
DEAD = 0.002


def loss(student: Model, samples: Samples) -> Tensor:
    def cross_entropy(before_tanh: Tensor, target: Tensor) -> Tensor:
        return binary_cross_entropy_with_logits(2 * before_tanh, (target.float() + 1) / 2)

    outputs = student._before_tanh(*unpack(samples.features))
    return (
        -(samples.policy * samples.log_policy(outputs.logits)).sum(1).mean()
        + 1.5 * cross_entropy(outputs.value, samples.value)
        + 4 * cross_entropy(outputs.ownership, samples.ownership)
        + 0.01 * huber_loss(outputs.margin, samples.margin.float(), delta=4)
    )


def optimizer_of(student: Model) -> Optimizer:
    """Muon takes the filters but the first, and the hidden layers."""
    inner = [layer.filter for layer in student._layers[1:]] + [student._hidden, student._deeper]
    pooling = [layer.shift.weight for layer in student._layers if layer.shift and layer.pools]
    return Optimizer(student, [layer.weight for layer in inner], pooling)


@torch.no_grad()
def revive(student: Model, batch: Samples) -> int:
    """Starts anew the inner channels that are hardly ever active, unheard at first. Counts them."""
    inputs: list[tuple[Tensor, ...]] = []
    layers, revived = student._layers, 0
    hooks = [layer.register_forward_pre_hook(lambda _, x: inputs.append(x)) for layer in layers]
    student(batch.features)
    for hook in hooks:
        hook.remove()
    for layer, after, x in zip(layers, layers[1:], inputs, strict=False):
        weights, dead = layer.filter.weight, (layer(*x) > 0).float().mean((0, 1)) < DEAD
        if dead.any() and not layer.joins_trunk:
            # Their own weights have decayed, so one step of a bias would switch them off again.
            weights[dead] = torch.randn_like(weights[dead]) * weights.std()
            layer.filter.bias[dead] -= layer(*x).flatten(0, 1)[:, dead].quantile(0.6, 0)
            after.filter.weight[:, dead.repeat(after.size**2)] = 0
            revived += int(dead.sum())
    return revived


def _paces(end: float, decay: float) -> Iterator[float]:
    """A warm-up, the full rate, and a straight line down to 0 over the last `decay` seconds."""
    for step in itertools.count(1):
        left = end - time.time()
        if left <= 0:
            return
        yield min(1, step / WARM_UP_STEPS) * min(1, left / decay)


def _read(paths: Iterable[Path]) -> list[Samples]:
    return [Samples.of(np.load(path)) for path in paths]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="a folder of shards")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--until", type=datetime.fromisoformat, required=True, help="ISO 8601")
    parser.add_argument("--decay", type=float, required=True, help="minutes of falling rates")
    parser.add_argument("--start", type=Path, help="a weights file for a new checkpoint")
    options = parser.parse_args()

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.seed()
    if not options.checkpoint.exists():
        start = Model.from_network(Network(options.start)) if options.start else Model()
        checkpoint.create(options.checkpoint, start)
    student = checkpoint.mapped(options.checkpoint)
    optimizer = optimizer_of(student)

    known = shards(options.labels)
    samples, losses = Samples.joined(*_read(known)), []
    for step, pace in enumerate(_paces(options.until.timestamp(), 60 * options.decay), 1):
        batch = samples.draw(BATCH)
        losses.append(optimizer.step(loss(student, batch), pace))
        if step % STEPS_PER_REPORT == WARM_UP_STEPS and pace > 0.3:
            print(f"{revive(student, batch)} channels revived")
        if step % STEPS_PER_REPORT == 0:
            new = [path for path in shards(options.labels) if path not in known]
            samples, known = samples.joined(*_read(new)), known + new
            print(
                f"{step * BATCH} samples of {len(samples.value)} labels in"
                f" {time.process_time():.0f} s: loss {np.mean(losses[-STEPS_PER_REPORT:]):.4f}",
                flush=True,
            )
    print(f"{len(losses) * BATCH} samples in {time.process_time():.0f} s")


if __name__ == "__main__":
    main()
