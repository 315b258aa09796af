"""Games from SGF files. `read_sgf` and every command that loads a file go through `games_in`."""

import io
import os
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from go9 import _sgf
from go9._errors import GoError, SgfError, SgfWarning
from go9._game import Game
from go9._record import COUNTED, Record
from go9._sgf import limits
from go9._system.text import printable


class Loaded(NamedTuple):
    # The file's name and, in a collection, the game's number.
    label: str
    game: Game
    reading: _sgf.Reading

    def doubts(self) -> list[str]:
        return [f"{self.label}: {doubt}" for doubt in self.reading.doubts]


def read_sgf(
    path: str | os.PathLike[str], *, on_error: Callable[[SgfError], object] | None = None
) -> Iterator[Game]:
    """Iterates over the games of an SGF file, or of those in and below a folder.

    A game that cannot be read raises an `SgfError` that names it. With `on_error`, the error goes
    there instead, and the other games follow.
    """
    if on_error is not None and not callable(on_error):
        raise TypeError(f"on_error must be a callable, not {type(on_error).__name__}")

    def games(found: Iterator[Loaded | SgfError]) -> Iterator[Game]:
        for one in found:
            if isinstance(one, Loaded):
                for doubt in one.doubts():
                    warnings.warn(doubt, SgfWarning, stacklevel=2)
                yield one.game
            elif on_error is None:
                raise one
            else:
                on_error(one)

    name = os.fsdecode(path)
    if os.path.isdir(name):
        return games(one for file in files(name) for one in games_in(file, try_to_read(file)))
    return games(games_in(name, read_file(name)))


def files(path: str) -> list[str]:
    """The SGF files in and below a folder, or else the path itself."""
    found: list[str] = []
    # What cannot be listed cannot be read either, and is reported then.
    walk = os.walk(path, onerror=lambda error: found.append(error.filename))
    for folder, folders, names in walk:
        # Hidden names include the "._game.sgf" that macOS leaves beside a copied file.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        sgf = [name for name in names if name.lower().endswith(".sgf") and name[0] != "."]
        found += [os.path.join(folder, name) for name in sorted(sgf)]
    return found or [path]


def try_to_read(name: str) -> bytes | SgfError:
    """The bytes of one of `files`, or why there are none."""
    try:
        return read_file(name)
    except IsADirectoryError:
        return SgfError("the folder has no .sgf file")
    except OSError as error:
        return SgfError(error.strerror)


def read_file(name: str) -> bytes | SgfError:
    """A file's bytes, or the refusal of one that is too large."""
    with open(name, "rb") as file:
        is_too_large = os.fstat(file.fileno()).st_size > limits.MAX_FILE_BYTES
        return SgfError(limits.FILE_TOO_LARGE) if is_too_large else read_stream(file)


def read_stream(file: Any) -> bytes | SgfError:
    data = io.BytesIO()
    # With `read`, a terminal would need a second Ctrl-D.
    while block := file.read1(2**18):
        if data.tell() + data.write(block) > limits.MAX_FILE_BYTES:
            return SgfError(limits.FILE_TOO_LARGE)
    return data.getvalue()


def games_in(
    name: str,
    data: bytes | SgfError,
    to_record: Callable[[_sgf.Reading], Record] = lambda reading: reading.record,
) -> Iterator[Loaded | SgfError]:
    """Each game of a file, or an error that names it. There is at least one item."""
    lines = _sgf.main_lines(data) if isinstance(data, bytes) else iter([data])
    # The refusal of a game that is too large does not wait until a second one is found.
    is_large = isinstance(data, bytes) and len(data) > limits.MAX_GAME_BYTES
    first = [] if is_large else list(islice(lines, 2))
    for number, line in enumerate(chain(first, lines), 1):
        label = printable(name if len(first) == 1 else f"{name}, game {number}")
        try:
            reading = _sgf.read(line)
            game = Game._from_record(to_record(reading))
            # The record's margin is void under another way to count.
            rules = reading.record.rules
            if game._outcome == COUNTED and replace(game.rules, ko=rules.ko) != rules:
                game.info.pop("RE", None)
            yield Loaded(label, game, reading)
        except GoError as error:
            yield SgfError(f"{label}: {error}")


def first_game(name: str, to_record: Callable[[_sgf.Reading], Record]) -> tuple[Loaded, bool]:
    """A file's first game, and whether the file holds nothing else."""
    games = games_in(name, read_file(name), to_record)
    if isinstance(first := next(games), SgfError):
        raise first
    return first, next(games, None) is None
