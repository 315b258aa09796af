"""From the command's arguments to games, or the reasons why there are none."""

import argparse
import re
import sys
from collections.abc import Iterator
from functools import partial

from go9._cli import options
from go9._core import Board
from go9._data.sgf_files import Loaded, games_in, read_stream, try_to_read
from go9._errors import GoError
from go9._game import Game
from go9._record import COUNTED, Record
from go9._sgf import Reading, decoding, limits, splitting

# Enough of a row to tell that a diagram was meant.
_ROW = re.compile(rb"(?:[XOxo.+,][^\w\n.+,]{0,3}){9}|(?:[XO.] +){4}")


def games(file: str, args: argparse.Namespace) -> tuple[Iterator[Loaded | GoError], int]:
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
        return iter([GoError(f"{name}: {getattr(error, 'strerror', None) or error}")]), 1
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
