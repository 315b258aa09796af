"""What a window shows above its prompt, and what a click there means."""

import re
import textwrap
from collections.abc import Callable, Sequence

import rich.console
import rich.text
from prompt_toolkit.formatted_text import (
    ANSI,
    StyleAndTextTuples,
    fragment_list_len,
    to_formatted_text,
)
from prompt_toolkit.layout import UIContent, UIControl
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from go9._cli.play.console import View
from go9._draw.terminal import WIDE, board_size, point_at

_WHEEL = {MouseEventType.SCROLL_UP: -1, MouseEventType.SCROLL_DOWN: 1}
# With fewer lines, the text needs the one that repeats the columns' letters.
_TALL = 22
# Longer lines are hard to read.
_LONGEST = 100
# The columns beside a larger board, and the lines above and below it.
_BESIDE, _AROUND = WIDE - board_size(1)[0], 12
_MORE, _BACK = "more", "back to the board"


class Frame(UIControl):
    """A title, the board, buttons, and text that scrolls."""

    def __init__(self, fancy: bool, on_click: Callable[[str], None]) -> None:
        self.view = View("", lambda **_: "")
        self.news: list[str] = []
        # A page hides the board, and a question's answers hide the buttons.
        self.page = ""
        self.answers: Sequence[str] = ()
        # The cursor is for those who play by the arrow keys.
        self.cursor, self.wants_cursor = 40, True
        # The first line of the text that is in view, and how many are.
        self.top = self._room = 0
        self._scale = 1
        self._fancy, self._on_click, self._rich = fancy, on_click, rich.console.Console()
        self._lines: list[StyleAndTextTuples] = []

    @property
    def has_cursor(self) -> bool:
        return self.wants_cursor and not (self.page or self.view.steps)

    def scroll(self, *, lines: int = 0, pages: int = 0) -> None:
        self.top += lines + pages * self._room

    def board(self, width: int, cursor: int | None = None, scale: int = 1) -> str:
        beside = self.view.beside(width - board_size(scale)[0], 4 * scale) if width >= WIDE else ""
        return self.view.board(fancy=self._fancy, cursor=cursor, beside=beside, scale=scale)

    def create_content(self, width: int, height: int) -> UIContent:
        lines: list[StyleAndTextTuples] = [[("bold", self.view.title)]]
        if not self.page:
            cursor = self.cursor if self.has_cursor else None
            self._scale = _scale_for(width, height)
            rows = self.board(width, cursor, self._scale).splitlines()
            rows = rows if height >= _TALL else rows[:-1]
            lines += [to_formatted_text(ANSI(row)) for row in rows]
        lines += _buttons([_BACK] if self.page else self.answers or self.view.buttons, width)
        text, self._room = self._text(min(width, _LONGEST)), max(height - len(lines) - 1, 1)
        text = [""] * (len(text) < self._room and height >= _TALL) + text
        # The last line in view is for the button `more`, or for the last line of the text.
        self.top = max(min(self.top, len(text) - self._room - 1), 0)
        lines += [[("", line)] for line in text[self.top :]]
        if len(lines) > height:
            lines[height - 1 :] = [[*_buttons([_MORE], width)[0], ("", "or Page Down")]]
        # A click below the last line counts as one on it, so that line is empty.
        self._lines = lines = [*lines, []]
        return UIContent(lines.__getitem__, len(lines), show_cursor=False)

    def _text(self, width: int) -> list[str]:
        if self.page:
            return [row for line in self.page.splitlines() for row in _hanging(line, width)]
        parts = [*self.news, self.view.figure(width), *self.view.notes]
        text = rich.text.Text("\n".join(filter(None, parts)))
        return [line.plain for line in text.wrap(self._rich, width)]

    def mouse_handler(self, event: MouseEvent) -> None:
        self.scroll(lines=_WHEEL.get(event.event_type, 0))
        if (event.event_type, event.button) != (MouseEventType.MOUSE_DOWN, MouseButton.LEFT):
            return
        (x, y), self.wants_cursor = event.position, False
        cells = [(style, text.strip()) for style, text, *_ in self._lines[y] for _ in text]
        style, label = cells[x] if x < len(cells) else ("", "")
        if style == "reverse" and label == _MORE:
            self.scroll(pages=1)
        elif style == "reverse":
            self._on_click("" if label == _BACK else label)
        elif not self.page and (point := point_at(x, y - 1, self._scale)) is not None:
            self.cursor = point
            self._on_click(self.view.click(point))


def _hanging(line: str, width: int) -> list[str]:
    """A line of a page. What does not fit goes on under its second column, or else further in."""
    column = re.match(r" *\S+  +", line)
    indent = min(column.end() if column else 4 * line.startswith(" "), width // 3)
    return textwrap.wrap(line, max(width, 1), subsequent_indent=" " * indent) or [""]


def _scale_for(width: int, height: int) -> int:
    for scale in (3, 2):
        columns, lines = board_size(scale)
        if columns + _BESIDE <= width and lines + _AROUND <= height:
            return scale
    return 1


def _buttons(labels: Sequence[str], width: int) -> list[StyleAndTextTuples]:
    """In as many rows as they need."""
    padding = " " * (width >= WIDE)
    rows: list[StyleAndTextTuples] = [[]]
    for text in (padding + label + padding for label in labels):
        if rows[-1] and fragment_list_len(rows[-1]) + len(text) > width:
            rows.append([])
        rows[-1] += [("reverse", text), ("", " ")]
    return rows
