"""The keyboard and the screen, a line at a time."""

import io
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from go9._core import move_name
from go9._draw import terminal
from go9._system.text import printable

YES_OR_NO = ("yes", "no")


@dataclass
class View:
    """A position as it is to be shown. A `Window` uses all of this, and a `Console` the text."""

    title: str
    # `draw_board`, with all that does not depend on the terminal filled in.
    board: Callable[..., str]
    # A table or a graph for a width in columns, and then paragraphs.
    figure: Callable[[int], str] = lambda _: ""
    notes: list[str] = field(default_factory=list)
    # What takes the legend's place, for a width in columns and half of a height in lines.
    beside: Callable[[int, int], str | None] = lambda *_: None
    # The lines that a button, a click on a point and Shift with an arrow key stand for.
    buttons: Sequence[str] = ()
    click: Callable[[int], str] = move_name
    arrows: Mapping[str, str] = field(default_factory=dict)
    # Whether the arrow keys do that without Shift too, and move no cursor.
    steps: bool = False


class Console:
    """Reads and prints lines. It sets no mode of the terminal, so any exit leaves that clean."""

    is_window = False

    def __init__(self) -> None:
        self.fancy = terminal.is_fancy(sys.stdout)
        # A script cannot know which questions will come, so only a person is asked any.
        self.interactive = sys.stdin.isatty()
        if self.interactive and sys.stdout.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  (importing it gives input() line editing)

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Leaves the last prompt's line, if the input ends there."""
        try:
            yield
        except (EOFError, KeyboardInterrupt):
            print()
            raise

    def show(self, view: View, *news: str) -> None:
        print(f"\n{view.board(fancy=self.fancy, line=())}\n")
        if figure := view.figure(79):
            print(figure)
        for paragraph in filter(None, [" ".join(news), *view.notes]):
            self.say(paragraph)

    def page(self, text: str) -> None:
        """Shows go9's own text as it is laid out."""
        print(text)

    def say(self, *sentences: str) -> None:
        """Prints a paragraph, which may hold a user's text."""
        text = printable(" ".join(sentences))
        print(textwrap.fill(text, 79, break_long_words=False, break_on_hyphens=False), flush=True)

    def wait(self, reason: str) -> None:
        """Tells a person why there is no prompt."""
        if self.interactive:
            self.say(reason)

    def read(self, prompt: str, answers: Sequence[str] = ()) -> str:
        """The next line, stripped, or `EOFError`. A question has `answers` to offer."""
        line = input(prompt).strip()
        if not self.interactive:
            print(printable(line[:200]))
        return line

    def confirm(self, question: str) -> bool:
        """Whether a person says yes. Without one the answer is no."""
        return self.interactive and is_yes(self.read(f"{printable(question)} [y/N] ", YES_OR_NO))


def read_any_bytes() -> None:
    """To be called before the first line is read."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        encoding = None if sys.stdin.isatty() else "utf-8-sig"
        sys.stdin.reconfigure(encoding=encoding, errors="surrogateescape")


def console_for(plain: bool) -> Console:
    """A window, if there is a terminal for it."""
    if plain or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return Console()
    import rich.console

    from go9._cli.play.window import Window

    return Console() if rich.console.Console().is_dumb_terminal else Window()


def is_yes(answer: str) -> bool:
    return answer.lower() in ("y", "ye", "yes")


def is_no(answer: str) -> bool:
    return answer.lower() in ("", "n", "no")
