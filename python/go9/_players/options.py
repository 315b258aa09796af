"""A search's checked options."""

from typing import NamedTuple

from go9._players.evaluate import Evaluate
from go9._players.network import Network

MAX_SIMULATIONS = 100_000_000


class Options(NamedTuple):
    """`Search` describes most of them. The core reads them by these names.

    Version 1 of a pickle holds them by position, as far as `random_openings`.
    """

    simulations: int
    seconds: float | None
    seed: int
    threads: int
    evaluate: Evaluate | Network | None
    history: int
    explore: bool | None
    batch_size: int
    resign: float
    leaves: int = 1
    fast_simulations: int | None = None
    fast_share: float = 0.75
    random_openings: float | None = None
    temperature: float | None = None
    effort: float | None = None
    # A level's weight of the policy against a beginner's instinct.
    insight: float | None = None
    # The number of the game of self-play that this search plays. Only there do its savings hold.
    selfplay_game: int | None = None
    # Whether it gives up a hopeless game, as it should against a person.
    concedes: bool = False
    # Whether an easy move gets only a part of the `seconds`, as it should under a clock.
    saves_time: bool = False

    def at_its_best(self) -> "Options":
        """Without all that makes it play another move than the best, for an analysis."""
        return self._replace(explore=False, random_openings=None, temperature=None, insight=None)

    @property
    def usual_simulations(self) -> float:
        return min(self.simulations, self.effort or self.simulations)

    @property
    def trees_per_call(self) -> int:
        return max(self.batch_size // self.leaves, 1) if self.has_callable else 1

    @property
    def has_callable(self) -> bool:
        """Whether a user's callable evaluates, which takes batches, on one thread at a time."""
        return callable(self.evaluate)
