"""Training data: the position before each move of some games."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9 import _checks, _core
from go9._data.columns import OUT_OF_TURN, Columns
from go9._errors import GoError
from go9._rules import PASS, POINTS
from go9._system import memory
from go9._system.text import counted

# Where each symmetry takes each move, and where it takes each move from.
_TO = np.array([[_core.transform_move(move, k) for move in range(PASS + 1)] for k in range(8)])
_FROM = _TO.argsort(axis=1)
# Working on this much at a time needs little memory beside the result, and lets Ctrl-C through.
_BYTES_PER_PIECE = 2**22
_MAX_ROWS = 2**40
_NOT_GIVEN: Any = None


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
    value: NDArray[np.float32] = _NOT_GIVEN
    searched: NDArray[np.bool_] = _NOT_GIVEN

    def __post_init__(self) -> None:
        if self.value is _NOT_GIVEN:
            vars(self)["value"] = np.full(len(self), np.nan, np.float32)
        if self.searched is _NOT_GIVEN:
            vars(self)["searched"] = np.zeros(len(self), np.bool_)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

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


def every(parts: Sequence[Columns], history: int, symmetries: bool) -> Samples:
    history = _checks.history(history)
    forms = 8 if _checks.flag("symmetries", symmetries) else 1
    count = forms * sum(len(part.moves) for part in parts)
    longest = max((int(part.lengths.max()) for part in parts), default=0)
    # A game is never split, and its rows are made before they are copied.
    advice = "take them from a slice of the games at a time"
    (whole, per_row), first = _empty(count, history, forms * longest, advice), 0
    for part in parts:
        for piece in part.pieces(forms * per_row, 2 * per_row, _BYTES_PER_PIECE):
            lengths, moves = map(np.ascontiguousarray, (piece.lengths, piece.moves))
            with _naming_damage([piece]):
                observed = _core.positions(piece.starts, lengths, moves, history, forms)
            _fill(whole[first : (first := first + forms * len(moves))], observed, piece, forms)
    return whole


def drawn(
    parts: Sequence[Columns], count: int, seed: int | None, history: int, symmetries: bool
) -> Samples:
    count, history = _checks.integer("n", count, 0, _MAX_ROWS), _checks.history(history)
    forms = 8 if _checks.flag("symmetries", symmetries) else 1
    random = np.random.default_rng(_checks.seed(seed))
    bounds = np.cumsum([0, *(len(part.moves) for part in parts)])
    if count and not bounds[-1]:
        raise GoError("these games have no move to draw a sample from")
    whole, per_row = _empty(count, history, count // 64, "draw fewer at a time")
    # A draw is a move and a symmetry, so that `history` and `symmetries` change no position.
    draws, size = random.integers(8 * bounds[-1], size=count), _BYTES_PER_PIECE // per_row
    for rows in (slice(first, first + size) for first in range(0, count, size)):
        turns, turned = np.divmod(draws[rows], 8)
        which = np.searchsorted(bounds, turns, "right") - 1
        used, places = np.unique(which, return_inverse=True)
        picks = np.stack([places, turns - bounds[which], turned % forms], axis=1)
        with _naming_damage(sources := [parts[part] for part in used.tolist()]):
            observed, (moves, *ends, policies, values) = _core.pick(sources, picks, history)
        # Each row is a game of one move, with the end of the game that it came from.
        ones = np.ones(len(moves), np.int32)
        arrays = (moves, ones, *ends, None, policies.view(np.float16), values)
        _fill(whole[rows], observed, Columns.from_core(sources[0].starts[:1], 0, arrays), 1)
    return whole


def _empty(count: int, history: int, spare: int, advice: str) -> tuple[Samples, int]:
    """Rows to fill, if they fit in memory with `spare` more, and the bytes of each."""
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
        "value": (np.float32, ()),
        "searched": (np.bool_, ()),
    }
    per_row = sum(np.dtype(kind).itemsize for kind in kinds.values())
    memory.require(f"{count:,} samples", per_row * (count + spare), advice)
    arrays = {name: np.empty((count, *shape), kind) for name, (kind, shape) in kinds.items()}
    return Samples(**arrays), per_row


@contextmanager
def _naming_damage(parts: Sequence[Columns]) -> Iterator[None]:
    try:
        yield
    except GoError:
        # Building the damaged game raises an error that names its file and its number.
        for part in parts:
            for row in range(len(part)):
                part.game(row)
        raise


def _fill(rows: Samples, observed: Sequence[NDArray[Any]], part: Columns, forms: int) -> None:
    """`observed` is what the core saw before each of the part's moves, in each form."""
    rows.observation[:], rows.lead[:], legal, to_play = observed
    moves, repeats = part.moves % OUT_OF_TURN, part.lengths * forms
    rows.legal[:] = legal.view(np.bool_)
    rows.move[:] = _TO[:forms].T[moves].ravel()
    if part.policies is None:
        rows.policy[:] = rows.searched[:] = 0
    else:
        policy = rows.policy[::forms]
        policy[:] = part.policies
        # They are stored in half precision, and no longer add up to exactly one.
        totals = policy.sum(axis=1, keepdims=True)
        policy /= np.maximum(totals, 1e-9)
        if forms > 1:
            rows.policy[:] = policy.take(_FROM, axis=1).reshape(-1, PASS + 1)
        rows.searched[:] = np.repeat(totals > 0, forms)
    unsearched = np.flatnonzero(~rows.searched)
    rows.policy[unsearched, rows.move[unsearched]] = 1
    rows.value[:] = np.nan if part.values is None else np.repeat(part.values, forms)
    # Adding zero turns -0.0 into 0.0.
    rows.outcome[:] = np.repeat(part.outcomes(), repeats) * to_play + 0
    rows.margin[:] = np.repeat(part.margins, repeats) * to_play + 0
    owners = part.ownership() if forms == 1 else part.ownership().take(_FROM[:, :POINTS], axis=1)
    owners = np.repeat(owners, part.lengths, axis=0)
    np.multiply(owners.reshape(-1, 9, 9), to_play[:, None, None], out=rows.ownership)
    rows.truncated[:] = np.repeat(part.endings == 0, repeats)
