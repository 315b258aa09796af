"""Play a search of go9's against any GTP engine, or against rollouts, and give each side's cost.

Each opening is played with both colours. Budgets in simulations, chosen so that the processor times
come out equal, make a match that a busy machine cannot tilt.
"""

import argparse
import math
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from gtp_engine import Engine, find_gnugo

import go9
from go9.gtp._handicap import board, placement

OPENING_MOVES = 4


def interval(wins: int, games: int) -> str:
    """Wilson's 95% interval."""
    z = 1.96
    middle = (wins + z * z / 2) / (games + z * z)
    half = z * math.sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    low, high = middle - half, middle + half
    return f"{wins} of {games} ({wins / games:.1%}; 95% interval {low:.1%} to {high:.1%})"


@dataclass
class Cost:
    seconds: float = 0
    moves: int = 0

    def __str__(self) -> str:
        return f"{self.seconds / max(self.moves, 1):.3f} s"


def openings(rules: go9.Rules, seed: int) -> Iterator[go9.Game]:
    """Different ones from the network's self-play, which it takes to be within 2 points of even."""
    search, seen = go9.Search(evaluate=go9.Network(), simulations=32, seed=seed), set()
    for game in go9.selfplay(1000, player=search, rules=rules, seed=seed, max_moves=OPENING_MOVES):
        key = min(game.board.transformed(k).key for k in range(8))
        if key not in seen and abs(search.analyze(game).margin) < 2:
            seen.add(key)
            yield game


def starts(options: argparse.Namespace) -> Iterator[tuple[go9.Game, go9.Color]]:
    """Each game's start, and go9's colour."""
    rules = go9.Rules(scoring="area", remove_dead=False) if options.capture_all else go9.Rules()
    while options.handicap:
        start = board(placement(options.handicap))
        yield go9.Game(start=start, rules=go9.Rules(komi=0.5)), go9.Color.WHITE
    for game in openings(rules, options.seed):
        yield from ((game.copy(), color) for color in go9.Color)


def play(
    game: go9.Game,
    ours: go9.Color,
    search: go9.Search,
    other: Engine | go9.Search,
    costs: list[Cost],
) -> None:
    """go9 never resigns."""
    if isinstance(other, Engine):
        other.set_up(game)
    while not game.is_over and len(game.moves) < go9.MAX_MOVES:
        player, cost = (search, costs[0]) if game.to_play is ours else (other, costs[1])
        clock = player.cpu_seconds if isinstance(player, Engine) else time.process_time
        began = clock()
        move = player.genmove(game.to_play) if isinstance(player, Engine) else player(game)
        cost.seconds, cost.moves = cost.seconds + clock() - began, cost.moves + 1
        if move == "resign":
            return game.resign()
        game.play(move)
        if player is search and isinstance(other, Engine):
            other.play(ours, game.moves[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("opponent", help="a number of rollouts, or a command, in which {seed} is each game's own")
    add("--games", type=int, default=100)
    add("--seed", type=int, default=0)
    add("--rollouts", action="store_true", help="go9 plays without its network")
    add("--weights", type=Path, help="a file for its network")
    add("--simulations", type=int, help="go9's, a move")
    add("--seconds", type=float, help="go9's time a move")
    add("--handicap", type=int, default=0, help="stones for the opponent, with komi 0.5")
    add("--capture-all", action="store_true", help="area scoring, with every stone alive")
    add("--referee", action="store_true", help="count with GNU Go's dead stones")
    add("--save", type=Path, help="an SGF file for the games")
    options = parser.parse_args()

    network = None if options.rollouts else go9.Network(options.weights)
    games, wins, costs = [], 0, [Cost(), Cost()]
    with ExitStack() as engines:
        other: Engine | go9.Search | None = None
        for number, (game, ours) in zip(range(options.games), starts(options), strict=False):
            if options.opponent.isdigit():
                other = go9.Search(simulations=int(options.opponent), seed=number)
            elif other is None or "{seed}" in options.opponent:
                engines.close()
                command = options.opponent.replace("{seed}", str(number + 1))
                other = engines.enter_context(Engine(command))
            budget = {"simulations": options.simulations, "seconds": options.seconds}
            play(game, ours, go9.Search(evaluate=network, seed=number, **budget), other, costs)
            if options.referee and game.moves[-2:] == (go9.PASS, go9.PASS):
                with Engine(f"{find_gnugo()} --mode gtp --japanese-rules") as gnugo:
                    gnugo.set_up(game)
                    game.settle(gnugo.dead_stones())
            games.append(game)
            wins += (game.winner if game.is_over else game.score().winner) is ours
            print(f"game {number}: {game.result} with go9 as {ours.name.title()}", flush=True)
    if options.save:
        go9.Games(games).save(options.save)
    print(f"go9 won {interval(wins, len(games))}, at {costs[0]} a move against {costs[1]}")


if __name__ == "__main__":
    main()
