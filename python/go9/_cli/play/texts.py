"""The greeting, and the pages of `help`, `rules` and `review`. Each fits a screen of 80×24."""

from collections.abc import Sequence

from go9._cli.play.commands import COMMANDS, RARE_COMMANDS
from go9._cli.wording import moves_text, side
from go9._color import Color
from go9._core import move_name
from go9._draw.graph import draw_lead
from go9._game import Game
from go9._rules import Rules
from go9._score import points_text
from go9._study.review import MoveReview, worst
from go9._system.text import counted

TO_TYPE = "Type a move such as E5, help for the commands, or rules to learn Go."
TO_POINT = "Click a point, use the arrows and Enter, or type E5. Type rules to learn Go."


def help_page(can_point: bool) -> str:
    pointing = "Or click a point, or use the arrow keys and Enter.\n" * can_point
    return f"""\
To play a stone, type its column and row, such as E5 or e 5.
{pointing}
{table(COMMANDS | RARE_COMMANDS)}

The beginning of a command is enough: p, u, hi. Enter alone shows the board."""


def table(commands: dict[str, str]) -> str:
    return "\n".join(f"  {name:<10}{meaning}" for name, meaning in commands.items())


def rules_page(rules: Rules) -> str:
    """The rules as this game counts them."""
    by_area = rules.scoring == "area"
    second = "each of your living stones" if by_area else "each prisoner"
    dead = (
        "Stones trapped with no way to live are dead: they come off as prisoners."
        if rules.remove_dead
        else "Every stone on the board counts as alive: capture trapped ones first."
    )
    inside = "gains nothing" if by_area else "costs you a point"
    return f"""\
PLAYING   Surround more of the board than your opponent does.
  Black begins. In turn, put a stone where two lines meet, or pass.
  Stones joined along the lines are a group, and the empty points beside it
  are its liberties. Fill a group's last liberty and you take it prisoner.
  Suicide: your move may not leave your own group without a liberty.
  Ko: you may not retake a single stone at once if that repeats the board.
COUNTING  Two passes in a row end the game.
  {dead}
  Empty points that only your stones surround are your territory.
  You get a point for each of those, and one for {second}.
  White adds {points_text(rules.komi)} points, the komi, for moving second.
ADVICE
  Start near the corners, then the sides: the edge is a wall for free.
  Keep your stones connected, since a group shares all its liberties.
  A group with two separate eyes (holes inside it) can never be captured.
  A stone inside your own territory {inside}.
  Close your borders, and pass when no move gains anything.
  Count before you start a fight, and play safe when you are ahead.

Press Enter to see the board."""


def review_page(game: Game, found: Sequence[MoveReview], fancy: bool) -> str:
    """The graph of the lead, and each side's worst moves."""
    if not found:
        return "The game has no move to review."
    lines = [f"The lead over {counted(len(found), 'move')} ({game.result or 'not over'}):"]
    lines.append(draw_lead([one.margin for one in found], width=79, rows=4, fancy=fancy))
    for color in Color:
        mistakes, name = worst(found, color), side(color)
        lines += ["", f"{name}'s worst moves:" if mistakes else f"{name} made no clear mistake."]
        for one in mistakes:
            played = f"Move {one.number}, {move_name(one.move)}, loses {one.loss:.1f} points."
            lines.append(f"  {played} Better is {move_name(one.best)}: {moves_text(one.line)}")
    return "\n".join(lines)
