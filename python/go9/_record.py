"""A game as plain data: what every stored form holds."""

from collections.abc import Mapping, Sequence
from typing import Final, Literal, NamedTuple

from go9._color import Color
from go9._core import Board
from go9._errors import GoError
from go9._rules import Rules


class Outcome(NamedTuple):
    """How a game ended. Where it was counted, the `Score` names the winner."""

    reason: Literal["count", "resignation", "forfeit", "time", "unknown"]
    winner: Color | None = None

    def __str__(self) -> str:
        """As files hold it: `count`, or such as `B+R`, or `B+` for a win of an unknown kind."""
        way = "" if self.reason == "unknown" else self.reason[0].upper()
        return f"{self.winner.name[0]}+{way}" if self.winner else self.reason

    @staticmethod
    def parse(text: str | None) -> "Outcome | None":
        for outcome in OUTCOMES:
            if text == (outcome and str(outcome)):
                return outcome
        raise GoError(f"{text!r:.24} is not an ending that go9 knows")


COUNTED = Outcome("count")
_WAYS: Final = ("resignation", "forfeit", "time", "unknown")
# None is a game that goes on. Pickles hold indices into this, so a new outcome goes last.
OUTCOMES = (None, COUNTED, *(Outcome(way, winner) for way in _WAYS for winner in Color))


class Original(NamedTuple):
    """The SGF that a game was read from."""

    text: bytes
    # How many of its moves have never been taken back.
    moves: int


class Record(NamedTuple):
    """Play may go on after two passes, and a counted game need not end with them."""

    rules: Rules
    start: Board
    # As `History.packed` gives them, or with their colours.
    turns: bytes | Sequence[tuple[Color, int]]
    outcome: Outcome | None
    # The verdict on the last position, or None to leave it to the rules.
    dead: frozenset[int] | None
    info: dict[str, str]
    # By the number of moves played.
    comments: Mapping[int, str] = {}
    original: Original | None = None
