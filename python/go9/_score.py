"""The count of a position."""

from collections.abc import Iterable

from go9 import _checks, _core
from go9._color import Color
from go9._core import Board
from go9._rules import Move, Rules
from go9._system import pickles


def points_text(points: float) -> str:
    """`3.5` or `18`: exact, and without a needless decimal point."""
    return f"{points:.2f}".rstrip("0").rstrip(".")


def winner_by(margin: float) -> Color | None:
    return None if margin == 0 else Color.BLACK if margin > 0 else Color.WHITE


def result_text(margin: float) -> str:
    """`W+6.5`, or `0` for a draw."""
    return f"{'B' if margin > 0 else 'W'}+{points_text(abs(margin))}" if margin else "0"


class Score:
    """A count, as `Game.score` gives it.

    >>> score = go9.Game.from_sgf("(;SZ[9];B[cg];W[gc])").score(dead=["G7"])
    >>> len(score.territory(go9.Color.BLACK)), score.prisoners(go9.Color.BLACK)
    (80, 1)
    >>> score.black, score.white, score.margin, str(score)
    (81.0, 6.5, 74.5, 'B+74.5')
    """

    __module__ = "go9"
    __slots__ = ("_dead", "_prisoners", "_territory", "_totals")

    def __init__(self, board: Board, rules: Rules, dead: Iterable[Move] | None) -> None:
        if dead is not None:
            if isinstance(dead, str | bytes) or not isinstance(dead, Iterable):
                raise TypeError(f"dead must be a list of points, not {type(dead).__name__}")
            dead = list({_core.parse_move(point) for point in dead})
        self._dead, territories, living, prisoners = _core.count(board, rules, dead)
        self._territory = {Color.BLACK: territories[0], Color.WHITE: territories[1]}
        self._prisoners = {Color.BLACK: prisoners[0], Color.WHITE: prisoners[1]}
        black, white = living if rules.scoring == "area" else prisoners
        self._totals = float(len(territories[0]) + black), len(territories[1]) + white + rules.komi

    @property
    def black(self) -> float:
        """Black's total."""
        return self._totals[0]

    @property
    def white(self) -> float:
        """White's total, komi included."""
        return self._totals[1]

    @property
    def margin(self) -> float:
        """Black's total less White's."""
        return self.black - self.white

    @property
    def winner(self) -> Color | None:
        """The side with more points, or `None` for a draw."""
        return winner_by(self.margin)

    @property
    def dead(self) -> frozenset[int]:
        """The points of the dead stones."""
        return self._dead

    def territory(self, color: Color) -> frozenset[int]:
        """The points that `color` encloses, those under dead stones included."""
        return self._territory[_checks.color(color)]

    def prisoners(self, color: Color) -> int:
        """The stones that `color` captured in play, and the opponent's dead ones."""
        return self._prisoners[_checks.color(color)]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Score):
            return NotImplemented
        return self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash((self._totals, self._dead))

    def __getstate__(self) -> tuple[object, ...]:
        return (1, self._dead, self._prisoners, self._territory, self._totals)

    def __setstate__(self, state: object) -> None:
        self._dead, self._prisoners, self._territory, self._totals = pickles.fields("Score", state)

    def __str__(self) -> str:
        return result_text(self.margin)

    def __repr__(self) -> str:
        return f"<go9.Score {self}: {points_text(self.black)} to {points_text(self.white)}>"
