"""`go9 match`: two players, and the result as a summary or as JSON."""

import argparse
import json
import math
import os
import sys
import tempfile
from contextlib import redirect_stdout

from go9 import _checks
from go9._cli import options
from go9._cli.progress import progress, stopping_once
from go9._data import formats
from go9._data.games import Games
from go9._errors import GoError, describe
from go9._study.match import Match, MatchResult
from go9._system import atomic
from go9._system.streams import remark
from go9._system.text import counted, printable


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--player", required=True, metavar="P", help=options.PLAYERS)
    add("--opponent", required=True, metavar="P", help="the other player")
    options.add_number(parser, "--games", "how many (default 100)", default=100)
    options.add_search(parser, seconds=True)
    options.add_number(parser, "--seed", "repeats a match")
    options.add_number(parser, "--threads", "default: all cores")
    add("--out", metavar="PATH", help=f"a new {' or '.join(formats.FORMATS)} file for the games")
    add("--json", action="store_true", help="print the result as one JSON line")


def run(args: argparse.Namespace) -> int:
    total, names = _checks.integer("--games", args.games, 1, 10**18), (args.player, args.opponent)
    if args.out is not None:
        _check_out(args.out)
    options.refuse_an_unused_budget(args, *names)
    output = sys.stdout
    # Standard output is for the result, whatever a user's player prints.
    with stopping_once() as ignore_signals, redirect_stdout(sys.stderr):
        players = (options.player(args.player, args), options.player(args.opponent, args))
        match = Match(players, None, options.rules(args), args.seed, args.threads, names)
        try:
            with progress(total, "games") as advance:
                match.play(total, lambda _: advance(1))
        finally:
            ignore_signals()
            result = match.result()
            try:
                if len(result.games) == total:
                    print(
                        _json(result) if args.json else _text(result, names),
                        file=output,
                        flush=True,
                    )
                elif result.games:
                    remark(
                        f"stopped after {counted(len(result.games), 'game')}: {_standing(result)}"
                    )
            finally:
                if args.out is not None and result.games:
                    _save(result.games, args.out)
    return 0


def _save(games: Games, path: str) -> None:
    """The games may have taken hours, so what cannot go to `path` goes elsewhere."""
    stem, ending = os.path.splitext(path)
    spare = f"{stem}-{os.urandom(4).hex()}{ending}"
    failure = None
    for name in (path, spare, os.path.join(tempfile.gettempdir(), os.path.basename(spare))):
        try:
            with atomic.creating(name) as file:
                formats.of(path).write(file, games._parts, None)
        except OSError as error:
            failure = failure or describe(error)
        else:
            if failure:
                raise GoError(f"{failure}: the games are in {name}")
            return
    print(*(game.to_sgf() for game in games), sep="", file=sys.stderr)
    raise GoError(f"{failure}: the games are above")


def _text(result: MatchResult, names: tuple[str, str]) -> str:
    title = f"{' against '.join(names)}: {counted(len(result.games), 'game')}, seed {result.seed}"
    return f"{printable(title)}\n{_standing(result)}"


def _check_out(path: str) -> None:
    """Before the games, which may take hours."""
    formats.of(path)
    if os.path.lexists(path):
        raise GoError(f"{path} exists: remove it, or name another file")
    folder = os.path.dirname(path) or os.curdir
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
        raise GoError(f"{path}: its folder is missing or cannot be written")


def _standing(result: MatchResult) -> str:
    elo, low, high = (f"{figure:+z.0f}" for figure in (result.elo, *result.interval))
    score = f"won {result.wins:,}, lost {result.losses:,}, drew {result.draws:,}"
    lines = [f"{score}; Elo {elo} (95% interval {low} to {high})"]
    if result.distinct < len(result.games):
        lines.append(f"the interval rests on {counted(result.distinct, 'distinct game')}")
    if result.truncated:
        lines.append(f"{counted(result.truncated, 'game')} hit the move cap")
    return "\n".join(lines)


def _json(result: MatchResult) -> str:
    counts = {"wins": result.wins, "losses": result.losses, "draws": result.draws}
    figures = zip(("elo", "low", "high"), (result.elo, *result.interval), strict=True)
    finite = {name: figure if math.isfinite(figure) else None for name, figure in figures}
    games = {"games": len(result.games), "distinct": result.distinct, "truncated": result.truncated}
    return json.dumps(counts | finite | games | {"seed": result.seed})
