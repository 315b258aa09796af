"""A counted game as a page, a line or JSON."""

import json
import sys

from go9._color import Color
from go9._core import find_gap, move_name
from go9._data.sgf_files import Loaded
from go9._draw.terminal import draw_board, draw_sum, is_fancy
from go9._errors import GoError
from go9._game import Game
from go9._record import COUNTED, stones_text
from go9._rules import POINTS
from go9._score import Score, points_text
from go9._sgf import values
from go9._system.streams import remark
from go9._system.text import excerpt, printable

_GAP = "gap in a border"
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
    print(_json(file, loaded.game, score) if as_json else show(loaded, score), flush=True)
    return 0


def _strict(text: str) -> str:
    """A strict JSON reader refuses a lone surrogate, as in a file's name that is not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def _json(file: str, game: Game, score: Score) -> str:
    symbols = stones_text(game.board)
    return json.dumps(
        {
            "file": _strict(file),
            "result": game.result or str(score),
            "margin": score.margin,
            "black": score.black,
            "white": score.white,
            "dead": [move_name(point) for point in sorted(score.dead)],
            "moves": len(game.moves),
            "board": [symbols[row : row + 9] for row in range(0, POINTS, 9)],
            "recorded": _strict(game.info.get("RE", "")) or None,
        }
    )


def heading(loaded: Loaded) -> str:
    """The game's label and its players, with plain spaces: a wide one would be written out."""
    names = [loaded.game.info.get(name, "").strip()[:40] for name in ("PB", "PW")]
    black, white = (" ".join(name.split()) or "?" for name in names)
    return printable(loaded.label + f": {black} (Black) against {white} (White)" * any(names))


def _page(loaded: Loaded, score: Score) -> str:
    game, outcome = loaded.game, loaded.game._outcome
    gaps, where = ([], "") if outcome and outcome.winner else _gaps(game, score)
    board = draw_board(game.board, fancy=is_fancy(sys.stdout), score=score, marks={_GAP: gaps})
    total = draw_sum(game.board, score, game.rules, final=outcome == COUNTED)
    lines = [heading(loaded), "", board, "", total]
    if gaps:
        lines.append(f"An open border makes no territory: {where}.")
    if outcome is None:
        lines.append("The game is not over: this is the count if play stopped here.")
    elif outcome.winner:
        won = f"{outcome.winner.name.title()} won{_WAYS.get(outcome.reason, '')} ({outcome})"
        lines.append(f"{won}: this is the count as the board stood.")
    if recorded := _other_result(loaded):
        lines.append(f"The record says {recorded}.")
    return "\n".join(lines)


def _line(loaded: Loaded, score: Score) -> str:
    game = loaded.game
    totals = f"Black {points_text(score.black)}, White {points_text(score.white)}"
    if game._outcome == COUNTED:
        text = f"{score} ({totals})"
    else:
        text = f"{game.result or 'not over'}; {score} as it stands ({totals})"
    if game._outcome == COUNTED and (where := _gaps(game, score)[1]):
        text += f"; open border: {where}"
    if recorded := _other_result(loaded):
        text += f"; the record says {recorded}"
    return f"{printable(loaded.label)}: {text}"


def _gaps(game: Game, score: Score) -> tuple[list[int], str]:
    """The points that would close a border, and the same in words."""
    gaps = {color: sorted(find_gap(game.board, color, score.dead)) for color in Color}
    names = {color: " and ".join(map(move_name, gap)) for color, gap in gaps.items() if gap}
    words = ", ".join(f"{color.name.title()}'s at {points}" for color, points in names.items())
    return [point for gap in gaps.values() for point in gap], words


def _other_result(loaded: Loaded) -> str | None:
    """The record's own result, unless it is go9's in another spelling or unit, or is none."""
    same = (values.Result(None), values.result(loaded.game.result or ""))
    return None if loaded.reading.result in same else excerpt(loaded.game.info.get("RE", ""))
