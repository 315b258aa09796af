"""The calls to a user's network during a search."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from go9 import _core
from go9._errors import GoError
from go9._game import Game
from go9._rules import PASS
from go9._system import memory

Evaluate = Callable[
    [NDArray[np.uint8], NDArray[np.float32], NDArray[np.bool_]], tuple[ArrayLike, ArrayLike]
]

# A tree holds its old and its new memory while it grows.
_BYTES_PER_NODE = 1500
# With a budget in seconds, all the trees together stop at this.
_MAX_NODES = 2**30 // 1000
# A half-precision tanh may overshoot by this much.
_SLACK = 0.01


class Found(NamedTuple):
    """For each game: its move, value and line, and a row of each array."""

    games: list[tuple[int, float, bytes]]
    policies: NDArray[np.float32]
    visits: NDArray[np.int32]


class Network(NamedTuple):
    evaluate: Evaluate
    history: int
    explore: bool

    def search(
        self, games: Sequence[Game], seeds: Sequence[int], simulations: int, seconds: float | None
    ) -> Found:
        """Searches all the games together, with one call of `evaluate` for each simulation."""
        deadline = None
        if seconds is not None:
            # Halving must know its budget beforehand, so a short search measures the pace.
            began, trial = time.perf_counter(), min(simulations, 8)
            deadline = began + seconds
            found = self._search(games, seeds, trial, deadline)
            pace = (time.perf_counter() - began) / (trial + 1)
            affordable = int(0.9 * (deadline - time.perf_counter()) / max(pace, 1e-6))
            simulations = min(simulations, affordable, _MAX_NODES // len(games))
            if simulations <= trial:
                return found
        return self._search(games, seeds, simulations, deadline)

    def _search(
        self, games: Sequence[Game], seeds: Sequence[int], simulations: int, deadline: float | None
    ) -> Found:
        what = f"{simulations:,} simulations in each of {len(games):,} games"
        needed = len(games) * (simulations * _BYTES_PER_NODE + 400 * self.history)
        memory.require(what, needed, "use fewer simulations or a smaller batch_size")
        roots = [game._root for game in games]
        core = _core.Guided(roots, seeds, simulations, self.history, self.explore)
        while rows := len((leaves := core.leaves())[1]):
            observation, lead, legal, _ = leaves
            try:
                answer = self.evaluate(observation, lead, legal.view(np.bool_))
            except Exception as error:
                error.add_note(f"raised by evaluate, on {rows:,} positions")
                raise
            core.absorb(*_checked(answer, rows))
            if deadline is not None and time.perf_counter() >= deadline:
                break
        return Found(*core.found())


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
