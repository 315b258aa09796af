"""Play a search of go9's against any GTP engine or another budget, and give each side's cost.

Budgets in simulations, chosen so that the processor times come out equal, make a match that a busy
machine cannot tilt. go9 never resigns. Ctrl-C sums up the games so far.
"""

import argparse
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from gtp_engine import Engine, find_gnugo

import go9
from go9._study import rating
from go9._study.match import Match


def summary(wins: int, losses: int, draws: int) -> str:
    games, bounds = wins + losses + draws, rating.interval(wins, losses, draws)
    low, high = (1 / (1 + 10 ** (-elo / 400)) for elo in bounds)
    share = (wins + draws / 2) / max(games, 1)
    return f"{wins} of {games} ({share:.1%}; 95% interval {low:.1%} to {high:.1%})"


@dataclass
class Timed:
    """A player, and what its moves have cost by its `clock`."""

    name: str
    player: Callable[[go9.Game], int | str]
    clock: Callable[[], float] = time.process_time
    seconds: float = 0
    moves: int = 0

    def __call__(self, game: go9.Game) -> int | str:
        began = self.clock()
        move = self.player(game)
        self.seconds, self.moves = self.seconds + self.clock() - began, self.moves + 1
        return move

    def cost(self) -> str:
        return f"{self.seconds / max(self.moves, 1):.3f} s"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "opponent", help="a number of simulations, or a command, in which {seed} is the match's own"
    )
    add("--games", type=int, default=100)
    add("--seed", type=int, default=0)
    add("--weights", type=Path, help="a file for its network")
    add("--simulations", type=int, help="go9's, a move")
    add("--seconds", type=float, help="go9's time a move")
    add("--handicap", type=int, default=0, help="stones for the opponent, with komi 0.5")
    add("--capture-all", action="store_true", help="area scoring, with every stone alive")
    add("--referee", action="store_true", help="count with GNU Go's dead stones")
    add("--save", type=Path, help="an SGF file for the games")
    return parser.parse_args()


def search(options: argparse.Namespace, seed: int) -> go9.Search:
    budget = {"simulations": options.simulations, "seconds": options.seconds}
    return go9.Search(evaluate=go9.Network(options.weights), seed=seed, **budget)


def play(
    options: argparse.Namespace, ours: Timed, other: Timed, on_game: Callable[[go9.Game], None]
) -> None:
    if not options.handicap:
        rules = go9.Rules(scoring="area", remove_dead=False) if options.capture_all else None
        return Match((ours, other), rules=rules, seed=options.seed).play(options.games, on_game)
    start = go9.Game(start=go9.Board.handicap(options.handicap), rules=go9.Rules(komi=0.5))
    start.info.update(PB=other.name, PW=ours.name)
    for number in range(options.games):
        # With one start, it is the seed that varies the games.
        ours.player = search(options, options.seed + number)
        on_game(go9.selfplay(1, player=other, opponent=ours, start=start)[0])


def main() -> None:
    options = parse_options()
    ours = Timed("go9", search(options, options.seed))
    games: list[go9.Game] = []
    signs: list[int] = []

    def count(game: go9.Game) -> None:
        if options.referee and game.moves[-2:] == (go9.PASS, go9.PASS):
            with Engine(f"{find_gnugo()} --mode gtp --japanese-rules") as gnugo:
                gnugo.set_up(game)
                game.settle(gnugo.dead_stones())
        color = go9.Color.BLACK if game.info["PB"] == ours.name else go9.Color.WHITE
        print(f"game {len(games)}: {game.result} with go9 as {color.name.title()}", flush=True)
        games.append(game)
        signs.append(color * ((game.winner if game.is_over else game.score().winner) or 0))

    with ExitStack() as stack:
        if options.opponent.isdigit():
            built_in = go9.Search(simulations=int(options.opponent), seed=options.seed)
            other = Timed("the built-in network", built_in)
        else:
            command = options.opponent.replace("{seed}", str(options.seed + 1))
            engine = stack.enter_context(Engine(command))
            other = Timed(engine.name, engine, engine.cpu_seconds)
        try:
            with suppress(KeyboardInterrupt):
                play(options, ours, other, count)
        finally:
            score = summary(*map(signs.count, (1, -1, 0)))
            print(f"go9 won {score}, at {ours.cost()} a move against {other.cost()}")
            if options.save and games:
                go9.Games(games).save(options.save)


if __name__ == "__main__":
    main()
