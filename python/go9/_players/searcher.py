"""What the two searches share."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from go9._players.analysis import Analysis
from go9._players.network import Network
from go9._players.protocol import Choice, Player, Seat
from go9._rules import PASS

Evaluate = Callable[
    [NDArray[np.uint8], NDArray[np.float32], NDArray[np.bool_]], tuple[ArrayLike, ArrayLike]
]

MAX_SIMULATIONS = 100_000_000


@dataclass(frozen=True)
class Settings:
    """A `Search`'s checked options. Pickles hold them by position, so a new one goes last."""

    simulations: int
    seconds: float | None
    seed: int
    threads: int
    evaluate: Evaluate | Network | None
    history: int
    explore: bool | None
    batch_size: int
    # The share of moves before the endgame that are random: it makes the easy levels.
    carelessness: float = 0.0

    def seed_at(self, seat: Seat) -> int:
        return self.seed if seat.seed is None else seat.seed

    def seconds_at(self, seat: Seat) -> float | None:
        return min((s for s in (seat.seconds, self.seconds) if s is not None), default=None)

    def explores_at(self, seat: Seat) -> bool:
        return seat.plays_both_colors if self.explore is None else self.explore


class Searcher(Player):
    has_policies = True

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    def analyze(self, seats: Sequence[Seat], moves: Sequence[int] = ()) -> list[Analysis]:
        """Searches each seat's game. The legal `moves` are searched however unlikely they are."""

    def choose(self, seats: Sequence[Seat]) -> list[Choice]:
        return list(map(_choice, self.analyze(seats), seats))

    def describe(self) -> dict[str, object]:
        settings = self.settings
        is_timed = settings.seconds is not None and settings.simulations == MAX_SIMULATIONS
        simulations = None if is_timed else settings.simulations
        return {
            "simulations": simulations,
            "seconds": settings.seconds,
            "explore": settings.explore,
        }


def _choice(found: Analysis, seat: Seat) -> Choice:
    """It resigns a hopeless game that would not end by passes now."""
    resigns = (
        seat.may_resign
        and found.move != PASS
        and found.win_rate < 0.03
        and found.margin * seat.game.to_play < -10
        and found.visits.sum() >= 200
        and np.count_nonzero(seat.game.board.to_numpy()) >= 20
    )
    return Choice(found.move, found.policy, bool(resigns))
