"""Rounds a checkpoint to a weights file, and compares both with the teacher on unseen positions."""

import argparse
import copy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from go9 import Network, _core
from go9.nn import Model, _weights
from training import checkpoint
from training.positions import Labels, Position, shards
from training.samples import Samples

CALIBRATION_SAMPLES = 8192
# The logits, the value, the margin and the ownership.
Answers = list[Tensor]


@torch.no_grad()
def float_answers(student: Model, samples: Samples) -> Answers:
    outputs = zip(*map(student, torch.split(samples.features, 256)), strict=True)
    return list(map(torch.cat, outputs))


def integer_answers(network: Network, labels: Labels) -> Answers:
    positions = [Position.of(label) for label in labels]
    return list(map(torch.from_numpy, _core.network_outputs(network._core, positions)))


def quality(answers: Answers, samples: Samples) -> str:
    logits, value, margin, ownership = answers
    log_policy, policy = samples.log_policy(logits), samples.policy.float()
    divergence = (policy.xlogy(policy) - policy * log_policy).sum(1)
    return (
        f"top move {(log_policy.argmax(1) == policy.argmax(1)).float().mean():.1%},"
        f" policy KL {divergence.mean():.3f},"
        f" value RMSE {(value - samples.value).square().mean().sqrt():.3f},"
        f" margin error {(margin - samples.margin).abs().mean():.2f},"
        f" ownership error {(ownership.flatten(1) - samples.ownership).abs().mean():.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("labels", type=Path, help="a folder of shards that were not trained on")
    parser.add_argument("weights", type=Path, help="the file to write")
    options = parser.parse_args()

    torch.manual_seed(0)
    # A trainer may still be writing to the checkpoint.
    student = copy.deepcopy(checkpoint.mapped(options.checkpoint))
    labels = np.concatenate([np.load(path) for path in shards(options.labels)])
    samples = Samples.of(labels)
    file = _weights.rounded(student, samples.draw(CALIBRATION_SAMPLES).features, is_learning=False)
    options.weights.write_bytes(file)
    print("built in:", quality(integer_answers(Network(), labels), samples))
    print("float:   ", quality(float_answers(student, samples), samples))
    print("integer: ", quality(integer_answers(Network(options.weights), labels), samples))


if __name__ == "__main__":
    main()
