"""Games that show the student all it will meet: odd komi, handicaps, blunders and passes."""

import numpy as np
from numpy.typing import NDArray

from go9 import PASS, Board, Color
from training.boards import odd_board
from training.positions import rules_of
from training.teacher import Line

MAX_MOVES = 140
MAX_KOMI = 45
# The corners, the sides and the centre.
STAR_POINTS = [24, 56, 60, 20, 38, 42, 22, 58, 40]
# What a handicap stone is worth, in points.
STONE_VALUE = 11


class Game(Line):
    """A game with a character of its own, drawn from `rng`. A share start from an odd board."""

    def __init__(self, rng: np.random.Generator, odd_share: float = 0) -> None:
        self._rng = rng
        self._area = rng.random() < 0.35
        stones = 0 if rng.random() < 0.87 else 2 if rng.random() < 0.5 else int(rng.integers(3, 10))
        self._is_odd = odd_share > 0 and rng.random() < odd_share
        start, stones = (odd_board(rng), 0) if self._is_odd else (self._start(stones), stones)
        super().__init__(start, rules_of(self._komi(stones), self._area))
        # Half the games are serious, as most of a search's lines are.
        serious = rng.random() < 0.5
        self._temperature = rng.uniform(0.6, 1.0 if serious else 1.3)
        self._carelessness = {c: 0.01 if serious else 0.01 * 20 ** rng.random() for c in Color}
        self._stays_close = rng.random() < 0.75
        self._is_dull = False
        self._reviewed = -1

    @property
    def is_over(self) -> bool:
        return super().is_over or self._is_dull or len(self.moves) >= MAX_MOVES

    def review(self, value: float, margin: float) -> None:
        """A decided game teaches little: sooner or later, move its komi or give it up."""
        rng, moves = self._rng, len(self.moves) - self._reviewed
        self._reviewed = len(self.moves)
        if self._stays_close and abs(value) > 0.85 and rng.random() > 0.75**moves:
            komi = self.rules.komi + margin * self.boards[-1].to_play + rng.normal(0, 2)
            self.rules = rules_of(_rounded(komi), self._area)
        self._is_dull = abs(margin) > 30 and rng.random() > 0.97**moves
        # It is the start of such a game that is unlike the others.
        self._is_dull |= self._is_odd and rng.random() > 0.88**moves

    def advance(self, policy: NDArray[np.floating]) -> None:
        weights = self._weights(policy.astype(np.float64))
        self.play(int(self._rng.choice(len(weights), p=weights / weights.sum())))

    def policy(self, logits: NDArray[np.float32]) -> NDArray[np.float32]:
        """The softmax over the legal moves."""
        legal = np.where(self.boards[-1].legal_mask(), logits, -np.inf)
        weights: NDArray[np.float32] = np.exp(legal - legal.max())
        return weights / np.float32(weights.sum())

    def _weights(self, policy: NDArray[np.float64]) -> NDArray[np.float64]:
        rng, board = self._rng, self.boards[-1]
        passing = 0.1 if self._is_odd else 0.015 if len(self.moves) > 35 else 0.002
        if self.moves[-1:] != [PASS] and rng.random() < passing:
            # A search tries passes long before they are right.
            return np.append(np.zeros(PASS), 1)
        if rng.random() < self._carelessness[board.to_play]:
            return (policy + 1e-6) ** rng.uniform(0, 0.5) * board.legal_mask()
        return policy ** (1 / (self._temperature + 0.5 * (len(self.moves) < 6)))

    def _start(self, stones: int) -> Board:
        if self._rng.random() < 0.3:
            rows, columns = np.divmod(self._rng.choice(25, stones, replace=False), 5)
            points = list((rows + 2) * 9 + columns + 2)
        else:
            points = STAR_POINTS[:stones]
            if stones in (5, 7):
                points[-1] = STAR_POINTS[-1]
        grid = np.isin(np.arange(81), points).astype(np.int8).reshape(9, 9)
        return Board(grid, to_play=Color.WHITE if stones else Color.BLACK)

    def _komi(self, stones: int) -> float:
        kind = self._rng.random()
        if stones:
            return 0.5 if kind < 0.5 else _rounded(self._rng.normal(STONE_VALUE * stones - 4, 4))
        if kind < 0.4:
            return 7.0 + self._rng.choice([-0.5, 0, 0.5]) if self._area else 6.5
        return _rounded(self._rng.normal(6.5, 3) if kind < 0.85 else self._rng.uniform(-45, 45))


def _rounded(komi: float) -> float:
    return round(2 * min(max(komi, -MAX_KOMI), MAX_KOMI)) / 2
