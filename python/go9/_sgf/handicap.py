"""How many of Black's first stones are a handicap."""

from itertools import takewhile

from go9._color import Color
from go9._core import Board
from go9._record import stones_text
from go9._rules import PASS, POINTS, handicap_compensation
from go9._sgf.rule_sets import RuleSet
from go9._sgf.values import Turns, number, quote


def declared(text: str, start: Board, turns: Turns) -> tuple[int, str | None]:
    """The handicap that `HA` gives and the record bears out, and what is doubtful about it."""
    value = number(text)
    if value is None or value < 0 or value % 1:
        return 0, f"{quote('HA', text)} is not a number of stones: it is ignored"
    stones = int(value)
    black, white = map(stones_text(start).count, "XO")
    if stones <= 1:
        # Servers write HA[1] for a game without komi, in which Black simply moves first.
        return min(black, stones), None
    if white:
        # The setup is a later position of a handicap game.
        return min(stones, POINTS), None
    if black < stones:
        # Freely placed stones may be written as moves, with or without White's passes.
        opening = takewhile(lambda turn: turn[0] is Color.BLACK or turn[1] == PASS, turns)
        black = min(stones, black + sum(move != PASS for _, move in opening))
    if black == stones:
        return stones, None
    found = min(stones, black) if black > 1 else 0
    doubt = f"{quote('HA', text)} does not match the {black} that Black starts with"
    return found, f"{doubt}: the handicap is {found}"


def compensated(text: str, start: Board, turns: Turns, rules: RuleSet) -> tuple[int, str | None]:
    """The stones that each earn White a point by area, and what is doubtful about them."""
    stones, doubt = declared(text or "0", start, turns)
    # Without HA, only black stones with White to move are a handicap.
    symbols = stones_text(start)
    if not text and rules.scoring == "area" and "O" not in symbols and start.to_play is Color.WHITE:
        stones = symbols.count("X")
    points = handicap_compensation("area", stones, rules.free_stones)
    if points and not text:
        doubt = f"there is no HA, but the setup is a handicap: White gets {points} more"
    return points, doubt
