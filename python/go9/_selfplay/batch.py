"""Many games in step, for learning code that chooses the moves itself."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from go9 import _checks, _core
from go9._errors import GoError
from go9._game import Game
from go9._rules import MAX_MOVES, Move, Rules
from go9._selfplay.starts import StartLike, starting_games
from go9._system import memory, pickles
from go9._system.buffers import Buffers
from go9._system.text import counted

MAX_SLOTS = 2**20
_BYTES_PER_SLOT, _BYTES_PER_POSITION = 900, 32


class Step(NamedTuple):
    """What a `Batch` shows after a step: arrays with a row for each slot.

    Where a game has just ended, the first four fields already belong to the slot's next game.
    """

    observation: NDArray[np.uint8]
    lead: NDArray[np.float32]
    legal: NDArray[np.bool_]
    to_play: NDArray[np.int8]
    reward: NDArray[np.float32]
    margin: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


Step.__module__ = "go9"

# A slot, its game's start, moves and dead stones.
_Ended = tuple[int, int, bytes, frozenset[int]]


class Batch:
    """`size` games that advance in step. A slot whose game ends starts a new one at once.

    `rules`, `start` and `max_moves` are as in `selfplay`. `seed` drives `random_moves`. An
    observation shows the last `history` positions.
    """

    __module__ = "go9"

    def __init__(
        self,
        size: int,
        *,
        rules: Rules | None = None,
        start: StartLike = None,
        seed: int | None = None,
        threads: int | None = None,
        max_moves: int = MAX_MOVES,
        history: int = 1,
    ) -> None:
        self._size = _checks.integer("the size of a batch", size, 1, MAX_SLOTS)
        self._starts = starting_games(start, rules)
        self._seed, self._draws = _checks.seed(seed), 0
        self._threads = None if threads is None else _checks.threads(threads)
        self._max_moves, self._history = _checks.max_moves(max_moves), _checks.history(history)
        observed = self._size * 81 * (2 * self._history + 3)
        # A caller holds the last step's arrays while this one's are made.
        needed = self._size * (_BYTES_PER_SLOT + _BYTES_PER_POSITION * self._history) + 2 * observed
        # Superko keeps each position, in a list that doubles as it grows.
        earlier = [len(one._history) for one in self._starts if one.rules.ko != "simple"]
        needed += self._size * 3 * _BYTES_PER_POSITION * (max(earlier) + 81) if earlier else 0
        memory.require(f"a batch of {self._size:,}", needed, "use fewer slots or less history")
        self._core = _core.Batch(
            self._size, self._starts, self._max_moves, self._history, _checks.threads(threads)
        )
        self._planes = Buffers(observed)
        self._ended: _core.Endings | list[_Ended] = []

    @property
    def seed(self) -> int:
        """The seed of `random_moves`."""
        return self._seed

    def __len__(self) -> int:
        return self._size

    def reset(self) -> Step:
        """Starts a new game in every slot in which a move has been played."""
        return self._step(None)

    def step(self, moves: ArrayLike | Sequence[Move]) -> Step:
        """Plays one move in each slot. A bad move raises, names its slot, and changes no slot."""
        return self._step(self._one_for_each_slot(moves))

    def random_moves(self) -> NDArray[np.int64]:
        """A fresh draw of the random player's move in each slot."""
        moves = self._core.random_moves(self._seed, self._draws)
        self._draws += 1
        return moves

    def game(self, slot: int) -> Game:
        """A copy of the game in a slot."""
        slot = _checks.integer("slot", slot, -self._size, self._size - 1) % self._size
        [(start, moves)] = self._core.games(slot, slot + 1)
        return self._replay(start, moves, None)

    def finished(self) -> dict[int, Game]:
        """The games that ended in the last step, by slot. One that hit the cap is not over."""
        ended = self._ended_games()
        return {slot: self._replay(start, moves, dead) for slot, start, moves, dead in ended}

    def _step(self, moves: NDArray[np.int64] | list[Move] | None) -> Step:
        self._ended, arrays = self._core.step(planes := self._planes.take(), moves)
        return Step(planes.reshape(self._size, -1, 9, 9), *arrays)

    def _one_for_each_slot(self, moves: object) -> NDArray[np.int64] | list[Move]:
        expected = f"moves must be {self._size:,} integers, one for each slot"
        if hasattr(moves, "__array__"):
            array = np.asarray(moves)
            if array.shape != (self._size,):
                raise GoError(f"{expected}, not an array of shape {array.shape}")
            if np.can_cast(array.dtype, np.int64) and array.dtype != np.bool_:
                return np.array(array, np.int64)
            return list(array.tolist())
        if isinstance(moves, str) or not isinstance(moves, Sequence):
            raise TypeError(f"{expected}, not {type(moves).__name__}")
        if len(moves) != self._size:
            raise GoError(f"{expected}, not {len(moves):,}")
        return list(moves)

    def _ended_games(self) -> list[_Ended]:
        return self._ended if isinstance(self._ended, list) else self._ended.games()

    def _replay(self, start: int, moves: bytes, dead: frozenset[int] | None) -> Game:
        game = self._starts[start]._continued(moves)
        game._dead = dead
        return game

    def __getstate__(self) -> tuple[object, ...]:
        settings = (self._starts, self._seed, self._threads, self._max_moves, self._history)
        return (1, *settings, self._draws, self._core.games(0, self._size), self._ended_games())

    def __setstate__(self, state: object) -> None:
        start, seed, threads, cap, history, draws, games, ended = pickles.fields("Batch", state)
        batch = Batch(
            len(games), start=start, seed=seed, threads=threads, max_moves=cap, history=history
        )
        for slot, game in enumerate(games):
            batch._core.restore(slot, *game)
        vars(self).update(vars(batch), _draws=draws, _ended=ended)

    def __repr__(self) -> str:
        return f"<go9.Batch of {counted(self._size, 'game')}>"
