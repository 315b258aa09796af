"""Changing what has happened: taking moves back, and disputing the count. Each says what it did."""

import re

from go9._color import Color
from go9._core import move_name, parse_move
from go9._errors import GoError
from go9._game import Game
from go9._record import COUNTED
from go9._rules import PASS
from go9._study.shapes import connected, stones
from go9._system.text import counted


def undo(game: Game, computer: Color | None) -> str:
    """Goes back to a person's last decision, since the computer would only repeat its own."""
    has_moved = any(color is not computer for color, _ in game.turns)
    undone = []
    if game._outcome not in (None, COUNTED):
        undone.append(f"the result {game.result}")
        game.undo()
    elif not has_moved:
        raise GoError(f"There is no move {'of yours ' * bool(game.moves)}to undo.")
    more = has_moved and (not undone or game.to_play is computer)
    while more:
        color, move = game.turns[-1]
        undone.append(f"{color.name.title()}'s {move_name(move)}")
        game.undo()
        more = color is computer
    return f"Took back {' and '.join(reversed(undone))}."


def dispute(game: Game, verdict: str, typed: str) -> str:
    """Marks the groups at the `typed` points as dead or alive."""
    if game._outcome != COUNTED:
        raise GoError("Groups are marked dead or alive after the count: two passes lead to it.")
    # A space may follow a column's letter.
    points = [*map(parse_move, re.findall(r"\w ?\d+|[^\s,]+", typed))]
    if not points or any(point == PASS or game.board[point] is None for point in points):
        raise GoError(f"Name a stone of the group that is {verdict}, as in: {verdict} E5")
    board, score, marked = game.board, game.score(), set[int]()
    dead = set(score.dead)
    for point in points:
        # Chains live or die together if they share a territory, or lie dead in the same one.
        color = Color.BLACK if board[point] is Color.BLACK else Color.WHITE
        is_dead, own = point in score.dead, stones(board, color)
        land = score.territory(color.opponent if is_dead else color)
        area = connected([point], land | (own & score.dead if is_dead else own - score.dead))
        marked |= area & own
        dead = (dead - area) | marked if verdict == "dead" else dead - marked
    game.settle(dead)
    return f"Marked {counted(len(marked), 'stone')} as {verdict}."
