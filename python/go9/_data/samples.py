"""Training data: the position before each move of some games."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9 import _checks, _core
from go9._data.columns import WINNERS, Columns
from go9._errors import GoError
from go9._rules import POINTS
from go9._system import memory
from go9._system.text import counted

_BYTES_BESIDE_THE_PLANES = 600
_MAX_ROWS = 2**40


@dataclass(frozen=True, eq=False, kw_only=True)
class Samples:
    """Arrays with a row for each position before a move, all seen from the mover's side.

    `observation`, `lead` and `legal` are as in a `Step`. `policy` is a full search's target where
    `searched` is true, and else the played `move`. `value` is the search's, from -1 to 1, or NaN.
    `outcome` (+1, -1 or 0), `margin`, `ownership` and `truncated` describe the end of the game.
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

    def __setstate__(self, state: dict[str, Any]) -> None:
        rows = len(state["move"])
        unsearched = {"value": np.full(rows, np.nan, np.float32), "searched": np.zeros(rows, bool)}
        vars(self).update(unsearched | state)

    def __len__(self) -> int:
        return len(self.move)

    def __getitem__(self, rows: slice | Sequence[int] | NDArray[Any]) -> "Samples":
        """Some of the samples, by a slice, indices or a mask."""
        if not isinstance(rows, slice) and np.ndim(rows) != 1:
            raise TypeError("take samples by a slice, a list of indices or a mask")
        index = rows if isinstance(rows, slice | np.ndarray) else list(rows)
        return Samples(**{field.name: getattr(self, field.name)[index] for field in fields(self)})

    def __repr__(self) -> str:
        return f"<go9.Samples: {counted(len(self), 'position')}>"


def every(parts: list[Columns], history: int, symmetries: bool) -> Samples:
    forms = 8 if _checks.flag("symmetries", symmetries) else 1
    count, history = forms * sum(len(part.moves) for part in parts), _checks.history(history)
    _require_memory(count, history, "take them from a slice of the games at a time")
    return Samples(**_core.all_samples(parts, WINNERS, count, history, forms))


def drawn(
    parts: list[Columns], count: int, seed: int | None, history: int, symmetries: bool
) -> Samples:
    count, history = _checks.integer("n", count, 0, _MAX_ROWS), _checks.history(history)
    forms = 8 if _checks.flag("symmetries", symmetries) else 1
    random = np.random.default_rng(_checks.seed(seed))
    bounds = np.cumsum([0, *(len(part.moves) for part in parts)])
    if count and not bounds[-1]:
        raise GoError("these games have no move to draw a sample from")
    _require_memory(count, history, "draw fewer at a time")
    # A draw is a move and a symmetry, so that `history` and `symmetries` change no position.
    turns, turned = np.divmod(random.integers(8 * bounds[-1], size=count), 8)
    which = np.searchsorted(bounds, turns, "right") - 1
    used, places = np.unique(which, return_inverse=True)
    sources = [parts[part] for part in used.tolist()]
    picks = np.stack([places, turns - bounds[which], turned % forms], axis=1)
    return Samples(**_core.picked_samples(sources, WINNERS, picks, history))


def _require_memory(count: int, history: int, advice: str) -> None:
    per_row = POINTS * (2 * history + 3) + _BYTES_BESIDE_THE_PLANES
    memory.require(f"{count:,} samples", count * per_row, advice)
