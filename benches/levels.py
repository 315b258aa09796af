"""Play each level of the computer against the one below, and the search against itself."""

import argparse

from gtp_engine import Engine, find_gnugo
from match import interval

import go9
from go9._players.levels import computer


def ladder(games: int, fraction: float) -> None:
    """Level 5 plays on one thread. It and level 4 meet with `fraction` of their budgets."""
    pairs = {level: (computer(level, 0), computer(level - 1, 0)) for level in range(2, 6)}
    top, fourth = (player._settings for player in pairs[5])
    pairs[5] = (
        go9.Search(seconds=fraction * (top.seconds or 0)),
        go9.Search(simulations=round(fraction * fourth.simulations)),
    )
    for level, (upper, lower) in pairs.items():
        half = games // 2
        as_black = go9.selfplay(half, player=upper, opponent=lower, seed=level).margins
        as_white = go9.selfplay(half, player=lower, opponent=upper, seed=level, first=half).margins
        wins = int((as_black > 0).sum() + (as_white < 0).sum())
        print(f"level {level} against {level - 1}:", interval(wins, 2 * half), flush=True)


def endings(games: int, simulations: int, gnugo: str) -> None:
    played = go9.selfplay(games, player=go9.Search(simulations=simulations), seed=0)
    print(f"{games - played.truncated.sum()} of {games} games end by two passes")
    equal = 0
    with Engine(f"{gnugo} --mode gtp --japanese-rules") as engine:
        for number, game in enumerate(played):
            engine.set_up(game)
            theirs = game.score(dead=engine.dead_stones())
            equal += theirs.margin == game.score().margin
            if theirs.margin != game.score().margin:
                print(
                    f"game {number}: {game.score()}, but {theirs} by GNU Go's dead stones\n{game}"
                )
    print(f"{equal} of {games} counts equal the count with GNU Go's dead stones")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="for each pair of levels")
    parser.add_argument("--fraction", type=float, default=1, help="of the budgets, for 5 against 4")
    parser.add_argument("--own-games", type=int, default=200, help="against itself")
    parser.add_argument("--simulations", type=int, default=1000, help="against itself")
    options = parser.parse_args()
    if options.own_games and (gnugo := find_gnugo()):
        endings(options.own_games, options.simulations, gnugo)
    if options.games:
        ladder(options.games, options.fraction)


if __name__ == "__main__":
    main()
