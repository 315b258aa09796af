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
from go9._data.sgf_files import labelled_readings, read_bounded
from go9._errors import GoError, SgfError
from go9._game import Game
from go9._record import COUNTED, Record
from go9._rules import DEFAULT_RULES
from go9._score import Score
from go9._sgf import decoding, limits, splitting

_STANDARD_INPUT = "-"
_DIAGRAM_BYTES = 2**16
# Enough of a row to tell that a diagram was meant.
_ROW = re.compile(rb"(?:[XOxo.+][^\w\n.+]{0,3}){9}|(?:[XO.] +){4}")


class Loaded(NamedTuple):
    file: str
    data: bytes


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


Outcome = Counted | Failed


def files(path: str) -> list[str | Failed]:
    """The path itself, or the SGF files in and below a folder."""
    if path == _STANDARD_INPUT or not os.path.isdir(path):
        return [path]
    found: list[str | Failed] = []
    walk = os.walk(path, onerror=lambda error: found.append(_unreadable(error.filename, error)))
    for folder, folders, names in walk:
        # Hidden names include the "._game.sgf" that macOS leaves beside a copied file.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        games = [name for name in names if name.lower().endswith(".sgf") and name[0] != "."]
        found += [os.path.join(folder, name) for name in sorted(games)]
    return found or [Failed(path, f"{path}: the folder has no .sgf file")]


def _name(file: str) -> str:
    return "standard input" if file == _STANDARD_INPUT else file


def _unreadable(file: str, error: OSError) -> Failed:
    return Failed(file, f"{_name(file)}: {error.strerror or error}")


def load(file: str | Failed) -> Loaded | Failed:
    if isinstance(file, Failed):
        return file
    if file == _STANDARD_INPUT and sys.stdin is None:
        return Failed(file, "standard input is closed")
    try:
        if file == _STANDARD_INPUT:
            return Loaded(file, read_bounded(cast(io.BufferedIOBase, sys.stdin.buffer)))
        with open(file, "rb") as stream:
            return Loaded(file, read_bounded(stream))
    except OSError as error:
        return _unreadable(file, error)


def outcomes(loaded: Loaded | Failed, args: argparse.Namespace) -> Iterator[Outcome]:
    if isinstance(loaded, Failed):
        yield loaded
        return
    file, data = loaded
    try:
        diagram = _diagram(data)
    except GoError as error:
        yield Failed(file, f"{_name(file)}: {error}")
        return
    for label, reading in (
        [(_name(file), diagram)] if diagram else labelled_readings(_name(file), data)
    ):
        try:
            if isinstance(reading, SgfError):
                raise reading
            game = Game._from_record(with_options(reading, args))
        except GoError as error:
            yield Failed(file, f"{label}: {error}")
        else:
            yield Counted(file, label, game, game.score(), reading.doubts)


def _diagram(data: bytes) -> _sgf.Reading | None:
    """A diagram as a finished game, or `None` for what may be SGF."""
    if len(data) > _DIAGRAM_BYTES:
        if _ROW.search(data, 0, 2**10) and not splitting.holds_a_game(data[: limits.GAME_BYTES]):
            raise GoError(f"the diagram is larger than the limit of {_DIAGRAM_BYTES // 2**10} KiB")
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
