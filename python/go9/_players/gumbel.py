"""The search with a network: the built-in one, or a user's callable."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from go9 import _core
from go9._color import Color
from go9._game import Game
from go9._players.analysis import Analysis, from_core
from go9._players.evaluate import ask
from go9._players.network import Network
from go9._players.protocol import Choice, Player, Run, Seat, name_of
from go9._players.rollouts import Rollouts
from go9._players.searcher import Evaluate, Searcher, Settings
from go9._system import memory, threads

# Raise one with any change that gives its search other games for a seed.
_BUILT_IN_VERSION, _CALLABLE_VERSION = 2, 3
# A tree holds its old and its new memory while it grows.
_BYTES_PER_NODE, _BYTES_PER_POSITION = 1700, 400
# A shard is to take a minute or two on one core.
_SIMULATIONS_PER_SHARD = 2**15
# For what a callable does not give, `analyze` makes this many rollouts.
_ROLLOUTS_PER_ESTIMATE = 200


class _Gumbel(Searcher):
    def __init__(self, settings: Settings, evaluate: Any) -> None:
        super().__init__(settings)
        self._evaluate = evaluate
        self._unseated = _core.Gumbel(evaluate, settings.at(Seat(Game())), threads.check)

    def choose(self, seats: Sequence[Seat]) -> list[Choice]:
        if seats[0].may_resign:
            return super().choose(seats)
        found = self._search(seats[0], len(seats)).choose(self._roots(seats))
        return list(map(self.settings.choice, seats, *found))

    def choose_in(self, batch: _core.Batch, slots: Any, seeds: Any) -> Any:
        self._require_memory(len(slots))
        return self._unseated.choose_in(batch, slots, seeds)

    def analyze(self, seats: Sequence[Seat], moves: Sequence[int] = ()) -> list[Analysis]:
        found = self._search(seats[0], len(seats)).analyze(self._roots(seats), seats[0], moves)
        return list(map(from_core, found))

    def play_itself(self, run: Run, numbers: range) -> Iterator[dict[str, Any]]:
        def start(number: int) -> tuple[Any, int, float]:
            resign = self.settings.resign_at(replace(seat, number=number))
            return run.start_of(number), run.seed_of(number, Color.BLACK), resign

        seat = Seat(run.starts[0], threads=run.threads, plays_both_colors=True, in_selfplay=True)
        search = self._search(seat, min(len(numbers), min(run.threads, 2) * self.batch_size))
        return _core.SelfPlay(search, map(start, numbers), run.max_moves, self.batch_size)

    def _search(self, seat: Seat, trees: int) -> _core.Gumbel:
        if seat.seconds is None:
            self._require_memory(trees)
        return _core.Gumbel(self._evaluate, self.settings.at(seat), threads.check)

    def _require_memory(self, trees: int) -> None:
        # By the clock, the core stops before a tree grows too large.
        if (settings := self.settings).seconds is None:
            what = f"{settings.simulations:,} simulations in each of {trees:,} games"
            each = settings.simulations * _BYTES_PER_NODE + settings.history * _BYTES_PER_POSITION
            memory.require(what, trees * each, "use fewer simulations or a smaller batch_size")

    def _roots(self, seats: Sequence[Seat]) -> list[Any]:
        return [(seat.game, self.settings.seed_at(seat), self._tree_at(seat)) for seat in seats]

    def _tree_at(self, seat: Seat) -> _core.Tree | None:
        return seat.state.get("tree")


class BuiltIn(_Gumbel):
    is_thread_safe = True

    def __init__(self, settings: Settings, network: Network) -> None:
        super().__init__(replace(settings, history=1), network._core)
        self._hash, self._tree = network._hash, _core.Tree()
        self.shard_size = max(_SIMULATIONS_PER_SHARD // max(settings.simulations, 1), 4)

    def play_itself(self, run: Run, numbers: range) -> Iterator[dict[str, Any]]:
        """Each thread plays whole games, since this network gains nothing from a batch."""
        play, alone = super().play_itself, run._replace(threads=1)
        self._require_memory(min(len(numbers), run.threads))
        return threads.in_order(
            lambda number: next(play(alone, range(number, number + 1))),
            numbers,
            run.threads,
            ahead=4 * run.threads,
        )

    def describe(self) -> dict[str, object]:
        network = {"version": _BUILT_IN_VERSION, "evaluate": "network", "weights": self._hash}
        return super().describe() | network

    def _tree_at(self, seat: Seat) -> _core.Tree | None:
        if seat.seed is not None and "tree" not in seat.state:
            seat.state["tree"] = _core.Tree()
        return super()._tree_at(seat) or self._tree


class UsersNetwork(_Gumbel):
    def __init__(self, settings: Settings, evaluate: Evaluate) -> None:
        super().__init__(settings, partial(ask, evaluate))
        self.batch_size = max(settings.batch_size // settings.leaves, 1)
        # A Ray task plays one shard, and a smaller one could not fill the network's batches.
        self.shard_size = max(settings.batch_size, Player.shard_size)

    def analyze(self, seats: Sequence[Seat], moves: Sequence[int] = ()) -> list[Analysis]:
        estimate = partial(self._with_estimates, moves=moves)
        return list(map(estimate, super().analyze(seats, moves), seats))

    def _with_estimates(self, found: Analysis, seat: Seat, moves: Sequence[int]) -> Analysis:
        budget = Settings(_ROLLOUTS_PER_ESTIMATE, seconds=None, seed=self.settings.seed)
        [rough] = Rollouts(budget).analyze([Seat(seat.game)], moves)
        found = replace(found, ownership=rough.ownership)
        if not math.isnan(found.margin):
            return found
        own = {one.move: one.margin for one in rough.candidates if one.move in moves}
        candidates = [
            replace(one, margin=own.get(one.move, rough.margin)) for one in found.candidates
        ]
        return replace(found, margin=rough.margin, candidates=tuple(candidates))

    def describe(self) -> dict[str, object]:
        network = {"evaluate": name_of(self.settings.evaluate), "history": self.settings.history}
        return super().describe() | {"version": _CALLABLE_VERSION} | network

    def deepen(self, seat: Seat, seconds: float, avoided: Sequence[int] = ()) -> Iterator[Analysis]:
        """Only here does it keep a tree, since the weights may change."""
        return super().deepen(replace(seat, state={"tree": _core.Tree()}), seconds, avoided)
