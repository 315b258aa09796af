"""The search with rollouts."""

import numpy as np
from numpy.typing import NDArray

from go9 import _core
from go9._players.protocol import Player, Seat
from go9._players.searcher import Analysis, Searcher, Settings
from go9._rules import PASS, POINTS
from go9._system import threads

# A shard is to take a minute or two on one core.
_SIMULATIONS_PER_SHARD = 2**16


class Rollouts(Searcher):
    is_thread_safe = True

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        games = _SIMULATIONS_PER_SHARD // settings.simulations
        self.shard_size = min(max(games, 4), Player.shard_size)
        self._trees = _core.Searcher(settings.seed, settings.threads)

    def analyze(self, seat: Seat) -> Analysis:
        settings = self.settings
        if seat.seed is not None and "trees" not in seat.state:
            seat.state["trees"] = _core.Searcher(seat.seed, seat.threads or settings.threads)
        trees: _core.Searcher = seat.state.get("trees", self._trees)
        move, visits, win_rate, margin, ownership, line = trees.analyze(
            seat.game,
            (settings.simulations, settings.seconds_at(seat)),
            (settings.explores_at(seat), settings.carelessness),
            threads.check,
        )
        counts = np.array(visits, np.int32)
        return Analysis(
            move=move,
            policy=_policy(move, counts),
            visits=counts,
            win_rate=win_rate,
            margin=margin,
            ownership=np.array(ownership, np.float32).reshape(9, 9),
            line=tuple(line),
        )


def _policy(move: int, visits: NDArray[np.int32]) -> NDArray[np.float32]:
    """The share of the visits. A pass is decided by the count, not by its visits."""
    weights = visits.astype(np.float32)
    if move == PASS or not weights[:POINTS].any():
        weights[:] = np.arange(PASS + 1) == move
    else:
        weights[PASS] = 0
    weights /= weights.sum()
    return weights
