"""Play many games, sum them up, and store them if asked."""

import argparse
import json
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing, nullcontext, redirect_stdout
from dataclasses import asdict

from go9 import _checks
from go9._cli import options
from go9._cli.progress import progress, stopping_once
from go9._data import formats
from go9._data.columns import Columns
from go9._data.totals import Summary, Totals
from go9._errors import GoError
from go9._game import Game
from go9._rules import MAX_MOVES
from go9._selfplay import Setup
from go9._system import atomic
from go9._system.streams import remark
from go9._system.text import counted

_RANDOM_GAMES, _OTHER_GAMES = 100_000, 100


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_number(parser, "--games", "how many (default 100,000 random games, or else 100)")
    add("--player", default="random", metavar="P", help=f"{options.PLAYERS} (default: random)")
    add("--opponent", metavar="P", help="White's player (default: the same)")
    options.add_search(parser, seconds=False)
    options.add_number(parser, "--seed", "repeats a run")
    options.add_number(parser, "--threads", "default: all cores")
    places = f"a folder, where a run can be resumed; or a {' or '.join(formats.FORMATS)}"
    add("--out", metavar="PATH", help=places)
    options.add_number(parser, "--shard-size", "games a file in the folder")
    add("--ray", metavar="ADDRESS", help="play on a Ray cluster, or on a local one")
    add("--gpus", type=options.decimal, default=0, metavar="N", help="for each task on Ray")
    add("--json", action="store_true", help="print the summary as one JSON line")


def run(args: argparse.Namespace) -> int:
    names = [args.player, args.opponent or args.player]
    if args.games is None:
        args.games = _RANDOM_GAMES if set(names) == {"random"} else _OTHER_GAMES
    total = _checks.integer("--games", args.games, 1, 10**18)
    starts, player = [Game(rules=options.rules(args))], options.player(args.player, args)
    opponent = None if args.opponent in (None, args.player) else options.player(args.opponent, args)
    setup = Setup(player, opponent, starts, _checks.seed(args.seed), MAX_MOVES)
    options.refuse_an_unused_budget(args, *names)
    is_folder = args.out is not None and (
        os.path.isdir(args.out) or not args.out.lower().endswith(tuple(formats.FORMATS))
    )
    if not is_folder and (args.ray is not None or args.shard_size is not None):
        raise GoError(f"--{'shard-size' if args.ray is None else 'ray'} needs --out FOLDER")
    if args.gpus and args.ray is None:
        raise GoError("--gpus needs --ray")
    if is_folder and os.path.splitext(args.out)[1] and not os.path.lexists(args.out):
        remark(f"writing a folder, as {args.out} does not end with {' or '.join(formats.FORMATS)}")
    began = time.perf_counter()
    with progress(total, "games") as advance:
        summary = (_to_folder if is_folder else _in_parts)(args, setup, advance)
    summary.seconds = time.perf_counter() - began
    print(_json(summary) if args.json else _table(summary))
    return 0


def _to_folder(args: argparse.Namespace, setup: Setup, advance: Callable[[int], None]) -> Summary:
    from go9._runs import manifest
    from go9._runs.run import run

    setup = setup._replace(seed=manifest.seed(args.out, args.seed))
    # Ray prints its news of lost workers, and standard output is for the summary.
    with nullcontext() if args.ray is None else redirect_stdout(sys.stderr):
        where = args.threads, args.ray, args.gpus
        return run(args.out, setup, range(args.games), args.shard_size, *where, advance)


def _in_parts(args: argparse.Namespace, setup: Setup, advance: Callable[[int], None]) -> Summary:
    """The games are dropped as soon as they are counted and written, which bounds the memory."""
    summary = Summary(setup.seed, _checks.threads(args.threads))

    def played() -> Generator[Columns, None, None]:
        for part in setup.stream(range(args.games), summary.threads):
            summary.totals.add(Totals.of([part]))
            advance(len(part))
            yield part

    if args.out is None:
        deque(played(), maxlen=0)
        return summary
    write = formats.of(args.out).write
    if os.path.lexists(args.out):
        raise GoError(f"{args.out} exists: remove it, or name another file")
    with stopping_once(), atomic.creating(args.out) as file, closing(played()) as parts:
        write(file, setup.packed(parts), setup.origin())
    return summary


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
