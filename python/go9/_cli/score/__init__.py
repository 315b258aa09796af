"""Count games from SGF files or diagrams."""

import argparse
from itertools import chain, islice

from go9._cli import options
from go9._cli.progress import progress
from go9._errors import GoError


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="an SGF file, a diagram, a folder of SGF files, or - for standard input",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object for each game")


def run(args: argparse.Namespace) -> int:
    # Loading the SGF reader here keeps it out of every other command's start.
    from go9._cli.score import inputs
    from go9._cli.score.reports import report
    from go9._data import sgf_files

    options.rules(args)  # A bad option is one error, not one for each game.
    files, status = [file for path in args.files for file in sgf_files.files(path)], 0
    if len(files) > 1:
        with progress(len(files), "files") as advance:
            for file in files:
                for game in inputs.games(file, args)[0]:
                    status |= report(file, game, args.json, is_alone=False)
                advance(1)
        return status
    games, total = inputs.games(files[0], args)
    # A game is drawn if it is alone. An error need not wait for the next game to be found.
    first = [next(games)]
    first += [] if isinstance(first[0], GoError) else islice(games, 1)
    is_alone = len(first) == 1
    with progress(0 if is_alone else total, "games") as advance:
        for game in chain(first, games):
            status |= report(files[0], game, args.json, is_alone=is_alone)
            advance(1)
    return status
