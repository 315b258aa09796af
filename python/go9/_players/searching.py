"""A `Search` as a player."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from go9 import _core
from go9._color import Color
from go9._game import Game
from go9._players import core
from go9._players.network import Network, built_in
from go9._players.options import MAX_SIMULATIONS
from go9._players.protocol import Choice, Player, Role, Schedule, name_of
from go9._players.search import Search
from go9._rules import PASS
from go9._system import threads

# A shard is to take a minute or two on one core.
_SIMULATIONS_PER_SHARD = 2**15
# These options change no game of self-play.
_NOT_RECORDED = {"seed", "threads", "batch_size", "selfplay_game", "concedes", "saves_time"}


class _AnySearch(Player):
    has_policies = True

    def __init__(self, search: Search) -> None:
        self.search = search

    def in_game(self, seed: int, number: int = 0, role: Role = "opponent") -> Self:
        threads = self.search._options.threads if role == "opponent" else 1
        game = number if role == "selfplay" else None
        return type(self)(self.search._replace(seed=seed, threads=threads, selfplay_game=game))

    def root(self, game: Game, seconds: float | None = None, concedes: bool = False) -> core.Root:
        options = self.search._options
        if seconds is not None or concedes:
            limits = [one for one in (seconds, options.seconds) if one is not None]
            options = options._replace(seconds=min(limits, default=None), concedes=concedes)
            # Time is saved only where the clock is the tighter limit.
            options = options._replace(
                saves_time=seconds is not None and seconds == options.seconds
            )
        return core.Root(game, options, self.search._tree)

    def describe(self) -> dict[str, object]:
        options = self.search._options
        fields = {name: x for name, x in options._asdict().items() if name not in _NOT_RECORDED}
        if options.simulations == MAX_SIMULATIONS and options.seconds is not None:
            fields["simulations"] = None
        if options.has_callable:
            return fields | {"evaluate": name_of(options.evaluate)}
        network = options.evaluate if isinstance(options.evaluate, Network) else built_in()
        return fields | {"evaluate": "network", "history": 1, "weights": network._hash}


class Searching(_AnySearch):
    """The core picks its moves."""

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        options = search._options
        self.is_thread_safe = not options.has_callable
        self.batch_size = options.trees_per_call
        if options.has_callable:
            # A Ray task plays one shard, and a smaller one could not fill the network's batches.
            self.shard_size = max(options.batch_size, Player.shard_size)
        else:
            self.shard_size = max(
                int(_SIMULATIONS_PER_SHARD / max(options.usual_simulations, 1)), 4
            )

    def choose(self, game: Game, seconds: float | None = None, concedes: bool = False) -> Choice:
        return core.choose([self.root(game, seconds, concedes)])[0]

    def choose_each(self, players: Sequence[Self], games: Sequence[Game]) -> list[Choice]:
        return core.choose([one.root(game) for one, game in zip(players, games, strict=True)])

    def choose_in(self, batch: _core.Batch, slots: Any, seeds: Any) -> Any:
        options = self.search._options
        return _core.choose_in(core.engine(options, len(slots)), options, batch, slots, seeds)

    def play_itself(self, schedule: Schedule, numbers: range) -> Iterator[dict[str, Any]]:
        """A callable gets many games in each call. The built-in network gains nothing from that,
        so each thread plays whole games."""

        def root(number: int) -> core.Root:
            seed = schedule.seed_of(number, Color.BLACK)
            return self.in_game(seed, number, "selfplay").root(schedule.start_of(number))

        options, cores, cap = self.search._options, schedule.threads, schedule.max_moves
        at_once = min(cores, 2) * self.batch_size if options.has_callable else cores
        engine = core.engine(options, min(len(numbers), at_once))
        if options.has_callable:
            shared = options._replace(threads=cores)
            return _core.SelfPlay(engine, shared, map(root, numbers), cap, self.batch_size)
        return threads.in_order(
            lambda n: _core.play(engine, root(n), cap), numbers, cores, 4 * cores
        )


class Subclassed(_AnySearch):
    """A user's method picks its moves. The target is that of the search which it ran, if any."""

    def choose(self, game: Game, seconds: float | None = None, concedes: bool = False) -> Choice:
        search = self.search._replace(**self.root(game, seconds).options._asdict())
        search._tree, search._choices = self.search._tree, {}
        own = Choice.of(search(game.copy()))
        found = search._choices.get((game.key, game.rules), Choice(PASS))
        return found._replace(move=own.move, resigns=own.resigns or found.resigns)

    def describe(self) -> dict[str, object]:
        return super().describe() | {"class": name_of(self.search)}
