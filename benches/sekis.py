"""What the search and the network make of finished boards with a seki or a ring.

    PYTHONPATH=. python benches/sekis.py

Each board is played out with a komi at which Black wins by half a point, and again for White.
"""

import argparse
from itertools import islice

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


def play_out(game: Game, search: go9.Search) -> bool:
    """Whether the side that is to move, and wins by the count, resigns."""
    winner, player = game.to_play, as_player(search)
    while not game.is_over:
        choice = player.choose(game, concedes=game.to_play is winner)
        if choice.resigns:
            return True
        game.play(choice.move)
    return False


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
        read = resigned = killed = kept = 0
        for fight in fights:
            for color in Color:
                game = won_by(color, fight)
                resigns = play_out(game, go9.Search(simulations=options.simulations, seed=0))
                start, end, dead = game.start, game.board, game.score().dead
                living = [p for p in range(81) if start[p] and not fight.dead >> p & 1]
                kills = any(end[p] is not start[p] or p in dead for p in living)
                read += is_read_rightly(fight, color)
                resigned, killed = resigned + resigns, killed + kills
                kept += game.winner is color
                if options.show and (resigns or kills):
                    print(color.name, game.result, *map(go9.move_name, game.moves), f"\n{start}")
        print(f"{kind}: of {2 * len(fights)} games, {resigned} are resigned,", end=" ")
        print(f"a group dies in {killed}, and {kept} keep their winner.", end=" ")
        print(f"The network alone reads {read} rightly.", flush=True)


if __name__ == "__main__":
    main()
