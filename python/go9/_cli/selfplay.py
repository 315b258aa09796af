"""Play many games, sum them up, and store them if asked."""

import argparse
import json
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, nullcontext, redirect_stdout
from dataclasses import asdict
from typing import TYPE_CHECKING

from go9 import _checks
from go9._cli import options
from go9._cli.progress import progress, unwinding_on_sigterm
from go9._data import formats
from go9._data.totals import Summary, Totals
from go9._errors import GoError
from go9._game import Game
from go9._rules import MAX_MOVES
from go9._system import atomic
from go9._system.text import counted

if TYPE_CHECKING:
    from go9._data.columns import Columns
    from go9._selfplay import Setup

# Games are played in parts and then dropped, which bounds the memory. Each thread plays this many
# random games at a time. Slower games come one by one, and are written in larger parts.
_GAMES_PER_THREAD, _GAMES_PER_PART = 65_536, 256


def add_options(parser: argparse.ArgumentParser) -> None:
    number = options.whole_number
    parser.add_argument(
        "--games", type=number, default=100_000, metavar="N", help="how many (default 100,000)"
    )
    players = f"{options.PLAYERS} (default: random)"
    parser.add_argument("--player", default="random", metavar="P", help=players)
    parser.add_argument("--opponent", metavar="P", help="White's player (default: the same)")
    options.add_search(parser, seconds=False, with_network=32)
    parser.add_argument("--seed", type=number, metavar="N", help="repeats a run")
    parser.add_argument("--threads", type=number, metavar="N", help="default: all cores")
    places = f"a folder, where a run can be resumed; or a {' or '.join(formats.FORMATS)}"
    parser.add_argument("--out", metavar="PATH", help=places)
    parser.add_argument("--shard-size", type=number, metavar="N", help="games a file in the folder")
    parser.add_argument("--ray", metavar="ADDRESS", help="play on a Ray cluster, or on a local one")
    parser.add_argument(
        "--gpus", type=options.decimal, default=0, metavar="N", help="for each task on Ray"
    )
    parser.add_argument("--json", action="store_true", help="print the summary as one JSON line")


def run(args: argparse.Namespace) -> int:
    from go9._selfplay import Setup

    total = _checks.integer("--games", args.games, 1, 10**18)
    starts, player = [Game(rules=options.rules(args))], options.player(args.player, args)
    opponent = None if args.opponent in (None, args.player) else options.player(args.opponent, args)
    setup = Setup(player, opponent, starts, _checks.seed(args.seed), MAX_MOVES)
    if args.simulations is not None and not {"search", "network"} & {args.player, args.opponent}:
        raise GoError("--simulations is for a search: add --player search or network")
    is_folder = args.out is not None and (
        os.path.isdir(args.out) or not args.out.lower().endswith(tuple(formats.FORMATS))
    )
    if not is_folder and (args.ray is not None or args.shard_size is not None):
        raise GoError(f"--{'shard-size' if args.ray is None else 'ray'} needs --out FOLDER")
    if args.gpus and args.ray is None:
        raise GoError("--gpus needs --ray")
    try:
        with progress(total, "games") as advance:
            summary = (_to_folder if is_folder else _in_parts)(args, setup, advance)
    except ModuleNotFoundError as error:
        raise GoError(str(error)) from error
    print(_json(summary) if args.json else _table(summary))
    return 0


def _to_folder(args: argparse.Namespace, setup: "Setup", advance: Callable[[int], None]) -> Summary:
    from go9._runs import manifest
    from go9._runs.run import run

    setup, began = setup._replace(seed=manifest.seed(args.out, args.seed)), time.perf_counter()
    # Ray prints its news of lost workers, and standard output is for the summary.
    with nullcontext() if args.ray is None else redirect_stdout(sys.stderr):
        where = args.threads, args.ray, args.gpus
        summary = run(args.out, setup, range(args.games), args.shard_size, *where, advance)
    summary.seconds = time.perf_counter() - began
    return summary


def _in_parts(args: argparse.Namespace, setup: "Setup", advance: Callable[[int], None]) -> Summary:
    summary, began = Summary(setup.seed, _checks.threads(args.threads)), time.perf_counter()
    parts = _parts(range(args.games), setup, summary, advance)
    if args.out is None:
        deque(parts, maxlen=0)
    else:
        write = formats.of(args.out).write
        if os.path.lexists(args.out):
            raise GoError(f"{args.out} exists: remove it, or name another file")
        with unwinding_on_sigterm(), atomic.creating(args.out) as file, closing(parts):
            write(file, parts, setup.origin())
    summary.seconds = time.perf_counter() - began
    return summary


def _parts(
    numbers: range, setup: "Setup", summary: Summary, advance: Callable[[int], None]
) -> "Generator[Columns, None, None]":
    from go9._data.columns import Columns
    from go9._data.games import Games
    from go9._data.origin import is_random
    from go9._selfplay import in_groups

    def played(size: int) -> Iterator[Columns]:
        for first in range(0, len(numbers), size):
            for part in setup.parts(numbers[first : first + size], summary.threads):
                summary.totals.add(Totals.of(Games._from([part], None)))
                advance(len(part))
                yield part

    if is_random(setup.origin()):
        yield from played(_GAMES_PER_THREAD * summary.threads)
    else:
        yield from map(Columns.join, in_groups(played(len(numbers)), _GAMES_PER_PART))


def _json(summary: Summary) -> str:
    counts = asdict(summary.totals)
    first = {"games": counts["games"], "moves": counts["moves"], "seconds": summary.seconds}
    return json.dumps({**first, **counts, "seed": summary.seed, "threads": summary.threads})


def _table(summary: Summary) -> str:
    totals, games, resumed = summary.totals, summary.totals.games, summary.resumed
    rate = f"{(games - resumed) / summary.seconds:,.0f} a second"
    if resumed:
        earlier = f"{resumed:,} were already there"
        rate = earlier if resumed == games else f"{rate}; {earlier}"
    rows = [("Games", games, rate), ("Moves", totals.moves, f"{totals.moves / games:.1f} a game")]
    for name, count in [
        ("Black wins", totals.black_wins),
        ("White wins", totals.white_wins),
        ("Draws", games - totals.black_wins - totals.white_wins),
        ("Truncated", totals.truncated),
    ]:
        if count or name.endswith("wins"):
            rows.append((name, count, f"{count / games:.1%}"))
    width = len(f"{totals.moves:,}")
    lines = [f"{name:<12}{count:>{width},}   {remark}" for name, count, remark in rows]
    threads = counted(summary.threads, "thread")
    return "\n".join([*lines, f"{summary.seconds:.2f} seconds on {threads}, seed {summary.seed}"])
