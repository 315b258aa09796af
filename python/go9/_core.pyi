from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from go9._color import Color
from go9._rules import Rules

_Move: TypeAlias = SupportsIndex | str
# A board, and whether a pass would end the game.
_Position: TypeAlias = tuple[Board, bool]
# With the positions before it, newest first.
_Start: TypeAlias = tuple[_Position, Rules, Sequence[Board]]
# A position, its rules, the last two moves (newest first), and the earlier boards.
_Root: TypeAlias = tuple[_Position, Rules, tuple[int, int], list[Board]]
_Points: TypeAlias = frozenset[int]

__all__ = [
    "VERSION",
    "Batch",
    "Board",
    "Endings",
    "Guided",
    "RandomPlayer",
    "Searcher",
    "available_kernels",
    "count",
    "kernel",
    "move_name",
    "network_inputs",
    "network_outputs",
    "observe",
    "parse_move",
    "positions",
    "possible_verdicts",
    "prior_features",
    "seki_stones",
    "selfplay",
    "strict_areas",
    "transform_move",
]

VERSION: str

@final
class Board:
    __hash__: ClassVar[None]  # type: ignore[assignment]
    __iter__: ClassVar[None]
    def __new__(
        cls,
        stones: ArrayLike | None = None,
        *,
        to_play: Color = ...,
        ko: _Move | None = None,
        prisoners: tuple[int, int] = (0, 0),
    ) -> Self: ...
    @staticmethod
    def from_diagram(text: str, *, to_play: Color = ...) -> Board: ...
    def play(self, move: _Move) -> tuple[int, ...]: ...
    def is_legal(self, move: _Move) -> bool: ...
    def legal_moves(self) -> list[int]: ...
    def legal_mask(self) -> NDArray[np.bool_]: ...
    def __getitem__(self, point: _Move, /) -> Color | None: ...
    def group(self, point: _Move) -> frozenset[int]: ...
    def liberties(self, point: _Move) -> frozenset[int]: ...
    @property
    def to_play(self) -> Color: ...
    @property
    def ko(self) -> int | None: ...
    def prisoners(self, color: Color) -> int: ...
    def to_numpy(self) -> NDArray[np.int8]: ...
    @property
    def key(self) -> int: ...
    def transformed(self, k: SupportsIndex) -> Board: ...
    def copy(self) -> Board: ...
    def __copy__(self) -> Board: ...
    def __deepcopy__(self, _memo: object) -> Board: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __setstate__(self, state: object) -> None: ...
    def _after(self, move: _Move, color: Color | None) -> tuple[Board, int, tuple[int, ...]]: ...
    def _game_key(self, passes: int) -> int: ...
    def _repr_svg_(self) -> str: ...

def parse_move(move: _Move) -> int: ...
def move_name(move: _Move) -> str: ...
def transform_move(move: _Move, k: SupportsIndex) -> int: ...
def count(
    board: Board, rules: Rules, dead: Sequence[_Move] | None
) -> tuple[_Points, _Points, _Points, _Points, _Points]: ...
def possible_verdicts(board: Board) -> list[tuple[_Points, list[float]]]: ...
def kernel() -> str: ...
def available_kernels() -> list[str]: ...
def selfplay(
    starts: Sequence[tuple[_Position, Rules]],
    seed: int,
    first: int,
    games: int,
    max_moves: int,
    threads: int,
) -> list[tuple[Any, ...]]: ...

@final
class RandomPlayer:
    def __new__(cls, seed: int, game: int) -> Self: ...
    def choose(self, board: Board) -> int: ...

def observe(
    board: Board, passes: int, past: Sequence[Board], rules: Rules, history: int
) -> tuple[NDArray[np.uint8], float, NDArray[np.bool_]]: ...

@final
class Endings:
    def games(self) -> list[tuple[int, int, bytes, _Points]]: ...

@final
class Batch:
    def __new__(
        cls,
        slots: int,
        starts: Sequence[_Start],
        max_moves: int,
        history: int,
        threads: int,
    ) -> Self: ...
    def step(
        self,
        planes: NDArray[np.uint8],
        moves: NDArray[np.int64] | list[_Move],
        chosen: NDArray[np.bool_] | None,
        restart: bool,
    ) -> tuple[Endings, list[NDArray[Any]]]: ...
    def restart(
        self, planes: NDArray[np.uint8], slots: Sequence[int]
    ) -> tuple[Endings, list[NDArray[Any]]]: ...
    def random_moves(self, seed: int, draw: int) -> NDArray[np.int64]: ...
    def games(self, first: int, end: int) -> list[tuple[int, bytes]]: ...
    def restore(self, slot: int, start: int, moves: bytes) -> None: ...

def seki_stones(board: Board, dead: Iterable[_Move]) -> _Points: ...
def network_inputs(
    position: tuple[Board, tuple[int, int], bool, Rules],
) -> tuple[bytes, list[float]]: ...
def network_outputs(
    weights: bytes, kernel: str, positions: Sequence[tuple[Board, tuple[int, int], bool, Rules]]
) -> list[NDArray[np.float32]]: ...
def strict_areas(board: Board) -> bytes: ...
def prior_features(board: Board, last: _Move, before_last: _Move) -> bytes: ...

@final
class Searcher:
    def __new__(cls, seed: int, threads: int) -> Self: ...
    def analyze(
        self,
        root: _Root,
        budget: tuple[int, float | None],
        style: tuple[bool, float],
        check: Callable[[], None] | None,
    ) -> tuple[int, list[int], float, float, list[float], list[int]]: ...

@final
class Guided:
    def __new__(
        cls,
        roots: Sequence[_Root],
        seeds: Sequence[int],
        simulations: int,
        history: int,
        explore: bool,
    ) -> Self: ...
    def leaves(self) -> list[NDArray[Any]]: ...
    def absorb(self, logits: NDArray[np.float32], values: NDArray[np.float32]) -> None: ...
    def found(
        self,
    ) -> tuple[list[tuple[int, float, bytes]], NDArray[np.float32], NDArray[np.int32]]: ...

def positions(
    starts: Sequence[_Start],
    taken: NDArray[np.int64],
    lengths: NDArray[np.int32],
    moves: NDArray[np.uint8],
    history: int,
    forms: int,
) -> list[NDArray[Any]]: ...
