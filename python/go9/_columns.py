"""Games in columns: a byte for each move, and a few dozen for each game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from go9._color import Color
from go9._game import Game
from go9._record import ENDINGS
from go9._rules import PASS

# Added to a move that was played out of turn.
_OUT_OF_TURN = 128
_AREA_BYTES = 11
_POLICY = PASS + 1


@dataclass(frozen=True)
class Columns:
    """Some games. Game `i` is `starts[(phase + i) % len(starts)]`, followed by its own moves.

    The starts are private copies that carry the rules and the info, and nothing changes them.
    """

    starts: Sequence[Game]
    phase: int
    moves: NDArray[np.uint8]
    lengths: NDArray[np.int32]
    margins: NDArray[np.float32]
    # Black's and White's living stones and territory, a bit for each point. Other stones are dead.
    areas: NDArray[np.uint8]
    # Indices into ENDINGS, where 0 is a game that goes on and 1 a counted one.
    endings: NDArray[np.uint8]
    numbers: range | NDArray[np.int64]
    # A row of 82 for each move, all zero where there was no search. None if no move had one.
    policies: NDArray[np.float16] | None = None

    @classmethod
    def from_core(cls, starts: Sequence[Game], first: int, arrays: Sequence[Any]) -> "Columns":
        """The games numbered from `first`, which took `starts` in turn."""
        moves, lengths, margins, areas, finished = arrays
        endings = finished.view(np.uint8)
        numbers = range(first, first + len(lengths))
        return cls(starts, first % len(starts), moves, lengths, margins, areas, endings, numbers)

    @classmethod
    def from_games(
        cls, games: Iterable[tuple[Game, Game, ArrayLike | None]], first: int
    ) -> "Columns":
        """Each is a start, a game that went on from it, and the policies of its new moves."""
        starts, lengths, margins, endings = [], [], [], []
        moves, areas, policies = bytearray(), bytearray(), bytearray()
        for start, game, targets in games:
            to_play, turns = start.to_play, game.turns[len(start._history) - 1 :]
            if targets is not None:
                policies += bytes(2 * _POLICY * len(moves) - len(policies))
                policies += np.asarray(targets, np.float16).reshape(len(turns), _POLICY).tobytes()
            for color, move in turns:
                moves.append(move if color is to_play else move + _OUT_OF_TURN)
                to_play = color.opponent
            score, board = game.score(), game._board
            living = [point for point in range(PASS) if point not in score.dead]
            for color in Color:
                area = score.territory(color).union(p for p in living if board[p] is color)
                areas += sum(1 << point for point in area).to_bytes(_AREA_BYTES, "little")
            starts.append(start)
            lengths.append(len(turns))
            margins.append(score.margin)
            endings.append(ENDINGS.index(game._ending))
        if policies:
            policies += bytes(2 * _POLICY * len(moves) - len(policies))
        return cls(
            starts,
            0,
            np.frombuffer(moves, np.uint8),
            np.array(lengths, np.int32),
            np.array(margins, np.float32),
            np.frombuffer(areas, np.uint8).reshape(-1, 2, _AREA_BYTES),
            np.array(endings, np.uint8),
            range(first, first + len(lengths)),
            np.frombuffer(policies, np.float16).reshape(-1, _POLICY) if policies else None,
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def _ends(self) -> NDArray[np.int64]:
        return np.cumsum(self.lengths, dtype=np.int64)

    def number_column(self) -> NDArray[np.int64]:
        if not isinstance(self.numbers, range):
            return self.numbers
        # A lone number may come with a step too large for NumPy.
        step = self.numbers.step if len(self) > 1 else 1
        return self.numbers.start + step * np.arange(len(self), dtype=np.int64)

    def start(self, index: int) -> Game:
        return self.starts[(self.phase + index) % len(self.starts)]

    def game(self, index: int) -> Game:
        game, end = self.start(index).copy(), int(self._ends[index])
        for move in self.moves[end - int(self.lengths[index]) : end].tobytes():
            game._ending = None
            if move < _OUT_OF_TURN:
                game.play(move)
            else:
                game.play(move - _OUT_OF_TURN, color=game.to_play.opponent)
        game._ending = ENDINGS[int(self.endings[index])]
        stones, owners = game._board.to_numpy().ravel(), self.ownership(slice(index, index + 1))[0]
        game._dead = frozenset(np.flatnonzero((stones != 0) & (stones != owners)).tolist())
        return game

    def ownership(self, rows: slice = slice(None)) -> NDArray[np.int8]:
        """`int8[n, 81]`"""
        bits = np.unpackbits(self.areas[rows].ravel(), bitorder="little").view(np.int8)
        points = bits.reshape(-1, 2, 8 * _AREA_BYTES)[:, :, :PASS]
        owners: NDArray[np.int8] = points[:, 0] - points[:, 1]
        return owners

    def take(self, rows: range) -> "Columns":
        """A copy of some games, at least one, that keeps nothing of the others alive."""
        index = np.arange(rows.start, rows.stop, rows.step)
        lengths, ends = self.lengths[index], self._ends[index]
        turns: slice | NDArray[np.int64]
        if rows.step == 1:
            turns = slice(ends[0] - lengths[0], ends[-1])
        else:
            shifts = np.repeat(ends - np.cumsum(lengths), lengths)
            turns = np.arange(len(shifts)) + shifts
        numbers = self.numbers[rows.start :: rows.step][: len(rows)]
        return Columns(
            [self.start(row) for row in rows[: len(self.starts)]],
            0,
            self.moves[turns].copy(),
            lengths,
            self.margins[index],
            self.areas[index],
            self.endings[index],
            numbers if isinstance(numbers, range) else numbers.copy(),
            None if self.policies is None else self.policies[turns].copy(),
        )

    def to_plain(self) -> tuple[object, ...]:
        """The columns as little-endian bytes, which no version of NumPy reads differently."""
        arrays: list[NDArray[Any]]
        arrays = [self.moves, self.lengths, self.margins, self.areas, self.endings]
        data = [array.astype(kind).tobytes() for array, kind in zip(arrays, _KINDS, strict=True)]
        numbers = self.numbers
        return (
            self.starts,
            self.phase,
            numbers if isinstance(numbers, range) else numbers.astype("<i8").tobytes(),
            None if self.policies is None else self.policies.astype("<f2").tobytes(),
            *data,
        )

    @classmethod
    def from_plain(cls, plain: Sequence[Any]) -> "Columns":
        starts, phase, numbers, policies, *data = plain
        if not isinstance(numbers, range):
            numbers = np.frombuffer(numbers, "<i8")
        if policies is not None:
            policies = np.frombuffer(policies, "<f2").reshape(len(data[0]), _POLICY)
        moves, lengths, margins, areas, endings = (
            np.frombuffer(column, kind) for column, kind in zip(data, _KINDS, strict=True)
        )
        areas = areas.reshape(-1, 2, _AREA_BYTES)
        if not (
            len(lengths) == len(margins) == len(areas) == len(endings) == len(numbers) > 0
            and lengths.min() >= 0
            and lengths.sum(dtype=np.int64) == len(moves)
            and endings.max() < len(ENDINGS)
            and phase in range(len(starts))
            and all(isinstance(start, Game) for start in starts)
        ):
            raise ValueError("its columns do not fit together")
        return cls(starts, phase, moves, lengths, margins, areas, endings, numbers, policies)


_KINDS = ("u1", "<i4", "<f4", "u1", "u1")
