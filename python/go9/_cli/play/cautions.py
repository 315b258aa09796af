"""What a person is asked about before a move that they would regret."""

from collections.abc import Iterable
from typing import NamedTuple

from go9._cli.play.computer import Computer
from go9._cli.play.seats import Seats
from go9._cli.wording import places, side
from go9._core import find_gap, move_name
from go9._game import Game
from go9._rules import PASS
from go9._score import Score
from go9._study.shapes import connected, neighbors

# An estimate is seldom off by this many points at the end of a game.
_FAR = 5
# More room than this is enough for two eyes.
_LARGEST_EYE = 6


class Caution(NamedTuple):
    text: str
    # The points to mark, under their words in the legend.
    marks: dict[str, Iterable[int]]


def about(move: int, game: Game, seats: Seats, computer: Computer) -> Caution | None:
    if move == PASS:
        return _about_a_pass(game, seats, computer)
    return _about_an_eye(move, game) if seats.is_for_a_beginner and game.is_legal(move) else None


def _about_a_pass(game: Game, seats: Seats, computer: Computer) -> Caution | None:
    """The other side may answer a first pass with the second, and leave no time to ask."""
    color, score = game.to_play, game.score()
    whose = f"{side(color)}'s" if seats.computer is None else "Your"
    other = side(color.opponent) if seats.computer is None else "the computer"
    end = (
        "A pass ends the game" if game._follows_a_pass else f"If {other} passes too, the game ends"
    )
    if gap := find_gap(game.board, color, score.dead):
        text = f"{end}, and the points behind the gap then count for nobody."
        return Caution(f"{whose} border is still open at {places(gap)}. {text}", {"gap": gap})
    loss = (computer.advice(game, quick=True).margin - score.margin) * color
    if loss < _FAR:
        return None
    text = f"Only closed borders make territory, and playing on is worth about {loss:.0f} points."
    return Caution(f"{end}, and is counted as {score}. {text}", {})


def _about_an_eye(move: int, game: Game) -> Caution | None:
    board, color = game.board, game.to_play
    if any(board[p] is not color or len(board.liberties(p)) == 1 for p in neighbors(move)):
        return None
    board.play(move)
    land = Score(board, game.rules, []).territory(color)
    room = connected(board.liberties(move) & land, land)
    if not room or len(room) > _LARGEST_EYE or connected([min(room)], land) != room:
        return None
    text = "A group needs two eyes to be safe, and this one would have one left."
    return Caution(f"{move_name(move)} fills your own eye. {text}", {"your eye": [move]})
