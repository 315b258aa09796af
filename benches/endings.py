"""How a search's games against itself end, and whether GNU Go's dead stones give the same count."""

import argparse

import numpy as np
from gtp_engine import Engine, find_gnugo

import go9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--refereed", type=int, default=200, help="those that GNU Go counts")
    parser.add_argument("--simulations", type=int, default=32)
    parser.add_argument("--rollouts", action="store_true", help="play without the network")
    parser.add_argument("--weights", help="a file for the network")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    network = None if options.rollouts else go9.Network(options.weights)
    search = go9.Search(evaluate=network, simulations=options.simulations)
    games = go9.selfplay(options.games, player=search, seed=options.seed)
    print(f"Of {len(games):,} games, with {games.lengths.mean():.1f} moves on average,")
    print(f"{np.sum(~games.truncated):,} end by two passes,")
    print(f"{np.sum(abs(games.margins) > 40):,} end by more than 40 points,")
    print(f"{len({game.moves[:8] for game in games}):,} differ by move 8.", flush=True)

    refereed, equal = games[: options.refereed], 0
    with Engine(f"{find_gnugo()} --mode gtp --japanese-rules") as gnugo:
        for number, game in enumerate(refereed):
            gnugo.set_up(game)
            ours, theirs = game.score(), game.score(dead=gnugo.dead_stones())
            equal += theirs.margin == ours.margin
            if theirs.margin != ours.margin:
                print(f"game {number}: {ours}, but {theirs} by GNU Go's dead stones\n{game}")
    print(f"{equal} of {len(refereed)} counts equal the count with GNU Go's dead stones.")


if __name__ == "__main__":
    main()
