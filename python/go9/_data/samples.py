"""Training data: the position before each move of some games."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9 import _checks, _core
from go9._data.columns import OUT_OF_TURN, Columns
from go9._errors import GoError
from go9._record import OUTCOMES
from go9._rules import PASS, POINTS
from go9._system import memory
from go9._system.text import counted

# Where each symmetry takes each move, and where it takes each move from.
_TO = np.array([[_core.transform_move(move, k) for move in range(PASS + 1)] for k in range(8)])
_FROM = _TO.argsort(axis=1)
# Black's outcome for each ending that names a winner.
_WINNERS = np.array([(outcome and outcome.winner) or 0 for outcome in OUTCOMES])
# Working on this much at a time needs little memory beside the result, and lets Ctrl-C through.
_BYTES_PER_PIECE = 2**22


@dataclass(frozen=True, eq=False, kw_only=True)
class Samples:
    """Arrays with a row for each position before a move, all seen from the mover's side.

    `observation`, `lead` and `legal` are as in a `Step`. `policy` is the search's target, or else
    the played `move`. `outcome` (+1, -1 or 0), `margin`, `ownership` and `truncated` describe the
    end of the position's game.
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


def samples(parts: Sequence[Columns], history: int, symmetries: bool) -> Samples:
    history = _checks.history(history)
    forms = 8 if _checks.flag("symmetries", symmetries) else 1
    count = forms * sum(len(part.moves) for part in parts)
    kinds: dict[str, tuple[Any, tuple[int, ...]]] = {
        "observation": (np.uint8, (2 * history + 3, 9, 9)),
        "lead": (np.float32, ()),
        "legal": (np.bool_, (PASS + 1,)),
        "move": (np.int64, ()),
        "policy": (np.float32, (PASS + 1,)),
        "outcome": (np.float32, ()),
        "margin": (np.float32, ()),
        "ownership": (np.int8, (9, 9)),
        "truncated": (np.bool_, ()),
    }
    per_row = sum(np.dtype(kind).itemsize for kind in kinds.values())
    longest = max((int(part.lengths.max()) for part in parts), default=0)
    # A game is never split, and its rows are made before they are copied.
    needed = per_row * (count + forms * longest)
    memory.require(f"{count:,} samples", needed, "take them from a slice of the games at a time")
    arrays = {name: np.empty((count, *shape), kind) for name, (kind, shape) in kinds.items()}
    whole, first = Samples(**arrays), 0
    for part in parts:
        for piece in part.pieces(forms * per_row, 2 * per_row, _BYTES_PER_PIECE):
            rows = slice(first, first := first + forms * len(piece.moves))
            _fill(whole[rows], piece, history, forms)
    return whole


def _fill(rows: Samples, part: Columns, history: int, forms: int) -> None:
    lengths, moves = np.ascontiguousarray(part.lengths, np.int32), np.ascontiguousarray(part.moves)
    try:
        rows.observation[:], rows.lead[:], legal, to_play = _core.positions(
            part.starts, lengths, moves, history, forms
        )
    except GoError:
        # Building the damaged game raises an error that names its file and its number.
        for row in range(len(part)):
            part.game(row)
        raise
    moves, repeats, winners = moves % OUT_OF_TURN, lengths * forms, _WINNERS[part.endings]
    rows.legal[:] = legal.view(np.bool_)
    rows.move[:] = _TO[:forms].T[moves].ravel()
    if part.policies is None:
        rows.policy[:] = 0
        rows.policy[np.arange(len(rows)), rows.move] = 1
    else:
        turned = _policies(part.policies, moves).take(_FROM[:forms], axis=1)
        rows.policy[:] = turned.reshape(-1, PASS + 1)
    outcomes = np.where(winners, winners, np.sign(part.margins))
    # Adding zero turns -0.0 into 0.0.
    rows.outcome[:] = np.repeat(outcomes, repeats) * to_play + 0
    rows.margin[:] = np.repeat(part.margins, repeats) * to_play + 0
    owners = np.repeat(part.ownership().take(_FROM[:forms, :POINTS], axis=1), lengths, axis=0)
    np.multiply(owners.reshape(-1, 9, 9), to_play[:, None, None], out=rows.ownership)
    rows.truncated[:] = np.repeat(part.endings == 0, repeats)


def _policies(stored: NDArray[np.float16], moves: NDArray[np.uint8]) -> NDArray[np.float32]:
    policy = stored.astype(np.float32)
    # They are stored in half precision, and no longer add up to exactly one.
    totals = policy.sum(axis=1, keepdims=True)
    policy /= np.maximum(totals, 1e-9)
    unsearched = np.flatnonzero(totals[:, 0] == 0)
    policy[unsearched, moves[unsearched]] = 1
    return policy
