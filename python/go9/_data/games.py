"""Many games, stored compactly."""

import operator
import os
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby, islice
from typing import Any, SupportsIndex, TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray

from go9 import _checks, _core
from go9._data import formats, samples, selection, targets
from go9._data.columns import Columns
from go9._data.origin import Origin
from go9._data.samples import Samples
from go9._errors import SgfWarning
from go9._game import Game
from go9._rules import POINTS
from go9._system import atomic, memory, pickles
from go9._system.text import counted

T = TypeVar("T", bound=np.generic)
# Each has a start of its own, and a slice of a part lists them anew.
_LONE_GAMES_PER_PART = 4096


class Games(Sequence[Game]):
    """A read-only sequence of counted games. It joins any `Game` and `Games` objects.

    The arrays are read-only too. A `Game` that is taken out keeps its search's policies and values,
    up to the first move that is changed, and gives them to the next `Games` that it joins.

    >>> games = go9.Games([go9.selfplay(3), go9.Game()])
    >>> games.truncated.tolist()
    [False, False, False, True]
    >>> games[~games.truncated]
    <go9.Games: 3 games>
    """

    __module__ = "go9"

    def __init__(self, games: "Iterable[Game | Games]" = (), /) -> None:
        if not isinstance(games, Iterable):
            raise TypeError(f"games must be an iterable of Game, not {type(games).__name__}")
        parts: list[Columns] = []
        items, count = [games] if isinstance(games, Games) else games, 0
        for are_sets, run in groupby(items, lambda item: isinstance(item, Games)):
            for some in cast(Iterable[Games], run) if are_sets else _packed(run, count):
                selection.extend(parts, some._parts)
                count += len(some)
        self._hold(parts, None)

    @classmethod
    def _from(cls, parts: Iterable[Columns], origin: Origin | None) -> "Games":
        games = cls.__new__(cls)
        games._hold(parts, origin)
        return games

    def _hold(self, parts: Iterable[Columns], origin: Origin | None) -> None:
        # Large parts stay as the threads made them: joining them would copy every move again.
        self._parts, self._origin = list(filter(len, parts)), origin
        self._bounds = [0, *accumulate(map(len, self._parts))]

    @property
    def seed(self) -> int | None:
        """The seed of the `selfplay` call that made these games, or `None` for joined ones."""
        return None if self._origin is None else int(self._origin["seed"])

    @cached_property
    def moves(self) -> NDArray[np.int8]:
        """`int8[n, longest]`: each game's moves after its start, and then -1."""
        moves = self._empty(np.int8, int(self.lengths.max(initial=0)))
        for first, part in zip(self._bounds, self._parts, strict=False):
            _core.pad_moves(moves[first : first + len(part)], part.moves, part.lengths)
        moves.flags.writeable = False
        return moves

    @cached_property
    def outcomes(self) -> NDArray[np.int8]:
        """+1 where Black won, -1 where White did, else 0. A truncated game goes by its count."""
        return self._column(lambda part: part.outcomes, np.int8)

    @cached_property
    def margins(self) -> NDArray[np.float32]:
        """Each game's `score().margin`."""
        return self._column(lambda part: part.margins, np.float32)

    @cached_property
    def lengths(self) -> NDArray[np.int32]:
        """Each game's number of moves after its start, passes included."""
        return self._column(lambda part: part.lengths, np.int32)

    @cached_property
    def truncated(self) -> NDArray[np.bool_]:
        """The games that are not over, and were counted as they stood."""
        return self._column(lambda part: part.endings == 0, np.bool_)

    @cached_property
    def numbers(self) -> NDArray[np.int64]:
        """Each game's number in the run that played it, from `first`."""
        return self._column(Columns.number_column, np.int64)

    def ownership(self) -> NDArray[np.int8]:
        """`int8[n, 9, 9]`: Black's living stones and territory are +1, and White's -1."""
        return self._gather(Columns.ownership, np.int8, POINTS).reshape(-1, 9, 9)

    def _column(self, of: Callable[[Columns], NDArray[T]], kind: type[T]) -> NDArray[T]:
        column = self._gather(of, kind, 1).ravel()
        column.flags.writeable = False
        return column

    def _empty(self, kind: type[T], width: int) -> NDArray[T]:
        needed = len(self) * width * np.dtype(kind).itemsize
        memory.require(f"an array for {len(self):,} games", needed, "take a slice of them")
        return np.empty((len(self), width), kind)

    def _gather(self, of: Callable[[Columns], NDArray[T]], kind: type[T], width: int) -> NDArray[T]:
        rows = self._empty(kind, width)
        for first, part in zip(self._bounds, self._parts, strict=False):
            rows[first : first + len(part)] = of(part).reshape(-1, width)
        return rows

    def samples(
        self, *, history: int = 1, symmetries: bool = False, features: bool = False
    ) -> Samples:
        """The position before each new move, with its targets. `symmetries` gives all 8 forms.

        Row `8 * i + k` is then sample `i` under `Board.transformed(k)`. `features` adds the inputs
        of a `go9.nn.Model`.

        >>> go9.selfplay(2, max_moves=10).samples(symmetries=True).observation.shape
        (160, 5, 9, 9)
        """
        return samples.every(self._parts, self._bounds, history, symmetries, features)

    def sample(
        self,
        n: int,
        *,
        seed: int | None = None,
        history: int = 1,
        symmetries: bool = False,
        features: bool = False,
    ) -> Samples:
        """`n` rows of `samples`, drawn with replacement. `symmetries` turns each at random.

        It builds only those rows, so it suits a set of any size.
        """
        return samples.drawn(self._parts, self._bounds, n, seed, history, symmetries, features)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.parquet` data set or an `.sgf` collection, whole or not at all.

        It replaces a file that is there. A kill may leave a hidden `.go9-*.tmp` beside it.
        """
        name = os.fsdecode(path)
        kind = formats.of(name)
        if not kind.keeps_policies and any(part.policies is not None for part in self._parts):
            advice = "the search's policies and values are left out: .parquet keeps them"
            warnings.warn(f"{name}: {advice}", SgfWarning, stacklevel=2)
        with atomic.replacing(name) as file:
            kind.write(file, self._parts, self._origin)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Games":
        """The games of a Parquet file, or those of a folder in the order of their numbers.

        A folder stands for a run's finished shards, or else for all its `.parquet` files. Each
        margin must fit its rules, moves and areas. Whether the moves are legal is checked only when
        a game or its samples are built.
        """
        name = os.fsdecode(path)
        if os.path.isdir(name):
            from go9._data import folders

            return Games._from(*folders.read(name))
        return Games._from(*formats.of(name, default=".parquet").read(name))

    def __len__(self) -> int:
        return self._bounds[-1]

    def __iter__(self) -> Iterator[Game]:
        for part in self._parts:
            yield from map(part.game, range(len(part)))

    # An array has `__index__` too, so it comes first.
    @overload  # type: ignore[override]
    def __getitem__(self, index: selection.Rows) -> "Games": ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, index: SupportsIndex) -> Game: ...
    def __getitem__(self, index: Any) -> "Game | Games":
        """A game, or some games by a slice, indices or a mask."""
        parts, bounds = self._parts, self._bounds
        if isinstance(index, slice):
            some = selection.by_range(parts, bounds, range(len(self))[index])
        elif np.ndim(index):
            rows = selection.rows(index, len(self), "game")
            some = selection.by_indices(parts, bounds, rows, "a loaded file")
        else:
            row = selection.row(operator.index(index), len(self), "game")
            part = bisect_right(bounds, row) - 1
            return parts[part].game(row - bounds[part])
        return Games._from(some, self._origin)

    def __getstate__(self) -> tuple[object, ...]:
        return (3, self._origin, [part.to_plain() for part in self._parts])

    def __setstate__(self, state: object) -> None:
        origin, parts = pickles.fields("Games", state, latest=3)
        self._hold(map(Columns.from_plain, parts), origin)

    def __repr__(self) -> str:
        return f"<go9.Games: {counted(len(self), 'game')}>"


def _packed(games: Iterator[object], first: int) -> Iterator[Games]:
    """A `Game` has no number of its own, and takes its place in the join."""
    played = map(_from_its_start, games)
    while part := Columns.from_games(islice(played, _LONE_GAMES_PER_PART), first):
        yield Games._from([part], None)
        first += len(part)


def _from_its_start(item: object) -> tuple[object, ...]:
    game = _checks.instance("each item", item, Game)
    start = Game(rules=game.rules, start=game.start)
    start.info.update(game.info)
    start.comments.update(game.comments)
    return start, game, *targets.detach(game)
