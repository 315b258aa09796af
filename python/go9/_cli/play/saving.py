"""Where a game is kept: the file that follows every move, copies, and a last resort."""

import itertools
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from os.path import realpath

from go9._cli.play.console import Console
from go9._core import move_name
from go9._errors import GoError, SgfError, describe
from go9._game import Game
from go9._system import atomic
from go9._system.text import printable


class Saver:
    """Writes a game's files, and replaces no other file unless a person agrees."""

    def __init__(self, options: Sequence[str] = ()) -> None:
        """Resuming needs the `options` again, as no file holds them."""
        self._options = options
        self.following: str | None = None
        self._latest: str | None = None
        # The files that this game may replace, by their real paths.
        self._own: set[str] = set()
        # The record that each file is known to hold, by the name that the user gave.
        self._holds: dict[str, str] = {}

    def loaded(self, game: Game, path: str) -> None:
        """Notes that `path` gives `game` back as it is."""
        self._holds[path] = game.to_sgf()

    def follow(self, game: Game, path: str, *, own: bool) -> None:
        """From now on `update` writes to `path`. If it is the game's `own`, nobody is asked."""
        if own:
            self._own.add(realpath(path))
        else:
            with (console := Console()).opened():
                self.save(game, path, console)
        self.following = self._latest = path

    def turn_over(self) -> None:
        """Leaves a game's files as they are. If one followed it, the next gets one beside that."""
        self._own.clear()
        if self.following is not None:
            self.following = _free_name(re.sub(r"(-\d+)?(\.sgf)?$", "", self.following), 2)
        self._latest = self.following

    def update(self, game: Game) -> None:
        if self.following is not None:
            self._write(game, self.following)

    def save(self, game: Game, path: str | None, console: Console) -> str:
        """Writes to `path`, else to the last file saved or a new one, and returns the name."""
        if path is None:
            path = self._latest or _free_name("go9-game", 1)
        foreign = os.path.isfile(path) and os.path.getsize(path) and realpath(path) not in self._own
        if foreign and not console.confirm(f"{path} exists. Replace it?"):
            raise GoError(f"{path} exists and is left as it is: save under another name")
        self._write(game, path)
        self._latest = path
        return path

    def _write(self, game: Game, path: str) -> None:
        record, real = game.to_sgf(), realpath(path)
        with atomic.replacing(path) as file:
            file.write(record.encode())
        self._own.add(real)
        self._holds = {p: r for p, r in self._holds.items() if realpath(p) != real}
        self._holds[path] = record

    def keep(self, game: Game, is_wanted: bool) -> str | None:
        """A file that holds the game. If there is none, a game that `is_wanted` gets a temporary
        one, which the system clears in time."""
        if self._holder(game) is None:
            with suppress(OSError, SgfError):
                self.update(game)
        if (path := self._holder(game)) or not (game.moves and (is_wanted or self.following)):
            return path
        record = game.to_sgf().encode()
        with tempfile.NamedTemporaryFile(prefix="go9-", suffix=".sgf", delete=False) as file:
            file.write(record)
        return file.name

    def say_goodbye(self, game: Game, is_wanted: bool) -> None:
        """Says how to get the game back, after keeping it."""
        say = Console().say
        try:
            path = self.keep(game, is_wanted)
        except (OSError, SgfError) as error:
            say(f"Not saved: {describe(error)}. The moves were:")
            say(*map(move_name, game.moves))
            return
        if path is not None:
            temporary = "The game is kept in a temporary file. To come back to it:"
            say("To come back to this game:" if self._holder(game) else temporary)
            print(f"  {printable(self._command(path))}")

    def _holder(self, game: Game) -> str | None:
        """A file that holds the game as it is now."""
        record = game.to_sgf()
        paths = [p for p, held in self._holds.items() if held == record and os.path.isfile(p)]
        return self.following if self.following in paths else next(reversed(paths), None)

    def _command(self, path: str) -> str:
        """The command line that resumes the game in `path`, and goes on saving as this one did."""
        # A name that begins with a dash would be read as an option.
        name = os.path.join(os.curdir, path) if path.startswith("-") else path
        words = ["go9", "play", *self._options, "--load", name]
        if path == self.following:
            words += ["--save", name]
        return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _free_name(stem: str, first: int) -> str:
    names = (f"{stem}-{number}.sgf" for number in itertools.count(first))
    return next(name for name in names if not os.path.lexists(name))
