"""The computer player."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from go9 import _checks, _core
from go9._errors import GoError
from go9._game import Game
from go9._players import protocol
from go9._players.evaluate import Evaluate, Found, Network
from go9._rules import PASS, POINTS
from go9._system import pickles
from go9._system.text import counted

MAX_SIMULATIONS = 100_000_000
MAX_SECONDS = 86_400
MAX_BATCH = 65_536
_DEFAULT_SIMULATIONS = 10_000
_DEFAULT_WITH_A_NETWORK = 64
# A network gives no margin or ownership, so `analyze` estimates them with this many rollouts.
_ROLLOUTS_FOR_AN_ESTIMATE = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis:
    """What a search found.

    `policy` and `visits` have an entry for each move. `win_rate` is the mover's. `margin` and
    `ownership` (9×9, from -1 to 1) are expected values, positive for Black. `line` starts with
    `move` and goes on as the search expects.
    """

    __module__ = "go9"

    move: int
    policy: NDArray[np.float32]
    visits: NDArray[np.int32]
    win_rate: float
    margin: float
    ownership: NDArray[np.float32]
    line: tuple[int, ...]


@dataclass(frozen=True)
class _Settings:
    simulations: int
    seconds: float | None
    seed: int
    threads: int
    evaluate: Evaluate | None
    history: int
    explore: bool | None
    batch_size: int
    # The share of moves before the endgame that are random: it makes the easy levels.
    carelessness: float = 0.0


class Search:
    """A player that searches for its moves. Call it with a `Game`, or use `choose` or `analyze`.

    It stops after `simulations` or `seconds`, whichever comes first; with neither, after 10,000
    simulations, or 64 with a network. `explore` adds noise and samples the opening moves, and
    `None` turns that on only where a search plays itself in `selfplay`.

    Without `evaluate` it searches with rollouts. With it, a network guides the search:
    `evaluate(observation, lead, legal)` returns `(logits[n, 82], value[n])` for observations of
    `history` positions, from up to `batch_size` games at once. `simulations=0` then plays the
    network's own choice.
    """

    __module__ = "go9"

    def __init__(
        self,
        *,
        simulations: int | None = None,
        seconds: float | None = None,
        seed: int | None = None,
        threads: int | None = 1,
        evaluate: Evaluate | None = None,
        history: int = 1,
        explore: bool | None = None,
        batch_size: int = 256,
    ) -> None:
        if evaluate is not None and not callable(evaluate):
            raise TypeError(f"evaluate must be a callable, not {type(evaluate).__name__}")
        usual, least = (
            (_DEFAULT_SIMULATIONS, 1) if evaluate is None else (_DEFAULT_WITH_A_NETWORK, 0)
        )
        if simulations is None:
            simulations = usual if seconds is None else MAX_SIMULATIONS
        self._use(
            _Settings(
                simulations=_checks.integer("simulations", simulations, least, MAX_SIMULATIONS),
                seconds=None if seconds is None else _seconds(seconds),
                seed=_checks.seed(seed),
                threads=_checks.threads(threads),
                evaluate=evaluate,
                history=_checks.history(history),
                explore=None if explore is None else _checks.flag("explore", explore),
                batch_size=_checks.integer("batch_size", batch_size, 1, MAX_BATCH),
            )
        )

    def _use(self, settings: _Settings) -> None:
        self._settings = settings
        self._core = _core.Searcher(settings.seed, settings.threads)

    def _with(self, **changes: object) -> "Search":
        """A search with some other settings, and no tree."""
        search = Search.__new__(Search)
        search._use(replace(self._settings, **changes))  # type: ignore[arg-type]
        return search

    @property
    def seed(self) -> int:
        """The seed, given or drawn."""
        return self._settings.seed

    def choose(self, game: Game) -> int:
        """The move to play. The game is not changed."""
        if self._settings.evaluate is None:
            return self.analyze(game).move
        return self._guided([_unfinished(game)], [self.seed]).games[0][0]

    def __call__(self, game: Game) -> int:
        return self.choose(game)

    def analyze(self, game: Game) -> Analysis:
        """The move to play, and what the search makes of the position."""
        return self._analyze(game)

    def _analyze(
        self, game: Game, seconds: float | None = None, check: Callable[[], None] | None = None
    ) -> Analysis:
        """`seconds` is a further limit. `check` is called now and then, and may raise."""
        settings, game = self._settings, _unfinished(game)
        if settings.evaluate is not None:
            found = self._guided([game], [self.seed], seconds)
            [(move, value, moves)] = found.games
            rollouts = Search(simulations=_ROLLOUTS_FOR_AN_ESTIMATE, seed=self.seed)
            return replace(
                rollouts.analyze(game),
                move=move,
                policy=found.policies[0],
                visits=found.visits[0],
                win_rate=(value + 1) / 2,
                line=tuple(moves),
            )
        move, visits, win_rate, margin, ownership, line = self._core.analyze(
            game._root,
            (settings.simulations, self._time(seconds)),
            (bool(settings.explore), settings.carelessness),
            check,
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

    def _guided(
        self, games: Sequence[Game], seeds: Sequence[int], seconds: float | None = None
    ) -> Found:
        settings = self._settings
        assert settings.evaluate is not None
        network = Network(settings.evaluate, settings.history, bool(settings.explore))
        return network.search(games, seeds, settings.simulations, self._time(seconds))

    def _time(self, seconds: float | None) -> float | None:
        return min((s for s in (seconds, self._settings.seconds) if s is not None), default=None)

    def _describe(self) -> dict[str, object]:
        """The settings that decide its games in `selfplay`, as JSON can hold them."""
        settings = self._settings
        names = ["simulations", "seconds", "explore"]
        described = {name: getattr(settings, name) for name in names}
        if settings.seconds is not None and settings.simulations == MAX_SIMULATIONS:
            described["simulations"] = None
        if (evaluate := settings.evaluate) is not None:
            described["evaluate"] = protocol.name_of(evaluate)
            described["history"] = settings.history
        return described

    def _move_or_resign(self, game: Game, seconds: float | None = None) -> int | None:
        """The move, or `None` if the game is hopeless and would not end by passes now."""
        found = self._analyze(game, seconds)
        is_hopeless = found.win_rate < 0.03 and found.margin * game.to_play < -10
        is_sure = found.visits.sum() >= 200 and np.count_nonzero(game._board.to_numpy()) >= 20
        return None if is_hopeless and is_sure and found.move != PASS else found.move

    def __getstate__(self) -> tuple[object, ...]:
        # What a subclass has added.
        added = {name: x for name, x in vars(self).items() if name not in ("_settings", "_core")}
        return (1, added, *vars(self._settings).values())

    def __setstate__(self, state: object) -> None:
        added, *fields = pickles.fields("Search", state)
        settings = _Settings(*fields)
        vars(self).update(added)
        self._use(settings)

    def __repr__(self) -> str:
        settings = self._settings
        budget = [] if settings.seconds is None else [f"{settings.seconds:g} seconds"]
        if settings.simulations < MAX_SIMULATIONS or not budget:
            budget.insert(0, counted(settings.simulations, "simulation"))
        return f"<go9.Search: {' or '.join(budget)}>"


def _unfinished(game: Game) -> Game:
    if _checks.instance("game", game, Game).is_over:
        raise game._over()
    return game


def _seconds(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"seconds must be a number, not {type(value).__name__}")
    if not value <= MAX_SECONDS or value <= 0:
        raise GoError(f"seconds must be more than 0 and at most {MAX_SECONDS:,}")
    return float(value)


def _policy(move: int, visits: NDArray[np.int32]) -> NDArray[np.float32]:
    """The share of the visits. A pass is decided by the count, not by its visits."""
    weights = visits.astype(np.float32)
    if move == PASS or not weights[:POINTS].any():
        weights[:] = np.arange(PASS + 1) == move
    else:
        weights[PASS] = 0
    weights /= weights.sum()
    return weights
