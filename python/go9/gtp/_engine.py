"""Another program as a player: the controller's side of the protocol."""

import os
import shlex
import signal
import sys
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Thread
from time import monotonic
from typing import Any, Self

from go9 import _checks
from go9._color import Color
from go9._core import move_name
from go9._errors import GoError, describe
from go9._game import Game
from go9._rules import POINTS
from go9._system.text import excerpt, printable

TIMEOUT = 60
_SECONDS_TO_QUIT = 1


class Engine:
    """A program that speaks GTP, as a player: called with a `Game`, it gives a move or `"resign"`.

    `command` is a list of words, and `timeout` the seconds that a response may take. The program
    runs until `close`, the end of a `with` block, or its first failure as a player.
    """

    __module__ = "go9.gtp"

    def __init__(
        self, command: Sequence[str | os.PathLike[str]], *, timeout: float = TIMEOUT
    ) -> None:
        if isinstance(command, str | bytes) or not isinstance(command, Sequence):
            raise TypeError(f"command must be a list of words, not {type(command).__name__}")
        if not command:
            raise GoError("an engine's command is empty: name a program")
        self._words = [os.fsdecode(word) for word in command]
        self._timeout = _checks.seconds("timeout", timeout)
        # A data set records the player by this name.
        self.__qualname__ = shlex.join(self._words)
        try:
            # In a session of its own, it gets no Ctrl-C, and ends together with its children.
            self._process = process = Popen(
                self._words, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
            )
        except OSError as error:
            raise self._error(f"cannot be started: {describe(error)}") from None
        self._end = weakref.finalize(self, _end, process)
        self._lines, self._last_words = SimpleQueue[str | None](), deque[str | None](maxlen=3)
        _read(process.stdout, self._lines.put)
        self._listener = _read(process.stderr, self._last_words.append)
        # The commands that lead to the position which it holds.
        self._told: list[str] = []
        responses = [self._exchange(question) for question in ("name", "version")]
        self.name = " ".join(text for is_success, text in responses if is_success).strip()

    def __call__(self, game: Game) -> int | str:
        if _checks.instance("game", game, Game).is_over:
            raise game._over()
        try:
            self.set_up(game)
            color = game.to_play.name.lower()
            answer = self.ask(f"genmove {color}")
            if answer.lower() == "resign":
                self._told = []
                return "resign"
            try:
                (after := game.copy()).play(answer)
            except GoError as error:
                raise self._error(f"played an illegal move: {error}") from None
        except GoError:
            self.close()
            raise
        self._told = _commands(after)
        return after.moves[-1]

    def ask(self, command: str) -> str:
        """The text of the response to a GTP command. A refusal is a `GoError`."""
        if not _checks.instance("command", command, str).strip() or not command.isprintable():
            raise GoError(f"a command is one line of text, not '{excerpt(command)}'")
        is_success, text = self._exchange(command)
        if not is_success:
            raise self._error(f"refused '{command}': {text}")
        return text

    def set_up(self, game: Game) -> None:
        """Gives the program the game's komi, start and moves."""
        told, commands = self._told, _commands(_checks.instance("game", game, Game))
        for command in commands[len(told) if commands[: len(told)] == told else 0 :]:
            self.ask(command)
        self._told = commands

    def _exchange(self, command: str) -> tuple[bool, str]:
        if not self._end.alive:
            raise self._error("is closed")
        # Any command may change its position.
        self._told, deadline, lines = [], monotonic() + self._timeout, list[str]()
        try:
            _send(self._process, command)
            while (line := self._next_line(command, deadline)) or not lines:
                if not lines and line[:1] not in "=?":
                    raise self._error(f"does not speak GTP: it wrote '{line[:80]}'")
                lines += [line] if line else []
        except BaseException:
            # A late response would be taken for the next one.
            self.close()
            raise
        return lines[0][0] == "=", "\n".join(lines)[1:].strip()

    def _next_line(self, command: str, deadline: float) -> str:
        try:
            line = self._lines.get(timeout=max(deadline - monotonic(), 0))
        except Empty:
            raise self._error(f"did not answer '{command}' in {self._timeout:g} s") from None
        if line is None:
            self.close()
            self._listener.join(_SECONDS_TO_QUIT)
            status, words = self._process.returncode, " ".join(filter(None, self._last_words))
            raise self._error(f"ended with status {status} at '{command}'{words and ': '}{words}")
        return line

    def _error(self, what: str) -> GoError:
        return GoError(printable(f"the engine {shlex.join(self._words)} {what}"))

    def close(self) -> None:
        """Ends the program, and whatever it has started."""
        self._end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy runs the program again.
        return partial(type(self), timeout=self._timeout), (self._words,)


def _commands(game: Game) -> list[str]:
    """Those that set a game up. The protocol has no prisoners, so the start's go into the komi."""
    start, komi = game.start, game.rules.komi
    if game.rules.scoring == "territory":
        komi += start.prisoners(Color.WHITE) - start.prisoners(Color.BLACK)
    stones = [(color, point) for color in Color for point in range(POINTS) if start[point] is color]
    plays = [f"play {c.name.lower()} {move_name(move)}" for c, move in (*stones, *game.turns)]
    return ["boardsize 9", "clear_board", f"komi {komi:g}", *plays]


def _send(process: Popen[bytes], command: str) -> None:
    assert process.stdin
    # If it has ended, the end of its output tells so.
    with suppress(OSError):
        os.write(process.stdin.fileno(), f"{command}\n".encode())


def _read(stream: Any, take: Callable[[str | None], object]) -> Thread:
    """Hands on each line, and then `None`. A thread can be waited for with a time limit."""

    def read() -> None:
        with stream:
            for line in stream:
                take(line.decode(errors="replace").strip())
        take(None)

    (thread := Thread(target=read, daemon=True)).start()
    return thread


def _end(process: Popen[bytes]) -> None:
    assert process.stdin
    try:
        _send(process, "quit")
        process.stdin.close()
        with suppress(TimeoutExpired):
            process.wait(_SECONDS_TO_QUIT)
    finally:
        process.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
