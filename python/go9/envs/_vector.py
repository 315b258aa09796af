"""The Gymnasium vector environment, on a `Batch`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, Self

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from go9 import _checks, _core
from go9._color import Color
from go9._core import parse_move
from go9._errors import GameOverError, GoError, IllegalMoveError
from go9._game import Game
from go9._players.kinds import as_player
from go9._players.protocol import PlayerLike
from go9._rules import MAX_MOVES, PASS, Rules
from go9._selfplay.batch import Batch
from go9._system import memory
from go9.envs import _opponent, _rendering, _spaces
from go9.envs._episode import ILLEGAL, check_options
from go9.envs._spaces import Mask, Observation

_Slots = NDArray[np.bool_]
_Info = dict[str, Any]

_MAX_ENVS = 2**17
_NO_LIMIT = 2**63 - 1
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
        max_episode_steps: int | None = None,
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
        # The agent's colours as signs, the games that ended, and the rule that ended one, if any.
        self._colors = np.zeros(size, np.int64)
        self._ended = np.zeros(size, np.bool_)
        self._illegal: dict[int, str] = {}
        self._masks: Mask | None = None
        self._begin(_NO_LIMIT if max_episode_steps is None else max_episode_steps)

    def _begin(self, max_steps: int) -> None:
        """Sets the attributes that a pickle need not hold."""
        self._max_steps = _checks.integer("max_episode_steps", max_steps, 1, _NO_LIMIT)
        self._steps = np.zeros(self.num_envs, np.int64)
        self._resigned: _Slots = np.zeros(self.num_envs, np.bool_)
        # After a list of seeds: each slot's generator and seed, and the opponent's in its game.
        self._randoms: list[tuple[np.random.Generator, int]] = []
        self._seeds = np.zeros(self.num_envs, np.uint64)
        # The slots that the call under way has restarted, and their games before that.
        self._replaced: list[tuple[NDArray[np.intp], _core.Batch]] = []

    def game(self, slot: int) -> Game:
        """A copy of the game in a slot."""
        game = self._batch.game(slot)
        if self._resigned[slot]:
            game.resign()
        return game

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: _Info | None = None
    ) -> tuple[Observation, _Info]:
        """Starts a new game in every slot, or in those of `options["reset_mask"]`.

        With a list of seeds, each slot plays as a `Go9Env` with its seed would.
        """
        slots = self._slots_to_reset(options)
        with self._all_or_nothing():
            if isinstance(seed, Sequence | np.ndarray) and not isinstance(seed, str):
                self._seed_each(seed, slots)
            elif seed is not None:
                super().reset(seed=_checks.seed(seed))
                self._randoms = []
            self._restart(slots)
            self._reply(slots & (self._colors < 0))
            return self._show()

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], _Slots, _Slots, _Info]:
        """Plays the agent's move and the reply in each slot. If any raises, none is played."""
        masks, stale = self._current_masks(), self._ended | (self._steps >= self._max_steps)
        if self.autoreset_mode is AutoresetMode.DISABLED and stale.any():
            raise GameOverError(f"slot {stale.argmax()}: the game is over: reset it by reset_mask")
        moves = self._moves(actions, stale)
        illegal = ~stale & (masks[np.arange(self.num_envs), moves] == 0)
        with self._all_or_nothing():
            self._steps = self._steps + 1
            self._restart(stale)
            margins = self._batch._core.play(moves, ~stale & ~illegal)
            # The opponent answers the agent's move, or opens a new game.
            is_due = ~illegal & np.isnan(margins) & ~(stale & (self._colors > 0))
            margins = np.fmax(margins, self._reply(is_due))
            counted, resigned = ~np.isnan(margins), self._resigned
            margins[~counted] = 0
            rewards = np.sign(margins * self._colors) - illegal + resigned
            self._ended = ended = counted | illegal | resigned
            self._illegal = {slot: self._broken_rule(slot, moves[slot]) for slot in _list(illegal)}

            (observations, info), truncated = self._show(), self._steps >= self._max_steps
            _add(info, "margin", margins, counted)
            _add(info, "resigned", resigned.copy(), resigned)
            if self._illegal:
                codes = np.zeros(self.num_envs, np.int64)
                codes[illegal] = [ILLEGAL[rule] for rule in self._illegal.values()]
                _add(info, "illegal", codes, illegal)
            if self.autoreset_mode is AutoresetMode.SAME_STEP and (ended | truncated).any():
                observations, info = self._start_again(ended | truncated, observations, info)
        return observations, rewards, ended.copy(), truncated, info

    def action_masks(self) -> Mask:
        """The legal actions in each slot, as in `info["action_mask"]`."""
        return self._current_masks().copy()

    def render(self) -> tuple[Any, ...] | None:
        """A frame for each slot."""
        frames = self.call("render")
        return None if self.render_mode is None else frames

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """What each slot's `Go9Env` would have under this name, or that method would return."""
        if name in ("reset", "step"):
            raise GoError(f"call cannot {name} a slot: use the vector's own {name}")
        if name == "get_wrapper_attr":
            return self.get_attr(*args, **kwargs)
        if args or kwargs:
            raise TypeError(f"a slot's {name} takes no arguments")
        return self.get_attr(name)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """The same as `call(name)`."""
        slots = range(self.num_envs)
        match name:
            case "game":
                return tuple(map(self.game, slots))
            case "render":
                return tuple(map(self._frame, slots))
            case "action_masks":
                return tuple(self.action_masks())
            case "np_random" | "np_random_seed" if self._randoms:
                return tuple(pair[name == "np_random_seed"] for pair in self._randoms)
            case "np_random" | "np_random_seed" | "render_mode" | "metadata" | "spec":
                shared = getattr(self, name)
            case "action_space" | "observation_space":
                shared = getattr(self, f"single_{name}")
            case "opponent":
                shared = self._opponent
            case _:
                raise AttributeError(f"a slot has no attribute {name!r:.24}")
        return (shared,) * self.num_envs

    def set_attr(self, name: str, values: Any) -> None:
        """Sets `opponent` or `render_mode`. All the slots share it, so a list must repeat it."""
        if name not in ("opponent", "render_mode"):
            raise AttributeError(f"set_attr can set opponent or render_mode, not {name!r:.24}")
        value, *others = (
            self._one_each("values", values) if isinstance(values, list | tuple) else [values]
        )
        if any(other != value for other in others):
            raise GoError(f"all slots share one {name}: for several, use Gymnasium's SyncVectorEnv")
        if name == "opponent":
            _opponent.check(value, self._fixed_color, self._batch._max_moves)
            self._opponent = value
        else:
            self.render_mode = _rendering.check(value, _RENDER_MODES)

    def _frame(self, slot: int) -> _rendering.Frame | None:
        game, illegal = self.game(slot), self._illegal.get(slot)
        is_counted = self._ended[slot] and not (illegal or self._resigned[slot])
        score = game.score() if is_counted else None
        return _rendering.render(self.render_mode, game, score, illegal)

    def _one_each(self, name: str, values: Any) -> Any:
        if len(values) != self.num_envs:
            expected = f"{self.num_envs:,} {name}, one for each slot"
            raise GoError(f"give {expected}, not {len(values):,}")
        return values

    def _seed_each(self, seeds: Any, slots: _Slots) -> None:
        """A slot that gets no seed keeps its generator, or else takes a seed from the vector's."""
        if not self._randoms:
            self._seeds = self.np_random.integers(2**63, size=self.num_envs, dtype=np.uint64)
        self._randoms = list(self._randoms or map(seeding.np_random, self._seeds.tolist()))
        for slot, seed in enumerate(self._one_each("seeds", seeds)):
            if slots[slot] and seed is not None:
                self._randoms[slot] = seeding.np_random(_checks.seed(seed))

    def _current_masks(self) -> Mask:
        if self._masks is None:
            raise ResetNeeded("there are no games yet: call reset")
        return self._masks

    def _slots_to_reset(self, options: _Info | None) -> _Slots:
        check_options(options, "reset_mask")
        if not options:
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

    def _moves(self, actions: object, stale: _Slots) -> NDArray[np.int64]:
        """The actions as numbers. That of a slot whose game has ended may be anything."""
        given = self._batch._one_for_each_slot(actions)
        # Without its sign, a negative number is huge.
        if isinstance(given, np.ndarray) and given.view(np.uint64).max() <= PASS:
            return given
        moves = np.full(self.num_envs, PASS, np.int64)
        for slot in _list(~stale):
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
        core = self._batch._core
        lengths = core.lengths()
        try:
            with _opponent.all_or_nothing(self):
                yield
        except BaseException:
            for slots, games in reversed(self._replaced):
                core.put(slots, games)
            core.rewind(lengths)
            raise
        finally:
            self._replaced.clear()

    def _restart(self, slots: _Slots) -> None:
        """Gives these slots empty boards, and the agent its colours there."""
        if not len(numbers := np.flatnonzero(slots)):
            return
        self._replaced.append((numbers, self._batch._core.take(numbers)))
        self._batch._core.restart(numbers)
        self._colors, self._steps = self._colors.copy(), np.where(slots, 0, self._steps)
        self._ended, self._resigned = self._ended & ~slots, self._resigned & ~slots
        self._illegal = {slot: rule for slot, rule in self._illegal.items() if not slots[slot]}
        if not self._randoms:
            drawn = _opponent.draw_colors(self._fixed_color, self.np_random, len(numbers))
            self._colors[slots] = drawn
            return
        self._randoms, self._seeds = list(self._randoms), self._seeds.copy()
        for slot in numbers:
            random, _ = self._randoms[slot] = deepcopy(self._randoms[slot])
            self._colors[slot], self._seeds[slot] = _opponent.draw_game(self._fixed_color, random)

    def _reply(self, slots: _Slots) -> NDArray[np.float64]:
        """Plays the opponent's move in these slots. Returns the margins, or NaN without a count."""
        if self._opponent != "random":
            moves = self._ask(slots.nonzero()[0])
            self._resigned = self._resigned | (moves == _opponent.RESIGN)
            slots = slots & ~self._resigned
        elif self._randoms:
            moves = self._batch._core.seeded_moves(self._seeds)
        else:
            moves = self._batch._core.random_moves(int(self.np_random.integers(2**63)), 0)
        return self._batch._core.play(moves, slots)

    def _ask(self, slots: NDArray[np.intp]) -> NDArray[np.int64]:
        """The opponent's moves in these slots, in one call, and passes elsewhere."""
        moves, player = np.full(self.num_envs, PASS, np.int64), as_player(self._opponent)
        if self._randoms or not player.has_policies:
            seeds = self._seeds[slots]
        else:
            seeds = self.np_random.bit_generator.random_raw(len(slots))
        if len(slots):
            if (found := player.choose_in(self._batch._core, slots, seeds)) is None:
                found = _opponent.ask(player, map(self.game, slots), seeds.tolist(), slots.tolist())
            moves[slots] = found
        return moves

    def _start_again(
        self, ended: _Slots, final: Observation, final_info: _Info
    ) -> tuple[Observation, _Info]:
        """Replaces the games that have just ended, and moves what they showed into the info."""
        self._restart(ended)
        self._reply(ended & (self._colors < 0))
        observations, info = self._show()
        # As in Gymnasium's own vectors, the other slots have None.
        finals = np.full(self.num_envs, None, object)
        for slot, observation in zip(_list(ended), final[ended], strict=True):
            finals[slot] = observation
        _add(info, "final_obs", finals, ended)
        for key in ("action_mask", "color"):
            final_info[key][~ended] = 0
            _add(final_info, key, final_info[key], ended)
        _add(info, "final_info", final_info, ended)
        return observations, info

    def _show(self) -> tuple[Observation, _Info]:
        observations, self._masks = self._batch._core.view(self._colors, self._ended)
        info = {"action_mask": self._masks.copy(), "color": self._colors.copy()}
        return observations, info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.num_envs = state["num_envs"]
        self._begin(_NO_LIMIT)
        vars(self).update(state)
        vars(self).pop("_singles", None)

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
    return slots.nonzero()[0].tolist()


def _add(info: _Info, key: str, values: object, slots: _Slots) -> None:
    """In a vector's info, `_key` tells which slots have a value for `key`."""
    if np.count_nonzero(slots):
        info[key], info[f"_{key}"] = values, slots.copy()
