"""Count games from SGF files or diagrams."""

import argparse
from itertools import chain, islice

from go9._cli import options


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
    from go9._cli.score.reports import report, report_all

    options.rules(args)  # A bad option is one error, not one for each game.
    files = [file for path in args.files for file in inputs.files(path)]
    if len(files) > 1:
        steps = (inputs.counts(file, args)[0] for file in files)
        return report_all(steps, len(files), "files", args)
    counts, games = inputs.counts(files[0], args)
    first = [next(counts)]
    # A game is drawn if it is alone. An error need not wait for the next game to be found.
    if isinstance(first[0], inputs.Counted):
        first += islice(counts, 1)
        if len(first) == 1:
            return report(first[0], args, in_full=True)
    return report_all(([count] for count in chain(first, counts)), games, "games", args)
