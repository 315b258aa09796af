"""How busy self-play keeps a device, for which an evaluator that sleeps stands in.

It goes by the clock, so it needs two idle cores. Through `selfplay_to` it needs the data extra.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import go9


class Device:
    def __init__(self, seconds: float, batch_size: int) -> None:
        rng = np.random.default_rng(0)
        self._logits = rng.normal(size=(batch_size, 82)).astype(np.float32)
        self._values = rng.uniform(-0.3, 0.3, batch_size).astype(np.float32)
        self._seconds, self.busy, self.rows = seconds, 0.0, list[int]()
        # The calls up to the last with an empty board and no pass, which starts a game.
        self.until_the_last_start = 0

    def __call__(self, observation: Any, lead: Any, legal: Any) -> tuple[Any, Any]:
        began = time.perf_counter()
        self.rows.append(len(lead))
        if (legal.all(axis=1) & (observation[:, 4, 0, 0] == 0)).any():
            self.until_the_last_start = len(self.rows)
        time.sleep(max(self._seconds - (time.perf_counter() - began), 0))
        self.busy += time.perf_counter() - began
        return self._logits[: len(lead)], self._values[: len(lead)]


def report(name: str, play: Callable[..., object], options: argparse.Namespace) -> None:
    device = Device(options.milliseconds / 1000, options.batch_size)
    player = go9.Search(evaluate=device, simulations=16, batch_size=options.batch_size)
    began = time.perf_counter()
    play(options.games, player=player, seed=1, threads=options.threads)
    seconds = time.perf_counter() - began
    full = np.mean(device.rows[: device.until_the_last_start]) / options.batch_size
    print(
        f"{name}: busy {device.busy / seconds:.1%} of {seconds:.1f} s; {len(device.rows):,} calls, "
        f"{full:.1%} full until the last game starts",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4096)
    parser.add_argument("--batch-size", type=int, default=256)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--milliseconds", type=float, default=2, help="for each call")
    options = parser.parse_args()
    report("selfplay", go9.selfplay, options)
    with tempfile.TemporaryDirectory() as folder:
        report("selfplay_to", partial(go9.selfplay_to, folder), options)


if __name__ == "__main__":
    main()
