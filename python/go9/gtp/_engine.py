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
from go9._core import Board, move_name
from go9._errors import GoError, describe
from go9._game import Game
from go9._rules import Rules, handicap_compensation
from go9._system.text import excerpt, printable
from go9.gtp import _katago_rules, _setup
from go9.gtp._syntax import vertices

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
        self._owner = os.getpid()
        try:
            # In a session of its own, it gets no Ctrl-C, and ends together with its children.
            self._process = process = Popen(
                self._words, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
            )
        except OSError as error:
            raise self._error(f"cannot be started: {describe(error)}") from None
        self._end = weakref.finalize(self, _end, process, self._owner)
        self._lines, self._last_words = SimpleQueue[str | None](), deque[str | None](maxlen=3)
        _read(process.stdout, self._lines.put)
        self._listener = _read(process.stderr, self._last_words.append)
        # The game that it holds, if that is known.
        self._held: Game | None = None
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
                return "resign"
            try:
                (after := game.copy()).play(answer)
            except GoError as error:
                raise self._error(f"played an illegal move: {error}") from None
        except GoError:
            self.close()
            raise
        self._held = after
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
        start, turns = _setup.split(_checks.instance("game", game, Game))
        held_start, known = _setup.split(held) if (held := self._held) else (None, ())
        if not held or (held.rules, held_start, known) != (game.rules, start, turns[: len(known)]):
            self._begin(start, game.rules)
            known = ()
        self._play(turns[len(known) :])
        self._held = game.copy()

    def _begin(self, start: Board, rules: Rules) -> None:
        self.ask("boardsize 9")
        self.ask("clear_board")
        komi, turns = _setup.komi(start, rules), _setup.placing(start)
        stones = _setup.handicap(start)
        if stones and self._exchange(f"set_free_handicap {vertices(stones)}")[0]:
            # go9's komi has White's points for these stones, which the program adds itself.
            free = _katago_rules.free_stones(self._exchange("kata-get-rules")[1])
            komi, turns = komi - handicap_compensation(rules.scoring, len(stones), free), []
        self.ask(f"komi {komi:g}")
        self._play(turns)

    def _play(self, turns: Sequence[_setup.Turn]) -> None:
        for color, move in turns:
            self.ask(f"play {color.name.lower()} {move_name(move)}")

    def _exchange(self, command: str) -> tuple[bool, str]:
        if not self._end.alive:
            raise self._error("is closed")
        if os.getpid() != self._owner:
            raise self._error("belongs to the process that started it: use copy.copy(engine)")
        # Any command may change its position.
        self._held, deadline, lines = None, monotonic() + self._timeout, list[str]()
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
        while True:
            # On Windows, Ctrl-C is seen only between two waits.
            with suppress(Empty):
                line = self._lines.get(timeout=min(max(deadline - monotonic(), 0), 0.1))
                break
            if monotonic() > deadline:
                raise self._error(f"did not answer '{command}' in {self._timeout:g} s")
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


def _end(process: Popen[bytes], owner: int) -> None:
    assert process.stdin
    # A forked child leaves its parent's program alone.
    if os.getpid() != owner:
        return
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
