"""Training data: the position before each move of some games."""

import operator
from collections import namedtuple
from dataclasses import dataclass, fields
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from go9 import _checks, _core
from go9._data import selection
from go9._data.columns import Columns
from go9._errors import GoError
from go9._rules import POINTS
from go9._system import memory
from go9._system.text import counted

_BYTES_BESIDE_THE_PLANES = 600
_MAX_ROWS = 2**40


@dataclass(frozen=True, eq=False, kw_only=True)
class Samples:
    """Arrays with a row for each position before a move, all seen from the mover's side.

    `observation`, `lead`, `legal` and `to_play` are as in a `Step`. `move` is `moves[game, ply]` of
    the `Games`. `policy` is a full search's target where `searched` is true, and else that move.
    `value` is the search's, from -1 to 1, or NaN. `outcome` (+1, -1 or 0) and `margin` are the
    game's result. Unless that is `counted` on the last position, `ownership` is 0, and `margin` is
    the record's or NaN. `features` is the input of a `go9.nn.Model`, and has no columns unless it
    was asked for.
    """

    __module__ = "go9"

    observation: NDArray[np.uint8]
    lead: NDArray[np.float32]
    legal: NDArray[np.bool_]
    move: NDArray[np.int64]
    policy: NDArray[np.float32]
    outcome: NDArray[np.float32]
    margin: NDArray[np.float32]
    ownership: NDArray[np.int8]
    truncated: NDArray[np.bool_]
    value: NDArray[np.float32]
    searched: NDArray[np.bool_]
    counted: NDArray[np.bool_]
    game: NDArray[np.int64]
    ply: NDArray[np.int64]
    to_play: NDArray[np.int8]
    features: NDArray[np.int32]

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self)["features"] = np.empty((len(state["move"]), 0), np.int32)
        vars(self).update(state if "counted" in state else _lacking_in_version_1(state) | state)

    def __len__(self) -> int:
        return len(self.move)

    # An array has `__index__` too, so it comes first.
    @overload
    def __getitem__(self, index: selection.Rows) -> "Samples": ...
    @overload
    def __getitem__(self, index: SupportsIndex) -> Any: ...
    def __getitem__(self, index: Any) -> Any:
        """One row as a named tuple, or some samples by a slice, indices or a mask."""
        if isinstance(index, slice) or np.ndim(index):
            rows = index if isinstance(index, slice) else selection.rows(index, len(self), "sample")
            return Samples(**{name: array[rows] for name, array in vars(self).items()})
        row = selection.row(operator.index(index), len(self), "sample")
        return Sample(**{name: array[row] for name, array in vars(self).items()})

    def __repr__(self) -> str:
        return f"<go9.Samples: {counted(len(self), 'position')}>"


# PyTorch's `DataLoader` stacks named tuples field by field.
Sample: Any = namedtuple("Sample", [field.name for field in fields(Samples)])  # type: ignore[misc]


def _lacking_in_version_1(state: dict[str, Any]) -> dict[str, Any]:
    rows = len(state["move"])
    return {
        "value": np.full(rows, np.nan, np.float32),
        "searched": np.zeros(rows, np.bool_),
        # Its margins are all counts, and it does not tell how the games ended.
        "counted": np.sign(state["margin"]) == state["outcome"],
        "game": np.full(rows, -1, np.int64),
        "ply": np.full(rows, -1, np.int64),
        "to_play": 2 * state["observation"][:, -2, 0, 0].astype(np.int8) - 1,
    }


def every(
    parts: list[Columns], bounds: list[int], history: int, symmetries: bool, features: bool
) -> Samples:
    forms = 8 if _checks.flag("symmetries", symmetries) else 1
    features = _checks.flag("features", features)
    count, history = forms * sum(len(part.moves) for part in parts), _checks.history(history)
    _require_memory(count, history, features, "take them from a slice of the games at a time")
    return Samples(**_core.all_samples(parts, bounds, count, history, forms, features))


def drawn(
    parts: list[Columns],
    bounds: list[int],
    count: int,
    seed: int | None,
    history: int,
    symmetries: bool,
    features: bool,
) -> Samples:
    count, history = _checks.integer("n", count, 0, _MAX_ROWS), _checks.history(history)
    forms = 8 if _checks.flag("symmetries", symmetries) else 1
    features = _checks.flag("features", features)
    random = np.random.default_rng(_checks.seed(seed))
    firsts = np.cumsum([0, *(len(part.moves) for part in parts)])
    if count and not firsts[-1]:
        raise GoError("these games have no move to draw a sample from")
    _require_memory(count, history, features, "draw fewer at a time")
    # A draw is a move and a symmetry, so that `history` and `symmetries` change no position.
    turns, turned = np.divmod(random.integers(8 * firsts[-1], size=count), 8)
    which = np.searchsorted(firsts, turns, "right") - 1
    used, places = np.unique(which, return_inverse=True)
    sources, earlier = [parts[i] for i in used.tolist()], [bounds[i] for i in used.tolist()]
    picks = np.stack([places, turns - firsts[which], turned % forms], axis=1)
    return Samples(**_core.picked_samples(sources, earlier, picks, history, features))


def _require_memory(count: int, history: int, features: bool, advice: str) -> None:
    per_row = POINTS * (2 * history + 3) + _BYTES_BESIDE_THE_PLANES + features * 4 * _core.FEATURES
    memory.require(f"{count:,} samples", count * per_row, advice)
