"""Play go9's search against any GTP engine, with colours alternating and GNU Go as the referee."""

import argparse
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gtp_engine import Engine, find_gnugo

import go9


def interval(wins: int, games: int) -> str:
    """Wilson's 95% interval."""
    z = 1.96
    middle = (wins + z * z / 2) / (games + z * z)
    half = z * math.sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    low, high = middle - half, middle + half
    return f"{wins} of {games} ({wins / games:.1%}; 95% interval {low:.1%} to {high:.1%})"


def referee(game: go9.Game) -> str:
    """GNU Go's count, such as `B+3.5`."""
    with Engine(f"{find_gnugo()} --mode gtp --japanese-rules") as gnugo:
        gnugo.set_up(game)
        return gnugo.ask("final_score")


def play(number: int, options: argparse.Namespace) -> bool:
    """Whether go9 wins game `number`. It never resigns."""
    ours = go9.Color.WHITE if number % 2 else go9.Color.BLACK
    search = go9.Search(simulations=options.simulations, seconds=options.seconds, seed=number)
    game = go9.Game()
    with Engine(options.engine.replace("{seed}", str(number + 1))) as engine:
        engine.set_up(game)
        while not game.is_over and len(game.moves) < go9.MAX_MOVES:
            if game.to_play is ours:
                game.play(search(game))
                engine.play(ours, game.moves[-1])
            elif (answer := engine.ask(f"genmove {game.to_play.name.lower()}")).lower() == "resign":
                game.resign()
            else:
                game.play(answer)
    result = game.result if game.result in ("B+R", "W+R") else referee(game)
    won = result[0] == ours.name[0]
    print(
        f"game {number}: go9 {'wins' if won else 'loses'} as {ours.name.title()}, {result} "
        f"(its own count: {game.result}) in {len(game.moves)} moves",
        flush=True,
    )
    if options.save:
        options.save.mkdir(exist_ok=True)
        (options.save / f"{number}.sgf").write_text(game.to_sgf(), encoding="utf-8")
    return won


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="its command, in which {seed} differs from game to game")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first game's number")
    parser.add_argument("--seconds", type=float, default=0.5, help="go9's time a move")
    parser.add_argument("--simulations", type=int, help="a further limit for go9")
    parser.add_argument("--at-once", type=int, default=1, help="games played side by side")
    parser.add_argument("--save", type=Path, help="a folder for the records")
    options = parser.parse_args()
    if not find_gnugo():
        parser.error("the referee is GNU Go: install it")
    numbers = range(options.first, options.first + options.games)
    with ThreadPoolExecutor(options.at_once) as pool:
        wins = sum(pool.map(lambda number: play(number, options), numbers))
    print("go9 won", interval(wins, options.games))


if __name__ == "__main__":
    main()
