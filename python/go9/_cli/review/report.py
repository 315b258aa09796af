"""A review as a page, as JSON or in its game's file."""

import json
from collections.abc import Sequence
from itertools import cycle

from go9._color import Color
from go9._core import move_name
from go9._draw.graph import draw_lead
from go9._game import Game
from go9._sgf.annotating import Note, annotated
from go9._study.review import MISTAKE, MoveReview, verdict, worst
from go9._system.text import counted


def report(game: Game, found: Sequence[MoveReview], fancy: bool) -> str:
    """The graph of the lead, and each side's worst moves."""
    if not found:
        return "The game has no move to review."
    lines = [f"The lead over {counted(len(found), 'move')} ({game.result or 'not over'}):"]
    lines.append(draw_lead([one.margin for one in found], width=79, rows=4, fancy=fancy))
    for color in Color:
        mistakes, name = worst(found, color), color.name.title()
        lines += ["", f"{name}'s worst moves:" if mistakes else f"{name} made no clear mistake."]
        for one in mistakes:
            played = f"Move {one.number}, {move_name(one.move)}, loses {one.loss:.1f} points."
            line = " ".join(map(move_name, one.line))
            lines.append(f"  {played} Better is {move_name(one.best)}: {line}")
    return "\n".join(lines)


def json_line(one: MoveReview) -> str:
    names = {"move": move_name(one.move), "best": move_name(one.best)}
    return json.dumps(vars(one) | names | {"line": [*map(move_name, one.line)]}) + "\n"


def annotated_record(data: bytes, found: Sequence[MoveReview]) -> bytes:
    """With a comment on each move, and the better line beside each mistake."""

    def note(one: MoveReview) -> Note:
        turns = zip(cycle([one.color, one.color.opponent]), one.line)
        return Note(f"go9: {verdict(one)}", list(turns) if one.loss >= MISTAKE else [])

    return annotated(data, list(map(note, found)))
