"""Count games from SGF files or diagrams."""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from go9 import _sgf
from go9._cli import options
from go9._cli.output import complain, printable, progress
from go9._color import Color
from go9._core import Board, move_name
from go9._errors import GoError, SgfError
from go9._files import labelled_readings, read_bounded
from go9._game import Game
from go9._record import COUNTED, Record
from go9._render import draw_board, draw_sum, is_fancy
from go9._rules import DEFAULT_RULES, PASS
from go9._scoring import Score, points_text
from go9._sgf import decoding, splitting, values

_STANDARD_INPUT = "-"
_DIAGRAM_BYTES = 2**16
# Enough of a row to tell that a diagram was meant.
_ROW = re.compile(rb"(?:[XOxo.+][^\w\n.+]{0,3}){9}|(?:[XO.] +){4}")
_WAYS = {"R": "by resignation", "T": "on time", "F": "by forfeit"}
_SYMBOLS = {Color.BLACK: "X", Color.WHITE: "O", None: "."}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="an SGF file, a diagram, a folder of SGF files, or - for standard input",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object for each game")


class _Loaded(NamedTuple):
    file: str
    data: bytes


class _Counted(NamedTuple):
    file: str
    # The file's name and, in a collection, the game's number.
    label: str
    game: Game
    score: Score
    doubts: list[str]


class _Failed(NamedTuple):
    file: str
    error: str


_Outcome = _Counted | _Failed


def run(args: argparse.Namespace) -> int:
    options.rules(args)  # A bad option is one error, not one for each game.
    files = [file for path in args.files for file in _files(path)]
    if len(files) > 1:
        return _report_all((_outcomes(_load(f), args) for f in files), len(files), "files", args)
    loaded = _load(files[0])
    outcomes = _outcomes(loaded, args)
    if isinstance(loaded, _Loaded) and (games := splitting.estimate_games(loaded.data)) > 1:
        return _report_all(([outcome] for outcome in outcomes), games, "games", args)
    few = list(outcomes)
    return max([_report(outcome, args, in_full=len(few) == 1) for outcome in few])


def _files(path: str) -> list[str | _Failed]:
    """The path itself, or the SGF files in and below a folder."""
    if path == _STANDARD_INPUT or not os.path.isdir(path):
        return [path]
    found: list[str | _Failed] = []
    walk = os.walk(path, onerror=lambda error: found.append(_unreadable(error.filename, error)))
    for folder, folders, names in walk:
        # Hidden names include the "._game.sgf" that macOS leaves beside a copied file.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        games = [name for name in names if name.lower().endswith(".sgf") and name[0] != "."]
        found += [os.path.join(folder, name) for name in sorted(games)]
    return found or [_Failed(path, f"{path}: the folder has no .sgf file")]


def _name(file: str) -> str:
    return "standard input" if file == _STANDARD_INPUT else file


def _unreadable(file: str, error: OSError) -> _Failed:
    return _Failed(file, f"{_name(file)}: {error.strerror or error}")


def _load(file: str | _Failed) -> _Loaded | _Failed:
    if isinstance(file, _Failed):
        return file
    if file == _STANDARD_INPUT and sys.stdin is None:
        return _Failed(file, "standard input is closed")
    try:
        if file == _STANDARD_INPUT:
            return _Loaded(file, read_bounded(sys.stdin.buffer))
        with open(file, "rb") as stream:
            return _Loaded(file, read_bounded(stream))
    except OSError as error:
        return _unreadable(file, error)


def _outcomes(loaded: _Loaded | _Failed, args: argparse.Namespace) -> Iterator[_Outcome]:
    if isinstance(loaded, _Failed):
        yield loaded
        return
    file, data = loaded
    try:
        diagram = _diagram(data)
    except GoError as error:
        yield _Failed(file, f"{_name(file)}: {error}")
        return
    for label, reading in (
        [(_name(file), diagram)] if diagram else labelled_readings(_name(file), data)
    ):
        try:
            if isinstance(reading, SgfError):
                raise reading
            game = Game._from_record(_with_options(reading, args))
        except GoError as error:
            yield _Failed(file, f"{label}: {error}")
        else:
            yield _Counted(file, label, game, game.score(), reading.doubts)


def _diagram(data: bytes) -> _sgf.Reading | None:
    """A diagram as a finished game, or `None` for what may be SGF."""
    if len(data) > _DIAGRAM_BYTES:
        return None
    text = decoding.whole_file(data)[0]
    if splitting.holds_a_game(text) or not text.strip():
        return None
    if not _ROW.search(text):
        raise GoError("this is not SGF, nor a diagram of nine rows of X, O and .")
    try:
        board = Board.from_diagram(text.decode())
    except UnicodeDecodeError:
        board = Board.from_diagram(text.decode("latin-1"))
    return _sgf.Reading(Record(DEFAULT_RULES, board, (), COUNTED, None, {}), [], 0)


def _with_options(reading: _sgf.Reading, args: argparse.Namespace) -> Record:
    record = reading.record
    rules = record.rules
    if args.scoring == "territory":
        rules = replace(rules, komi=rules.komi - reading.compensation)
    dead = None if args.remove_dead is False else record.dead
    return record._replace(rules=options.rules(args, rules), dead=dead)


def _report_all(
    steps: Iterable[Iterable[_Outcome]], total: int, unit: str, args: argparse.Namespace
) -> int:
    status = 0
    with progress(total, unit) as advance:
        for outcomes in steps:
            for outcome in outcomes:
                status |= _report(outcome, args, in_full=False)
            advance(1)
    return status


def _report(outcome: _Outcome, args: argparse.Namespace, *, in_full: bool) -> int:
    if isinstance(outcome, _Failed):
        complain(outcome.error)
        if args.json:
            print(json.dumps(outcome._asdict()))
        return 1
    for doubt in outcome.doubts:
        complain(f"warning: {outcome.label}: {doubt}")
    print(_json(outcome) if args.json else _page(outcome) if in_full else _line(outcome))
    return 0


def _json(counted: _Counted) -> str:
    file, _, game, score, _ = counted
    board = game.board
    symbols = "".join(_SYMBOLS[board[point]] for point in range(PASS))
    return json.dumps(
        {
            "file": file,
            "result": game.result or str(score),
            "margin": score.margin,
            "black": score.black,
            "white": score.white,
            "dead": [move_name(point) for point in sorted(score.dead)],
            "moves": len(game.moves),
            "board": [symbols[row : row + 9] for row in range(0, PASS, 9)],
            "recorded": game.info.get("RE") or None,
        }
    )


def _page(counted: _Counted) -> str:
    _, label, game, score, _ = counted
    heading = label
    if game.info.get("PB") or game.info.get("PW"):
        black, white = (game.info.get(name, "").strip()[:40] or "?" for name in ("PB", "PW"))
        heading += f": {black} (Black) against {white} (White)"
    is_counted = game.result == str(score)
    lines = [
        printable(heading),
        "",
        draw_board(game.board, fancy=is_fancy(sys.stdout), score=score),
        "",
        draw_sum(game.board, score, game.rules, final=is_counted),
    ]
    if not game.is_over:
        lines.append("The game is not over: this is the count if play stopped here.")
    elif not is_counted and game.winner and game.result:
        way = f"{_WAYS[game.result[-1]]} ({game.result})"
        lines.append(f"{game.winner.name.title()} won {way}: this is the count as the board stood.")
    if recorded := _other_result(game):
        lines.append(f"The record says {recorded}.")
    return "\n".join(lines)


def _line(counted: _Counted) -> str:
    _, label, game, score, _ = counted
    totals = f"Black {points_text(score.black)}, White {points_text(score.white)}"
    if game.result == str(score):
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
    return values.excerpt(text)
