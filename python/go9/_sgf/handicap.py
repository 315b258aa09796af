"""How many of Black's first stones are a handicap."""

from typing import NamedTuple

from go9._color import Color
from go9._rules import OUT_OF_TURN, PASS, POINTS
from go9._sgf.values import number, quote


class Opening(NamedTuple):
    """How a game begins."""

    black: int
    white: int
    to_play: Color
    # Freely placed stones may be written as moves, with or without White's passes. This has how
    # many moves had been played with each of Black's stones before White's first.
    placed: tuple[int, ...]

    @staticmethod
    def of(stones: str, to_play: Color, packed: bytes) -> "Opening":
        placed, is_black = [], to_play is Color.BLACK
        for moves, turn in enumerate(packed[: 2 * POINTS], 1):
            is_black ^= turn >= OUT_OF_TURN
            if turn % OUT_OF_TURN != PASS:
                if not is_black:
                    break
                placed.append(moves)
            is_black = not is_black
        return Opening(stones.count("X"), stones.count("O"), to_play, tuple(placed))

    def declared(self, text: str) -> tuple[int, str | None]:
        """The handicap that `HA` gives and the record bears out, and what is doubtful about it."""
        value = number(text or "0")
        if value is None or value < 0 or value % 1:
            return 0, f"{quote('HA', text)} is not a number of stones: it is ignored"
        stones, black = int(value), self.black
        if stones <= 1:
            # Servers write HA[1] for a game without komi, in which Black simply moves first.
            return min(black, stones), None
        if self.white:
            # The setup is a later position of a handicap game.
            return min(stones, POINTS), None
        if black < stones:
            black = min(stones, black + len(self.placed))
        if black == stones:
            return stones, None
        found = min(stones, black) if black > 1 else 0
        doubt = f"{quote('HA', text)} does not match the {black} that Black starts with"
        return found, f"{doubt}: the handicap is {found}"

    def placing(self, text: str) -> int:
        """How many of the first moves only place the handicap that `HA` gives."""
        missing = self.declared(text)[0] - self.black
        return self.placed[missing - 1] if missing > 0 and not self.white else 0

    @property
    def implied(self) -> int:
        """Without `HA`, only black stones with White to move are a handicap."""
        return self.black if self.to_play is Color.WHITE and not self.white else 0
