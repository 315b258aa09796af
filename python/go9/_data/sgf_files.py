"""Games from SGF files. `read_sgf` and every command that loads a file go through `load`."""

import os
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from go9 import _sgf
from go9._core import SgfEntry, SgfReader
from go9._errors import GoError, SgfError, SgfWarning
from go9._game import Game
from go9._record import COUNTED, Record
from go9._system.text import printable

# KataGo writes a game on each line of a .sgfs file.
_ENDINGS = (".sgf", ".sgfs")

ToRecord = Callable[[_sgf.Reading], Record] | None


class Loaded(NamedTuple):
    # The file's name and, in a collection, the game's number.
    label: str
    game: Game
    reading: _sgf.Reading
    entry: SgfEntry | None = None

    def doubts(self) -> list[str]:
        return [f"{self.label}: {doubt}" for doubt in self.reading.doubts]

    def in_place(self, text: bytes) -> bytes:
        """A game's `text`, with the words that stood around this one."""
        before, _, after = (self.entry and self.entry.texts) or (b"", b"", b"")
        return before + (text.rstrip() + after if after.strip() else text)


def read_sgf(
    path: str | os.PathLike[str], *, on_error: Callable[[SgfError], object] | None = None
) -> Iterator[Game]:
    """Iterates over the games of an SGF file, or of those in and below a folder.

    A game that cannot be read raises an `SgfError` that names it. With `on_error`, the error goes
    there instead, and the other games follow.
    """
    if on_error is not None and not callable(on_error):
        raise TypeError(f"on_error must be a callable, not {type(on_error).__name__}")

    def games(entries: Iterator[tuple[str, SgfEntry | OSError]]) -> Iterator[Game]:
        for label, entry in entries:
            if isinstance(one := load(label, entry), Loaded):
                for doubt in one.reading.doubts and one.doubts():
                    warnings.warn(doubt, SgfWarning, stacklevel=2)
                yield one.game
            elif on_error is None:
                raise one
            else:
                on_error(one)

    name = os.fsdecode(path)
    if os.path.isdir(name):
        return games(chain.from_iterable(map(entries_or_error, files(name))))
    # A file that cannot be opened raises at the call.
    rest = entries(name)
    return games(chain([next(rest)], rest))


def files(path: str) -> list[str]:
    """The SGF files in and below a folder, or else the path itself."""
    found: list[str] = []
    # What cannot be listed cannot be read either, and is reported then.
    walk = os.walk(path, onerror=lambda error: found.append(error.filename))
    for folder, folders, names in walk:
        # Hidden names include the "._game.sgf" that macOS leaves beside a copied file.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        sgf = [name for name in names if name.lower().endswith(_ENDINGS) and name[0] != "."]
        found += map(os.path.join(folder, "").__add__, sorted(sgf))
    return found or [path]


def entries(name: str) -> Iterator[tuple[str, SgfEntry]]:
    """What a file holds, with labels. There is at least one item."""
    with open(name, "rb", buffering=0) as file:
        yield from labelled(name, SgfReader(file.read))


def entries_or_error(name: str) -> Iterator[tuple[str, SgfEntry | OSError]]:
    """The same for one of `files`, which ends with the reason if it cannot be read."""
    try:
        yield from entries(name)
    except OSError as error:
        is_bare = os.path.isdir(name) and os.access(name, os.R_OK)
        yield printable(name), OSError(0, "the folder has no .sgf file") if is_bare else error


def labelled(name: str, reader: SgfReader) -> Iterator[tuple[str, SgfEntry]]:
    name, first = printable(name), next(reader)
    # The refusal of a game that is too large does not wait until a second one is found.
    is_large = first.error is not None and "limit" in first.error
    second = [] if is_large else list(islice(reader, 1))
    yield f"{name}, game 1" if second or is_large else name, first
    for number, entry in enumerate(chain(second, reader), 2):
        yield f"{name}, game {number}", entry


def load(label: str, entry: SgfEntry | OSError, to_record: ToRecord = None) -> Loaded | SgfError:
    """An entry's game, or an error that names it."""
    if isinstance(entry, OSError):
        return SgfError(f"{label}: {entry.strerror}")
    try:
        reading = _sgf.read(entry)
        own = reading.record
        game = Game._from_record(to_record(reading) if to_record else own)
    except GoError as error:
        return SgfError(f"{label}: {error}")
    # The record's margin is void under another way to count.
    is_same = game.rules is own.rules or replace(game.rules, ko=own.rules.ko) == own.rules
    if own.outcome == COUNTED and not is_same:
        game.info.pop("RE", None)
    return Loaded(label, game, reading, entry)


def first_game(name: str, to_record: ToRecord) -> tuple[Loaded, bool]:
    """A file's first game, and whether the file holds no other."""
    found = entries(name)
    if isinstance(first := load(*next(found), to_record), SgfError):
        raise first
    return first, next(found, None) is None
