"""One screen that is drawn in place, where a click or a key stands for a typed line."""

import _thread
import os
import shutil
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread

from prompt_toolkit import Application, layout
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.widgets import TextArea

from go9._cli.play.console import Console, View
from go9._cli.play.frame import Frame
from go9._system.text import printable

_ARROWS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}


class Window(Console):
    """The screen has a thread of its own, so that it stays alive while the game searches."""

    is_window = True

    def __init__(self) -> None:
        super().__init__()
        self._frame, self._prompt, self._is_busy = Frame(self.fancy, self._click), "", False
        # None is the end of input.
        self._lines = SimpleQueue[str | None]()
        self._input = TextArea(
            height=1, prompt=lambda: self._prompt, accept_handler=self._enter, multiline=False
        )
        self._app = Application[None](
            layout.Layout(layout.HSplit([layout.Window(self._frame), self._input])),
            key_bindings=self._keys(),
            full_screen=True,
            mouse_support=True,
            # Only the main thread would be told of a resize.
            terminal_size_polling_interval=0.1,
        )

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Takes the terminal, and gives it back with the last board in view."""
        thread = Thread(target=self._run, args=[is_up := Event()], daemon=True)
        thread.start()
        try:
            is_up.wait()
            yield
        finally:
            is_up.wait()
            if loop := self._app.loop:
                loop.call_soon_threadsafe(self._app.exit)
            thread.join()
            print(self._frame.view.title)
            print(self._frame.board(shutil.get_terminal_size().columns))

    def _run(self, is_up: Event) -> None:
        try:
            with suppress(EOFError, OSError):
                self._app.run(pre_run=is_up.set)
        finally:
            is_up.set()
            self._lines.put(None)

    def show(self, view: View, *news: str) -> None:
        """The news of a whole turn stay in view together."""
        self._frame.view = view
        self._frame.news.append(printable(" ".join(news)))
        self.page("")

    def page(self, text: str) -> None:
        self._frame.page, self._frame.top = text, 0

    def say(self, *sentences: str) -> None:
        self.show(self._frame.view, *sentences)

    def wait(self, reason: str) -> None:
        self._prompt, self._is_busy = f"{reason} ", True
        self._app.invalidate()

    def read(self, prompt: str, answers: Sequence[str] = ()) -> str:
        self._prompt, self._frame.answers, self._is_busy = prompt, answers, False
        self._app.invalidate()
        if (line := self._lines.get()) is None:
            raise EOFError
        self._frame.news, self._frame.answers = [], ()
        return line.strip()

    def _keys(self) -> KeyBindings:
        keys, is_blank = KeyBindings(), Condition(lambda: not self._input.text)
        for arrow in _ARROWS:
            keys.add(arrow, filter=is_blank)(partial(self._press_arrow, arrow))
            keys.add(f"s-{arrow}", filter=is_blank)(partial(self._step, arrow))
        keys.add("pageup")(lambda _: self._frame.scroll(pages=-1))
        keys.add("pagedown")(lambda _: self._frame.scroll(pages=1))
        keys.add("c-c")(lambda _: self._interrupt())
        keys.add("c-d", filter=is_blank)(lambda _: self._lines.put(None))
        keys.add("c-z")(lambda _: run_in_terminal(_suspend))
        return keys

    def _enter(self, typed: Buffer) -> bool:
        frame = self._frame
        if frame.has_cursor and not (typed.text or frame.answers):
            self._click(frame.view.click(frame.cursor))
        else:
            frame.wants_cursor = False
            # Pasted text may be several lines.
            for line in typed.text.splitlines() or [""]:
                self._lines.put(line)
        return False

    def _press_arrow(self, arrow: str, _: object) -> None:
        frame, (down, right) = self._frame, _ARROWS[arrow]
        if frame.page:
            frame.scroll(lines=down)
        elif frame.view.steps:
            self._step(arrow, _)
        else:
            row, column = divmod(frame.cursor, 9)
            frame.cursor = 9 * min(max(row + down, 0), 8) + min(max(column + right, 0), 8)
            frame.wants_cursor = True

    def _step(self, arrow: str, _: object) -> None:
        if line := self._frame.view.arrows.get(arrow):
            self._lines.put(line)

    def _click(self, line: str) -> None:
        """While the computer thinks, the board that was pointed at is about to change."""
        if not self._is_busy:
            self._lines.put(line)

    def _interrupt(self) -> None:
        """Does what the terminal would, had the screen not taken its keys."""
        if sys.platform == "win32":
            _thread.interrupt_main()
            self._lines.put("")
        else:
            os.kill(os.getpid(), signal.SIGINT)


def _suspend() -> None:
    """Stops the job, and this thread before it can take the terminal again."""
    if sys.platform != "win32":
        # Continuing the job discards this thread's own signal, if the job's came first.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTSTP])
        signal.raise_signal(signal.SIGTSTP)
        os.killpg(0, signal.SIGTSTP)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTSTP])
