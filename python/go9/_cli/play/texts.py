"""The greeting, and the pages of `help` and `rules`, each of which fits a screen of 80×24."""

from go9._cli.play.commands import COMMANDS, RARE_COMMANDS
from go9._rules import Rules
from go9._score import points_text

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
