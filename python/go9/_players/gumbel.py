"""The search with a user's network."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9 import _core
from go9._errors import GoError
from go9._players.protocol import Choice, Player, Seat, name_of
from go9._players.rollouts import Rollouts
from go9._players.searcher import Analysis, Evaluate, Searcher, Settings
from go9._rules import PASS
from go9._system import memory

# For each game: its move, value and line, and a row of the policies and of the visits.
_Results = tuple[list[tuple[int, float, bytes]], NDArray[np.float32], NDArray[np.int32]]

# A tree holds its old and its new memory while it grows.
_BYTES_PER_NODE = 1500
# With a budget in seconds, all the trees together stop at this.
_MAX_NODES = 2**30 // 1000
# A half-precision tanh may overshoot by this much.
_SLACK = 0.01
# A network gives no margin or ownership, so `analyze` estimates them with this many rollouts.
_ROLLOUTS_PER_ESTIMATE = 200


class Gumbel(Searcher):
    def __init__(self, settings: Settings, evaluate: Evaluate) -> None:
        super().__init__(settings)
        self._evaluate, self.batch_size = evaluate, settings.batch_size
        # A smaller shard could not fill the network's batches.
        self.shard_size = max(self.batch_size, Player.shard_size)

    def choose(self, seats: Sequence[Seat]) -> list[Choice]:
        if seats[0].may_resign:
            return super().choose(seats)
        games, policies, _ = self._search(seats)
        searched = self.settings.simulations > 0
        return [
            Choice(move, policy if searched else None)
            for (move, _, _), policy in zip(games, policies, strict=True)
        ]

    def analyze(self, seat: Seat) -> Analysis:
        [(move, value, line)], [policy], [visits] = self._search([seat])
        budget = replace(self.settings, simulations=_ROLLOUTS_PER_ESTIMATE, seconds=None)
        estimate = Rollouts(replace(budget, threads=1, explore=False)).analyze(Seat(seat.game))
        win_rate = (value + 1) / 2
        return replace(
            estimate, move=move, policy=policy, visits=visits, win_rate=win_rate, line=tuple(line)
        )

    def describe(self) -> dict[str, object]:
        network = {"evaluate": name_of(self._evaluate), "history": self.settings.history}
        return super().describe() | network

    def _search(self, seats: Sequence[Seat]) -> _Results:
        simulations, seconds = self.settings.simulations, self.settings.seconds_at(seats[0])
        if seconds is not None:
            # Halving must know its budget beforehand, so a short search measures the pace.
            began, trial = time.perf_counter(), min(simulations, 8)
            results = self._simulate(seats, trial, seconds)
            spent = time.perf_counter() - began
            seconds -= spent
            affordable = int(0.9 * seconds / max(spent / (trial + 1), 1e-6))
            simulations = min(simulations, affordable, _MAX_NODES // len(seats))
            if simulations <= trial:
                return results
        return self._simulate(seats, simulations, seconds)

    def _simulate(self, seats: Sequence[Seat], simulations: int, seconds: float | None) -> _Results:
        settings = self.settings
        what = f"{simulations:,} simulations in each of {len(seats):,} games"
        needed = len(seats) * (simulations * _BYTES_PER_NODE + 400 * settings.history)
        memory.require(what, needed, "use fewer simulations or a smaller batch_size")
        games = [(seat.game, settings.seed_at(seat)) for seat in seats]
        explore = settings.explores_at(seats[0])
        return _core.gumbel_search(
            games, self._ask, settings.history, simulations, seconds, explore
        )

    def _ask(self, observation: Any, lead: Any, legal: Any) -> tuple[NDArray[np.float32], ...]:
        try:
            answer = self._evaluate(observation, lead, legal.view(np.bool_))
        except Exception as error:
            error.add_note(f"raised by evaluate, on {len(lead):,} positions")
            raise
        return _checked(answer, len(lead))


def _checked(answer: Any, rows: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise TypeError(
            f"evaluate must return the pair (logits, value), not {type(answer).__name__}"
        )
    try:
        logits, value = (np.require(np.asarray(part), np.float32, ["C", "A"]) for part in answer)
    except (OverflowError, RuntimeError, TypeError, ValueError) as error:
        raise TypeError(f"evaluate must return two NumPy arrays of numbers: {error}") from error
    for name, array, shape in [("logits", logits, (rows, PASS + 1)), ("value", value, (rows,))]:
        if array.shape != shape:
            raise GoError(f"evaluate returned {name} of shape {array.shape}, not {shape}")
    if not (largest := np.abs(value).max()) <= 1 + _SLACK:
        found = "NaN" if np.isnan(largest) else f"±{largest:g}"
        raise GoError(f"evaluate returned {found} as a value, which must be from -1 to 1")
    return logits, np.clip(value, -1, 1)
