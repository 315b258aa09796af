"""`go9 match`: two players, and the result as a summary or as JSON."""

import argparse
import json
import math
import os
import sys
from contextlib import redirect_stdout

from go9 import _checks
from go9._cli import options
from go9._cli.progress import progress, unwinding_on_sigterm
from go9._data import formats
from go9._errors import GoError
from go9._study.match import Match, MatchResult
from go9._system.streams import remark
from go9._system.text import counted, printable


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--player", required=True, metavar="P", help=options.PLAYERS)
    add("--opponent", required=True, metavar="P", help="the other player")
    options.add_number(parser, "--games", "how many (default 100)", default=100)
    options.add_search(parser, seconds=True, with_network=32)
    add("--timeout", type=options.decimal, metavar="S", help="for an engine's answer (default 60)")
    options.add_number(parser, "--seed", "repeats a match")
    options.add_number(parser, "--threads", "default: all cores")
    add("--out", metavar="PATH", help=f"a new {' or '.join(formats.FORMATS)} file for the games")
    add("--json", action="store_true", help="print the result as one JSON line")


def run(args: argparse.Namespace) -> int:
    total, names = _checks.integer("--games", args.games, 1, 10**18), (args.player, args.opponent)
    if args.out is not None:
        _check_out(args.out)
    options.warn_of_an_unused_budget(args, *names)
    # Standard output is for the result, whatever a user's player prints.
    with unwinding_on_sigterm(), redirect_stdout(sys.stderr):
        players = (options.player(args.player, args), options.player(args.opponent, args))
        match = Match(players, None, options.rules(args), args.seed, args.threads, names)
        try:
            with progress(total, "games") as advance:
                match.play(total, lambda _: advance(1))
        finally:
            result = match.result()
            if 0 < len(result.games) < total:
                remark(f"stopped after {counted(len(result.games), 'game')}: {_standing(result)}")
            if args.out is not None and len(result.games):
                result.games.save(args.out)
    title = f"{' against '.join(names)}: {counted(total, 'game')}, seed {result.seed}"
    print(_json(result) if args.json else f"{printable(title)}\n{_standing(result)}")
    return 0


def _check_out(path: str) -> None:
    """Before the games, which may take hours."""
    formats.of(path)
    if os.path.lexists(path):
        raise GoError(f"{path} exists: remove it, or name another file")
    if not os.access(os.path.join(os.path.dirname(path), os.curdir), os.W_OK):
        raise GoError(f"{path}: its folder is missing or cannot be written")


def _standing(result: MatchResult) -> str:
    elo, low, high = (f"{figure:+z.0f}" for figure in (result.elo, *result.interval))
    score = f"won {result.wins:,}, lost {result.losses:,}, drew {result.draws:,}"
    return f"{score}; Elo {elo} (95% interval {low} to {high})"


def _json(result: MatchResult) -> str:
    counts = {"wins": result.wins, "losses": result.losses, "draws": result.draws}
    figures = zip(("elo", "low", "high"), (result.elo, *result.interval), strict=True)
    finite = {name: figure if math.isfinite(figure) else None for name, figure in figures}
    return json.dumps(counts | finite | {"games": len(result.games), "seed": result.seed})
