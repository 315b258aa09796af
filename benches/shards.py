"""What shards cost in time, memory and storage: `python benches/shards.py [--games N]`.

It runs on one core, so the writing cannot hide on another. It needs Linux and the data extra.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import go9

Array = NDArray[Any]

PART = 32_768


def play(games: int) -> None:
    for first in range(0, games, PART):
        go9.selfplay(min(PART, games - first), seed=1, first=first, threads=1)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and seconds of the processor."""
    clock, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - clock, time.process_time() - processor


def speed(games: int, rounds: int, root: Path) -> bool:
    go9.selfplay_to(root / "warm", 1000)
    times: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for turn in range(rounds):
        folder = root / f"speed-{turn}"

        def run(folder: Path = folder) -> None:
            assert go9.selfplay_to(folder, games, seed=1, threads=1)["games"] == games

        times["selfplay"].append(timed(lambda: play(games)))
        times["with shards"].append(timed(run))
        times["resuming"].append(timed(run))
        times["Games.load"].append(timed(partial(go9.Games.load, folder)))
    best = {name: [min(kind) for kind in zip(*found, strict=True)] for name, found in times.items()}
    print(f"{'games a second':<16}{'by the clock':>14}{'by the processor':>18}")
    for name, (clock, processor) in best.items():
        print(f"{name:<16}{games / clock:>14,.0f}{games / processor:>18,.0f}")
    clock, processor = (a / b for a, b in zip(best["selfplay"], best["with shards"], strict=True))
    print(f"{'speed kept':<16}{clock:>14.0%}{processor:>18.0%}")
    print(f"{size(folder) / games:.1f} bytes a random game")
    return bool(clock >= 0.5)


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob("*.parquet"))


def peak_megabytes(games: int, folder: Path) -> float:
    script = f"""
import go9
go9.selfplay_to({str(folder)!r}, {games}, seed=1, threads=1)
print(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1])
"""
    return int(subprocess.check_output([sys.executable, "-c", script])) * 1024 / 1e6


def memory(games: int, root: Path) -> bool:
    few, many = (peak_megabytes(count, root / f"memory-{count}") for count in (games, 10 * games))
    print(f"peak memory: {few:.0f} MB for {games:,} games, {many:.0f} MB for ten times as many")
    return many <= 1.2 * few


def searches(root: Path) -> None:
    chance = np.random.default_rng(1)

    def evaluate(observation: Array, lead: Array, legal: Array) -> tuple[Array, Array]:
        # Unlike a constant's, these policies are as hard to compress as a network's.
        logits = chance.standard_normal((len(lead), 82), np.float32)
        return logits, chance.uniform(-1, 1, len(lead)).astype(np.float32)

    built_in, free = (go9.Search(simulations=32, evaluate=one) for one in (go9.Network(), evaluate))
    for name, search, games in [
        ("32 simulations of the built-in network", built_in, 256),
        ("32 simulations of a network that costs nothing", free, 1024),
    ]:
        folder, began = root / f"search-{games}", time.process_time()
        moves = go9.selfplay_to(folder, games, player=search, seed=1, threads=1)["moves"]
        rate = games / (time.process_time() - began)
        print(
            f"{name}: {rate:.1f} games a processor second, {moves / games:.0f} moves and "
            f"{size(folder) / games:,.0f} bytes a game"
        )


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500_000)
    parser.add_argument("--rounds", type=int, default=3, help="the best counts")
    parser.add_argument("--folder", help="on the disk to measure")
    parser.add_argument("--search", action="store_true", help="measure three searches too")
    args = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory(dir=args.folder) as name:
        passed = [speed(args.games, args.rounds, Path(name)), memory(args.games, Path(name))]
        if args.search:
            searches(Path(name))
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main())
