"""What a summary tells of many games."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from go9._data.columns import Columns


@dataclass
class Totals:
    games: int = 0
    moves: int = 0
    black_wins: int = 0
    white_wins: int = 0
    truncated: int = 0

    @classmethod
    def of(cls, parts: Sequence[Columns]) -> "Totals":
        outcomes = [part.outcomes for part in parts]
        return cls(
            games=sum(map(len, parts)),
            moves=sum(len(part.moves) for part in parts),
            black_wins=sum(int((some > 0).sum()) for some in outcomes),
            white_wins=sum(int((some < 0).sum()) for some in outcomes),
            truncated=sum(int((part.endings == 0).sum()) for part in parts),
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
