"""The network that comes with go9."""

import os
from collections.abc import Iterable
from functools import cache
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from go9 import _checks, _core
from go9._core import Board
from go9._errors import GoError
from go9._game import Game
from go9._system import atomic, memory, pickles
from go9._system.text import printable

# Far more than any weights have. The core names its own limit.
_MAX_BYTES = 2**26
_BYTES_PER_ROW = 4 * (82 + 1 + 1 + 81)

Array = TypeVar("Array")


class Outputs(NamedTuple, Generic[Array]):
    """All for the mover. The value and the ownership are from -1 to 1, and the margin in points."""

    logits: Array
    value: Array
    margin: Array
    ownership: Array


class Network:
    """A small network for `Search(evaluate=...)`, which runs in Rust.

    It has the built-in weights, or those of a file that `save` wrote. `go9.nn` trains others.
    """

    __module__ = "go9"

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        if path is None:
            self._load(_core.Network.built_in_weights(), "go9")
        else:
            with open(os.fspath(path), "rb") as file:
                self._load(file.read(_MAX_BYTES), printable(os.fsdecode(path)))

    def _load(self, weights: bytes, name: str) -> None:
        self._core, self._weights = _core.Network(weights, name), weights

    def evaluate(
        self,
        positions: Iterable[Game | Board],
        *,
        symmetry: int | Literal["mean"] = 0,
        threads: int | None = None,
    ) -> Outputs[NDArray[np.float32]]:
        """Its `logits[n, 82]`, `value[n]`, `margin[n]` and `ownership[n, 9, 9]`, for the mover.

        A `Game` gives a row as it stands, and a `Board` as the start of a game. A `Games` gives the
        rows of its `samples()`. It looks under one `symmetry`, or takes the `"mean"` of all eight,
        and answers for the board as it was given.
        """
        forms, threads = _forms(symmetry), _checks.threads(threads)
        # Only a `Games` has parts. Its module imports this one.
        if (parts := getattr(positions, "_parts", None)) is not None:
            rows = _with_room(sum(len(part.moves) for part in parts))
            return Outputs(*_core.evaluate_games(self._core, parts, rows, forms, threads))
        items = _listed(positions)
        _with_room(len(items))
        return Outputs(*_core.evaluate_positions(self._core, items, forms, threads))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the weights file, whole or not at all. It replaces a file that is there."""
        with atomic.replacing(path) as file:
            file.write(self._weights)

    @property
    def _hash(self) -> str:
        return f"{self._core.hash:016x}"

    def __getstate__(self) -> tuple[object, ...]:
        return (1, self._weights)

    def __setstate__(self, state: object) -> None:
        [weights] = pickles.fields("Network", state)
        self._load(weights, "this pickle")

    def __repr__(self) -> str:
        return f"<go9.Network {self._hash}>"


def _forms(symmetry: object) -> list[int]:
    if not isinstance(symmetry, str):
        return [_checks.integer("symmetry", symmetry, 0, 7)]
    if symmetry != "mean":
        raise GoError(f'symmetry must be from 0 to 7, or "mean", not {symmetry!r}')
    return [*range(8)]


def _listed(positions: object) -> list[Game | Board]:
    if not isinstance(positions, Iterable):
        found = type(positions).__name__
        raise TypeError(f"positions must be a list of Game or Board, or a Games, not {found}")
    items = list(positions)
    for kind in set(map(type, items)):
        if not issubclass(kind, Game | Board):
            raise TypeError(f"each position must be a Game or a Board, not {kind.__name__}")
    return items


def _with_room(rows: int) -> int:
    what = f"the answers for {rows:,} positions"
    memory.require(what, rows * _BYTES_PER_ROW, "evaluate a slice of them at a time")
    return rows


@cache
def built_in() -> Network:
    return Network()
