"""Play many games and sum them up."""

import argparse
import json
import time
from dataclasses import asdict, dataclass

import go9
from go9 import _checks
from go9._cli import options
from go9._cli.output import progress
from go9._errors import GoError

# Games are played in parts and then dropped. A part grows until it takes this long or has this
# many games for each thread, which bounds the memory.
_SECONDS_A_PART = 0.25
_GAMES_A_THREAD = 65_536


def add_options(parser: argparse.ArgumentParser) -> None:
    number = options.whole_number
    parser.add_argument(
        "--games", type=number, default=100_000, metavar="N", help="how many (default 100,000)"
    )
    parser.add_argument(
        "--player",
        default="random",
        metavar="P",
        help="random (default), search or module:name",
    )
    parser.add_argument("--opponent", metavar="P", help="White's player (default: the same)")
    options.add_search(parser, seconds=False)
    parser.add_argument("--seed", type=number, metavar="N", help="repeats a run")
    parser.add_argument("--threads", type=number, metavar="N", help="default: all cores")
    parser.add_argument("--json", action="store_true", help="print the summary as one JSON line")


@dataclass(kw_only=True)
class _Summary:
    games: int = 0
    moves: int = 0
    seconds: float = 0.0
    black_wins: int = 0
    white_wins: int = 0
    truncated: int = 0
    seed: int
    threads: int

    def add(self, games: "go9.Games") -> None:
        self.games += len(games)
        self.moves += int(games.lengths.sum(dtype="int64"))
        self.black_wins += int((games.margins > 0).sum())
        self.white_wins += int((games.margins < 0).sum())
        self.truncated += int(games.truncated.sum())

    def __str__(self) -> str:
        rows = [
            ("Games", self.games, f"{self.games / self.seconds:,.0f} a second"),
            ("Moves", self.moves, f"{self.moves / self.games:.1f} a game"),
        ]
        for name, count in [
            ("Black wins", self.black_wins),
            ("White wins", self.white_wins),
            ("Draws", self.games - self.black_wins - self.white_wins),
            ("Truncated", self.truncated),
        ]:
            if count or name.endswith("wins"):
                rows.append((name, count, f"{count / self.games:.1%}"))
        width = len(f"{self.moves:,}")
        lines = [f"{name:<12}{count:>{width},}   {remark}" for name, count, remark in rows]
        threads = f"{self.threads} thread{'s' * (self.threads > 1)}"
        return "\n".join([*lines, f"{self.seconds:.2f} seconds on {threads}, seed {self.seed}"])


def run(args: argparse.Namespace) -> int:
    total = _checks.integer("--games", args.games, 1, 10**18)
    rules, player = options.rules(args), options.player(args.player, args)
    opponent = None if args.opponent in (None, args.player) else options.player(args.opponent, args)
    if args.simulations is not None and "search" not in (args.player, args.opponent):
        raise GoError("--simulations is for a search: add --player search")
    summary = _Summary(seed=_checks.seed(args.seed), threads=_checks.threads(args.threads))
    selfplay, size, began = go9.selfplay, summary.threads, time.perf_counter()
    with progress(total, "games") as advance:
        while summary.games < total:
            games = selfplay(
                min(size, total - summary.games),
                player=player,
                opponent=opponent,
                rules=rules,
                seed=summary.seed,
                first=summary.games,
                threads=summary.threads,
            )
            summary.add(games)
            advance(len(games))
            elapsed = time.perf_counter() - began
            if elapsed - summary.seconds < _SECONDS_A_PART:
                size = min(size * 4, _GAMES_A_THREAD * summary.threads)
            summary.seconds = elapsed
    print(json.dumps(asdict(summary)) if args.json else summary)
    return 0
