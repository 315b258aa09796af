"""What a search leaves for each move, to train on: a policy, and a value for the mover."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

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
