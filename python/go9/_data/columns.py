"""Games in columns: a byte for each move, and a few dozen for each game."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9._core import packed_count
from go9._data import targets
from go9._data.starts import cycle, distinct
from go9._errors import GoError
from go9._game import Game
from go9._record import COUNTED, OUTCOMES
from go9._rules import POINTS
from go9._system import memory

AREA_BYTES = 11
# With a start of its own.
_BYTES_PER_GAME = 900
# Without one, and without its moves.
BYTES_PER_ROW = 64
# The arrays that all games have.
_ALWAYS = "moves", "lengths", "margins", "areas", "endings"
_BY_MOVE = "moves", *targets.BLANKS
_TAKE_FEWER = "take fewer at a time"
# A row of each array, as a pickle holds it.
_KINDS: dict[str, np.dtype[Any]] = {
    "moves": np.dtype("u1"),
    "lengths": np.dtype("<i4"),
    "margins": np.dtype("<f4"),
    "areas": np.dtype(("u1", (2, AREA_BYTES))),
    "endings": np.dtype("u1"),
    "numbers": np.dtype("<i8"),
    "dead": np.dtype(("u1", (AREA_BYTES,))),
    **{name: np.dtype((blank.dtype, blank.shape)) for name, blank in targets.BLANKS.items()},
}
# Black's outcome for each ending that names a winner.
_WINNERS = np.array([(outcome and outcome.winner) or 0 for outcome in OUTCOMES], np.int8)


@dataclass(frozen=True)
class Columns:
    """Some games. Game `i` is `starts[i % len(starts)]`, followed by its own moves.

    The starts are private copies that carry the rules, the info and the comments, and nothing
    changes them. They are no more than the games.
    """

    starts: list[Game]
    moves: NDArray[np.uint8]
    lengths: NDArray[np.int32]
    margins: NDArray[np.float32]
    # Black's and White's living stones and territory, a bit for each point.
    areas: NDArray[np.uint8]
    # Indices into OUTCOMES, where 0 is a game that goes on and 1 a counted one.
    endings: NDArray[np.uint8]
    numbers: range | NDArray[np.int64]
    # A bit for each dead stone. None if no game has one.
    dead: NDArray[np.uint8] | None = None
    # The search's `targets`, with a row for each move. None if no move has one.
    policies: NDArray[np.float16] | None = None
    values: NDArray[np.float32] | None = None
    # The file that the games were loaded from. Their moves have not been checked to be legal.
    source: str | None = None
    # If the arrays are views, the number of moves in the larger ones that they keep alive.
    held: int = 0

    @classmethod
    def from_core(cls, starts: Sequence[Game], first: int, arrays: dict[str, Any]) -> "Columns":
        """The games numbered from `first`, which took `starts` in turn."""
        numbers = range(first, first + len(arrays["lengths"]))
        return cls(_in_turn(starts, numbers), numbers=numbers, **arrays)

    @classmethod
    def from_games(cls, games: Iterable[tuple[Any, ...]], first: int) -> "Columns":
        """Each is a start, a game that went on from it, and any targets of its new moves."""
        starts: list[Game] = []
        lengths, margins, endings = [], [], []
        moves, areas, dead = bytearray(), bytearray(), bytearray()
        stored = {name: bytearray() for name in targets.BLANKS}
        for start, game, *found in games:
            turns = game._history.packed()[len(start._history) :]
            needed = _BYTES_PER_GAME + len(turns)
            for (name, data), rows in zip(stored.items(), found, strict=False):
                if rows is not None:
                    added = targets.padding(name, data, len(moves)) + targets.to_bytes(name, rows)
                    data += added
                    needed += len(added)
            memory.require(f"game {len(starts):,}", needed, "hold fewer games at a time")
            moves += turns
            score = game.score()
            area_bits, dead_bits = packed_count(game, score.dead)
            areas += area_bits
            dead += dead_bits
            starts.append(start)
            lengths.append(len(turns))
            margins.append(score.margin)
            endings.append(OUTCOMES.index(game._outcome))
        for name, data in stored.items():
            if data:
                data += targets.padding(name, data, len(moves))
        return cls(
            starts,
            np.frombuffer(moves, np.uint8),
            np.array(lengths, np.int32),
            np.array(margins, np.float32),
            np.frombuffer(areas, np.uint8).reshape(-1, 2, AREA_BYTES),
            np.array(endings, np.uint8),
            range(first, first + len(lengths)),
            np.frombuffer(dead, np.uint8).reshape(-1, AREA_BYTES),
            targets.from_bytes("policies", stored["policies"]),
            targets.from_bytes("values", stored["values"]),
        )

    @classmethod
    def join(cls, parts: Sequence["Columns"], source: str | None = None) -> "Columns":
        if len(parts) == 1:
            return parts[0]
        starts: list[Game] = []
        for part in parts:
            starts += (part.starts * (len(part) // len(part.starts) + 1))[: len(part)]
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in _ALWAYS
        }
        return cls(
            cycle(starts),
            **arrays,
            numbers=np.concatenate([part.number_column() for part in parts]),
            dead=np.concatenate([part.dead_stones() for part in parts]),
            policies=_joined_targets("policies", parts),
            values=_joined_targets("values", parts),
            source=source,
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def ends(self) -> NDArray[np.int64]:
        return np.cumsum(self.lengths, dtype=np.int64)

    @property
    def bytes_per_move(self) -> int:
        return 1 if self.policies is None and self.values is None else 1 + targets.BYTES_PER_MOVE

    @property
    def size(self) -> int:
        """About how many bytes the arrays take."""
        return self.bytes_per_move * len(self.moves) + BYTES_PER_ROW * len(self)

    def number_column(self) -> NDArray[np.int64]:
        if not isinstance(self.numbers, range):
            return self.numbers
        # A lone number may come with a step too large for NumPy.
        step = self.numbers.step if len(self) > 1 else 1
        return self.numbers.start + step * np.arange(len(self), dtype=np.int64)

    def start(self, index: int) -> Game:
        return self.starts[index % len(self.starts)]

    def turns(self, index: int) -> slice:
        """Where a game's entries are in `moves` and the targets."""
        end = int(self.ends[index])
        return slice(end - int(self.lengths[index]), end)

    def game(self, index: int) -> Game:
        try:
            game = self._replay(index)
            if self.source is not None:
                self._check(index, game)
        except GoError as error:
            source = "" if self.source is None else f"{self.source}: "
            raise GoError(f"{source}game {self.numbers[index]} is damaged: {error}") from error
        return game

    def _replay(self, index: int) -> Game:
        start, turns = self.start(index), self.turns(index)
        game = start._continued(self.moves[turns].tobytes())
        targets.attach(game, len(start._history), self._targets(turns))
        game._outcome, game._info = OUTCOMES[int(self.endings[index])], start.info.copy()
        game._dead = points_of(b"" if self.dead is None else self.dead[index].tobytes())
        return game

    def _targets(self, turns: slice) -> dict[str, Any]:
        stored = {"policies": self.policies, "values": self.values}
        return {name: None if rows is None else rows[turns] for name, rows in stored.items()}

    def _check(self, index: int, game: Game) -> None:
        dead, score = game._dead, game.score()
        if score.dead != dead:
            raise GoError("its dead stones do not fit its moves")
        # What is a seki is a judgement, which a later release may make otherwise.
        is_fixed = game.rules.seki_territory or game.rules.scoring == "area"
        if is_fixed and packed_count(game, score.dead)[0] != self.areas[index].tobytes():
            raise GoError("its areas do not fit its moves and its dead stones")

    def dead_stones(self) -> NDArray[np.uint8]:
        """`uint8[n, 11]`: a bit for each point."""
        return np.zeros((len(self), AREA_BYTES), np.uint8) if self.dead is None else self.dead

    @cached_property
    def results(self) -> NDArray[np.float32]:
        """Black's margin in each result: the record's, else the count, or NaN if it has none."""
        starts, which = distinct(self.starts, len(self))
        recorded = np.array([start._recorded_margin for start in starts], np.float32)[which]
        is_recorded = (self.endings == OUTCOMES.index(COUNTED)) & ~np.isnan(recorded)
        margins = np.where(is_recorded, recorded, self.margins)
        margins[_WINNERS[self.endings] != 0] = np.nan
        return margins

    @cached_property
    def outcomes(self) -> NDArray[np.int8]:
        """+1, -1 or 0 for Black."""
        return _WINNERS[self.endings] + (self.results > 0) - (self.results < 0)

    @cached_property
    def counted(self) -> NDArray[np.bool_]:
        """The games whose result is the count of their last position."""
        return np.equal(self.results, self.margins)

    def ownership(self) -> NDArray[np.int8]:
        """`int8[n, 81]`"""
        bits = np.unpackbits(self.areas.ravel(), bitorder="little").view(np.int8)
        points = bits.reshape(-1, 2, 8 * AREA_BYTES)[:, :, :POINTS]
        owners: NDArray[np.int8] = points[:, 0] - points[:, 1]
        return owners

    def pieces(self, size: int) -> Iterator["Columns"]:
        """The games in pieces of about equal `size`, or less. A game is never split."""
        if (total := self.size) <= size:
            yield self
            return
        count = -(-total // size)
        weights = self.bytes_per_move * self.ends + BYTES_PER_ROW * np.arange(1, len(self) + 1)
        cuts = np.searchsorted(weights, np.arange(1, count) * (total // count), "right")
        for first, end in pairwise(sorted({0, *cuts.tolist(), len(self)})):
            yield self.take(range(first, end))

    def take(self, rows: range | NDArray[np.intp]) -> "Columns":
        """Some games, at least one. They keep at most as much again of the others alive."""
        if not isinstance(rows, range):
            starts = self.starts if len(self.starts) == 1 else [*map(self.start, rows.tolist())]
            return self._at(rows, self._turns_of(rows), starts, self.number_column()[rows])
        if rows == range(len(self)):
            return self
        starts, numbers = _in_turn(self.starts, rows), self.numbers[rows.start :: rows.step]
        if rows.step != 1:
            index = np.arange(rows.start, rows.stop, rows.step)
            return self._at(index, self._turns_of(index), starts, numbers[: len(rows)])
        turns = slice(self.turns(rows[0]).start, self.turns(rows[-1]).stop)
        return self._at(slice(rows.start, rows.stop), turns, starts, numbers[: len(rows)])

    def _turns_of(self, rows: NDArray[np.intp]) -> NDArray[np.int64]:
        lengths = self.lengths[rows]
        needed = int(lengths.sum()) * self.bytes_per_move
        memory.require(f"a copy of {len(rows):,} games", needed, _TAKE_FEWER)
        shifts = np.repeat(self.ends[rows] - np.cumsum(lengths), lengths)
        return np.arange(len(shifts)) + shifts

    def _at(self, rows: Any, turns: Any, starts: list[Game], numbers: Any) -> "Columns":
        """Slices that hold most of the memory under them stay views."""
        arrays: dict[str, Any] = {"numbers": numbers}
        for name in _KINDS:
            if name != "numbers" and (array := getattr(self, name)) is not None:
                arrays[name] = array[turns if name in _BY_MOVE else rows]
        moves, held = len(arrays["moves"]), max(self.held, len(self.moves))
        if isinstance(rows, slice) and 2 * moves > held:
            return Columns(starts, **arrays, source=self.source, held=held)
        for name, array in arrays.items():
            if isinstance(array, np.ndarray) and not array.flags.owndata:
                memory.require(f"a copy of {len(numbers):,} games", array.nbytes, _TAKE_FEWER)
                arrays[name] = array.copy()
        return Columns(starts, **arrays, source=self.source)

    def to_plain(self) -> dict[str, Any]:
        """The arrays as little-endian bytes, which no version of NumPy reads differently."""
        plain: dict[str, Any] = {"starts": self.starts, "numbers": self.numbers}
        for name, kind in _KINDS.items():
            if isinstance(array := getattr(self, name), np.ndarray):
                plain[name] = array.astype(kind.base, copy=False).tobytes()
        # A pickle may travel, and the folders above the file are no part of the games.
        return plain | {"source": self.source and os.path.basename(self.source)}

    @classmethod
    def from_plain(cls, plain: dict[str, Any] | tuple[Any, ...]) -> "Columns":
        fields: dict[str, Any] = dict(plain if isinstance(plain, dict) else _named(*plain))
        for name, kind in _KINDS.items():
            if isinstance(data := fields.get(name), bytes):
                fields[name] = np.frombuffer(data, kind)
        return cls(**fields)


@lru_cache(1)
def points_of(bits: bytes) -> frozenset[int]:
    """Those of a row of `dead`, which is mostly the same as the last: empty."""
    number = int.from_bytes(bits, "little")
    return frozenset(point for point in range(number.bit_length()) if number >> point & 1)


def _named(starts: list[Game], first: int, *rest: Any) -> dict[str, Any]:
    """Versions 1 and 2 of a pickle held the columns by position, and no targets as no bytes."""
    names = "numbers", "policies", "dead", "source", *_ALWAYS, "values"
    fields = dict(zip(names, rest, strict=False))
    fields |= {name: fields.get(name) or None for name in targets.BLANKS}
    return fields | {"starts": _in_turn(starts, range(first, first + len(fields["endings"])))}


def _in_turn(starts: Sequence[Game], rows: range) -> list[Game]:
    """The starts of these rows, until they repeat."""
    rows = rows[: len(starts)]
    if rows.step != 1:
        return [starts[row % len(starts)] for row in rows]
    first = rows.start % len(starts)
    return [*starts[first : first + len(rows)], *starts[: max(first + len(rows) - len(starts), 0)]]


def _joined_targets(name: str, parts: Sequence[Columns]) -> NDArray[Any] | None:
    runs = [(getattr(part, name), len(part.moves)) for part in parts]
    if all(rows is None for rows, _ in runs):
        return None
    return np.concatenate([targets.blank(name, n) if rows is None else rows for rows, n in runs])
