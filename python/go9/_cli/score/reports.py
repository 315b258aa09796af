"""A counted game as a page, a line or JSON."""

import json
import sys

from go9._cli.wording import GAP, heading, open_borders, side
from go9._core import move_name, stones_text
from go9._data.sgf_files import Loaded
from go9._draw.terminal import draw_board, draw_sum, is_fancy
from go9._errors import GoError
from go9._game import Game
from go9._record import COUNTED
from go9._rules import POINTS
from go9._score import Score, points_text
from go9._sgf import values
from go9._system.streams import remark
from go9._system.text import excerpt, printable

_WAYS = {"resignation": " by resignation", "time": " on time", "forfeit": " by forfeit"}


def report(file: str, loaded: Loaded | GoError, as_json: bool, *, is_alone: bool) -> int:
    """Returns the exit status."""
    if isinstance(loaded, GoError):
        remark(str(loaded))
        if as_json:
            print(json.dumps({"file": _strict(file), "error": _strict(str(loaded))}), flush=True)
        return 1
    for doubt in loaded.doubts():
        remark(f"warning: {doubt}")
    show, score = _page if is_alone else _line, loaded.game.score()
    print(_json(file, loaded, score) if as_json else show(loaded, score), flush=True)
    return 0


def _strict(text: str) -> str:
    """A strict JSON reader refuses a lone surrogate, as in a file's name that is not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def _own_result(game: Game, score: Score) -> str:
    """go9's count, unless the game was won in another way."""
    return str(game._outcome if game._outcome and game._outcome.winner else score)


def _json(file: str, loaded: Loaded, score: Score) -> str:
    game = loaded.game
    symbols = stones_text(game.board)
    return json.dumps(
        {
            "file": _strict(file),
            "result": _own_result(game, score),
            "margin": score.margin,
            "black": score.black,
            "white": score.white,
            "dead": [move_name(point) for point in sorted(score.dead)],
            "moves": len(game.moves),
            "board": [symbols[row : row + 9] for row in range(0, POINTS, 9)],
            "recorded": _strict(loaded.reading.recorded) or None,
        }
    )


def _page(loaded: Loaded, score: Score) -> str:
    game, outcome = loaded.game, loaded.game._outcome
    gaps, where = ([], "") if outcome and outcome.winner else open_borders(game.board, score)
    board = draw_board(game.board, fancy=is_fancy(sys.stdout), score=score, marks={GAP: gaps})
    total = draw_sum(game.board, score, game.rules, final=outcome == COUNTED)
    lines = [heading(loaded.label, game), "", board, "", total]
    if gaps:
        lines.append(f"An open border makes no territory: {where}.")
    if outcome is None:
        lines.append("The game is not over: this is the count if play stopped here.")
    elif outcome.winner:
        won = f"{side(outcome.winner)} won{_WAYS.get(outcome.reason, '')} ({outcome})"
        lines.append(f"{won}: this is the count as the board stood.")
    if recorded := _other_result(loaded, score):
        lines.append(f"The record says {recorded}.")
    return "\n".join(lines)


def _line(loaded: Loaded, score: Score) -> str:
    game = loaded.game
    totals = f"Black {points_text(score.black)}, White {points_text(score.white)}"
    if game._outcome != COUNTED:
        text = f"{game.result or 'not over'}; {score} as it stands ({totals})"
    else:
        _, where = open_borders(game.board, score)
        text = f"{score} ({totals})" + (where and f"; open border: {where}")
    if recorded := _other_result(loaded, score):
        text += f"; the record says {recorded}"
    return f"{printable(loaded.label)}: {text}"


def _other_result(loaded: Loaded, score: Score) -> str | None:
    """The record's own result, unless it is go9's in another spelling or unit, or is none."""
    text = loaded.reading.record.info.get("RE", "")
    stated, own = values.result(text), values.result(_own_result(loaded.game, score))
    is_same = stated and own and (stated.outcome is None or stated[:2] == own[:2])
    return None if is_same else excerpt(text)
