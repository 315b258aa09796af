"""The search with a network: the built-in one, or a user's callable."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from go9 import _core
from go9._color import Color
from go9._players.analysis import Analysis, from_core
from go9._players.evaluate import ask
from go9._players.network import Network
from go9._players.protocol import Choice, Player, Run, Seat, name_of
from go9._players.rollouts import Rollouts
from go9._players.searcher import Evaluate, Searcher, Settings
from go9._system import memory, threads

# Raise this with any change that gives this search other games for a seed.
_VERSION = 2
# A tree holds its old and its new memory while it grows.
_BYTES_PER_NODE = 1700
# A shard is to take a minute or two on one core.
_SIMULATIONS_PER_SHARD = 2**15
# One call of the core plays this many games, or this many batches if that is more.
_GAMES_PER_CALL, _BATCHES_PER_CALL = 2**14, 16
# A callable gives no margin or ownership, so `analyze` estimates them with this many rollouts.
_ROLLOUTS_PER_ESTIMATE = 200


class _Gumbel(Searcher):
    def __init__(self, settings: Settings, evaluate: Any) -> None:
        super().__init__(settings)
        self._evaluate = evaluate

    def choose(self, seats: Sequence[Seat]) -> list[Choice]:
        if seats[0].may_resign:
            return super().choose(seats)
        moves, policies = self._search(seats[0], len(seats)).choose(
            self._roots(seats), threads.check
        )
        if self.settings.simulations == 0:
            return [Choice(move) for move in moves]
        return list(map(Choice, moves, policies))

    def analyze(self, seats: Sequence[Seat], moves: Sequence[int] = ()) -> list[Analysis]:
        found = self._search(seats[0], len(seats)).analyze(self._roots(seats), moves, threads.check)
        return list(map(from_core, found, [seat.game.to_play for seat in seats]))

    def play_itself(self, run: Run, numbers: range) -> Iterator[Sequence[Any]]:
        seat = Seat(run.starts[0], threads=run.threads, plays_both_colors=True)
        core = self._search(seat, min(len(numbers), max(self.batch_size, run.threads)))
        size = max(_GAMES_PER_CALL, _BATCHES_PER_CALL * self.batch_size)
        for part in (numbers[first : first + size] for first in range(0, len(numbers), size)):
            starts = [(run.start_of(number), run.seed_of(number, Color.BLACK)) for number in part]
            columns, policies = core.selfplay(starts, run.max_moves, self.batch_size)
            yield *columns, policies.view(np.float16) if self.settings.simulations else None

    def describe(self) -> dict[str, object]:
        return super().describe() | {"version": _VERSION}

    def _search(self, seat: Seat, trees: int) -> _core.Gumbel:
        settings, seconds = self.settings, self.settings.seconds_at(seat)
        # By the clock, the core stops before a tree grows too large.
        if seconds is None:
            what = f"{settings.simulations:,} simulations in each of {trees:,} games"
            needed = trees * (settings.simulations * _BYTES_PER_NODE + 400 * settings.history)
            memory.require(what, needed, "use fewer simulations or a smaller batch_size")
        explore, cores = settings.explores_at(seat), seat.threads or settings.threads
        return _core.Gumbel(
            self._evaluate, settings.simulations, seconds, settings.history, explore, cores
        )

    def _roots(self, seats: Sequence[Seat]) -> list[Any]:
        return [(seat.game, self.settings.seed_at(seat), self._tree_at(seat)) for seat in seats]

    def _tree_at(self, seat: Seat) -> _core.Tree | None:
        return None


class BuiltIn(_Gumbel):
    is_thread_safe = True

    def __init__(self, settings: Settings, network: Network) -> None:
        super().__init__(replace(settings, history=1), network._core)
        self._hash, self._tree = network._hash, _core.Tree()
        self.shard_size = max(_SIMULATIONS_PER_SHARD // max(settings.simulations, 1), 4)

    def describe(self) -> dict[str, object]:
        return super().describe() | {"evaluate": "network", "weights": self._hash}

    def _tree_at(self, seat: Seat) -> _core.Tree:
        return self._tree if seat.seed is None else seat.state.setdefault("tree", _core.Tree())


class UsersNetwork(_Gumbel):
    """It keeps no tree, since the weights may change."""

    def __init__(self, settings: Settings, evaluate: Evaluate) -> None:
        super().__init__(settings, partial(ask, evaluate))
        self.batch_size = settings.batch_size
        # A smaller shard could not fill the network's batches.
        self.shard_size = max(self.batch_size, Player.shard_size)

    def analyze(self, seats: Sequence[Seat], moves: Sequence[int] = ()) -> list[Analysis]:
        return list(map(self._with_estimates, super().analyze(seats, moves), seats))

    def _with_estimates(self, found: Analysis, seat: Seat) -> Analysis:
        budget = replace(self.settings, simulations=_ROLLOUTS_PER_ESTIMATE, seconds=None)
        [rough] = Rollouts(replace(budget, threads=1, explore=False)).analyze([Seat(seat.game)])
        candidates = tuple(replace(one, margin=rough.margin) for one in found.candidates)
        return replace(found, margin=rough.margin, ownership=rough.ownership, candidates=candidates)

    def describe(self) -> dict[str, object]:
        network = {"evaluate": name_of(self.settings.evaluate), "history": self.settings.history}
        return super().describe() | network
