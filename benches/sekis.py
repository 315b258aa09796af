"""What the search and the network make of finished boards with a seki or a ring.

    PYTHONPATH=. python benches/sekis.py

Each board is played out with a komi at which Black wins by half a point, and again for White.
"""

import argparse
from collections import Counter
from itertools import islice, product

import numpy as np
from training.judge.fights import Fight
from training.judge.sets import points
from training.solved import boards

import go9
from go9 import Board, Color, Game, Rules
from go9._players.kinds import as_player

KINDS = {"sekis with eyes": 0.45, "sekis with outside liberties": 0.45, "rings": 0.1}


def won_by(color: Color, fight: Fight) -> Game:
    board = Board(fight.board.to_numpy(), to_play=color)
    even = Game(rules=Rules(komi=0), start=board).score(dead=points(fight.dead)).margin
    return Game(rules=Rules(komi=even - 0.5 * color), start=board)


def play_out(game: Game, search: go9.Search, is_opposed: bool) -> bool:
    """Plays against itself or against passes. Whether it resigns while it wins by the count."""
    first, player = game.to_play, as_player(search)
    while not game.is_over:
        if game.to_play is not first and not is_opposed:
            game.play(go9.PASS)
        elif (choice := player.choose(game, concedes=True)).resigns:
            return game.score().winner is game.to_play
        else:
            game.play(choice.move)
    return False


def has_lost_a_group(game: Game, color: Color, fight: Fight) -> bool:
    start, end, dead = game.start, game.board, game.score().dead
    living = [point for point in range(81) if start[point] is color and not fight.dead >> point & 1]
    return any(end[point] is not color or point in dead for point in living)


def is_read_rightly(fight: Fight, color: Color) -> bool:
    """Whether one evaluation gives every group the solver's verdict."""
    game = won_by(color, fight)
    ownership = go9.Network().evaluate([game]).ownership.ravel()
    stones = game.board.to_numpy().ravel()
    groups = {game.board.group(point) for point in np.flatnonzero(stones).tolist()}
    dead = [one for one in groups if (ownership * stones * color)[list(one)].sum() < 0]
    return set().union(*dead) == set(points(fight.dead))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=200)
    parser.add_argument("--simulations", type=int, default=400)
    parser.add_argument("--seed", type=int, default=5000, help="training draws others")
    parser.add_argument("--show", action="store_true", help="print each game that goes wrong")
    options = parser.parse_args()

    for kind, share in KINDS.items():
        fights = list(islice(boards(kind, options.seed), round(share * options.boards)))
        counts = Counter[str]()
        for fight, color in product(fights, Color):
            alone, opposed = won_by(color, fight), won_by(color, fight)
            for game in (alone, opposed):
                search = go9.Search(simulations=options.simulations, seed=0)
                counts["resign a won game"] += play_out(game, search, game is opposed)
            faults = {
                "kill a group of their own against passes": has_lost_a_group(alone, color, fight),
                "lose one to the search": has_lost_a_group(opposed, color, fight),
            }
            counts.update(faults | {"are read by the network alone": is_read_rightly(fight, color)})
            if options.show and any(faults.values()):
                print(*([*map(go9.move_name, one.moves)] for one in (alone, opposed)), color.name)
                print(alone.start)
        figures = (f"{int(count)} {what}" for what, count in counts.items())
        print(f"{kind}, of {2 * len(fights)}:", ", ".join(figures), flush=True)


if __name__ == "__main__":
    main()
