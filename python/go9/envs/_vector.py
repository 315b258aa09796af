"""The Gymnasium vector environment, on a `Batch`."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, Self

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from go9 import _checks
from go9._color import Color
from go9._core import parse_move
from go9._errors import GameOverError, GoError, IllegalMoveError
from go9._game import Game
from go9._players.protocol import PlayerLike
from go9._rules import MAX_MOVES, PASS, Rules
from go9._selfplay.batch import Batch, Step
from go9._system import memory
from go9.envs import _opponent, _rendering, _spaces
from go9.envs._spaces import Mask, Observation

_Slots = NDArray[np.bool_]
_Info = dict[str, Any]

# Ctrl-C waits while the slots of an interrupted step are put back.
_MAX_ENVS = 2**17
_RENDER_MODES = ["ansi", "rgb_array"]
# For each number in an observation: the space's bounds, and the arrays of two steps.
_BYTES_PER_NUMBER = 24


class Go9VectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """`num_envs` games against `opponent`, each as in `Go9Env`."""

    __module__ = "go9.envs"

    metadata = {  # noqa: RUF012 - the base class declares it
        "render_modes": _RENDER_MODES,
        "render_fps": _rendering.FRAMES_PER_SECOND,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int,
        *,
        opponent: PlayerLike = "random",
        color: Color | None = None,
        rules: Rules | None = None,
        history: int = 1,
        max_moves: int = MAX_MOVES,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
    ) -> None:
        self.num_envs = size = _checks.integer("num_envs", num_envs, 1, _MAX_ENVS)
        self._opponent, self._fixed_color = opponent, _opponent.check(opponent, color, max_moves)
        self.render_mode = _rendering.check(render_mode, _RENDER_MODES)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        history = _checks.history(history)
        needed = size * 81 * _spaces.planes(history) * _BYTES_PER_NUMBER
        memory.require(f"{size:,} environments", needed, "use fewer or less history")
        self._batch = Batch(
            size, rules=rules, threads=threads, max_moves=max_moves, history=history
        )
        self.single_observation_space = _spaces.observation_space(history)
        self.single_action_space = _spaces.action_space()
        self.observation_space = batch_space(self.single_observation_space, size)
        self.action_space = batch_space(self.single_action_space, size)
        # The agent's colours, the games that ended, and the rule that ended one, if any did.
        self._colors = np.zeros(size, np.int64)
        self._ended = np.zeros(size, np.bool_)
        self._illegal: dict[int, str] = {}
        self._masks: Mask | None = None

    def game(self, slot: int) -> Game:
        """A copy of the game in a slot."""
        return self._batch.game(slot)

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[Observation, _Info]:
        """Starts a new game in every slot, or in those of `options["reset_mask"]`."""
        slots = self._slots_to_reset(options)
        with self._all_or_nothing():
            super().reset(seed=None if seed is None else _checks.seed(seed))
            self._restart(slots)
            return self._show(self._reply(slots & (self._colors == Color.WHITE)))

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], _Slots, _Slots, _Info]:
        """Plays the agent's move and the reply in each slot. If any raises, none is played."""
        masks, stale = self._current_masks(), self._ended
        if self.autoreset_mode is AutoresetMode.DISABLED and stale.any():
            raise GameOverError(f"slot {stale.argmax()}: the game is over: reset it by reset_mask")
        moves = self._moves(actions)
        illegal = ~stale & (masks[np.arange(self.num_envs), moves] == 0)
        with self._all_or_nothing():
            self._restart(stale)
            own = self._batch._step(moves, ~stale & ~illegal, restart=False)
            ended = illegal | own.terminated | own.truncated
            reply = self._reply(~ended & (own.to_play != self._colors))
            self._ended = ended = ended | reply.terminated | reply.truncated
            self._illegal = {slot: self._broken_rule(slot, moves[slot]) for slot in _list(illegal)}

            observations, info = self._show(reply)
            _add(info, "margin", (own.margin + reply.margin).astype(np.float64), ended & ~illegal)
            if self._illegal:
                _add(info, "illegal", self._objects(self._illegal), illegal)
            if self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
                observations, info = self._start_again(observations, info)
        rewards = (own.reward - reply.reward - illegal).astype(np.float64)
        return observations, rewards, ended.copy(), np.zeros_like(ended), info

    def action_masks(self) -> Mask:
        """The legal actions in each slot, as in `info["action_mask"]`."""
        return self._current_masks().copy()

    def render(self) -> tuple[Any, ...] | None:
        """A frame for each slot."""
        frames = []
        for slot, ended in enumerate(self._ended):
            game, illegal = self.game(slot), self._illegal.get(slot)
            score = game.score() if ended and illegal is None else None
            frames.append(_rendering.render(self.render_mode, game, score, illegal))
        return None if self.render_mode is None else tuple(frames)

    def _current_masks(self) -> Mask:
        if self._masks is None:
            raise ResetNeeded("there are no games yet: call reset")
        return self._masks

    def _slots_to_reset(self, options: _Info | None) -> _Slots:
        if options is None or "reset_mask" not in options:
            return np.ones(self.num_envs, np.bool_)
        slots = np.asarray(options["reset_mask"])
        expected = f"reset_mask must be {self.num_envs:,} bools, one for each slot"
        if slots.dtype != np.bool_:
            raise TypeError(f"{expected}, not {slots.dtype}")
        if slots.shape != (self.num_envs,):
            raise GoError(f"{expected}, not an array of shape {slots.shape}")
        if self._masks is None and not slots.all():
            raise ResetNeeded("there are no games yet: the first reset must start them all")
        return slots

    def _moves(self, actions: object) -> NDArray[np.int64]:
        """The actions as numbers. That of a slot whose game has ended may be anything."""
        given = self._batch._one_for_each_slot(actions)
        if isinstance(given, np.ndarray) and given.min() >= 0 and given.max() <= PASS:
            return given
        moves = np.full(self.num_envs, PASS, np.int64)
        for slot in _list(~self._ended):
            try:
                moves[slot] = parse_move(given[slot])
            except (GoError, TypeError) as error:
                kind = type(error) if isinstance(error, GoError) else TypeError
                raise kind(f"slot {slot}: {error}") from None
        return moves

    def _broken_rule(self, slot: int, move: int) -> str:
        try:
            self.game(slot).play(move)
        except IllegalMoveError as error:
            return error.reason
        raise AssertionError("a mask forbids only illegal moves")

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        games = self._batch._save()
        try:
            with _opponent.all_or_nothing(self):
                yield
        except BaseException:
            self._batch._load(games)
            raise

    def _restart(self, slots: _Slots) -> None:
        """Gives these slots empty boards, and the agent its colours there."""
        if numbers := _list(slots):
            self._batch._restart(numbers)
            self._colors = self._colors.copy()
            drawn = _opponent.draw_colors(self._fixed_color, self.np_random, len(numbers))
            self._colors[slots] = drawn
            self._ended = self._ended & ~slots
            self._illegal = {slot: rule for slot, rule in self._illegal.items() if not slots[slot]}

    def _reply(self, slots: _Slots) -> Step:
        """Plays the opponent's move in these slots."""
        if self._opponent != "random":
            moves = np.full(self.num_envs, PASS, np.int64)
            for slot in _list(slots):
                game, where = self.game(slot), f" in slot {slot}"
                moves[slot] = _opponent.ask(self._opponent, game, self.np_random, where)
        else:
            moves = self._batch._core.random_moves(int(self.np_random.integers(2**63)), 0)
        return self._batch._step(moves, slots, restart=False)

    def _start_again(self, final: Observation, final_info: _Info) -> tuple[Observation, _Info]:
        """Replaces the games that have just ended, and moves what they showed into the info."""
        ended = self._ended
        self._restart(ended)
        observations, info = self._show(self._reply(ended & (self._colors == Color.WHITE)))
        finals = dict(zip(_list(ended), final[ended], strict=True))
        _add(info, "final_obs", self._objects(finals), ended)
        for key in ("action_mask", "color"):
            final_info[key][~ended] = 0
            _add(final_info, key, final_info[key], ended)
        _add(info, "final_info", final_info, ended)
        return observations, info

    def _show(self, step: Step) -> tuple[Observation, _Info]:
        """A step that nobody else holds, from the agent's side."""
        stones, leads, masks = step.observation, step.lead, step.legal.view(np.int8)
        if (waiting := step.to_play != self._colors).any():
            stones[waiting] = _spaces.from_the_other_side(stones[waiting])
            leads[waiting] = 0 - leads[waiting]
        masks[self._ended] = _spaces.final_mask()
        self._masks = masks
        info: _Info = {}
        everywhere = np.ones(self.num_envs, np.bool_)
        _add(info, "action_mask", masks.copy(), everywhere)
        _add(info, "color", self._colors.copy(), everywhere)
        return _spaces.encode_batch(stones, leads), info

    def _objects(self, values: dict[int, Any]) -> NDArray[np.object_]:
        array = np.full(self.num_envs, None, object)
        for slot, value in values.items():
            array[slot] = value
        return array

    def __copy__(self) -> Self:
        return deepcopy(self)


def _autoreset_mode(mode: object) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        choices = ", ".join(repr(known.value) for known in AutoresetMode)
        kind = GoError if isinstance(mode, str) else TypeError
        raise kind(f"autoreset_mode must be one of {choices}, not {mode!r:.24}") from None


def _list(slots: _Slots) -> list[int]:
    return np.flatnonzero(slots).tolist()


def _add(info: _Info, key: str, values: object, slots: _Slots) -> None:
    """In a vector's info, `_key` tells which slots have a value for `key`."""
    if slots.any():
        info[key], info[f"_{key}"] = values, slots.copy()
