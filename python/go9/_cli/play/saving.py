"""Where a game is kept: the user's folder of games, the file of `--save`, and copies."""

import glob
import itertools
import os
import re
import shlex
import subprocess
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from os.path import realpath

from platformdirs import user_data_dir

from go9._cli.play.console import Console
from go9._core import MAX_SGF_BYTES, move_name
from go9._data.sgf_files import Loaded, first_game
from go9._errors import GoError, SgfError, describe
from go9._game import Game
from go9._system import atomic

_RECENT = 20


def _folder() -> str:
    return realpath(os.path.join(os.getenv("XDG_DATA_HOME") or user_data_dir(), "go9"))


def recent_games() -> Iterator[tuple[str, Loaded]]:
    """Those in the user's folder with their paths, the latest first."""
    paths = filter(os.path.isfile, glob.glob(os.path.join(glob.escape(_folder()), "*.sgf")))
    for path in sorted(paths, key=os.path.getmtime, reverse=True)[:_RECENT]:
        with suppress(OSError, GoError):
            loaded, is_alone = first_game(path, None)
            if is_alone:
                yield path, loaded


@dataclass
class _File:
    path: str
    # Adds the words that stood around a loaded game.
    in_place: Callable[[bytes], bytes] = bytes
    # The record that it was last known to hold.
    record: bytes | None = None
    # The game may replace the file while it has these bytes.
    own: bytes | None = None

    def content(self) -> bytes | None:
        """Enough of it to tell it from any that go9 writes."""
        if not os.path.isfile(self.path):
            return None
        with open(self.path, "rb") as file:
            return file.read(3 * MAX_SGF_BYTES)

    def is_foreign(self) -> bool:
        return bool(content := self.content()) and content != self.own

    def write(self, record: bytes) -> None:
        data = self.in_place(record)
        with (atomic.replacing if os.path.lexists(self.path) else atomic.creating)(self.path) as f:
            f.write(data)
        self.record, self.own = record, data

    def follow(self, record: bytes) -> None:
        """If another game or program has written the file meanwhile, this one moves beside it."""
        while self.record != record or self.own != self.content():
            if self.is_foreign():
                self.path, self.in_place = _beside(self.path), bytes
            with suppress(FileExistsError):
                return self.write(record)


class Saver:
    """Writes a game's files, and replaces no other file unless a person agrees."""

    def __init__(self, keeps: bool, options: Sequence[str] = ()) -> None:
        """It `keeps` every game in the user's folder, or writes only where it is told to. Resuming
        needs the `options` again, as no file holds them."""
        self._keeps, self._options = keeps, options
        self.following: _File | None = None
        self._kept: _File | None = None
        self._source: _File | None = None
        self._copies: list[_File] = []

    def loaded(self, path: str, loaded: Loaded, record: bytes, is_whole: bool) -> None:
        """`path` gives back this `record`. A game of the user's folder that `is_whole` goes on
        in its file."""
        self._source = source = _File(path, loaded.in_place, record)
        if self._keeps and is_whole and os.path.dirname(realpath(path)) == _folder():
            self._kept, source.own = source, source.content()

    def follow(self, game: Game, path: str, *, own: bool) -> None:
        """From now on `update` writes to `path`. If it is the game's `own`, nobody is asked."""
        self.following = file = self._file(path)
        if own:
            file.own = file.content()
        else:
            with (console := Console()).opened():
                self._replace(file, game, console)

    def _files(self) -> list[_File]:
        return [*filter(None, [self.following, self._kept, *reversed(self._copies), self._source])]

    def _file(self, path: str) -> _File:
        return next((f for f in self._files() if realpath(f.path) == realpath(path)), _File(path))

    def turn_over(self) -> None:
        """Leaves a game's files as they are. If one followed it, the next gets one beside that."""
        self.following = self.following and _File(_beside(self.following.path))
        self._kept, self._source, self._copies = None, None, []

    def update(self, game: Game) -> list[str]:
        """Writes what has changed, and says what failed."""
        failures = []
        for write in (self._keep, self._follow):
            try:
                write(game)
            except (OSError, SgfError) as error:
                failures.append(f"Not saved: {describe(error)}.")
        return [*dict.fromkeys(failures)]

    def _follow(self, game: Game) -> None:
        if self.following:
            self.following.follow(game._sgf())

    def _keep(self, game: Game) -> None:
        """A game gets its file with its first move, and a loaded one with its first change."""
        if not self._keeps:
            return
        record = game._sgf()
        if self._kept is None:
            if record == self._source.record if self._source else not game.moves:
                return
            self._kept = _File(os.path.join(_folder(), time.strftime("%Y-%m-%d-1.sgf")))
        os.makedirs(_folder(), exist_ok=True)
        self._kept.follow(record)

    def save(self, game: Game, path: str | None, console: Console) -> str:
        """Writes to `path`, else to the last file saved or a new one, and returns the name."""
        if path is None:
            last = self._copies[-1] if self._copies else self.following
            path = last.path if last else _free_name("go9-game", 1)
        self._replace(file := self._file(path), game, console)
        self._copies.append(file)
        return path

    @staticmethod
    def _replace(file: _File, game: Game, console: Console) -> None:
        if file.is_foreign() and not console.confirm(f"{file.path} exists. Replace it?"):
            raise GoError(f"{file.path} exists and is left as it is: save under another name")
        file.write(game._sgf())

    def holder(self, game: Game) -> str | None:
        """A file that holds the game as it is now."""
        with suppress(OSError, SgfError):
            record = game._sgf()
            for file in self._files():
                is_there = file.own == file.content() if file.own else os.path.isfile(file.path)
                if file.record == record and is_there:
                    return file.path
        return None

    def say_goodbye(self, game: Game) -> None:
        """Says how to get the game back."""
        failures, say = self.update(game), Console().say
        if path := self.holder(game):
            say("To come back to this game:")
            print(f"  {self._command(path)}")
        elif failures:
            say(*failures, "The moves were:")
            say(*map(move_name, game.moves))

    def _command(self, path: str) -> str:
        """The command line that resumes the game in `path`, and goes on saving as this one did."""
        # A name that begins with a dash would be read as an option.
        name = os.path.join(os.curdir, path) if path.startswith("-") else path
        words = ["go9", "play", *self._options, "--load", name]
        if self.following and path == self.following.path:
            words += ["--save", name]
        return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    """So that a shell reads it back, and it cannot steer a terminal."""
    if all(c.isprintable() or unicodedata.category(c) == "Zs" for c in word):
        return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(word)
    return "$'" + "".join(f"\\{byte:03o}" for byte in os.fsencode(word)) + "'"


def _beside(path: str) -> str:
    return _free_name(re.sub(r"(-\d+)?(\.sgf)?$", "", path), 2)


def _free_name(stem: str, first: int) -> str:
    names = (f"{stem}-{number}.sgf" for number in itertools.count(first))
    return next(name for name in names if not os.path.lexists(name))
