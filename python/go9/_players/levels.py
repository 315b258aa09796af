"""The five strengths of the computer opponent.

The first four err as beginners do. Their instinct is to follow the opponent around and to grab
stones, so they miss ataris, weak groups and big points elsewhere. Each level mixes more of the
network's policy into that.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from go9 import _checks, _core
from go9._color import Color
from go9._game import Game
from go9._players.analysis import Analysis
from go9._players.gumbel import BuiltIn
from go9._players.network import Network
from go9._players.protocol import Choice, Seat
from go9._players.search import Search
from go9._players.searcher import Searcher, Settings
from go9._rules import PASS, POINTS

# The weight of the policy against instinct.
_INSIGHT = {1: 0.0, 2: 0.18, 3: 0.34, 4: 0.5}
# With less of the policy than this, a move inside a territory has no purpose.
_PURPOSEFUL = 0.02
# Enough to know when the game is over.
_SIMULATIONS = 8
# Beginners throw large leads away, so only a deficit of this many points is hopeless against them.
_HOPELESS = 40
# With fewer moves it does not resign, and with fewer stones it is not the first to pass.
_HALF = 40
_SECONDS, _MAX_THREADS = 1.8, 8


def computer(level: int, seed: int | None) -> Search:
    if (level := _checks.integer("level", level, 1, 5)) < 5:
        return Level(level, seed)
    threads = min(_checks.threads(None), _MAX_THREADS)
    return Search(evaluate=Network(), seconds=_SECONDS, seed=seed, threads=threads)


class Level(Search):
    def __init__(self, level: int, seed: int | None) -> None:
        self._level = level
        super().__init__(evaluate=Network(), simulations=_SIMULATIONS, seed=seed)

    def _use(self, settings: Settings) -> None:
        self._settings, self._searcher = settings, _Shortsighted(settings, self._level)

    def __reduce__(self) -> tuple[Any, ...]:
        return Search.level, (self._level,), self.seed

    def __setstate__(self, seed: Any) -> None:
        self._use(replace(self._settings, seed=seed))

    def __repr__(self) -> str:
        return f"<go9.Search: level {self._level}>"


class _Shortsighted(Searcher):
    is_thread_safe = True

    def __init__(self, settings: Settings, level: int) -> None:
        super().__init__(settings)
        self._level, self._search = level, BuiltIn(settings, Network())

    def analyze(self, seats: Sequence[Seat], moves: Sequence[int] = ()) -> list[Analysis]:
        return list(map(self._overlook, self._search.analyze(seats, moves), seats))

    def choice(self, found: Analysis, seat: Seat) -> Choice:
        game = seat.game
        is_lost = found.margin * game.to_play < -_HOPELESS and len(game.moves) >= _HALF
        resigns = is_lost and seat.may_resign and self._level > 1 and found.move != PASS
        return super().choice(found, seat)._replace(resigns=resigns)

    def describe(self) -> dict[str, object]:
        return self._search.describe() | {"level": self._level}

    def _overlook(self, found: Analysis, seat: Seat) -> Analysis:
        """With the level's own move in place of the search's."""
        game, policy, insight = seat.game, found.policy.tolist(), _INSIGHT[self._level]
        instinct, closed = _core.instinct(game), _closed_points(game)
        is_early = np.count_nonzero(game.board.to_numpy()) < _HALF
        if self._level == 1 and game._follows_a_pass and not is_early:
            # It takes its opponent's word that the game is over.
            return _playing(PASS, found)
        if found.move != PASS:
            least = [_PURPOSEFUL if point in closed else 0 for point in range(POINTS)]
            points = [p for p in range(POINTS) if policy[p] > least[p] or p == found.move]
        else:
            # The search sees long before a beginner does that a game is decided.
            points, insight = [p for p in game.legal_moves()[:-1] if p not in closed], 0
            if game._follows_a_pass or not (is_early and points):
                return found
        odds = [policy[p] ** insight * instinct[p] ** (1 - insight) for p in points]
        [move] = random.Random(f"{self.settings.seed_at(seat)} {game.key}").choices(points, odds)
        return _playing(move, found)


def _playing(move: int, found: Analysis) -> Analysis:
    """With `move` as its first choice. If that was not searched, it has the position's figures."""
    unsearched = replace(found.candidates[0], move=move, visits=0, prior=float(found.policy[move]))
    chosen = next((one for one in found.candidates if one.move == move), unsearched)
    others = (one for one in found.candidates if one.move != move)
    return replace(
        found, move=move, line=(move,), candidates=(replace(chosen, line=(move,)), *others)
    )


def _closed_points(game: Game) -> frozenset[int]:
    """What looks like territory, once both sides have stones."""
    count, stones = game.score(dead=()), game.board.to_numpy()
    closed = count.territory(Color.BLACK) | count.territory(Color.WHITE)
    return closed if stones.min() < 0 < stones.max() else frozenset()
