"""Measure go9 beside every peer that is installed, and print a table of ratios.

Each figure comes from a process of its own, held to one core and timed by processor time. go9 and
its peers take turns for several rounds, and each keeps its best.
"""

import argparse
import importlib.util
import re
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import workloads
from measuring import Measure, best_rates, rounded, work

import go9
from go9 import _core


class Row(NamedTuple):
    work: str
    unit: str
    ours: Measure
    peer: str
    theirs: Measure


def libego(program: str) -> Measure:
    def measure() -> float:
        playouts, _, seconds = subprocess.check_output([program, "150000"]).split()
        return int(playouts) / float(seconds)

    return measure


def pachi(program: str) -> Measure:
    """Pachi's own figure for its tree search, over the positions that go9 searches."""

    def seconds_a_simulation(game: go9.Game) -> float:
        plays = [f"play {color.name} {go9.move_name(move)}" for color, move in game.turns]
        script = ["boardsize 9", "clear_board", "komi 6.5", *plays, f"genmove {game.to_play.name}"]
        command = [str(Path(program).resolve()), "-t", "=10000", "threads=1"]
        lines = "\n".join([*script, "quit\n"])
        log = subprocess.run(
            command, input=lines, capture_output=True, text=True, cwd=Path(program).parent
        ).stderr
        return 1 / int(re.findall(r"(\d+) games/s/thread", log)[-1])

    games = workloads.search_positions()
    return lambda: len(games) / sum(map(seconds_a_simulation, games))


def two_at_once(measure: Measure) -> float:
    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(lambda _: measure(), range(2)))


def peer_rows(options: argparse.Namespace) -> Iterator[Row]:
    def has(*modules: str) -> bool:
        return all(map(importlib.util.find_spec, modules))

    if options.teacher:
        ours = work("searched_games", None, 100, seconds=3)
        peer = work("katago_games", str(options.teacher.resolve()), seconds=3)
        yield Row("self-play with Search()", "games", ours, "KataGo's network", peer)
    if options.libego:
        peer = libego(options.libego)
        for kernel in _core.available_kernels():
            yield Row(
                f"selfplay, {kernel}", "games", work("selfplay", kernel=kernel), "libego", peer
            )
        yield Row(
            "1,000 random games from a position", "games", work("continuations"), "libego", peer
        )
    if has("pyspiel"):
        peer = work("openspiel_loop")
        for kind in ("Board", "Game"):
            yield Row(
                f"Python loop on {kind}", "moves", work("python_loop", kind), "OpenSpiel", peer
            )
    if has("pgx"):
        sizes = [work("pgx_steps", size) for size in (16, 64, 256)]

        def pgx() -> float:
            return max(size() for size in sizes)

        yield Row("Batch(1024)", "steps", work("batch"), "pgx", pgx)
        yield Row("Batch(1024), history=8", "steps", work("batch", 1024, 8), "pgx", pgx)
        yield Row(
            "Batch(1024), every game judged", "steps", work("batch", 1024, 1, True), "pgx", pgx
        )
    if has("pettingzoo", "pygame"):
        yield Row(
            "PettingZoo", "moves", work("pettingzoo", True), "go_v6", work("pettingzoo", False)
        )
    if options.pachi:
        yield Row("Search", "simulations", work("search"), "Pachi", pachi(options.pachi))
    if has("pgx", "mctx"):
        peer = work("mctx_search")
        for name, default_rules in [("area, no removal", False), ("default rules", True)]:
            yield Row(
                f"Gumbel search, {name}", "simulations", work("guided", default_rules), "mctx", peer
            )


def scaling_rows() -> Iterator[Row]:
    one, two = (work("selfplay", 600_000, threads, one_core=False) for threads in (1, 2))
    yield Row("selfplay on two threads", "games", two, "one thread", one)
    yield Row("selfplay on two threads", "games", two, "two processes", partial(two_at_once, one))
    one, two = (work("searched_games", None, 100, threads, one_core=False) for threads in (1, 2))
    yield Row("network self-play on two threads", "games", two, "one thread", one)
    portable = work("searched_games", None, 4, kernel="portable", seconds=3)
    for kernel in _core.available_kernels()[:-1]:
        ours = work("searched_games", None, 20, kernel=kernel, seconds=3)
        yield Row(f"network self-play, {kernel}", "games", ours, "portable", portable)
    usual = work("selfplay")
    yield Row("selfplay", "games", usual, "remove_dead=False", work("selfplay", 300_000, 1, False))
    yield Row("selfplay(3,000,000)", "games", work("selfplay", 3_000_000), "a tenth as many", usual)
    small, middle, large = (work("batch", size) for size in (1024, 10_240, 102_400))
    yield Row("Batch(10240)", "steps", middle, "Batch(1024)", small)
    yield Row("Batch(102400)", "steps", large, "Batch(10240)", middle)
    superko = work("batch", 1024, 1, False, 0, "positional")
    yield Row("Batch(1024) under superko", "steps", superko, "simple ko", small)


def print_table(rows: list[Row], rounds: int) -> None:
    best = best_rates((m for row in rows for m in (row.ours, row.theirs)), rounds)
    print("| work | go9, a second | beside | a second | ratio |\n|---|---:|---|---:|---:|")
    for row in rows:
        ratio = best[row.ours] / best[row.theirs]
        ours, theirs = rounded(best[row.ours]), rounded(best[row.theirs])
        print(f"| {row.work} | {ours} {row.unit} | {row.peer} | {theirs} | {ratio:.3g} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teacher", type=Path, help="a KataGo network; needs torch, PYTHONPATH=.")
    parser.add_argument("--libego", help="a program: N in, PLAYOUTS MOVES SECONDS out")
    parser.add_argument("--pachi", help="Pachi's program, beside its data files")
    parser.add_argument("--only", default="", help="the rows whose work matches this pattern")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    for table in (peer_rows(options), scaling_rows()):
        if rows := [row for row in table if re.search(options.only, row.work)]:
            print_table(rows, options.rounds)


if __name__ == "__main__":
    main()
