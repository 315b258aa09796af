"""What a search leaves for each move, to train on: a policy, and a value for the mover."""

import operator
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9._game import Game
from go9._rules import PASS

POLICY = PASS + 1
# Each target as it is stored for a move that has none. A fast search leaves only a value.
BLANKS = {"policies": np.zeros(POLICY, "<f2"), "values": np.array(np.nan, "<f4")}
BYTES_PER_MOVE = sum(blank.nbytes for blank in BLANKS.values())


def blank(name: str, moves: int) -> NDArray[Any]:
    return np.full((moves, *BLANKS[name].shape), BLANKS[name])


def to_bytes(name: str, rows: Any) -> bytes:
    return b"" if rows is None else np.asarray(rows, BLANKS[name].dtype).tobytes()


def from_bytes(name: str, data: Any) -> NDArray[Any] | None:
    kind = BLANKS[name]
    return np.frombuffer(data, kind.dtype).reshape(-1, *kind.shape) if data else None


def padding(name: str, data: bytes | bytearray, moves: int) -> bytes:
    """The blanks that make `data` last for this many moves."""
    return BLANKS[name].tobytes() * (moves - len(data) // BLANKS[name].nbytes)


def attach(game: Game, earlier: int, found: Mapping[str, Any]) -> None:
    """Leaves with a game the targets of its moves, of which some `earlier` ones had none."""
    stored = [
        b"" if rows is None else padding(name, b"", earlier) + to_bytes(name, rows)
        for name, rows in found.items()
    ]
    game._targets = (game._history.packed(), *stored) if any(stored) else None


def detach(game: Game) -> Iterator[NDArray[Any] | None]:
    """The targets of a game's moves, as far as those are still the ones that were searched."""
    if game._targets is not None:
        (searched, *stored), moves = game._targets, game._history.packed()
        same = sum(takewhile(bool, map(operator.eq, searched, moves)))
        for name, data in zip(BLANKS, stored, strict=True):
            kept = data[: same * BLANKS[name].nbytes]
            yield from_bytes(name, kept and kept + padding(name, kept, len(moves)))
