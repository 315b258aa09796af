"""A counted game as a page, a line or JSON."""

import argparse
import json
import sys
from collections.abc import Iterable
from contextlib import nullcontext

from go9._cli.output import complain, progress
from go9._cli.score.inputs import Counted, Failed
from go9._core import move_name
from go9._draw.terminal import draw_board, draw_sum, is_fancy
from go9._game import Game
from go9._record import COUNTED, stones_text
from go9._rules import POINTS
from go9._score import points_text
from go9._sgf import values
from go9._system.text import excerpt, printable

_WAYS = {"resignation": "by resignation", "time": "on time", "forfeit": "by forfeit"}


def report_all(
    steps: Iterable[Iterable[Counted | Failed]], total: int, unit: str, args: argparse.Namespace
) -> int:
    status = 0
    with progress(total, unit) if total > 1 else nullcontext(lambda _: None) as advance:
        for counts in steps:
            for count in counts:
                status |= report(count, args, in_full=False)
            advance(1)
    return status


def report(count: Counted | Failed, args: argparse.Namespace, *, in_full: bool) -> int:
    if isinstance(count, Failed):
        complain(count.error)
        if args.json:
            print(
                json.dumps({"file": _strict(count.file), "error": _strict(count.error)}), flush=True
            )
        return 1
    for doubt in count.doubts:
        complain(f"warning: {count.label}: {doubt}")
    print((_json if args.json else _page if in_full else _line)(count), flush=True)
    return 0


def _strict(text: str) -> str:
    """A strict JSON reader refuses a lone surrogate, as in a file's name that is not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def _json(counted: Counted) -> str:
    file, _, game, score, _ = counted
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


def _page(counted: Counted) -> str:
    _, label, game, score, _ = counted
    heading = label
    if game.info.get("PB") or game.info.get("PW"):
        black, white = (_player(game.info.get(name, "")) for name in ("PB", "PW"))
        heading += f": {black} (Black) against {white} (White)"
    outcome = game._outcome
    lines = [
        printable(heading),
        "",
        draw_board(game.board, fancy=is_fancy(sys.stdout), score=score),
        "",
        draw_sum(game.board, score, game.rules, final=outcome == COUNTED),
    ]
    if outcome is None:
        lines.append("The game is not over: this is the count if play stopped here.")
    elif outcome.winner:
        won = f"{outcome.winner.name.title()} won {_WAYS[outcome.reason]} ({outcome})"
        lines.append(f"{won}: this is the count as the board stood.")
    if recorded := _other_result(game):
        lines.append(f"The record says {recorded}.")
    return "\n".join(lines)


def _player(name: str) -> str:
    """With plain spaces, since the wide one in a Japanese name would be written out."""
    return " ".join(name.strip()[:40].split()) or "?"


def _line(counted: Counted) -> str:
    _, label, game, score, _ = counted
    totals = f"Black {points_text(score.black)}, White {points_text(score.white)}"
    if game._outcome == COUNTED:
        text = f"{score} ({totals})"
    else:
        text = f"{game.result or 'not over'}; {score} as it stands ({totals})"
    if recorded := _other_result(game):
        text += f"; the record says {recorded}"
    return f"{printable(label)}: {text}"


def _other_result(game: Game) -> str | None:
    """The record's own result, unless it is go9's in another spelling, or is none."""
    text = game.info.get("RE", "")
    recorded = values.result(text)
    if recorded in (values.Result(None), values.result(game.result or "")):
        return None
    return excerpt(text)
