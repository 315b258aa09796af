"""`go9 review`: the first game of a file, as a report, as JSON, in a window or annotated."""

import argparse
import json
import sys
from contextlib import nullcontext
from functools import partial
from itertools import cycle

from go9._cli import options, play, wording
from go9._cli.play.console import console_for
from go9._cli.play.texts import review_page
from go9._cli.progress import progress
from go9._core import move_name
from go9._data.sgf_files import games_in, read_file
from go9._draw.terminal import is_fancy
from go9._errors import SgfError
from go9._sgf.annotating import Note, annotated
from go9._study.review import MISTAKE, MoveReview, reviewer, reviews, verdict
from go9._system import atomic
from go9._system.streams import remark


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an SGF file, whose first game is reviewed")
    parser.add_argument("--out", metavar="FILE", help="write it with comments and the better lines")
    options.add_number(parser, "--simulations", "the network's, for each search (default 400)")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each move")
    parser.add_argument("--plain", action="store_true", help="print a report in place of a screen")


def run(args: argparse.Namespace) -> int:
    search, data = reviewer(args.simulations), read_file(args.file)
    loaded = next(games_in(args.file, data, partial(options.record, args)))
    if isinstance(loaded, SgfError):
        raise loaded
    for doubt in loaded.doubts():
        remark(f"warning: {doubt}")
    game, found = loaded.game, []
    with nullcontext() if args.out is None else atomic.replacing(args.out) as out:
        with progress(len(game.moves), "moves") as advance:
            for one in reviews(game, search):
                found.append(one)
                advance(1)
        if out and isinstance(data, bytes):
            out.write(annotated(data, list(map(_note, found))))
    if args.json:
        sys.stdout.writelines(map(_json_line, found))
    elif found and (console := console_for(args.plain or args.out is not None)).is_window:
        return play.show_review(args.file, loaded, found, console)
    else:
        print(wording.heading(loaded.label, game), end="\n\n")
        print(review_page(game, found, is_fancy(sys.stdout)))
    return 0


def _json_line(one: MoveReview) -> str:
    names = {"move": move_name(one.move), "best": move_name(one.best)}
    return json.dumps(vars(one) | names | {"line": [*map(move_name, one.line)]}) + "\n"


def _note(one: MoveReview) -> Note:
    """A comment on the move, and the better line beside a mistake."""
    turns = zip(cycle([one.color, one.color.opponent]), one.line)
    return Note(f"go9: {verdict(one)}", list(turns) if one.loss >= MISTAKE else [])
