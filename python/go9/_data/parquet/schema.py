"""`Columns` to and from the columns of a file. docs/formats.md states the format.

Python loops here run over distinct values and over rare games, never over a run's games. Arrays
cross as buffers: `pa.array` would import pandas, which takes as long as half a million games.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from go9 import _checks, _core, _rules
from go9._color import Color
from go9._data import starts, targets
from go9._data.columns import AREA_BYTES, Columns
from go9._errors import GoError
from go9._game import Game
from go9._record import OUTCOMES, Outcome
from go9._rules import OUT_OF_TURN, PASS, POINTS

Array = NDArray[Any]

_TEXT = pa.dictionary(pa.int32(), pa.string())
_BYTES = pa.dictionary(pa.int32(), pa.binary())
_OPTION_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float32(), str: _TEXT}
_DTYPES = {pa.from_numpy_dtype(kind): kind for kind in (np.bool_, np.int8, np.int64, np.float32)}
TYPES = {
    "number": pa.int64(),
    **{name: _OPTION_TYPES[type(getattr(_rules.DEFAULT_RULES, name))] for name in _rules.FIELDS},
    "start_stones": _TEXT,
    "start_to_play": _TEXT,
    "start_ko": pa.int8(),
    "start_black_prisoners": pa.int64(),
    "start_white_prisoners": pa.int64(),
    "start_colors": _TEXT,
    "start_moves": _BYTES,
    "colors": _TEXT,
    "moves": pa.large_binary(),
    "ending": _TEXT,
    "margin": pa.float32(),
    "dead": pa.large_binary(),
    "black_area": pa.binary(AREA_BYTES),
    "white_area": pa.binary(AREA_BYTES),
    "info": _TEXT,
    "policies": pa.large_binary(),
    "search_values": pa.large_binary(),
    "comments": _TEXT,
}
SCHEMA = pa.schema(pa.field(name, kind, nullable=False) for name, kind in TYPES.items())
# The columns that older files may lack, and what such a file means.
_DEFAULTS = {"search_values": b"", "comments": "{}"}
_DEFAULTS |= {name: getattr(_rules.DEFAULT_RULES, name) for name in _rules.FIELDS[4:]}
DICTIONARIES = [name for name, kind in TYPES.items() if pa.types.is_dictionary(kind)]
_START_COLUMNS = list(starts.to_fields(Game()))
REPETITIVE = [*_START_COLUMNS, "colors", "ending"]

_ENDINGS = [str(outcome or "truncated") for outcome in OUTCOMES]


def to_batch(part: Columns) -> Any:
    games, which = starts.distinct(part.starts, len(part))
    rows = list(map(starts.to_fields, games))
    columns = {name: _coded(name, [row[name] for row in rows], which) for name in _START_COLUMNS}
    columns["colors"], moves = _colors(part, _white_begins(games).take(which))
    # NumPy copies one item of eleven bytes much faster than eleven items.
    areas = np.ascontiguousarray(part.areas).view(f"V{AREA_BYTES}")
    columns |= {
        "number": _wrap(TYPES["number"], len(part), part.number_column()),
        "moves": _blobs(moves, part.lengths),
        "ending": _coded("ending", _ENDINGS, part.endings),
        "margin": _wrap(TYPES["margin"], len(part), part.margins),
        "dead": _points(part.dead_stones()),
        "black_area": _wrap(TYPES["black_area"], len(part), areas[:, 0]),
        "white_area": _wrap(TYPES["white_area"], len(part), areas[:, 1]),
        "policies": _per_move(part.policies, part.lengths),
        "search_values": _per_move(part.values, part.lengths),
    }
    return pa.RecordBatch.from_arrays([columns[name] for name in TYPES], schema=SCHEMA)


def _wrap(kind: Any, rows: int, *arrays: Array) -> Any:
    buffers = [pa.py_buffer(np.ascontiguousarray(array)) for array in arrays]
    return pa.Array.from_buffers(kind, rows, [None, *buffers])


def _blobs(data: Array, lengths: Any, kind: Any = TYPES["moves"], offset: type = np.int64) -> Any:
    """Row `i` has the next `lengths[i]` bytes of `data`."""
    offsets: Array = np.zeros(len(lengths) + 1, offset)
    if len(data):
        np.cumsum(lengths, out=offsets[1:])
    return _wrap(kind, len(lengths), offsets, data)


def _per_move(rows: Array | None, lengths: Array) -> Any:
    data = np.empty(0) if rows is None else rows
    return _blobs(data, lengths.astype(np.int64) * data[:1].nbytes)


def _coded(name: str, values: Sequence[Any], which: Array) -> Any:
    """The column whose row `i` is `values[which[i]]`."""
    kind, rows = TYPES[name], len(which)
    if name not in DICTIONARIES:
        column: Array = np.array(values, _DTYPES[kind])
        column = np.full(rows, column[0]) if len(values) == 1 else column.take(which)
        is_bits = column.dtype == np.bool_
        return _wrap(kind, rows, np.packbits(column, bitorder="little") if is_bits else column)
    codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
    if len(codes) < len(values):
        which = np.array([codes[value] for value in values], np.int32).take(which)
    items = [value.encode() if isinstance(value, str) else value for value in codes]
    data = np.frombuffer(b"".join(items), np.uint8)
    dictionary = _blobs(data, list(map(len, items)), kind.value_type, np.int32)
    indices = _wrap(pa.int32(), rows, which.astype(np.int32, copy=False))
    return pa.DictionaryArray.from_arrays(indices, dictionary, safe=False)


def _white_begins(games: Sequence[Game]) -> NDArray[np.bool_]:
    return np.array([game.to_play is Color.WHITE for game in games])


def _in_turn(white_begins: int, length: int) -> str:
    return (("WB" if white_begins else "BW") * (length // 2 + 1))[:length]


def _colors(part: Columns, white_begins: NDArray[np.bool_]) -> tuple[Any, Array]:
    """The colours, and the moves without their marks."""
    keys = 2 * part.lengths + white_begins
    used = np.bincount(keys) > 0
    texts = [_in_turn(key % 2, key // 2) for key in np.flatnonzero(used).tolist()]
    which, moves = (np.cumsum(used, dtype=np.int32) - 1).take(keys), part.moves
    if moves.max(initial=0) >= OUT_OF_TURN:
        marked, moves = moves >= OUT_OF_TURN, moves % OUT_OF_TURN
        for row in np.unique(np.searchsorted(part.ends, np.flatnonzero(marked), "right")):
            changes = np.cumsum(~marked[part.turns(row)])
            which[row] = len(texts)
            texts.append("".join(np.where((changes + white_begins[row]) % 2, "B", "W")))
    return _coded("colors", texts, which), moves


def _points(bits: NDArray[np.uint8]) -> Any:
    # Most random games have no dead stone, so only the bytes that hold one are unpacked.
    used = np.flatnonzero(bits != 0)
    found = np.flatnonzero(np.unpackbits(bits.ravel()[used], bitorder="little"))
    rows, points = np.divmod(8 * used[found // 8] + found % 8, 8 * AREA_BYTES)
    return _blobs(points.astype(np.uint8), np.bincount(rows, minlength=len(bits)))


def columns_among(found: Any) -> list[str]:
    """Our columns in a file's schema."""
    names = [name for name in TYPES if name in found.names or name not in _DEFAULTS]
    for name in names:
        if found.names.count(name) != 1:
            raise GoError(f"it is not a go9 data set, which has one column named {name}")
        if pa.types.is_nested(found.field(name).type):
            raise GoError(f"its column {name} has the wrong type, {found.field(name).type}")
    return names


def from_batch(batch: Any, source: str) -> Columns:
    """Checks only what a replay cannot. That comes when a game or its samples are built."""
    batch.validate(full=True)
    columns = {name: _cast(batch, name, TYPES[name]) for name in batch.schema.names}
    numbers, margins = _unwrap(columns["number"], "i8"), _unwrap(columns["margin"], "f4")
    moves, lengths = _unblob(columns["moves"])
    if moves.max(initial=0) > PASS:
        raise GoError(f"a move is not from 0 to {PASS}")
    if lengths.max() > _checks.MAX_GAME_MOVES:
        raise _checks.too_long()
    games = _starts(columns)
    white_begins = _white_begins(games)[np.arange(len(batch)) % len(games)]
    texts, codes = _decoded(columns["ending"])
    endings = [OUTCOMES.index(Outcome.parse(None if t == "truncated" else t)) for t in texts]
    areas = [_unwrap(columns[name], ("u1", AREA_BYTES)) for name in ("black_area", "white_area")]
    in_a_row = (np.diff(numbers) == 1).all()
    colors = _decoded(columns["colors"])
    part = Columns(
        starts=games,
        moves=_marked(moves, lengths, *colors, white_begins),
        lengths=lengths.astype(np.int32),
        margins=margins,
        areas=np.stack(areas, axis=1),
        endings=np.array(endings, np.uint8).take(codes),
        numbers=range(int(numbers[0]), int(numbers[-1]) + 1) if in_a_row else numbers,
        dead=_bits(*_unblob(columns["dead"])),
        policies=_targets("policies", columns["policies"], lengths),
        values=_targets("values", columns.get("search_values"), lengths),
        source=source,
    )
    _check_margins(part, *_core.leads(part.areas, moves, *colors))
    return part


def _check_margins(part: Columns, in_area: Array, in_stones: Array) -> None:
    """A margin follows from the other columns without a replay, so that none can be stale.

    Each stone that was ever on the board is alive in its colour's area, or is a prisoner. So a lead
    in territory and prisoners is that in area, less that in stones.
    """
    games, which = starts.distinct(part.starts, len(part))
    is_by_territory = np.array([game.rules.scoring == "territory" for game in games])
    earlier = np.array([_stone_lead(game.board) for game in games])
    komi = np.array([game.rules.komi for game in games])
    expected = in_area - komi[which] - is_by_territory[which] * (earlier[which] + in_stones)
    # A start may have more prisoners than a float32 can count.
    if not (fits := abs(part.margins - expected) <= 2**-22 * abs(expected)).all():
        row = int(fits.argmin())
        raise GoError(
            f"game {part.numbers[row]} has a margin of {part.margins[row]:g}, but its rules, moves "
            f"and areas give {expected[row]:g}: change them together, or not at all"
        )


def _stone_lead(board: _core.Board) -> int:
    """Black's stones less White's, on the board or captured."""
    return int(board.to_numpy().sum()) + board.prisoners(Color.WHITE) - board.prisoners(Color.BLACK)


def _cast(batch: Any, name: str, kind: Any) -> Any:
    if (column := batch[name]).null_count and name not in _DEFAULTS:
        raise GoError(f"its column {name} has nulls")
    try:
        column = column.cast(kind)
    except pa.ArrowException:
        raise GoError(f"its column {name} has the wrong type, {column.type}") from None
    # Other programs leave nulls where they have joined older files with newer ones.
    return column.fill_null(_DEFAULTS[name]) if column.null_count else column


def _unwrap(column: Any, kind: Any, extra: int = 0) -> Array:
    count = column.offset + len(column) + extra
    values: Array = np.frombuffer(column.buffers()[1], kind, count)[column.offset :]
    return values


def _unblob(column: Any) -> tuple[NDArray[np.uint8], Array]:
    """The bytes of all the rows, and each row's length."""
    column = column.cast(pa.large_binary())
    offsets = _unwrap(column, "i8", extra=1)
    data = np.frombuffer(column.buffers()[2] or b"", np.uint8)
    return data[offsets[0] : offsets[-1]], np.diff(offsets)


def _decoded(column: Any) -> tuple[list[Any], Array]:
    """A column's distinct values, and each row's index into them."""
    column = column.dictionary_encode()
    return column.dictionary.to_pylist(), _unwrap(column.indices, "i4")


def _starts(columns: Mapping[str, Any]) -> list[Game]:
    """A start for each game, or as few as the games take in turn."""
    fields = {name: _decoded(columns[name]) for name in _START_COLUMNS if name in columns}
    kinds, examples = np.zeros(len(columns["number"]), np.int64), np.zeros(1, np.int64)
    for values, codes in fields.values():
        if len(values) > 1:
            pairs = kinds * len(values) + codes
            _, examples, kinds = np.unique(pairs, return_index=True, return_inverse=True)
    rows = [{name: values[codes[i]] for name, (values, codes) in fields.items()} for i in examples]
    games = list(map(starts.from_fields, rows))
    return games if len(games) == 1 else starts.cycle([games[kind] for kind in kinds.tolist()])


def _marked(
    moves: Array, lengths: Array, texts: list[str], codes: Array, white_begins: Array
) -> Array:
    """The moves, with a mark on those that were played out of turn."""
    sizes = np.array([-1 if text.strip("BW") else len(text) for text in texts])
    if not np.array_equal(sizes[codes], lengths):
        raise GoError("colors must have a B or a W for each move")
    usual = np.array([[text == _in_turn(side, len(text)) for side in (0, 1)] for text in texts])
    if len(unusual := np.flatnonzero(~usual[codes, white_begins.view(np.uint8)])):
        moves, ends = moves.copy(), np.cumsum(lengths)
        for row in unusual:
            text = ("B" if white_begins[row] else "W") + texts[codes[row]]
            letters = np.frombuffer(text.encode(), np.uint8)
            moves[ends[row] - lengths[row] : ends[row]][letters[1:] == letters[:-1]] += OUT_OF_TURN
    return moves


def _bits(points: NDArray[np.uint8], counts: Array) -> NDArray[np.uint8]:
    if points.max(initial=0) >= POINTS:
        raise GoError("a dead stone is not on the board")
    bits = np.zeros((len(counts), AREA_BYTES), np.uint8)
    rows = np.repeat(np.arange(len(counts)), counts)
    np.bitwise_or.at(bits, (rows, points // 8), np.uint8(1) << points % 8)
    return bits


def _targets(name: str, column: Any, lengths: Array) -> Array | None:
    if column is None:
        return None
    (data, sizes), blank = _unblob(column), targets.BLANKS[name]
    if not np.array_equal(sizes, (sizes > 0) * lengths * blank.nbytes):
        raise GoError(f"{name} must be empty, or have {blank.size} {blank.dtype} for each move")
    rows = targets.from_bytes(name, data.data)
    if rows is None or len(rows) == lengths.sum():
        return rows
    every = targets.blank(name, lengths.sum())
    every[np.repeat(sizes > 0, lengths)] = rows
    return every
