"""The greeting, and the pages of `help`, `rules` and `review`. Each fits a screen of 80×24."""

import textwrap
from collections.abc import Sequence

from go9._cli.play.commands import COMMANDS, RARE_COMMANDS, STUDY_COMMANDS
from go9._cli.play.seats import Seats
from go9._cli.wording import moves_text, side
from go9._color import Color
from go9._core import move_name
from go9._draw.graph import draw_lead
from go9._game import Game
from go9._players.levels import LEVELS
from go9._score import points_text
from go9._study import shapes
from go9._study.review import MISTAKE, MoveReview, worst
from go9._system.text import counted

# A win by this many points was no luck.
_CLEAR = 15
_MOST_STONES = 9

TO_TYPE = "Type a move such as E5, help for the commands, or rules to learn Go."
TO_POINT = "Click a point, use the arrows and Enter, or type E5. Type rules to learn Go."


def help_page(can_point: bool) -> str:
    listed, implied = {**COMMANDS, **RARE_COMMANDS, **STUDY_COMMANDS}, ("exit", "help", "alive")
    table = [f"  {name:<10}{text}" for name, text in listed.items() if name not in implied]
    pointing = ", click, or use the arrows and Enter" * can_point
    first = f"To play a stone, type a point such as E5{pointing}."
    last = "The beginning of a command is enough: p, u, hi. Enter alone shows the board."
    return "\n".join([first, *table, last])


def rules_page(game: Game) -> str:
    """The rules as this game counts them."""
    rules = game.rules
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
  {side(game.start.to_play)} begins. In turn, put a stone where two lines meet, or pass.
  Stones joined along the lines are a group, which lives or dies as one.
  Its liberties are the empty points beside it: fill all to take it prisoner.
  Suicide: your move may not leave your own group without a liberty.
  Ko: you may not retake a single stone at once if that repeats the board.
COUNTING  Two passes in a row end the game.
  {dead}
  Empty points that only your stones surround are your territory.
  You get a point for each of those, and one for {second}.
  White adds {points_text(rules.komi)} points, the komi, to make up for Black's start.
ADVICE
  Start near the corners, then the sides: the edge is a wall for free.
  Keep your stones connected, since a group shares all its liberties.
  A group with two separate eyes (holes inside it) can never be captured.
  A stone inside your own territory {inside}.
  Close your borders, and pass when no move gains anything.
  Count before you start a fight, and play safe when you are ahead.

Press Enter to see the board. To try all this out, run: go9 learn"""


def review_page(game: Game, found: Sequence[MoveReview], fancy: bool) -> str:
    """The graph of the lead, and each side's worst moves."""
    if not found:
        return "The game has no move to review."
    lines = [f"The margin over {counted(len(found), 'move')} ({game.result or 'not over'}):"]
    lines.append(draw_lead([one.margin for one in found], width=79, rows=4, fancy=fancy))
    listed = mistakes(game, found)
    for color in _reviewed(game):
        own, name = [one for one in listed if one.color is color], side(color)
        other = "other " * any(one.color is color and one.loss >= MISTAKE for one in found)
        lines += ["", f"{name}'s worst moves:" if own else f"{name} made no {other}clear mistake."]
        for one in own:
            played = f"Move {one.number}, {move_name(one.move)}, loses {one.loss:.1f} points."
            lines.append(f"  {played} Better is {move_name(one.best)}: {moves_text(one.line)}")
            lines += textwrap.wrap(
                one.reason, 79, initial_indent=" " * 4, subsequent_indent=" " * 4
            )
    return "\n".join(lines)


def _reviewed(game: Game) -> list[Color]:
    computer = Seats.of(game).computer if Seats.played(game) else None
    return [color for color in Color if color is not computer]


def mistakes(game: Game, found: Sequence[MoveReview]) -> list[MoveReview]:
    """The worst of those that people made."""
    return worst(found, _reviewed(game))


def try_verdict(tried: MoveReview, puzzle: MoveReview) -> str:
    """It gives the answer away only once it is found."""
    if tried.move == puzzle.best:
        return f"Right! {puzzle.reason}".rstrip()
    if tried.loss < MISTAKE:
        return f"Good! That is about as good as {move_name(puzzle.best)}."
    better = "Better, but it still" if tried.loss < puzzle.loss - MISTAKE else "No: it"
    return f"{better} loses {tried.loss:.1f} points. Type retry to try again, or done to see why."


def next_challenge(game: Game, seats: Seats) -> list[str]:
    """After a clear result against a level, an opponent that is one step nearer."""
    if seats.computer is None or seats.player or game.winner is None:
        return []
    if game._margin is not None and abs(game._margin) < _CLEAR:
        return []
    level, has_won = seats.level, game.winner is not seats.computer
    # The person's stones, or below zero the computer's.
    stones = min(len(shapes.stones(game.start, Color.BLACK)), _MOST_STONES) * -seats.computer
    # A single stone is no handicap to speak of.
    steps = [n for n in range(-_MOST_STONES, _MOST_STONES + 1) if abs(n) != 1]
    easier = min((n for n in steps if n > stones), default=stones)
    harder = max((n for n in steps if n < stones), default=stones)
    if has_won:
        level, stones = (
            (level + 1, stones) if stones <= 0 and level + 1 in LEVELS else (level, harder)
        )
    else:
        level, stones = (
            (level - 1, stones) if stones >= 0 and level - 1 in LEVELS else (level, easier)
        )
    options = f" --handicap {abs(stones)}" * bool(stones) + " --color white" * (stones < 0)
    return [f"For {'a harder' if has_won else 'an easier'} game: go9 --level {level}{options}"]
