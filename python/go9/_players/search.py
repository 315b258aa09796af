"""The computer player."""

from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from go9 import _checks
from go9._core import parse_move
from go9._game import Game
from go9._players.analysis import Analysis
from go9._players.gumbel import BuiltIn, UsersNetwork
from go9._players.network import Network
from go9._players.protocol import Choice, Player, Seat, name_of
from go9._players.rollouts import Rollouts
from go9._players.searcher import MAX_SIMULATIONS, Evaluate, Searcher, Settings
from go9._rules import PASS, Move
from go9._system import pickles
from go9._system.text import counted
from go9._system.threads import in_order

MAX_BATCH = 65_536
_NO_SEARCH = Choice(PASS)


class Search:
    """A player that searches for its moves. Call it with a `Game`, or use `choose` or `analyze`.

    It stops after `simulations` or `seconds`, whichever comes first; with neither, after 10,000
    simulations, or 64 with a network. `explore` adds noise and samples the opening moves, and
    `None` turns that on only where a search plays itself in `selfplay`.

    Without `evaluate` it searches with rollouts. With it, a network guides the search: a
    `Network`, or a callable `evaluate(observation, lead, legal)` that returns
    `(logits[n, 82], value[n])` for observations of `history` positions, for up to `batch_size`
    rows at once, and may add `margin[n]`. One tree gives up to `leaves` of them. `simulations=0`
    plays the network's own choice.

    In `selfplay` it resigns under the win rate `resign`, though not in every tenth game, and gives
    `fast_share` of its moves only `fast_simulations`. `random_openings` is the share of opening
    moves that are random.
    """

    __module__ = "go9"

    def __init__(
        self,
        *,
        simulations: int | None = None,
        seconds: float | None = None,
        seed: int | None = None,
        threads: int | None = 1,
        evaluate: Evaluate | Network | None = None,
        history: int = 1,
        explore: bool | None = None,
        batch_size: int = 256,
        leaves: int = 1,
        resign: float | None = None,
        fast_simulations: int | None = None,
        fast_share: float = 0.75,
        random_openings: float | None = None,
    ) -> None:
        if not (isinstance(evaluate, Network | None) or callable(evaluate)):
            raise TypeError(
                f"evaluate must be a callable or a Network, not {type(evaluate).__name__}"
            )
        usual, least = (10_000, 1) if evaluate is None else (64, 0)
        if simulations is None:
            simulations = usual if seconds is None else MAX_SIMULATIONS
        simulations = _checks.integer("simulations", simulations, least, MAX_SIMULATIONS)
        if fast_simulations is not None:
            fast_simulations = _checks.integer(
                "fast_simulations", fast_simulations, least, simulations
            )
        if random_openings is not None:
            random_openings = _checks.share("random_openings", random_openings)
        settings = Settings(
            simulations=simulations,
            seconds=None if seconds is None else _checks.seconds("seconds", seconds),
            seed=_checks.seed(seed),
            threads=_checks.threads(threads),
            evaluate=evaluate,
            history=_checks.history(history),
            explore=None if explore is None else _checks.flag("explore", explore),
            batch_size=_checks.integer("batch_size", batch_size, 1, MAX_BATCH),
            leaves=_checks.integer("leaves", leaves, 1, MAX_BATCH),
            resign=0.0 if resign is None else _checks.share("resign", resign),
            fast_simulations=fast_simulations,
            fast_share=_checks.share("fast_share", fast_share),
            random_openings=random_openings,
        )
        self._use(settings)

    def _use(self, settings: Settings) -> None:
        self._settings = settings
        self._searcher: Searcher
        match settings.evaluate:
            case None:
                self._searcher = Rollouts(settings)
            case Network() as network:
                self._searcher = BuiltIn(settings, network)
            case evaluate:
                self._searcher = UsersNetwork(settings, evaluate)

    def _with(self, **changes: Any) -> "Search":
        """A search with some other settings, and no tree."""
        search = Search.__new__(Search)
        search._use(replace(self._settings, **changes))
        return search

    @staticmethod
    def level(n: int, *, seed: int | None = None) -> "Search":
        """The opponent of `go9 play` at level `n`, from 1 to 5."""
        from go9._players.levels import computer

        return computer(n, seed)

    @property
    def seed(self) -> int:
        """The seed, given or drawn."""
        return self._settings.seed

    def choose(self, game: Game) -> int:
        """The move to play. The game is not changed."""
        if self._settings.evaluate is None:
            return self.analyze(game).move
        call = self._call(game)
        [call.choice] = self._searcher.choose([call.seat])
        return parse_move(call.choice.move)

    def __call__(self, game: Game) -> int:
        return self.choose(game)

    def analyze(self, game: Game, *, moves: Iterable[Move] | None = None) -> Analysis:
        """The move to play, and what the search makes of the position.

        The legal `moves` are searched too, however unlikely they are.
        """
        call = self._call(game)
        [analysis] = self._searcher.analyze(
            [call.seat], [] if moves is None else _legal(game, moves)
        )
        call.choice = self._searcher.choice(analysis, call.seat)
        return analysis

    def analyze_many(self, games: Iterable[Game]) -> list[Analysis]:
        """The analysis of each game by a new search. A callable gets their leaves together."""
        searcher, cores = self._searcher, self._settings.threads
        games, size = [_unfinished(game) for game in games], searcher.batch_size
        batches = (
            [Seat(game, seed=self.seed, threads=1) for game in games[first : first + size]]
            for first in range(0, len(games), size)
        )
        if searcher.is_thread_safe and cores > 1:
            return [*chain(*in_order(searcher.analyze, batches, cores, ahead=4 * cores))]
        return [*chain(*map(searcher.analyze, batches))]

    def _call(self, game: Game) -> "_Call":
        """The seat for which an overriding method was called, or else a new one."""
        game, call = _unfinished(game), _current_call.get()
        if call is None or call.search is not self:
            return _Call(self, Seat(game))
        is_the_game = (game.key, game.rules) == (call.seat.game.key, call.seat.game.rules)
        return call if is_the_game else _Call(self, replace(call.seat, game=game))

    def _as_player(self) -> Player:
        picking = ["__call__", "choose"] + ["analyze"] * (self._settings.evaluate is None)
        is_plain = all(getattr(type(self), name) is getattr(Search, name) for name in picking)
        return self._searcher if is_plain else _Overridden(self)

    def __getstate__(self) -> tuple[object, ...]:
        # What a subclass has added.
        added = {
            name: x for name, x in vars(self).items() if name not in ("_settings", "_searcher")
        }
        return (1, added, *vars(self._settings).values())

    def __setstate__(self, state: object) -> None:
        added, *fields = pickles.fields("Search", state)
        vars(self).update(added)
        self._use(Settings(*fields))

    def __repr__(self) -> str:
        settings = self._settings
        budget = [] if settings.seconds is None else [f"{settings.seconds:g} seconds"]
        if settings.simulations < MAX_SIMULATIONS or not budget:
            budget.insert(0, counted(settings.simulations, "simulation"))
        return f"<go9.Search: {' or '.join(budget)}>"


@dataclass
class _Call:
    """A seat at which a search is asked for a move, and what it chose there."""

    search: Search
    seat: Seat
    choice: Choice = _NO_SEARCH


_current_call: ContextVar[_Call | None] = ContextVar("call", default=None)


class _Overridden(Player):
    """A subclass of `Search` that picks its own moves. What it inherits searches at the seat."""

    has_policies = True

    def __init__(self, search: Search) -> None:
        self._search = search

    def choose(self, seats: Sequence[Seat]) -> list[Choice]:
        return [self._choose(_Call(self._search, replace(s, may_resign=False))) for s in seats]

    def _choose(self, call: _Call) -> Choice:
        token = _current_call.set(call)
        try:
            own = Choice.of(self._search(call.seat.game.copy()))
            return call.choice._replace(move=own.move, resigns=own.resigns or call.choice.resigns)
        finally:
            _current_call.reset(token)

    def describe(self) -> dict[str, object]:
        return self._search._searcher.describe() | {"class": name_of(self._search)}


def _unfinished(game: Game) -> Game:
    if _checks.instance("game", game, Game).is_over:
        raise game._over()
    return game


def _legal(game: Game, moves: Iterable[Move]) -> list[int]:
    if isinstance(moves, str) or not isinstance(moves, Iterable):
        raise TypeError(f"moves must be a list of moves, not {type(moves).__name__}")
    numbers = list(dict.fromkeys(map(parse_move, moves)))
    for move in numbers:
        game.copy().play(move)
    return numbers
