"""Where a game is kept: the file that follows every move, copies, and a last resort."""

import itertools
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from os.path import realpath

from go9._cli.play.console import Console
from go9._core import MAX_SGF_BYTES, move_name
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
        # The files that this game may replace while they hold these bytes, by their real paths.
        self._own: dict[str, bytes | None] = {}
        # Adds the words that stood around a loaded game, by the real path of its file.
        self._frames: dict[str, Callable[[bytes], bytes]] = {}
        # The record that each file is known to hold, by the name that the user gave.
        self._holds: dict[str, str] = {}

    def loaded(self, game: Game, path: str, in_place: Callable[[bytes], bytes]) -> None:
        """Notes that `path` gives `game` back as it is."""
        self._frames[realpath(path)] = in_place
        self._holds[path] = game.to_sgf()

    def follow(self, game: Game, path: str, *, own: bool) -> None:
        """From now on `update` writes to `path`. If it is the game's `own`, nobody is asked."""
        if own:
            self._own[realpath(path)] = _content(path)
        else:
            with (console := Console()).opened():
                self.save(game, path, console)
        self.following = self._latest = path

    def turn_over(self) -> None:
        """Leaves a game's files as they are. If one followed it, the next gets one beside that."""
        self._own.clear()
        if self.following is not None:
            self.following = _beside(self.following)
        self._latest = self.following

    def update(self, game: Game) -> None:
        """If another game or program has written the file meanwhile, this one moves beside it."""
        if self.following is not None:
            if self._is_foreign(self.following):
                self.following = self._latest = _beside(self.following)
            self._write(game, self.following)

    def _is_foreign(self, path: str) -> bool:
        return bool(content := _content(path)) and content != self._own.get(realpath(path))

    def save(self, game: Game, path: str | None, console: Console) -> str:
        """Writes to `path`, else to the last file saved or a new one, and returns the name."""
        if path is None:
            path = self._latest or _free_name("go9-game", 1)
        if self._is_foreign(path) and not console.confirm(f"{path} exists. Replace it?"):
            raise GoError(f"{path} exists and is left as it is: save under another name")
        self._write(game, path)
        self._latest = path
        return path

    def _write(self, game: Game, path: str) -> None:
        record, real = game.to_sgf(), realpath(path)
        data = self._frames.get(real, bytes)(record.encode())
        with (atomic.replacing if os.path.lexists(path) else atomic.creating)(path) as file:
            file.write(data)
        self._own[real] = data
        self._holds = {p: r for p, r in self._holds.items() if realpath(p) != real}
        self._holds[path] = record

    def keep(self, game: Game, is_wanted: bool) -> str | None:
        """A file that holds the game. If there is none, a game that `is_wanted` gets one in the
        user's folder of games."""
        if self._holder(game) is None:
            with suppress(OSError, SgfError):
                self.update(game)
        if (path := self._holder(game)) or not (game.moves and (is_wanted or self.following)):
            return path
        from platformdirs import user_data_dir

        folder = user_data_dir("go9", appauthor=False, ensure_exists=True)
        self._write(game, path := _free_name(os.path.join(folder, time.strftime("%Y-%m-%d")), 1))
        return path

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
            say("To come back to this game:")
            print(f"  {printable(self._command(path))}")

    def _holder(self, game: Game) -> str | None:
        """A file that holds the game as it is now."""
        record = game.to_sgf()
        paths = [p for p, held in self._holds.items() if held == record and os.path.isfile(p)]
        paths = [p for p in paths if realpath(p) not in self._own or not self._is_foreign(p)]
        return self.following if self.following in paths else next(reversed(paths), None)

    def _command(self, path: str) -> str:
        """The command line that resumes the game in `path`, and goes on saving as this one did."""
        # A name that begins with a dash would be read as an option.
        name = os.path.join(os.curdir, path) if path.startswith("-") else path
        words = ["go9", "play", *self._options, "--load", name]
        if path == self.following:
            words += ["--save", name]
        return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _content(path: str) -> bytes | None:
    """Enough of a file to tell it from any that go9 writes."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read(3 * MAX_SGF_BYTES)


def _beside(path: str) -> str:
    return _free_name(re.sub(r"(-\d+)?(\.sgf)?$", "", path), 2)


def _free_name(stem: str, first: int) -> str:
    names = (f"{stem}-{number}.sgf" for number in itertools.count(first))
    return next(name for name in names if not os.path.lexists(name))
