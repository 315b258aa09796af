"""A reviewed game in a window, a move at a time."""

from collections.abc import Sequence
from functools import partial

from go9._cli.play import commands, texts
from go9._cli.play.console import Console, View
from go9._cli.play.screens import LINE_MOVES
from go9._cli.wording import moves_text, side, title
from go9._color import Color
from go9._core import move_name
from go9._draw.graph import draw_lead
from go9._draw.terminal import WIDE, draw_board
from go9._errors import GoError, describe
from go9._game import Game
from go9._rules import PASS
from go9._study.review import MISTAKE, MoveReview, verdict, worst
from go9._system.text import printable

_COMMANDS = {
    "back": "go to the move before, as the left arrow does",
    "next": "go to the move after, as the right arrow does",
    "worst": "go to the next of the worst moves, as the down arrow does",
    "play": "play on from this position",
    "retry": "play on from just before this move",
    "done": "go back to the game as it was",
    "quit": "leave",
}
_HELP = f"Type a move's number, or click its stone, to go to it.\n\n{texts.table(_COMMANDS)}"
_MAX_COMMENT, _MIN_GRAPH = 2000, 20


class Stepper:
    def __init__(self, console: Console, game: Game, found: Sequence[MoveReview]) -> None:
        self._console, self._found, self._game = console, found, game
        self._worst = [one for color in Color for one in worst(found, color)]
        # The number of moves that are on the board.
        self._at = max(self._worst, key=lambda one: one.loss, default=found[-1]).number

    def run(self) -> Game:
        """The game to go on with. To quit is an `EOFError`."""
        self._go_to(self._at)
        while True:
            try:
                if (game := self._obey(self._console.read("Review> "))) is not None:
                    return game
            except GoError as error:
                self._console.say(describe(error))

    def _obey(self, line: str) -> Game | None:
        match line and commands.complete(line, [*_COMMANDS, "help", "exit"]):
            case "":
                self._go_to(self._at)
            case "back":
                self._go_to(self._at - 1)
            case "next":
                self._go_to(self._at + 1)
            case "worst":
                self._go_to(self._worst_beside(1))
            case "play":
                return self._game._after(self._at)
            case "retry":
                return self._game._after(max(self._at - 1, 0))
            case "done":
                return self._game
            case "help":
                self._console.page(_HELP)
            case "quit" | "exit":
                raise EOFError
            case _ if line.isdecimal():
                self._go_to(int(line[:9]))
            case _:
                raise GoError(f"{line[:24]!r} is not a move's number or a command: type help")
        return None

    def _worst_beside(self, direction: int) -> int:
        """The nearest of the worst moves in that direction, going round at the game's ends."""
        numbers, at = [one.number for one in self._worst], self._at
        return min(
            numbers, key=lambda n: (direction * (n - at) - 1) % (len(self._found) + 1), default=at
        )

    def _go_to(self, number: int) -> None:
        self._at = at = min(max(number, 0), len(self._found))
        game, one = self._game._after(at), self._found[at - 1] if at else None
        line = one.line[:LINE_MOVES] if one and one.loss >= MISTAKE else ()
        marks = {"better": {*line[:1]} - {PASS}}
        margins, fancy = [each.margin for each in self._found], self._console.fancy
        graph = partial(draw_lead, margins, fancy=fancy, cursor=at - 1)
        comment = " ".join(game.comments.get(at, "")[:_MAX_COMMENT].split())
        numbers = {move: number for number, move in enumerate(game.moves, 1)}
        earlier = str(self._worst_beside(-1))
        view = View(
            title(game),
            partial(draw_board, game.board, last=game._last_move, line=line, marks=marks),
            figure=lambda width: graph(width=width, rows=1) if _MIN_GRAPH <= width < WIDE else "",
            beside=lambda width: graph(width=width, rows=4),
            notes=[comment and f"Comment: {printable(comment)}", *map(_summary, self._worst)],
            buttons=list(_COMMANDS),
            click=lambda point: str(numbers.get(point, at)),
            arrows={"left": "back", "right": "next", "up": earlier, "down": "worst"},
        )
        self._console.show(view, verdict(one) if one else "The start of the game.")
        if line:
            self._console.say(f"The better line is {moves_text(line)}.")


def _summary(one: MoveReview) -> str:
    move = f"Move {one.number}, {side(one.color)}'s {move_name(one.move)}"
    return f"{move}, loses {one.loss:.1f}. Better: {moves_text(one.line[:LINE_MOVES])}"
