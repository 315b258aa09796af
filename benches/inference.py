"""Evaluations a second of the built-in network, beside the same network in onnxruntime.

    python benches/inference.py

It needs torch, onnx and onnxruntime. Both run on one thread and are timed by processor time, in
turns, and the best round counts. go9 evaluates one position at a time, and its time includes the
input planes. onnxruntime runs in fp32, on planes that are ready.
"""

import tempfile
import time
import warnings
from pathlib import Path

import onnxruntime
import torch
from measuring import Measure, best_rates, work
from workloads import good_games

from go9 import Network, _core
from go9.nn import Model
from go9.nn._layers import unpack

GAMES, POSITIONS = 64, 2048
BATCHES = [1, 4, 8, 16, 32, 64, 256]
ROUNDS = 5


class FromPlanes(Model):
    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:  # type: ignore[override]
        return self._before_tanh(*inputs)


def onnx_runs() -> dict[str, Measure]:
    samples = good_games(GAMES).sample(POSITIONS, features=True)
    inputs = unpack(torch.from_numpy(samples.features))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1

    def prepared(batch: int) -> Measure:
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
            for start in range(0, POSITIONS, batch)
        ]

        def rate() -> float:
            start = time.process_time()
            for feed in feeds:
                session.run(None, feed)
            return POSITIONS / (time.process_time() - start)

        return rate

    return {f"onnxruntime, batch {batch}": prepared(batch) for batch in BATCHES}


def main() -> None:
    peers = onnx_runs()
    runs = peers | {
        f"go9, {kernel}": work("evaluations", GAMES, kernel=kernel, seconds=0.3)
        for kernel in _core.available_kernels()
    }
    rates = [*best_rates(runs.values(), ROUNDS).values()]
    best_peer = max(rates[: len(peers)])
    for name, measured in zip(runs, rates, strict=True):
        print(f"{name:24} {measured:8,.0f} a second {measured / best_peer:6.2f} times")


if __name__ == "__main__":
    main()
