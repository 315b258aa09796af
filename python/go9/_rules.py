"""Moves, and the options of the rules."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Final, Literal, SupportsIndex

from go9 import _checks
from go9._errors import GoError
from go9._system import pickles

Move = SupportsIndex | str

POINTS: Final = 81
PASS: Final = 81
# In packed turns, which have a byte each, this is added to a move that was played out of turn.
OUT_OF_TURN: Final = 128
MAX_MOVES: Final = 400
MAX_KOMI = 1000


@dataclass(frozen=True, kw_only=True)
class Rules:
    """How a game is counted, and its ko rule.

    `komi` is a multiple of 0.25 within ±1000. `scoring` is `"territory"` (territory and prisoners)
    or `"area"` (living stones and territory). Without `remove_dead` every stone counts as alive.
    Without `seki_territory`, territory scoring gives the eyes of a group in seki to nobody.
    `ko` is `"simple"`, or a superko: `"positional"` forbids a stone that brings back any earlier
    board, and `"situational"` one that does so with the same side to move.

    >>> rules = go9.Rules(komi=7, scoring="area")
    >>> go9.Game(rules=rules, start=go9.Board.handicap(2)).score()
    <go9.Score B+74: 81 to 7>
    """

    __module__ = "go9"

    # Pickles hold these by position, so a new option goes last.
    komi: float = 6.5
    scoring: Literal["territory", "area"] = "territory"
    remove_dead: bool = True
    seki_territory: bool = True
    ko: Literal["simple", "positional", "situational"] = "simple"

    def __post_init__(self) -> None:
        komi = _checks.number("komi", self.komi)
        if not -MAX_KOMI <= komi <= MAX_KOMI or float(komi) % 0.25:
            found = "" if abs(komi) > 1e30 else f", not {komi}"
            raise GoError(f"komi must be a multiple of 0.25 within ±{MAX_KOMI}{found}")
        # Adding zero turns -0.0 into 0.0.
        object.__setattr__(self, "komi", float(komi) + 0.0)
        if _checks.instance("scoring", self.scoring, str) not in ("territory", "area"):
            raise GoError(f"scoring must be 'territory' or 'area', not {self.scoring[:24]!r}")
        if _checks.instance("ko", self.ko, str) not in ("simple", "positional", "situational"):
            found = repr(self.ko[:24])
            raise GoError(f"ko must be 'simple', 'positional' or 'situational', not {found}")
        for name in ("remove_dead", "seki_territory"):
            object.__setattr__(self, name, _checks.flag(name, getattr(self, name)))

    def __getstate__(self) -> tuple[object, ...]:
        return (1, *(getattr(self, name) for name in FIELDS))

    def __setstate__(self, state: object) -> None:
        stored = dict(zip(FIELDS, pickles.fields("Rules", state), strict=False))
        vars(self).update(vars(from_fields(stored)))


DEFAULT_RULES = Rules()
FIELDS = tuple(field.name for field in fields(Rules))


def from_fields(stored: Mapping[str, Any]) -> Rules:
    """The rules among a file's fields, where a missing one means its default."""
    return Rules(**{name: stored[name] for name in FIELDS if name in stored})


def round_komi(komi: float) -> float:
    """The nearest komi that `Rules` takes. A fraction stays one, so that no win turns to a draw."""
    fraction, whole = math.modf(min(abs(komi), MAX_KOMI))
    quarters = min(max(round(4 * fraction), 1), 3) if fraction else 0
    return math.copysign(whole + quarters / 4, komi)


def handicap_compensation(scoring: str, stones: int, free: int = 0) -> int:
    """White's points for Black's handicap: by area, one for each stone but the `free` ones."""
    return max(stones - free, 0) if scoring == "area" else 0
