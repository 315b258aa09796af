"""The search with rollouts."""

from collections.abc import Sequence
from dataclasses import replace

from go9 import _core
from go9._players.analysis import Analysis, from_core
from go9._players.protocol import Player, Seat
from go9._players.searcher import Searcher, Settings
from go9._system import threads

# A shard is to take a minute or two on one core.
_SIMULATIONS_PER_SHARD = 2**16


class Rollouts(Searcher):
    is_thread_safe = True

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        games = _SIMULATIONS_PER_SHARD // settings.simulations
        self.shard_size = min(max(games, 4), Player.shard_size)
        self._trees = _core.Rollouts(settings.seed, settings.threads)

    def analyze(self, seats: Sequence[Seat], moves: Sequence[int] = ()) -> list[Analysis]:
        return [self._analyze(seat, moves) for seat in seats]

    def _analyze(self, seat: Seat, moves: Sequence[int]) -> Analysis:
        settings = self.settings.at(seat)
        if settings.fast_simulations and settings.is_fast_at(seat):
            settings = replace(settings, simulations=settings.fast_simulations)
        if seat.seed is not None and "trees" not in seat.state:
            seat.state["trees"] = _core.Rollouts(seat.seed, settings.threads)
        trees: _core.Rollouts = seat.state.get("trees", self._trees)
        return from_core(trees.analyze(seat.game, settings, seat, moves, threads.check))
