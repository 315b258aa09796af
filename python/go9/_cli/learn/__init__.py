"""`go9 learn`: the lessons of `lessons.toml`, on the game's own board."""

import argparse
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files

from go9 import _checks
from go9._cli import options
from go9._cli.play import commands
from go9._cli.play.console import Console, View, console_for, read_any_bytes
from go9._cli.progress import stopping_once
from go9._color import Color
from go9._core import Board, move_name, parse_move
from go9._draw.terminal import draw_board, draw_sum
from go9._errors import GoError, describe
from go9._game import Game
from go9._study.shapes import in_atari

_COMMANDS = ["pass", "hint", "back", "next", "quit"]
_HELP = "Play a point such as E5, or type pass, hint, back, next, quit or a lesson's number."
_END = "That was the last lesson. For a first game, run: go9 --handicap 4"


@dataclass(frozen=True)
class Step:
    """A task for Black."""

    ask: str
    # Every right answer, and why it is right.
    right: str
    praise: str
    # Why any other is wrong, and why some in particular are. `{}` is the answer.
    wrong: str
    mistakes: dict[str, str] = field(default_factory=dict)
    # White answers with the first of these that is legal.
    replies: str = ""
    # The answer points at a stone, and plays none.
    points: bool = False


@dataclass(frozen=True)
class Lesson:
    title: str
    board: str
    steps: list[Step]
    # White's move before the first task.
    after: str | None = None
    # Whether the count is shown once it is solved.
    counts: bool = False

    def start(self) -> Game:
        first = Color.WHITE if self.after else Color.BLACK
        game = Game(start=Board.from_diagram(self.board, to_play=first))
        if self.after:
            game.play(self.after)
        return game


def lessons() -> list[Lesson]:
    found = tomllib.loads(files(__name__).joinpath("lessons.toml").read_text(encoding="utf-8"))
    return [
        Lesson(**one | {"steps": [Step(**s) for s in one["steps"]]}) for one in found["lessons"]
    ]


def answer(game: Game, step: Step, move: int) -> None:
    """Plays a right answer and White's reply. A wrong one raises the reason."""
    name = move_name(move)
    if name not in step.right.split():
        if not step.points and name not in step.mistakes:
            game.copy().play(move)
        raise GoError(step.mistakes.get(name, step.wrong).format(name.replace("pass", "A pass")))
    if not step.points:
        game.play(move)
    if reply := next(filter(game.is_legal, step.replies.split()), None):
        game.play(reply)


def add_options(parser: argparse.ArgumentParser) -> None:
    text = "the lesson to begin with (default 1)"
    parser.add_argument("lesson", nargs="?", type=options.whole_number, default=1, help=text)
    parser.add_argument("--plain", action="store_true", help="print lines in place of a screen")


def run(args: argparse.Namespace) -> int:
    course = lessons()
    number = _checks.integer("the lesson", args.lesson, 1, len(course))
    read_any_bytes()
    console = console_for(args.plain)
    with stopping_once(), suppress(EOFError), console.opened():
        while number <= len(course):
            title = f"Lesson {number} of {len(course)}: {course[number - 1].title}"
            number = max(_teach(console, title, course[number - 1], number, len(course)), 1)
    print(_END if number > len(course) else f"To go on from here: go9 learn {number}")
    return 0


def _teach(console: Console, title: str, lesson: Lesson, number: int, last: int) -> int:
    """Returns the number of the lesson to go on with."""
    game, steps, news = lesson.start(), [*lesson.steps], ""
    while True:
        console.show(_view(console, title, lesson, game, steps), news)
        line = console.read("Black> " if steps else "Press Enter to go on> ")
        try:
            match line and (commands.complete(line, [*_COMMANDS, "help", "exit"]) or line):
                case "quit" | "exit":
                    raise EOFError
                case "back":
                    return number - 1
                case "next":
                    return number + 1
                case _ if line.isdecimal():
                    return min(int(line[:9]), last)
                case _ if not steps:
                    return number + 1
                case "" | "help":
                    news = _HELP
                case "hint":
                    news = f"Try {steps[0].right.split()[0]}."
                case typed:
                    answer(game, steps[0], parse_move(typed))
                    news = steps.pop(0).praise
        except GoError as error:
            news = describe(error)


def _view(console: Console, title: str, lesson: Lesson, game: Game, steps: list[Step]) -> View:
    board, score = game.board, game.score() if lesson.counts and not steps else None
    flags = {point for color in Color for point in in_atari(board, color)}
    drawn = partial(draw_board, board, last=game._last_move, score=score, atari=flags)
    notes = [title] * (not console.is_window) + [step.ask for step in steps[:1]]
    view = View(title, drawn, notes=notes, buttons=_COMMANDS if steps else _COMMANDS[2:])
    view.arrows, view.steps = {"left": "back", "right": "next"}, not steps
    if score:
        view.figure = lambda width: draw_sum(board, score, game.rules, width=width)
    return view
