"""Play a level against a scripted novice who takes four stones, and count its first-line moves."""

import argparse
import random

from match import summary

import go9

OPENING_MOVES = 10


def is_on_the_edge(move: int) -> bool:
    return move != go9.PASS and not {0, 8}.isdisjoint(divmod(move, 9))


def is_an_eye(board: go9.Board, point: int) -> bool:
    row, column = divmod(point, 9)
    beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return all(board[9 * y + x] is board.to_play for y, x in beside if 0 <= x < 9 and 0 <= y < 9)


class Novice:
    """Captures, runs from atari, and otherwise plays at random off the edge, but into no own eye.

    With no such move left it passes, unless it `finishes` on the edge. If it is `agreeable`, it
    answers a pass with a pass.
    """

    def __init__(self, *, finishes: bool, agreeable: bool) -> None:
        self._finishes, self._agreeable, self._random = finishes, agreeable, random.Random(0)

    def __call__(self, game: go9.Game) -> int:
        board, legal = game.board, game.legal_moves()[:-1]
        for color in (board.to_play.opponent, board.to_play):
            groups = [board.liberties(point) for point in range(81) if board[point] is color]
            if urgent := [move for move in legal if {move} in groups]:
                return self._random.choice(urgent)
        if self._agreeable and game.moves[-1] == go9.PASS:
            return go9.PASS
        sensible = [move for move in legal if not is_an_eye(board, move)]
        inner = [move for move in sensible if not is_on_the_edge(move)]
        return self._random.choice(inner or (sensible if self._finishes else []) or [go9.PASS])


def first_line_share(games: go9.Games, colors: list[go9.Color]) -> str:
    opening = [
        move
        for game in games
        for color in colors
        for move in [move for mover, move in game.turns if mover is color][:OPENING_MOVES]
    ]
    share = sum(map(is_on_the_edge, opening)) / len(opening)
    return f"{share:.1%} of its first {OPENING_MOVES} moves are on the first line"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="against each kind of novice")
    parser.add_argument("--level", type=int, default=1)
    options = parser.parse_args()
    level, count = go9.Search.level(options.level), options.games
    start = go9.Game(rules=go9.Rules(komi=0.5), start=go9.Board.handicap(4))
    novices = {
        "stays off the edge": Novice(finishes=False, agreeable=False),
        "ends on the edge": Novice(finishes=True, agreeable=False),
        "ends on the edge, and answers a pass": Novice(finishes=True, agreeable=True),
    }
    for habit, novice in novices.items():
        games = go9.selfplay(count, player=novice, opponent=level, start=start, seed=1, threads=1)
        wins = int((games.margins > 0).sum())
        print(f"A novice who {habit} wins {summary(wins, count - wins, 0)}")
        print(f"  {first_line_share(games, [go9.Color.WHITE])}", flush=True)
    games = go9.selfplay(count, player=level, seed=1, max_moves=2 * OPENING_MOVES)
    print(f"Against itself, {first_line_share(games, list(go9.Color))}")


if __name__ == "__main__":
    main()
