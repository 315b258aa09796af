"""Many games in step, for learning code that chooses the moves itself."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from go9 import _checks, _core
from go9._data import selection
from go9._data.starts import to_fields
from go9._errors import GoError
from go9._game import Game
from go9._rules import MAX_MOVES, Move, Rules
from go9._selfplay.starts import StartLike, starting_games
from go9._system import memory, pickles
from go9._system.buffers import Buffers
from go9._system.text import counted

MAX_SLOTS = 2**20
_BYTES_PER_SLOT, _BYTES_PER_POSITION = 900, 32
# Any large odd number spreads the seeds of the batches that are taken from one.
_SPREAD = 0x9E3779B97F4A7C15


class Step(NamedTuple):
    """What a `Batch` shows after a step: arrays with a row for each slot.

    With `auto_reset`, where a game has just ended, the first four fields already belong to the
    slot's next game.

    `observation`, `lead` and `legal` are for the player `to_play`. Where a game has just ended,
    `reward` is +1, -1 or 0 for the player who moved, and `margin` is the count, positive for Black.
    Two passes make a game `terminated`, and the move cap makes it `truncated`.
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
    """`size` games that advance in step.

    `rules`, `start` and `max_moves` are as in `selfplay`. `seed` drives `random_moves`. An
    observation shows the last `history` positions. A slot whose game ends starts a new one at once.
    Without `auto_reset`, that game stays instead until `reset` or `put`, and ignores its moves.
    Every later step then shows its end again, but its reward only once.

    Slot `i` plays games `i`, `i + size` and so on, and game `k` takes `start[k % len(start)]`.

    >>> batch = go9.Batch(2)
    >>> step = batch.step(["E5", "pass"])
    >>> step.observation.shape, step.legal.sum(axis=1).tolist()
    ((2, 5, 9, 9), [81, 82])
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
        auto_reset: bool = True,
    ) -> None:
        self._starts = starting_games(start, rules)
        self._threads = None if threads is None else _checks.threads(threads)
        self._max_moves, self._history = _checks.max_moves(max_moves), _checks.history(history)
        self._auto_reset = _checks.flag("auto_reset", auto_reset)
        # Superko keeps each position, in a list that doubles as it grows.
        earlier = [len(one._history) for one in self._starts if one.rules.ko != "simple"]
        self._positions = self._history + (3 * (max(earlier) + 81) if earlier else 0)
        self._begin(size, _checks.seed(seed))
        self._core = _core.Batch(
            self._size, self._starts, self._max_moves, self._history, _checks.threads(threads)
        )

    def _begin(self, size: int, seed: int) -> None:
        """Sets all but the settings and the slots."""
        self._size = _checks.integer("the size of a batch", size, 1, MAX_SLOTS)
        observed = self._size * 81 * (2 * self._history + 3)
        # A caller holds the last step's arrays while this one's are made.
        needed = self._size * (_BYTES_PER_SLOT + _BYTES_PER_POSITION * self._positions)
        advice = "use fewer slots or less history"
        memory.require(f"a batch of {self._size:,}", needed + 2 * observed, advice)
        self._seed, self._draws, self._takes = seed, 0, 0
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

    def take(self, indices: ArrayLike) -> "Batch":
        """A new batch with copies of these slots, which may repeat. It has a seed of its own."""
        slots, batch = self._slots(indices), Batch.__new__(Batch)
        vars(batch).update(vars(self))
        batch._begin(len(slots), ((self._seed + 1) * _SPREAD + self._takes) % 2**64)
        batch._core = self._core.take(slots)
        self._takes += 1
        return batch

    def put(self, indices: ArrayLike, other: "Batch") -> None:
        """Copies each slot of `other` to the slot that `indices` has in its place.

        Both need the same `start`, `rules`, `max_moves` and `history`.

        >>> batch = go9.Batch(3)
        >>> child = batch.take([0])
        >>> step = child.step(["E5"])
        >>> batch.put([2], child)
        >>> [batch.game(slot).moves for slot in range(3)]
        [(), (), (40,)]
        """
        slots, other = self._slots(indices), _checks.instance("other", other, Batch)
        if len(slots) != len(other):
            raise GoError(f"{counted(len(other), 'slot')} cannot be put into {len(slots):,}")
        if len(np.unique(slots)) < len(slots):
            raise GoError("put cannot give one slot two games: name each slot once")
        if other._starts is not self._starts and other._settings() != self._settings():
            raise GoError("put needs a batch with the same start, rules, max_moves and history")
        if self._auto_reset and other._core.has_ended_games():
            raise GoError("only a batch with auto_reset=False can hold a game that has ended")
        source = self._core.take(np.arange(self._size)) if other is self else other._core
        self._core.put(slots, source)

    def _slots(self, indices: object) -> NDArray[np.intp]:
        try:
            return selection.rows(indices, self._size, "slot")
        except IndexError as error:
            raise GoError(str(error)) from None

    def _settings(self) -> tuple[object, ...]:
        return list(map(to_fields, self._starts)), self._max_moves, self._history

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
        self._ended, arrays = self._core.step(
            planes := self._planes.take(), moves, self._auto_reset
        )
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
        games = self._core.games(0, self._size), self._ended_games()
        return (2, *settings, self._draws, *games, self._auto_reset, self._takes)

    def __setstate__(self, state: object) -> None:
        fields = pickles.fields("Batch", state, latest=2)
        start, seed, threads, cap, history, draws, games, ended, *added = fields
        auto_reset, takes = added or (True, 0)
        options: dict[str, Any] = {"max_moves": cap, "history": history, "auto_reset": auto_reset}
        batch = Batch(len(games), start=start, seed=seed, threads=threads, **options)
        for slot, game in enumerate(games):
            batch._core.restore(slot, *game)
        vars(self).update(vars(batch), _draws=draws, _takes=takes, _ended=ended)

    def __repr__(self) -> str:
        return f"<go9.Batch of {counted(self._size, 'game')}>"
