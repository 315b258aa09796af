"""One game as the environments play it: the move cap and an illegal action end it too."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from go9 import _checks
from go9._color import Color
from go9._errors import GameOverError, GoError, IllegalMoveError
from go9._game import Game
from go9._record import COUNTED
from go9._rules import DEFAULT_RULES, Move, Rules
from go9._score import Score
from go9._system import pickles
from go9.envs._spaces import Mask, Observation

# `info` holds only NumPy's numbers, since frameworks turn all of it into tensors.
ILLEGAL = {"occupied": 1, "suicide": 2, "ko": 3, "superko": 4}


def check_options(options: Mapping[str, Any] | None, *known: str) -> None:
    for name in options or ():
        if name not in known:
            raise GoError(f"reset has no option {name!r:.24}: a game starts on the empty board")


class Episode:
    def __init__(self, rules: Rules | None, history: int, max_moves: int) -> None:
        self.game = Game(rules=DEFAULT_RULES if rules is None else rules)
        self.history, self.max_moves = _checks.history(history), _checks.max_moves(max_moves)
        self.length, self.is_over = 0, False
        # How it ended, unless the opponent resigned: the count, or the rule that the mover broke.
        self.score: Score | None = None
        self.illegal: str | None = None

    def next(self) -> "Episode":
        """A new episode with the same settings."""
        return Episode(self.game.rules, self.history, self.max_moves)

    def copy(self) -> "Episode":
        episode = Episode.__new__(Episode)
        vars(episode).update(vars(self), game=self.game.copy())
        return episode

    def play(self, action: Move) -> None:
        """An action against the rules ends the episode. One that is no move at all raises."""
        if self.is_over:
            raise GameOverError("the game is over: call reset")
        game = self.game
        try:
            game.play(action)
        except IllegalMoveError as error:
            self.illegal, self.is_over = error.reason, True
            return
        if game.is_over or self.length + 1 == self.max_moves:
            self.score, self.is_over = game.score(), True
        self.length += 1

    def observe(self, color: Color) -> tuple[Observation, Mask]:
        """The position from this player's side, and the mask of the player to move."""
        return self.game._history.view(color, self.game._rules, self.history, self.is_over)

    def outcome(self, color: Color) -> tuple[float, dict[str, Any]]:
        """This player's reward, and what its `info` says of the end."""
        if self.score is not None:
            margin = np.float64(self.score.margin)
            return float(color * (self.score.winner or 0)), {"margin": margin}
        if self.illegal is not None and color is self.game.to_play:
            return -1.0, {"illegal": np.int64(ILLEGAL[self.illegal])}
        if self.game.is_over:
            # Gymnasium's vectors would gather a NumPy bool in an array of objects.
            return 1.0, {"resigned": np.array(True)}
        return 0.0, {}

    def __getstate__(self) -> tuple[object, ...]:
        return (1, self.game, self.history, self.max_moves, self.illegal)

    def __setstate__(self, state: object) -> None:
        game, history, max_moves, illegal = pickles.fields("environment", state)
        self.history, self.max_moves = history, max_moves
        self.game, self.length, self.illegal = game, len(game.moves), illegal
        is_counted = game._outcome == COUNTED or self.length == max_moves
        self.score = game.score() if is_counted else None
        self.is_over = is_counted or game.is_over or illegal is not None
