"""`go9 score`: from its arguments to games, or to the reasons why there are none."""

import argparse
import re
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from go9._cli import options
from go9._cli.progress import progress
from go9._cli.score.reports import report
from go9._core import Board
from go9._data import sgf_files
from go9._data.sgf_files import Loaded, games_in, read_stream, try_to_read
from go9._errors import GoError, describe
from go9._game import Game
from go9._record import COUNTED, Record
from go9._sgf import Reading, decoding, limits, splitting

# Enough of a row to tell that a diagram was meant.
_ROW = re.compile(rb"(?:[XOxo.+,][^\w\n.+,]{0,3}){9}|(?:[XO.] +){4}")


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
                for game in _games(file, args)[0]:
                    status |= report(file, game, args.json, is_alone=False)
                advance(1)
        return status
    games, total = _games(files[0], args)
    first = list(islice(games, 2))
    is_alone = len(first) == 1
    with progress(0 if is_alone else total, "games") as advance:
        for game in chain(first, games):
            status |= report(files[0], game, args.json, is_alone=is_alone)
            advance(1)
    return status


def _games(file: str, args: argparse.Namespace) -> tuple[Iterator[Loaded | GoError], int]:
    """Each game of a file, and about how many there are."""
    name = "standard input" if file == "-" else file
    try:
        data = read_stream(sys.stdin.buffer) if file == "-" else try_to_read(file)
        if isinstance(data, GoError):
            raise data
        if (board := _diagram(data)) is not None:
            record = Record(options.rules(args), board, (), COUNTED, None, {})
            return iter([Loaded(name, Game._from_record(record), Reading(record, [], 0))]), 1
    except (GoError, OSError) as error:
        return iter([GoError(f"{name}: {describe(error)}")]), 1
    return games_in(name, data, partial(options.record, args)), data.count(b"SZ[")


def _diagram(data: bytes) -> Board | None:
    """`None` for what may be SGF."""
    text = decoding.whole_file(data)[0] if len(data) <= limits.MAX_GAME_BYTES else b""
    if splitting.holds_a_game(text) or not text.strip():
        return None
    if not _ROW.search(text):
        raise GoError("this is not SGF, nor a diagram of nine rows of X, O and .")
    try:
        return Board.from_diagram(text.decode())
    except UnicodeDecodeError:
        return Board.from_diagram(text.decode("latin-1"))
