"""The Gymnasium environment for one game."""

from copy import deepcopy
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from go9 import _checks
from go9._color import Color
from go9._core import RandomPlayer
from go9._game import Game
from go9._players.kinds import as_player
from go9._players.protocol import PlayerLike
from go9._rules import MAX_MOVES, Move, Rules
from go9.envs import _opponent, _rendering, _spaces
from go9.envs._episode import Episode, check_options
from go9.envs._spaces import Mask, Observation


class Go9Env(gymnasium.Env[Observation, Move]):
    """A game against `opponent`. A step is the agent's move and the reply.

    The agent plays `color`, or for `None` a colour that is drawn at each reset.
    """

    __module__ = "go9.envs"

    metadata = {  # noqa: RUF012 - the base class declares it
        "render_modes": _rendering.MODES,
        "render_fps": _rendering.FRAMES_PER_SECOND,
    }

    def __init__(
        self,
        *,
        opponent: PlayerLike = "random",
        color: Color | None = None,
        rules: Rules | None = None,
        history: int = 1,
        max_moves: int = MAX_MOVES,
        render_mode: str | None = None,
    ) -> None:
        self._opponent, self._fixed_color = opponent, _opponent.check(opponent, color, max_moves)
        self._episode = Episode(rules, history, max_moves)
        self.render_mode = _rendering.check(render_mode, _rendering.MODES)
        self.observation_space = _spaces.observation_space(self._episode.history)
        self.action_space = _spaces.action_space()
        # The agent's colour, from the first reset on, and the opponent's seed for this game.
        self._color: Color | None = None
        self._seed = 0

    @property
    def game(self) -> Game:
        """A copy of the game."""
        return self._episode.game.copy()

    @property
    def opponent(self) -> PlayerLike:
        """The other player. A new one takes over at its next move."""
        return self._opponent

    @opponent.setter
    def opponent(self, opponent: PlayerLike) -> None:
        _opponent.check(opponent, self._fixed_color, self._episode.max_moves)
        self._opponent = opponent

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts a new game. If the agent is White, the opponent opens it."""
        check_options(options)
        with _opponent.all_or_nothing(self):
            super().reset(seed=None if seed is None else _checks.seed(seed))
            self._color, self._seed = _opponent.draw_game(self._fixed_color, self.np_random)
            self._episode = self._episode.next()
            if self._color is Color.WHITE:
                self._reply(self._episode)
        observation, _, info = self._show()
        return observation, info

    def step(self, action: Move) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays the agent's move and the reply. If either raises, neither is played."""
        self._agent()
        episode = self._episode.copy()
        episode.play(action)
        if not episode.is_over:
            self._reply(episode)
        self._episode = episode
        observation, reward, info = self._show()
        return observation, reward, episode.is_over, False, info

    def action_masks(self) -> Mask:
        """The legal actions, as in `info["action_mask"]`."""
        return self._episode.observe(self._agent())[1]

    def render(self) -> Any:
        episode = self._episode
        return _rendering.render(self.render_mode, episode.game, episode.score, episode.illegal)

    def _agent(self) -> Color:
        if self._color is None:
            raise ResetNeeded("there is no game yet: call reset")
        return self._color

    def _reply(self, episode: Episode) -> None:
        if self._opponent == "random":
            # A new player for each move has no state that a copy would have to carry.
            move = RandomPlayer(self._seed, episode.length).choose(episode.game._history)
        else:
            [move] = _opponent.ask(as_player(self._opponent), [episode.game], [self._seed])
        if move == _opponent.RESIGN:
            episode.game.resign()
            episode.is_over = True
        else:
            episode.play(move)

    def _show(self) -> tuple[Observation, float, dict[str, Any]]:
        color = self._agent()
        observation, mask = self._episode.observe(color)
        reward, ending = self._episode.outcome(color)
        if self.render_mode == "human":
            self.render()
        return observation, reward, {"action_mask": mask, "color": np.int64(color), **ending}

    def __copy__(self) -> Self:
        return deepcopy(self)
