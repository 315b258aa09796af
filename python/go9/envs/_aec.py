"""The PettingZoo environment."""

from copy import deepcopy
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from go9._color import Color
from go9._errors import GameOverError, GoError
from go9._game import Game
from go9._rules import MAX_MOVES, Move, Rules
from go9.envs import _rendering, _spaces
from go9.envs._episode import Episode, check_options

_COLORS = {"black_0": Color.BLACK, "white_0": Color.WHITE}
_AGENTS = tuple(_COLORS)


class Go9AECEnv(AECEnv[str, dict[str, Any], Move | None]):  # type: ignore[misc]
    """A game between the agents `black_0` and `white_0`, as `pettingzoo_env` makes it."""

    __module__ = "go9.envs"

    metadata = {  # noqa: RUF012 - the base class declares it
        "name": "go9_v0",
        "render_modes": _rendering.MODES,
        "render_fps": _rendering.FRAMES_PER_SECOND,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        *,
        rules: Rules | None = None,
        history: int = 1,
        max_moves: int = MAX_MOVES,
        render_mode: str | None = None,
    ) -> None:
        self._episode = Episode(rules, history, max_moves)
        self.render_mode = _rendering.check(render_mode, _rendering.MODES)
        self.possible_agents = list(_AGENTS)
        self.observation_spaces = {agent: self._new_observation_space() for agent in _AGENTS}
        self.action_spaces = {agent: _spaces.action_space() for agent in _AGENTS}
        self.reset()

    def _new_observation_space(self) -> spaces.Dict:
        planes = _spaces.observation_space(self._episode.history, channels_last=True)
        mask = spaces.Box(0, 1, (_spaces.ACTIONS,), np.int8)
        return spaces.Dict({"observation": planes, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def game(self) -> Game:
        """A copy of the game."""
        return self._episode.game.copy()

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts a new game. Nothing in it is random, so `seed` has no effect."""
        # PettingZoo's test of an environment gives this one.
        check_options(options, "options")
        self._episode = self._episode.next()
        self.agents, self.agent_selection = list(_AGENTS), _AGENTS[0]
        self.rewards = dict.fromkeys(_AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}

    def observe(self, agent: str) -> dict[str, Any]:
        """The position from this agent's side. Its mask is empty unless it is to act."""
        if agent not in _COLORS:
            raise GoError(f"the agents are 'black_0' and 'white_0', not {agent!r:.24}")
        planes, mask = self._episode.observe(_COLORS[agent])
        if agent != self.agent_selection:
            mask.fill(0)
        return {"observation": planes.transpose(1, 2, 0).copy(), "action_mask": mask}

    def step(self, action: Move | None) -> None:
        """Plays the selected agent's move. After the end, each agent steps once with `None`."""
        episode = self._episode
        if episode.is_over:
            self._retire(action)
            return
        episode.play(action)  # type: ignore[arg-type]
        self.agent_selection = _AGENTS[episode.length & 1]
        if episode.is_over:
            for agent, color in _COLORS.items():
                self.rewards[agent], self.infos[agent] = episode.outcome(color)
                self.terminations[agent] = True
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def _retire(self, action: Move | None) -> None:
        if not self.agents:
            raise GameOverError("the game is over: call reset")
        if action is not None:
            raise GameOverError("the game is over: step each agent with None, or call reset")
        self._was_dead_step(None)

    def render(self) -> _rendering.Frame | None:
        episode = self._episode
        return _rendering.render(self.render_mode, episode.game, episode.score, episode.illegal)

    def close(self) -> None:
        """There is nothing to release. PettingZoo requires this beside `render`."""

    def __copy__(self) -> Self:
        return deepcopy(self)


def pettingzoo_env(
    *,
    rules: Rules | None = None,
    history: int = 1,
    max_moves: int = MAX_MOVES,
    render_mode: str | None = None,
) -> Go9AECEnv:
    """A PettingZoo environment. Two passes, `max_moves` moves or an illegal action end its game."""
    return Go9AECEnv(rules=rules, history=history, max_moves=max_moves, render_mode=render_mode)
