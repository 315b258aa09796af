"""`go9 score`: from its arguments to games, or to the reasons why there are none."""

import argparse
import os
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from go9._cli import options
from go9._cli.progress import progress
from go9._cli.score import diagrams
from go9._cli.score.reports import report
from go9._core import SgfEntry, SgfReader
from go9._data import sgf_files
from go9._data.sgf_files import Loaded
from go9._errors import GoError


def add_options(parser: argparse.ArgumentParser) -> None:
    text = "an SGF file, a diagram, a folder of SGF files, or - for standard input"
    parser.add_argument("files", nargs="+", metavar="FILE", help=text)
    parser.add_argument("--json", action="store_true", help="print one JSON object for each game")


def run(args: argparse.Namespace) -> int:
    options.rules(args)  # A bad option is one error, not one for each game.
    files, status = [file for path in args.files for file in sgf_files.files(path)], 0
    if len(files) > 1:
        with progress(len(files), "files") as advance:
            for file in files:
                for game in _games(file, args):
                    status |= report(file, game, args.json, is_alone=False)
                advance(1)
        return status
    games = _games(files[0], args)
    first = list(islice(games, 2))
    is_alone = len(first) == 1
    with progress(0 if is_alone else _about_how_many(files[0]), "games") as advance:
        for game in chain(first, games):
            status |= report(files[0], game, args.json, is_alone=is_alone)
            advance(1)
    return status


def _about_how_many(name: str) -> int:
    """The games in a file, if a bar is to show them."""
    if name == "-" or not (sys.stderr.isatty() and os.path.isfile(name)):
        return 0
    with open(name, "rb") as file:
        return sum(block.count(b"SZ[") for block in iter(partial(file.read, 2**20), b""))


def _games(file: str, args: argparse.Namespace) -> Iterator[Loaded | GoError]:
    stdin: Any = sys.stdin
    # With `read`, a terminal would need a second Ctrl-D.
    piped = file == "-" and sgf_files.labelled("standard input", SgfReader(stdin.buffer.read1))
    for label, entry in piped or sgf_files.entries_or_error(file):
        texts = entry.texts if isinstance(entry, SgfEntry) else None
        if texts and not texts[1] and texts[2].strip():
            yield diagrams.load(label, texts[2].decode(), options.rules(args))
        else:
            yield sgf_files.load(label, entry, partial(options.record, args))
