"""Moves, and the options of the rules."""

from dataclasses import dataclass
from numbers import Real
from typing import Final, Literal, SupportsIndex

from go9 import _checks
from go9._errors import GoError
from go9._system import pickles

Move = SupportsIndex | str

POINTS: Final = 81
PASS: Final = 81
MAX_MOVES: Final = 400
MOST_KOMI = 1000


@dataclass(frozen=True, kw_only=True)
class Rules:
    """How a game is counted.

    `komi` is a multiple of 0.25 within ±1000. `scoring` is `"territory"` (territory and prisoners)
    or `"area"` (living stones and territory). Without `remove_dead` every stone counts as alive.
    Without `seki_territory`, territory scoring gives the eyes of a group in seki to nobody.
    """

    __module__ = "go9"

    komi: float = 6.5
    scoring: Literal["territory", "area"] = "territory"
    remove_dead: bool = True
    seki_territory: bool = True

    def __post_init__(self) -> None:
        komi: object = self.komi
        if isinstance(komi, bool) or not isinstance(komi, Real):
            raise TypeError(f"komi must be a number, not {type(komi).__name__}")
        if not -MOST_KOMI <= self.komi <= MOST_KOMI or float(komi) % 0.25:
            found = "" if abs(self.komi) > 1e30 else f", not {komi}"
            raise GoError(f"komi must be a multiple of 0.25 within ±{MOST_KOMI}{found}")
        # Adding zero turns -0.0 into 0.0.
        object.__setattr__(self, "komi", float(komi) + 0.0)
        if _checks.instance("scoring", self.scoring, str) not in ("territory", "area"):
            raise GoError(f"scoring must be 'territory' or 'area', not {self.scoring[:24]!r}")
        for name in ("remove_dead", "seki_territory"):
            object.__setattr__(self, name, _checks.flag(name, getattr(self, name)))

    def __getstate__(self) -> tuple[object, ...]:
        return (1, self.komi, self.scoring, self.remove_dead, self.seki_territory)

    def __setstate__(self, state: object) -> None:
        with pickles.fields("Rules", state, float, str, bool, bool) as fields:
            komi, scoring, remove_dead, seki = fields
            rules = Rules(komi=komi, scoring=scoring, remove_dead=remove_dead, seki_territory=seki)
        vars(self).update(vars(rules))


DEFAULT_RULES = Rules()
