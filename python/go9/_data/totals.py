"""What a summary tells of many games."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from go9._data.games import Games


@dataclass
class Totals:
    games: int = 0
    moves: int = 0
    black_wins: int = 0
    white_wins: int = 0
    truncated: int = 0

    @classmethod
    def of(cls, games: "Games") -> "Totals":
        outcomes = [part.outcomes() for part in games._parts]
        return cls(
            games=len(games),
            moves=int(games.lengths.sum(dtype="int64")),
            black_wins=sum(int((some > 0).sum()) for some in outcomes),
            white_wins=sum(int((some < 0).sum()) for some in outcomes),
            truncated=int(games.truncated.sum()),
        )

    def add(self, other: "Totals") -> None:
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)


@dataclass
class Summary:
    """A whole run, of which an earlier attempt had finished `resumed` games."""

    seed: int
    threads: int
    totals: Totals = field(default_factory=Totals)
    resumed: int = 0
    seconds: float = 0.0
