"""Play each level of the computer against the one below, or level 10 with a handicap."""

import argparse
import time

from match import summary

import go9
from go9._players.kinds import as_player


def play_out(upper: int, lower: int, stones: int, seed: int) -> tuple[go9.Game, float]:
    """A game as the terminal plays it, where either side may resign, and White's slowest move."""
    start, komi = (go9.Board.handicap(stones), 0.5) if stones else (None, 6.5)
    game, slowest = go9.Game(rules=go9.Rules(komi=komi), start=start), 0.0
    levels = {go9.Color.WHITE: upper, go9.Color.BLACK: lower}
    players = {color: as_player(go9.Search.level(n)).in_game(seed) for color, n in levels.items()}
    while not game.is_over and len(game.moves) < go9.MAX_MOVES:
        began = time.process_time()
        choice = players[game.to_play].choose(game, concedes=True)
        if game.to_play is go9.Color.WHITE:
            slowest = max(slowest, time.process_time() - began)
        game.resign() if choice.resigns else game.play(choice.move)
    return game, slowest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="for each pair of levels")
    parser.add_argument("--levels", type=int, nargs="+", default=range(2, 10), help="upper ones")
    parser.add_argument("--handicap", type=int, help="level 10 gives level 4 this many stones")
    options = parser.parse_args()
    if options.handicap:
        for seed in range(options.games):
            game, _ = play_out(10, 4, options.handicap, seed)
            print(f"game {seed + 1}: {game.result} after {len(game.moves)} moves", flush=True)
        return
    for level in options.levels:
        upper, lower = go9.Search.level(level), go9.Search.level(level - 1)
        result = go9.match(upper, lower, options.games, seed=level)
        score = summary(result.wins, result.losses, result.draws)
        slowest = max(play_out(level, level - 1, 0, seed)[1] for seed in range(5))
        print(f"level {level} against {level - 1}: {score}; at most {slowest:.3f} s", flush=True)


if __name__ == "__main__":
    main()
