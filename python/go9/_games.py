"""Many games, stored compactly."""

import operator
import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, groupby
from typing import SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from go9 import _atomic, _checks, _datasets, _samples
from go9._columns import Columns
from go9._errors import GoError
from go9._game import Game
from go9._origin import Origin, origin

Scalar = TypeVar("Scalar", bound=np.generic)


class Games:
    """A read-only sequence of counted games. It joins any `Game` and `Games` objects."""

    __module__ = "go9"

    def __init__(self, games: "Iterable[Game | Games]" = (), /) -> None:
        if not isinstance(games, Iterable):
            raise TypeError(f"games must be an iterable of Game, not {type(games).__name__}")
        parts: list[Columns] = []
        items = [games] if isinstance(games, Games) else games
        for are_sets, run in groupby(items, lambda item: isinstance(item, Games)):
            if are_sets:
                parts += [part for item in run if isinstance(item, Games) for part in item._parts]
            else:
                # A `Game` has no number of its own, and takes its place in the join.
                parts.append(Columns.from_games(map(_from_its_start, run), sum(map(len, parts))))
        self._hold(parts, None)

    @classmethod
    def _of(
        cls, parts: Iterable[Columns], seed: int, player: object = None, opponent: object = None
    ) -> "Games":
        """The games of one run."""
        return cls._from(parts, origin(seed, player, opponent))

    @classmethod
    def _from(cls, parts: Iterable[Columns], origin: Origin | None) -> "Games":
        games = cls.__new__(cls)
        games._hold(parts, origin)
        return games

    def _hold(self, parts: Iterable[Columns], origin: Origin | None) -> None:
        # The parts stay as the threads made them: joining them would copy every move again.
        self._parts = [part for part in parts if len(part)]
        self._bounds = [0, *accumulate(map(len, self._parts))]
        self._origin = origin

    @property
    def seed(self) -> int | None:
        """The seed of the `selfplay` call that made these games, or `None` for joined ones."""
        return None if self._origin is None else int(self._origin["seed"])

    @cached_property
    def margins(self) -> NDArray[np.float32]:
        """Each game's `score().margin`."""
        return _read_only([part.margins for part in self._parts], np.float32)

    @cached_property
    def lengths(self) -> NDArray[np.int32]:
        """Each game's number of moves after its start, passes included."""
        return _read_only([part.lengths for part in self._parts], np.int32)

    @cached_property
    def truncated(self) -> NDArray[np.bool_]:
        """The games that are not over, and were counted as they stood."""
        return _read_only([part.endings == 0 for part in self._parts], np.bool_)

    @cached_property
    def numbers(self) -> NDArray[np.int64]:
        """Each game's number in the run that played it, from `first`."""
        return _read_only([part.number_column() for part in self._parts], np.int64)

    def ownership(self) -> NDArray[np.int8]:
        """`int8[n, 9, 9]`: Black's living stones and territory are +1, and White's -1."""
        _checks.memory("the ownership", 81 * len(self), "take a slice of the games")
        owners = np.empty((len(self), 81), np.int8)
        for first, part in zip(self._bounds, self._parts, strict=False):
            owners[first : first + len(part)] = part.ownership()
        return owners.reshape(-1, 9, 9)

    def samples(self, *, history: int = 1, symmetries: bool = False) -> _samples.Samples:
        """The position before each new move, with its targets. `symmetries` gives all 8 forms."""
        try:
            return _samples.samples(self._parts, history, symmetries)
        except GoError as error:
            if illegal := re.match(r"move \d+ of game (\d+) is illegal", str(error)):
                # Building that game raises an error that names its file and its number.
                self[int(illegal[1])]
            raise

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.parquet` data set or an `.sgf` collection, whole or not at all.

        It replaces a file that is there.
        """
        name = os.fsdecode(path)
        write = _datasets.writer(name)
        with _atomic.replacing(name) as file:
            write(file, self._parts, self._origin)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Games":
        """The games of a Parquet file, or those of a folder in the order of their numbers."""
        return Games._from(*_datasets.read(os.fsdecode(path)))

    def __len__(self) -> int:
        return self._bounds[-1]

    def __iter__(self) -> Iterator[Game]:
        for part in self._parts:
            yield from map(part.game, range(len(part)))

    @overload
    def __getitem__(self, index: SupportsIndex) -> Game: ...
    @overload
    def __getitem__(self, index: slice) -> "Games": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Game | Games":
        if isinstance(index, slice):
            return Games._from(self._slice(range(len(self))[index]), self._origin)
        row = operator.index(index)
        if not -len(self) <= row < len(self):
            raise IndexError(f"there are only {len(self):,} games")
        row %= len(self)
        part = bisect_right(self._bounds, row) - 1
        return self._parts[part].game(row - self._bounds[part])

    def _slice(self, rows: range) -> Iterator[Columns]:
        while rows:
            part = bisect_right(self._bounds, rows[0]) - 1
            first, end = self._bounds[part : part + 2]
            inside = rows[: bisect_left(rows, True, key=lambda row: not first <= row < end)]
            # A lone row may come with a step too large for NumPy.
            step = rows.step if len(inside) > 1 else 1
            yield self._parts[part].take(range(inside[0] - first, inside[-1] - first + step, step))
            rows = rows[len(inside) :]

    def __getstate__(self) -> tuple[object, ...]:
        return (1, self._origin, [part.to_plain() for part in self._parts])

    def __setstate__(self, state: object) -> None:
        origin, parts = _checks.pickled("Games", state, version=1, fields=2)
        try:
            self._hold(map(Columns.from_plain, parts), origin)
        except (TypeError, ValueError) as error:
            raise GoError(f"this pickled Games is damaged: {error}") from error

    def __repr__(self) -> str:
        return f"<go9.Games: {len(self):,} games>"


def _from_its_start(item: object) -> tuple[Game, Game, None]:
    game = _checks.instance("each item", item, Game)
    start = Game(rules=game.rules, start=game.start)
    start.info.update(game.info)
    return start, game, None


def _read_only(parts: list[NDArray[Scalar]], kind: type[Scalar]) -> NDArray[Scalar]:
    column = np.concatenate([np.empty(0, kind), *parts])
    column.flags.writeable = False
    return column
