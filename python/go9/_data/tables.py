"""`Columns` to and from the columns of a file. docs/datasets.md states the format.

Python loops here run over distinct values and over rare games, never over a run's games.
"""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9 import _checks
from go9._color import Color
from go9._data.columns import AREA_BYTES, OUT_OF_TURN, POLICY, Columns
from go9._data.parquet_reader import IN_PARTS, Blobs, Coded, Field, Table
from go9._data.starts import StartRow
from go9._errors import GoError
from go9._game import Game
from go9._record import OUTCOMES
from go9._rules import PASS, POINTS
from go9._system import memory
from go9._system import threads as _threads

SCHEMA = {
    "number": Field("int64", "array"),
    "komi": Field("float32", "coded"),
    "scoring": Field("string", "coded"),
    "remove_dead": Field("bool", "coded"),
    "seki_territory": Field("bool", "coded"),
    "start_stones": Field("string", "coded"),
    "start_to_play": Field("string", "coded"),
    "start_ko": Field("int8", "coded"),
    "start_black_prisoners": Field("int64", "coded"),
    "start_white_prisoners": Field("int64", "coded"),
    "start_colors": Field("string", "coded"),
    "start_moves": Field("binary", "coded"),
    "colors": Field("string", "coded"),
    # As a list of integers, the moves alone would take longer to write than to play. Random
    # moves hardly compress, and other games are few or have far larger policies.
    "moves": Field("binary", "blobs", compressed=False),
    "ending": Field("string", "coded"),
    "margin": Field("float32", "array"),
    "dead": Field("binary", "blobs"),
    "black_area": Field(AREA_BYTES, "array"),
    "white_area": Field(AREA_BYTES, "array"),
    "info": Field("string", "coded"),
    "policies": Field("binary", "blobs"),
}
_ENDINGS = [str(outcome or "truncated") for outcome in OUTCOMES]
_POLICY_BYTES = 2 * POLICY
_BYTES_PER_START, _BYTES_PER_START_MOVE, _BYTES_PER_INFO_LETTER = 900, 200, 16


def to_table(part: Columns) -> Table:
    starts = part.used_starts()
    which = np.arange(len(part), dtype=np.int32) % len(starts)
    rows = {id(start): start for start in starts}
    plain = {}
    for key, start in rows.items():
        _threads.check()
        plain[key] = StartRow.of(start)
    fields = zip(*(plain[id(start)] for start in starts), strict=True)
    table: Table = {n: _coded(f, which) for n, f in zip(StartRow._fields, fields, strict=True)}
    table["colors"], moves = _colors(part, _white_begins(starts)[which])
    policies = Blobs(np.empty(0, np.uint8), np.zeros(len(part), np.int64))
    if part.policies is not None:
        data = np.ascontiguousarray(part.policies, "<f2").view(np.uint8).ravel()
        policies = Blobs(data, part.lengths.astype(np.int64) * _POLICY_BYTES)
    return table | {
        "number": part.number_column(),
        "moves": Blobs(moves, part.lengths),
        "ending": Coded(_ENDINGS, part.endings),
        "margin": part.margins,
        "dead": _points(part.dead_stones()),
        "black_area": _side(part.areas, 0),
        "white_area": _side(part.areas, 1),
        "policies": policies,
    }


def _coded(values: Sequence[Hashable], which: NDArray[np.int32]) -> Coded:
    """The column whose row `i` is `values[which[i]]`."""
    if len(values) == 1:
        return Coded(values, which)
    codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
    return Coded(list(codes), np.array([codes[value] for value in values], np.int32)[which])


def _white_begins(starts: Sequence[Game]) -> NDArray[np.bool_]:
    return np.array([start.to_play is Color.WHITE for start in starts])


def _in_turn(white_begins: int, length: int) -> str:
    return (("WB" if white_begins else "BW") * (length // 2 + 1))[:length]


def _colors(part: Columns, white_begins: NDArray[np.bool_]) -> tuple[Coded, NDArray[np.uint8]]:
    """The colours, and the moves without their marks."""
    keys = 2 * part.lengths + white_begins
    used = np.bincount(keys) > 0
    texts = [_in_turn(key % 2, key // 2) for key in np.flatnonzero(used).tolist()]
    which = (np.cumsum(used, dtype=np.int32) - 1)[keys]
    moves = part.moves
    if moves.max(initial=0) >= OUT_OF_TURN:
        marked = moves >= OUT_OF_TURN
        moves = moves % OUT_OF_TURN
        for row in np.unique(np.searchsorted(part.ends, np.flatnonzero(marked), "right")):
            changes = np.cumsum(~marked[part.turns(row)])
            which[row] = len(texts)
            texts.append("".join(np.where((changes + white_begins[row]) % 2, "B", "W")))
    return _coded(texts, which), moves


def _side(areas: NDArray[np.uint8], side: int) -> NDArray[np.uint8]:
    # NumPy copies one item of eleven bytes much faster than eleven items.
    rows = np.ascontiguousarray(areas).view(f"V{AREA_BYTES}")[:, side].copy()
    return rows.view(np.uint8)


def _points(bits: NDArray[np.uint8]) -> Blobs:
    if not bits.any():
        return Blobs(np.empty(0, np.uint8), np.zeros(len(bits), np.int32))
    rows, points = np.nonzero(np.unpackbits(bits, axis=1, bitorder="little"))
    return Blobs(points.astype(np.uint8), np.bincount(rows, minlength=len(bits)))


def from_table(table: Table, source: str) -> Columns:
    """Checks all that can be checked without playing the games' own moves."""
    numbers, margins, (moves, lengths) = table["number"], table["margin"], table["moves"]
    if moves.max(initial=0) > PASS:
        raise GoError(f"a move is not from 0 to {PASS}")
    starts = _starts(table)
    white_begins = _white_begins(starts)[np.arange(len(numbers)) % len(starts)]
    is_range = numbers.min() >= 0 and (np.diff(numbers) == 1).all()
    part = Columns(
        starts=starts,
        phase=0,
        moves=_marked(moves, lengths, table["colors"], white_begins),
        lengths=lengths.astype(np.int32),
        margins=margins,
        areas=np.stack([table["black_area"], table["white_area"]], axis=1),
        endings=_endings(table["ending"]),
        numbers=range(int(numbers[0]), int(numbers[-1]) + 1) if is_range else numbers,
        policies=_policies(table["policies"], lengths),
        dead=_bits(table["dead"]),
        source=source,
    )
    part.check_values()
    return part


def _starts(table: Table) -> list[Game]:
    """A start for each game, or as few as the games take in turn."""
    columns = [table[name] for name in StartRow._fields]
    kinds = np.zeros(len(table["number"]), np.int64)
    examples = np.zeros(1, np.int64)
    for values, codes in columns:
        if len(values) > 1:
            pairs = kinds * len(values) + codes
            _, examples, kinds = np.unique(pairs, return_index=True, return_inverse=True)
    rows = [StartRow(*(values[codes[row]] for values, codes in columns)) for row in examples]
    _checks.start_moves(max(len(row.start_moves) for row in rows))
    # The file holds a value once, however many starts have it.
    needed = sum(
        _BYTES_PER_START
        + _BYTES_PER_START_MOVE * len(row.start_moves)
        + _BYTES_PER_INFO_LETTER * len(row.info)
        for row in rows
    )
    memory.require(f"its {len(rows):,} starts", needed, IN_PARTS)
    games = []
    for row in rows:
        _threads.check()
        games.append(row.game())
    repeats = np.flatnonzero(kinds == kinds[0])
    if len(repeats) > 1 and np.array_equal(kinds[repeats[1] :], kinds[: -repeats[1]]):
        kinds = kinds[: repeats[1]]
    return [games[kind] for kind in kinds]


def _marked(
    moves: NDArray[np.uint8], lengths: NDArray[Any], colors: Coded, white_begins: NDArray[np.bool_]
) -> NDArray[np.uint8]:
    """The moves, with a mark on those that were played out of turn."""
    texts, codes = colors
    sizes = np.array([-1 if text.strip("BW") else len(text) for text in texts])
    if not np.array_equal(sizes[codes], lengths):
        raise GoError("colors must have a B or a W for each move")
    usual = np.array([[text == _in_turn(side, len(text)) for side in (0, 1)] for text in texts])
    unusual = np.flatnonzero(~usual[codes, white_begins.view(np.uint8)])
    if len(unusual):
        moves, ends = moves.copy(), np.cumsum(lengths)
        for row in unusual:
            text = ("B" if white_begins[row] else "W") + texts[codes[row]]
            letters = np.frombuffer(text.encode(), np.uint8)
            moves[ends[row] - lengths[row] : ends[row]][letters[1:] == letters[:-1]] += OUT_OF_TURN
    return moves


def _endings(column: Coded) -> NDArray[np.uint8]:
    for ending in column.values:
        if ending not in _ENDINGS:
            raise GoError(f"{ending[:24]!r} is not an ending that go9 knows")
    indices = np.array([_ENDINGS.index(ending) for ending in column.values], np.uint8)
    return indices.take(column.codes)


def _bits(column: Blobs) -> NDArray[np.uint8]:
    points, lengths = column
    if lengths.max() > POINTS:
        raise GoError("a game has more dead stones than the board has points")
    if points.max(initial=0) >= POINTS:
        raise GoError("a dead stone is not on the board")
    bits = np.zeros((len(lengths), AREA_BYTES), np.uint8)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    np.bitwise_or.at(bits, (rows, points // 8), np.uint8(1) << points % 8)
    return bits


def _policies(column: Blobs, lengths: NDArray[Any]) -> NDArray[np.float16] | None:
    if not len(column.data):
        return None
    present = column.lengths > 0
    if not np.array_equal(column.lengths, present * lengths * _POLICY_BYTES):
        raise GoError(f"policies must be empty, or have {POLICY} float16 for each move")
    rows: NDArray[np.float16] = column.data.view("<f2").reshape(-1, POLICY)
    if len(rows) == lengths.sum():
        return rows
    memory.require("its policies", int(lengths.sum()) * _POLICY_BYTES, IN_PARTS)
    policies = np.zeros((lengths.sum(), POLICY), np.float16)
    policies[np.repeat(present, lengths)] = rows
    return policies
