"""How a search's games against itself end, under several rules and handicaps.

    PYTHONPATH=. python benches/endings.py --teacher MODEL

GNU Go and a KataGo network, which needs PyTorch, referee the winners.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from gtp_engine import Engine, find_gnugo

import go9
from go9 import PASS, Board, Game, Rules

EVEN = {
    "the default rules": Rules(),
    "area": Rules(scoring="area", komi=7.5),
    "area, no removal": Rules(scoring="area", komi=7.5, remove_dead=False),
    "territory, no removal": Rules(remove_dead=False),
    "superko": Rules(scoring="area", komi=7.5, remove_dead=False, ko="positional"),
}
STARTS = {name: [Game(rules=rules)] for name, rules in EVEN.items()} | {
    "handicaps": [Game(rules=Rules(komi=0.5), start=Board.handicap(n)) for n in range(2, 10)]
}
# A move that is worth more points than this should have been played.
MISSED = 5
USUAL_EFFORT = 50


def before_the_passes(game: Game) -> Game:
    game = game.copy()
    while game.moves[-1:] == (PASS,):
        game.undo()
    return game


def missed_points(game: Game, search: go9.Search) -> float:
    """What the `search` expects of its own move in place of the first of the final passes, beyond
    the game's result."""
    position = before_the_passes(game)
    found = search.analyze(position)
    return (found.move != PASS) * (found.margin - game.score().margin) * position.to_play


def by_katago(model: Path, games: list[Game]) -> list[list[int]]:
    """The dead stones, by the mean ownership with each side to move."""
    from training.teacher import Line, Teacher

    teacher, verdicts = Teacher(model), []
    for game in games:
        stones, rules = game.board.to_numpy(), Rules()
        lines = [Line(Board(stones, to_play=color), rules) for color in go9.Color]
        black, white = teacher.label(lines)["ownership"]
        shares = (black - white) * stones.ravel()
        groups = {game.board.group(point) for point in np.flatnonzero(stones).tolist()}
        verdicts.append([min(group) for group in groups if shares[list(group)].sum() < 0])
    return verdicts


def is_disputed(game: Game, dead: list[int]) -> bool:
    """Whether these `dead` stones and GNU Go's both give another winner."""
    if game.score(dead=dead).winner is game.winner:
        return False
    with Engine(f"{find_gnugo()} --mode gtp") as gnugo:
        gnugo.set_up(game)
        return game.score(dead=gnugo.dead_stones()).winner is not game.winner


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--games", type=int, default=500, help="for each of the six settings")
    add("--simulations", type=int)
    add("--teacher", type=Path, help="a KataGo network of model version 8")
    add("--seed", type=int, default=0)
    add("--show", action="store_true", help="print each game that ends badly")
    options = parser.parse_args()

    search = go9.Search(evaluate=go9.Network(), simulations=options.simulations)
    budget = 10 * (options.simulations or USUAL_EFFORT)
    for name, starts in STARTS.items():
        games = list(go9.selfplay(options.games, player=search, start=starts, seed=options.seed))
        ended, counts = [game for game in games if game.is_over], Counter[str]()
        verdicts = by_katago(options.teacher, ended) if options.teacher else [None] * len(ended)
        for game, dead in zip(ended, verdicts, strict=True):
            longer = go9.Search(evaluate=go9.Network(), simulations=budget, seed=0)
            faults = {
                "end before move 15": len(game.moves) < 15,
                f"miss over {MISSED} points": missed_points(game, longer) > MISSED,
                "leave dead stones": not game.rules.remove_dead
                and bool(Game(start=game.board).score().dead),
                "are disputed": dead is not None and is_disputed(game, dead),
            }
            counts.update(faults)
            if options.show and (found := [fault for fault in faults if faults[fault]]):
                print(found, game.result, *map(go9.move_name, game.moves), f"\n{game}")
        moves = np.mean([len(game.moves) for game in games])
        print(f"{name}: {len(games):,} games of {moves:.1f} moves,", end=" ")
        print(f"{len({game.moves[:8] for game in games}):,} differ by move 8,", end=" ")
        figures = (f"{int(count)} {fault}" for fault, count in counts.items())
        print(f"{len(games) - len(ended)} hit the cap", *figures, sep=", ", flush=True)


if __name__ == "__main__":
    main()
