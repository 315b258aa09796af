"""Show where a game was won and lost."""

import argparse
import sys
from contextlib import nullcontext
from functools import partial

from go9._cli import options, play
from go9._cli.play.console import console_for
from go9._cli.progress import progress
from go9._draw.terminal import is_fancy
from go9._errors import SgfError
from go9._system import atomic
from go9._system.streams import remark


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an SGF file, whose first game is reviewed")
    parser.add_argument("--out", metavar="FILE", help="write it with comments and the better lines")
    text = "the network's, for each search (default 400)"
    parser.add_argument("--simulations", type=options.whole_number, metavar="N", help=text)
    parser.add_argument("--json", action="store_true", help="print one JSON object for each move")
    parser.add_argument("--plain", action="store_true", help="print a report in place of a screen")


def run(args: argparse.Namespace) -> int:
    # Loading these here keeps them out of every other command's start.
    from go9._cli.review import report
    from go9._cli.score.reports import heading
    from go9._data.sgf_files import games_in, read_file
    from go9._study.review import reviewer, reviews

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
            out.write(report.annotated_record(data, found))
    if args.json:
        sys.stdout.writelines(map(report.json_line, found))
    elif found and (console := console_for(args.plain or args.out is not None)).is_window:
        return play.show_review(args.file, game, found, console)
    else:
        print(heading(loaded), report.report(game, found, is_fancy(sys.stdout)), sep="\n\n")
    return 0
