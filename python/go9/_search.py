"""The computer player."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from go9 import _checks, _core
from go9._errors import GoError
from go9._game import Game
from go9._rules import PASS

MOST_SIMULATIONS = 100_000_000
MOST_SECONDS = 86_400
_USUAL_SIMULATIONS = 10_000


@dataclass(frozen=True, eq=False)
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
    explore: bool | None
    # The share of moves before the endgame that are random: it makes the easy levels.
    carelessness: float = 0.0


class Search:
    """A player that searches for its moves. Call it with a `Game`, or use `choose` or `analyze`.

    It stops after `simulations` or `seconds`, whichever comes first; with neither, after 10,000
    simulations. `explore` adds noise and samples the opening moves, and `None` turns that on only
    where a search plays itself in `selfplay`.
    """

    __module__ = "go9"

    def __init__(
        self,
        *,
        simulations: int | None = None,
        seconds: float | None = None,
        seed: int | None = None,
        threads: int | None = 1,
        explore: bool | None = None,
    ) -> None:
        if simulations is None:
            simulations = _USUAL_SIMULATIONS if seconds is None else MOST_SIMULATIONS
        self._use(
            _Settings(
                simulations=_checks.integer("simulations", simulations, 1, MOST_SIMULATIONS),
                seconds=None if seconds is None else _seconds(seconds),
                seed=_checks.seed(seed),
                threads=_checks.threads(threads),
                explore=None if explore is None else _checks.instance("explore", explore, bool),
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
        return self.analyze(game).move

    __call__ = choose

    def analyze(self, game: Game) -> Analysis:
        """The move to play, and what the search makes of the position."""
        return self._analyze(game)

    def _analyze(
        self, game: Game, seconds: float | None = None, check: Callable[[], None] | None = None
    ) -> Analysis:
        """`seconds` is a further limit. `check` is called now and then, and may raise."""
        if _checks.instance("game", game, Game).is_over:
            raise game._over()
        settings, history = self._settings, game._history
        limits = [limit for limit in (seconds, settings.seconds) if limit is not None]
        recent = [history[max(len(history) - back, 0)][1] for back in (1, 2)]
        move, visits, win_rate, margin, ownership, line = self._core.analyze(
            (game._position, game.rules, recent, [board for board, _, _ in history]),
            (settings.simulations, min(limits, default=None)),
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

    def _move_or_resign(self, game: Game, seconds: float | None = None) -> int | None:
        """The move, or `None` if the game is hopeless and would not end by passes now."""
        found = self._analyze(game, seconds)
        is_hopeless = found.win_rate < 0.03 and found.margin * game.to_play < -10
        is_sure = found.visits.sum() >= 200 and np.count_nonzero(game._board.to_numpy()) >= 20
        return None if is_hopeless and is_sure and found.move != PASS else found.move

    def __getstate__(self) -> tuple[object, ...]:
        return (1, self._settings)

    def __setstate__(self, state: object) -> None:
        [settings] = _checks.pickled("Search", state, version=1, fields=1)
        self._use(_checks.instance("a pickled Search's settings", settings, _Settings))

    def __repr__(self) -> str:
        settings = self._settings
        budget = [] if settings.seconds is None else [f"{settings.seconds:g} seconds"]
        if settings.simulations < MOST_SIMULATIONS or not budget:
            budget.insert(0, f"{settings.simulations:,} simulations")
        return f"<go9.Search: {' or '.join(budget)}>"


def _seconds(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"seconds must be a number, not {type(value).__name__}")
    if not value <= MOST_SECONDS or value <= 0:
        raise GoError(f"seconds must be more than 0 and at most {MOST_SECONDS:,}")
    return float(value)


def _policy(move: int, visits: NDArray[np.int32]) -> NDArray[np.float32]:
    """The share of the visits. A pass is decided by the count, not by its visits."""
    weights = visits.astype(np.float32)
    if move == PASS or not weights[:PASS].any():
        weights[:] = np.arange(PASS + 1) == move
    else:
        weights[PASS] = 0
    weights /= weights.sum()
    return weights
