"""Time reviews of real games, and ask KataGo about the moves that they blame.

The games file is that of judge.py. KataGo's command sets its budget, such as `maxVisits=100`.
"""

import argparse
import json
import random
import shlex
import time

from judge import replay

import go9
from go9.gtp import Engine

BLAMED, CONFIRMED = 3, 2


def margin(katago: Engine, game: go9.Game) -> float:
    """Black's lead after KataGo's best move, or the count of a finished game."""
    if game.is_over:
        return game.score().margin
    katago.ask(f"kata-set-rules {'chinese' if game.rules.scoring == 'area' else 'japanese'}")
    katago.set_up(game)
    words = katago.ask(f"kata-search_analyze {game.to_play.name}").split()
    return float(words[words.index("scoreLead") + 1]) * game.to_play


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("katago", type=shlex.split, help="the command that starts it for GTP")
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--moves", type=int, help="check only this many of the blamed moves")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    dice = random.Random(options.seed)
    with open(options.file, encoding="utf-8") as file:
        games = [replay(json.loads(line)) for line in dice.sample(list(file), options.games)]

    blamed, began = [], time.process_time()
    for game in games:
        reviewed = zip(game.positions(), go9.review(game), strict=True)
        blamed += [(position, one) for position, one in reviewed if one.loss >= BLAMED]
    moves = sum(len(game.moves) for game in games)
    seconds = 60 * (time.process_time() - began) / moves
    print(
        f"{len(blamed)} of {moves} moves lose {BLAMED} or more; {seconds:.1f} core-s for 60 moves"
    )

    dice.shuffle(blamed)
    confirmed = 0
    with Engine(options.katago, timeout=600) as katago:
        for checked, (before, one) in enumerate(blamed[: options.moves], 1):
            after = before.copy()
            after.play(one.move, color=one.color)
            loss = (margin(katago, before) - margin(katago, after)) * one.color
            confirmed += loss >= CONFIRMED
            print(
                f"move {one.number}, {go9.move_name(one.move)}: {one.loss:.1f}, KataGo {loss:.1f}; "
                f"{confirmed} of {checked} lose {CONFIRMED} or more ({confirmed / checked:.0%})",
                flush=True,
            )


if __name__ == "__main__":
    main()
