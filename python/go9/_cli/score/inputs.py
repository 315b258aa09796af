"""From the command's arguments to counted games, or the reasons why there are none."""

import argparse
import io
import os
import re
import sys
from collections.abc import Iterator
from typing import NamedTuple, cast

from go9 import _sgf
from go9._cli.records import with_options
from go9._core import Board
from go9._data.sgf_files import labelled_readings, read_file, read_stream
from go9._errors import GoError, SgfError
from go9._game import Game
from go9._record import COUNTED, Record
from go9._rules import DEFAULT_RULES
from go9._score import Score
from go9._sgf import decoding, limits, splitting

_STANDARD_INPUT = "-"
_MAX_DIAGRAM_BYTES = 2**16
# Enough of a row to tell that a diagram was meant.
_ROW = re.compile(rb"(?:[XOxo.+][^\w\n.+]{0,3}){9}|(?:[XO.] +){4}")


class Counted(NamedTuple):
    file: str
    # The file's name and, in a collection, the game's number.
    label: str
    game: Game
    score: Score
    doubts: list[str]


class Failed(NamedTuple):
    file: str
    error: str


def files(path: str) -> list[str | Failed]:
    """The path itself, or the SGF files in and below a folder."""
    if path == _STANDARD_INPUT or not os.path.isdir(path):
        return [path]
    found: list[str | Failed] = []
    # What cannot be listed cannot be read either, and is reported then.
    walk = os.walk(path, onerror=lambda error: found.append(error.filename))
    for folder, folders, names in walk:
        # Hidden names include the "._game.sgf" that macOS leaves beside a copied file.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        games = [name for name in names if name.lower().endswith(".sgf") and name[0] != "."]
        found += [os.path.join(folder, name) for name in sorted(games)]
    return found or [Failed(path, f"{path}: the folder has no .sgf file")]


def counts(file: str | Failed, args: argparse.Namespace) -> tuple[Iterator[Counted | Failed], int]:
    """Each game of a file, and about how many there are."""
    if isinstance(file, Failed):
        return iter([file]), 1
    name = "standard input" if file == _STANDARD_INPUT else file
    try:
        if file != _STANDARD_INPUT:
            data = read_file(file)
        elif sys.stdin is None:
            return iter([Failed(file, "standard input is closed")]), 1
        else:
            data = read_stream(cast(io.BufferedIOBase, sys.stdin.buffer))
        if isinstance(data, SgfError):
            raise data
        diagram = _diagram(data)
    except (GoError, OSError) as error:
        return iter([Failed(file, f"{name}: {getattr(error, 'strerror', None) or error}")]), 1
    readings = [(name, diagram)] if diagram else labelled_readings(name, data)
    return (_count(file, label, reading, args) for label, reading in readings), data.count(b"SZ[")


def _count(
    file: str, label: str, reading: _sgf.Reading | SgfError, args: argparse.Namespace
) -> Counted | Failed:
    try:
        if isinstance(reading, SgfError):
            raise reading
        game = Game._from_record(with_options(reading, args))
    except GoError as error:
        return Failed(file, f"{label}: {error}")
    return Counted(file, label, game, game.score(), reading.doubts)


def _diagram(data: bytes) -> _sgf.Reading | None:
    """A diagram as a finished game, or `None` for what may be SGF."""
    if len(data) > _MAX_DIAGRAM_BYTES:
        head = data[: limits.MAX_GAME_BYTES]
        if _ROW.search(head, 0, 2**10) and not splitting.holds_a_game(head):
            raise GoError(f"the diagram is larger than the limit of {_MAX_DIAGRAM_BYTES >> 10} KiB")
        return None
    text = b"".join(decoding.whole_file(data)[0])
    if splitting.holds_a_game(text) or not text.strip():
        return None
    if not _ROW.search(text):
        raise GoError("this is not SGF, nor a diagram of nine rows of X, O and .")
    try:
        board = Board.from_diagram(text.decode())
    except UnicodeDecodeError:
        board = Board.from_diagram(text.decode("latin-1"))
    return _sgf.Reading(Record(DEFAULT_RULES, board, (), COUNTED, None, {}), [], 0)
