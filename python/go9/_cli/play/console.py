"""The keyboard and the screen."""

import io
import sys
import textwrap
from contextlib import suppress

from go9._draw import terminal
from go9._system.text import printable


class Console:
    """Reads and prints lines. It sets no mode of the terminal, so any exit leaves that clean."""

    def __init__(self) -> None:
        self.fancy = terminal.is_fancy(sys.stdout)
        # A script cannot know which questions will come, so only a person is asked any.
        self.interactive = sys.stdin.isatty()
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="surrogateescape")
        if self.interactive and sys.stdout.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  (importing it gives input() line editing)

    def say(self, *sentences: str) -> None:
        """Prints a paragraph, which may hold a user's text."""
        text = printable(" ".join(sentences))
        print(textwrap.fill(text, 79, break_long_words=False, break_on_hyphens=False), flush=True)

    def read(self, prompt: str) -> str:
        """The next line, stripped. At the end of input it raises `EOFError`."""
        # Some programs begin what they pipe with a byte order mark.
        line = input(prompt).lstrip("\ufeff").strip()
        if not self.interactive:
            print(printable(line[:200]))
        return line

    def confirm(self, question: str) -> bool:
        """Whether a person says yes. Without one the answer is no."""
        return self.interactive and is_yes(self.read(f"{printable(question)} [y/N] "))


def is_yes(answer: str) -> bool:
    return answer.lower() in ("y", "ye", "yes")


def is_no(answer: str) -> bool:
    return answer.lower() in ("", "n", "no")
