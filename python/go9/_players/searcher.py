"""What the two searches share."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from time import monotonic

import numpy as np
from numpy.typing import ArrayLike, NDArray

from go9 import _core
from go9._game import Game
from go9._players.analysis import Analysis
from go9._players.network import Network
from go9._players.protocol import Choice, Player, Seat
from go9._rules import PASS

Evaluate = Callable[
    [NDArray[np.uint8], NDArray[np.float32], NDArray[np.bool_]], Sequence[ArrayLike]
]

MAX_SIMULATIONS = 100_000_000
# A game whose number is a multiple of this is played out, and shows if resigning was wrong.
_PLAYED_OUT_EVERY = 10
# Against a person it resigns under this win rate and this margin, given so many visits and stones.
_HOPELESS, _FAR_BEHIND, _MIN_VISITS, _MIN_STONES = 0.03, -10, 200, 20


@dataclass(frozen=True)
class Settings:
    """A `Search`'s checked options. Pickles hold them by position, so a new one goes last."""

    simulations: int
    seconds: float | None
    seed: int
    threads: int = 1
    evaluate: Evaluate | Network | None = None
    history: int = 1
    explore: bool | None = None
    batch_size: int = 256
    resign: float = 0.0
    leaves: int = 1
    fast_simulations: int | None = None
    fast_share: float = 0.75
    random_openings: float | None = None

    def at(self, seat: Seat) -> "Settings":
        """As they hold at a seat, for the core."""
        return replace(
            self,
            seconds=self.seconds_at(seat),
            threads=seat.threads or self.threads,
            explore=seat.plays_both_colors if self.explore is None else self.explore,
            fast_simulations=self.fast_simulations if seat.in_selfplay else None,
        )

    def seed_at(self, seat: Seat) -> int:
        return self.seed if seat.seed is None else seat.seed

    def seconds_at(self, seat: Seat) -> float | None:
        return min((s for s in (seat.seconds, self.seconds) if s is not None), default=None)

    def resign_at(self, seat: Seat) -> float:
        """The win rate under which it resigns."""
        return self.resign if seat.in_selfplay and seat.number % _PLAYED_OUT_EVERY else 0

    def is_fast_at(self, seat: Seat) -> bool:
        if self.fast_simulations is None or not seat.in_selfplay:
            return False
        return _core.is_fast(self.seed_at(seat), len(seat.game._history), self.fast_share)

    def choice(self, seat: Seat, move: int, win_rate: float, policy: NDArray[np.float32]) -> Choice:
        """What a search with this result plays, and leaves to train on."""
        ends_the_game = move == PASS and seat.game._follows_a_pass
        resigns = win_rate < self.resign_at(seat) and not ends_the_game
        if self.simulations == 0:
            return Choice(move, resigns=resigns)
        return Choice(move, None if self.is_fast_at(seat) else policy, resigns, 2 * win_rate - 1)


class Searcher(Player):
    has_policies = True

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    def analyze(self, seats: Sequence[Seat], moves: Sequence[int] = ()) -> list[Analysis]:
        """Searches each seat's game. The legal `moves` are searched however unlikely they are."""

    def choose(self, seats: Sequence[Seat]) -> list[Choice]:
        return list(map(self.choice, self.analyze(seats), seats))

    def choice(self, found: Analysis, seat: Seat) -> Choice:
        choice = self.settings.choice(seat, found.move, found.win_rate, found.policy)
        gives_up = seat.may_resign and _is_hopeless(found, seat.game)
        return choice._replace(resigns=True) if gives_up else choice

    def deepen(self, seat: Seat, seconds: float, avoided: Sequence[int] = ()) -> Iterator[Analysis]:
        """An analysis about every `seconds`, from one growing tree, until the budget is spent."""
        limit, visits = self.settings.seconds_at(seat), -1
        end, seat = monotonic() + (inf if limit is None else limit), replace(seat, avoided=avoided)
        while (now := monotonic()) < end or visits < 0:
            part = replace(seat, seconds=min(seconds, end - now), deepens=visits >= 0)
            [found] = self.analyze([part])
            before, visits = visits, found.visits.sum()
            # A slice that adds nothing but takes its whole time may have been kept from running.
            was_held_up = visits < self.settings.simulations and monotonic() >= now + seconds
            if visits == before and not was_held_up:
                return
            # The core weighs each move against the pass, so it searches that in any case.
            if others := tuple(one for one in found.candidates if one.move not in avoided):
                found = replace(found, candidates=others)
                if found.move in avoided:
                    found = replace(found, move=others[0].move, line=others[0].line)
            yield found

    def describe(self) -> dict[str, object]:
        settings = self.settings
        is_timed = settings.seconds is not None and settings.simulations == MAX_SIMULATIONS
        simulations = None if is_timed else settings.simulations
        usual = {
            "simulations": simulations,
            "seconds": settings.seconds,
            "explore": settings.explore,
        }
        # These are left out at their defaults, so that a manifest without them still fits.
        later = ("leaves", "resign", "fast_simulations", "fast_share", "random_openings")
        given = {name: getattr(settings, name) for name in later}
        return usual | {name: x for name, x in given.items() if x != getattr(Settings, name)}


def _is_hopeless(found: Analysis, game: Game) -> bool:
    """Whether the game is lost by far, and would not end by passes now."""
    return bool(
        found.move != PASS
        and found.win_rate < _HOPELESS
        and found.margin * game.to_play < _FAR_BEHIND
        and found.visits.sum() >= _MIN_VISITS
        and np.count_nonzero(game.board.to_numpy()) >= _MIN_STONES
    )
