"""Training data: the position before each move of some games."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9 import _checks, _core
from go9._columns import Columns
from go9._record import ENDINGS
from go9._rules import PASS

# Where each symmetry takes each move, and where it takes each move from.
_TO = np.array([[_core.transform_move(move, k) for move in range(PASS + 1)] for k in range(8)])
_FROM = _TO.argsort(axis=1)
# Black's outcome for each ending that names a winner.
_WINNERS = np.array([{"B": 1, "W": -1}.get((ending or " ")[0], 0) for ending in ENDINGS])


@dataclass(frozen=True, eq=False)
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
        return Samples(*(getattr(self, field.name)[index] for field in fields(self)))

    def __repr__(self) -> str:
        return f"<go9.Samples: {len(self):,} positions>"


def samples(parts: Sequence[Columns], history: int, symmetries: bool) -> Samples:
    history = _checks.history(history)
    forms = 8 if _checks.instance("symmetries", symmetries, bool) else 1
    count = forms * sum(len(part.moves) for part in parts)
    needed = count * (81 * (2 * history + 3) + 900)
    _checks.memory(f"{count:,} samples", needed, "take them from a slice of the games at a time")

    def joined(columns: list[NDArray[Any]], kind: Any, *shape: int) -> NDArray[Any]:
        return np.concatenate([np.empty((0, *shape), kind), *columns])

    starts: list[Any] = []
    taken = []
    for part in parts:
        taken.append(len(starts) + (part.phase + np.arange(len(part))) % len(part.starts))
        starts += [(game._position, game.rules, game._past(history)) for game in part.starts]
    lengths = joined([part.lengths for part in parts], np.int32)
    moves = joined([part.moves for part in parts], np.uint8)
    observation, lead, legal, to_play = _core.positions(
        starts, joined(taken, np.int64), lengths, moves, history, forms
    )
    moves = moves % 128

    margins = joined([part.margins for part in parts], np.float32)
    endings = joined([part.endings for part in parts], np.uint8)
    outcomes = np.where(_WINNERS[endings], _WINNERS[endings], np.sign(margins)).astype(np.float32)
    owners = joined([part.ownership() for part in parts], np.int8, PASS)
    ownership = np.repeat(owners.take(_FROM[:forms, :PASS], axis=1), lengths, axis=0)
    ownership = ownership.reshape(count, 9, 9)
    ownership *= to_play[:, None, None]
    policy = _policies(parts, moves)
    # Adding zero turns -0.0 into 0.0.
    return Samples(
        observation=observation,
        lead=lead,
        legal=legal.view(np.bool_),
        move=_TO[:forms].T[moves].ravel().astype(np.int64),
        policy=policy if forms == 1 else policy.take(_FROM, axis=1).reshape(count, PASS + 1),
        outcome=np.repeat(outcomes, lengths * forms) * to_play + 0,
        margin=np.repeat(margins, lengths * forms) * to_play + 0,
        ownership=ownership,
        truncated=np.repeat(endings == 0, lengths * forms),
    )


def _policies(parts: Sequence[Columns], moves: NDArray[np.uint8]) -> NDArray[np.float32]:
    policy, first = np.zeros((len(moves), PASS + 1), np.float32), 0
    unsearched = np.ones(len(moves), np.bool_)
    for part in parts:
        rows = slice(first, first := first + len(part.moves))
        if part.policies is not None:
            policy[rows] = part.policies
            # They are stored in half precision, and no longer add up to exactly one.
            totals = policy[rows].sum(axis=1, keepdims=True)
            unsearched[rows] = totals[:, 0] == 0
            policy[rows] /= np.maximum(totals, 1e-9)
    policy[np.flatnonzero(unsearched), moves[unsearched]] = 1
    return policy
