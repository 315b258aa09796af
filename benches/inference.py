"""Evaluations a second of the built-in network, beside the same network in onnxruntime.

    PYTHONPATH=. python benches/inference.py

It needs torch, onnx and onnxruntime. Both run on one thread and are timed by processor time, in
turns, and the best round counts. go9 evaluates one position at a time, and its time includes the
input planes. onnxruntime runs in fp32, on planes that are ready.
"""

import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from training.games import Game
from training.positions import Position

from go9 import Network, _core
from go9.nn import Model
from go9.nn._layers import Outputs, unpack

WEIGHTS = (Path(__file__).parents[1] / "rust/network/weights.bin").read_bytes()
POSITIONS = 2048
BATCHES = [1, 4, 8, 16, 32, 64, 256]
ROUNDS = 5


def played_positions() -> list[Position]:
    """Positions of the network's own games: the cost of the ladders depends on them."""
    rng, positions = np.random.default_rng(0), list[Position]()
    while len(positions) < POSITIONS:
        game = Game(rng)
        while not game.is_over:
            positions.append(game.position())
            logits, *_ = _core.network_outputs(WEIGHTS, _core.kernel(), positions[-1:])
            game.advance(game.policy(logits[0]))
    return positions[:POSITIONS]


class FromPlanes(Model):
    def forward(self, *inputs: torch.Tensor) -> Outputs:  # type: ignore[override]
        return self._before_tanh(*inputs)


def onnx_runs(positions: list[Position]) -> dict[int, Callable[[], object]]:
    """For each batch size, a function that evaluates all the positions."""
    inputs = unpack(torch.from_numpy(_core.network_inputs(positions)))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1

    def prepared(batch: int) -> Callable[[], object]:
        example = tuple(one[:batch] for one in inputs)
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            model = Path(folder) / "student.onnx"
            torch.onnx.export(FromPlanes.from_network(Network()), example, model, dynamo=False)
            session = onnxruntime.InferenceSession(model, options)
        names = [node.name for node in session.get_inputs()]
        feeds = [
            {
                name: one[start : start + batch].numpy()
                for name, one in zip(names, inputs, strict=True)
            }
            for start in range(0, len(positions), batch)
        ]
        return lambda: [session.run(None, feed) for feed in feeds]

    return {batch: prepared(batch) for batch in BATCHES}


def rate(run: Callable[[], object]) -> float:
    start = time.process_time()
    run()
    return POSITIONS / (time.process_time() - start)


def main() -> None:
    positions = played_positions()
    peers = {f"onnxruntime, batch {batch}": run for batch, run in onnx_runs(positions).items()}
    runs = peers | {
        f"go9, {kernel}": partial(_core.network_outputs, WEIGHTS, kernel, positions)
        for kernel in _core.available_kernels()
    }
    rates = np.max([[rate(run) for run in runs.values()] for _ in range(ROUNDS)], axis=0)
    best_peer = rates[: len(peers)].max()
    for name, measured in zip(runs, rates, strict=True):
        print(f"{name:24} {measured:8,.0f} a second {measured / best_peer:6.2f} times")


if __name__ == "__main__":
    main()
