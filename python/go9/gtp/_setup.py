"""A game's start in the protocol's terms, which have no setup, no ko and no prisoners."""

from go9._color import Color
from go9._core import Board, stones_text
from go9._game import Game
from go9._rules import Rules
from go9._sgf.handicap import Opening
from go9._study.shapes import stones

Turn = tuple[Color, int]


def split(game: Game) -> tuple[Board, tuple[Turn, ...]]:
    """Its start and its turns. By area, programs give points for all the stones that Black has
    before White's first, so those belong to the start."""
    start, turns = game.start, game.turns
    opening = Opening.of(stones_text(start), start.to_play, game._history.packed())
    if game.rules.scoring == "area" and opening.placed:
        moves = opening.placed[-1]
        if handicap(board := game._after(moves).board):
            return board, turns[moves:]
    return start, turns


def handicap(start: Board) -> list[int]:
    """Black's stones, if programs take them for a handicap."""
    black = sorted(stones(start, Color.BLACK))
    return black if len(black) > 1 and not stones(start, Color.WHITE) else []


def placing(start: Board) -> list[Turn]:
    """Moves that lead to it. A ko's stone is put back, and the last move captures it again."""
    # KataGo would take Black's stones for a handicap, if they came first.
    turns = [(c, point) for c in (Color.WHITE, Color.BLACK) for point in sorted(stones(start, c))]
    if (ko := start.ko) is None:
        return turns
    mover = start.to_play
    capture = next((c, p) for c, p in turns if c is not mover and start.liberties(p) == {ko})
    return [*(turn for turn in turns if turn != capture), (mover, ko), capture]


def komi(start: Board, rules: Rules) -> float:
    """With the prisoners that the moves of `placing` do not take."""
    if rules.scoring == "area":
        return rules.komi
    lead = start.prisoners(Color.WHITE) - start.prisoners(Color.BLACK)
    return rules.komi + lead - (0 if start.ko is None else start.to_play)
