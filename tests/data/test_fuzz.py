"""An edited or damaged data set is refused with its name, or else gives games that work."""

import json
import pickle
import shutil
from contextlib import suppress

import numpy as np
import pytest
from helpers import KO, WHITE, fuzz_target, played
from hypothesis import event, given, settings
from hypothesis import strategies as st

import go9
from go9 import Game, Games, GoError, Rules, Search

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

PLAIN = Rules(komi=-2.25, scoring="area", remove_dead=False)
RUN = {"games": 5, "rules": PLAIN, "max_moves": 6, "threads": 1}

TYPES = [
    *[pa.null(), pa.bool_(), pa.int8(), pa.int64(), pa.uint64(), pa.float16(), pa.float64()],
    *[pa.string(), pa.large_string(), pa.binary(), pa.large_binary(), pa.string_view()],
    *[pa.binary_view(), pa.binary(1), pa.binary(11), pa.decimal128(30, 2), pa.timestamp("s")],
    *[pa.date32(), pa.dictionary(pa.int8(), pa.string()), pa.dictionary(pa.int64(), pa.binary())],
]
VALUES = [
    *[None, True, -1, 0, 1, 81, 127, 2**32 - 1, 2**32, 2**63 - 1, -(2**63), 0.25, -0.0, 1e30],
    *[float("nan"), "", "B", "WW", "area", "count", "truncated", "W+R", "\x1b[2J", "[" * 5000],
    *['{"RE": "B+9"}', '{"a": "\\ud800"}', b"", b"\x51\x51", b"\xff" * 11, bytes(11), bytes(164)],
    *[[1, 2], {"a": 1}],
]
JSON = st.recursive(
    st.sampled_from([None, True, -1, 0, 1, 2, 2**20, 2**64, 1.0, float("nan"), "", "\ud800\x1b"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    """Some files, and a run's folder."""
    folder = tmp_path_factory.mktemp("seeds")
    settled = played("A1 pass pass", start=played(KO).board)
    settled.resume()
    for move, color in [("J9", WHITE), ("J8", WHITE), ("pass", None), ("pass", None)]:
        settled.play(move, color=color)
    settled.settle(dead=["G5"])
    settled.info["PB"] = "黒"
    resigned = played("E5 pass", rules=PLAIN)
    resigned.resign()
    sets = [
        go9.selfplay(3, start=[played(KO), Game()], rules=PLAIN, seed=1, max_moves=9),
        go9.selfplay(2, player=Search(simulations=4), rules=PLAIN, seed=1, max_moves=3),
        Games([settled, resigned, Game(rules=PLAIN)]),
        go9.selfplay(1, seed=1),
    ]
    for index, games in enumerate(sets):
        games.save(folder / f"{index}.parquet")
    go9.selfplay_to(folder / "run", seed=1, shard_size=2, **RUN)
    return folder


def one_of(draw, items):
    return items[draw(st.integers(0, len(items) - 1))]


def edited_value(draw, value):
    how = draw(st.integers(0, 5))
    if isinstance(value, bytes | str) and how < 5:
        at = draw(st.integers(0, len(value)))
        byte = st.binary(min_size=1, max_size=1) | st.sampled_from([b"\x00", b"\x51"])
        new = draw(st.sampled_from('BWXO."') if isinstance(value, str) else byte)
        return value[:at] + new * (how != 4) + value[at + (how != 3) :]
    if isinstance(value, bool) and how < 5:
        return not value
    if isinstance(value, int | float) and how < 3:
        return value + draw(st.integers(-3, 3))
    return one_of(draw, VALUES)


def edited_table(draw, table):
    how, at = draw(st.integers(0, 11)), draw(st.integers(0, table.num_columns - 1))
    name, column = table.column_names[at], table.column(at)
    if how < 6 and len(table):
        values, row = column.to_pylist(), draw(st.integers(0, len(table) - 1))
        values[row] = edited_value(draw, values[row])
        return table.set_column(at, name, pa.array(values, column.type))
    if how < 8:
        return table.set_column(at, name, column.cast(one_of(draw, TYPES), safe=False))
    if how == 8:
        return table.set_column(at, name, pa.array([one_of(draw, VALUES)] * len(table)))
    if how == 9:
        rows = draw(st.lists(st.integers(0, max(len(table) - 1, 0)), max_size=5))
        return table.take(pa.array(rows, pa.int64()))
    if how == 10:
        return table.set_column(at, name, table.column(draw(st.integers(0, table.num_columns - 1))))
    return one_of(draw, [table.remove_column(at), table.append_column(name, column)])


def edited_json(draw, data):
    how = draw(st.integers(0, 5))
    if how == 5:
        return edited_bytes(draw, data)
    fields = json.loads(data)
    name = one_of(draw, [*fields, "new", "\x1b[2J"])
    if how == 4:
        fields.pop(name, None)
        return json.dumps(fields).encode()
    depth = draw(st.sampled_from([0, 0, 0, 5, 900, 5000]))
    text = "[" * depth + json.dumps(draw(JSON)) + "]" * depth
    return json.dumps({**fields, name: "?"}).replace('"?"', text).encode()


def edited_bytes(draw, data):
    data = bytearray(data)
    for _ in range(draw(st.integers(1, 3))):
        # Hypothesis likes small numbers, and the footer at the end has no checksum.
        at = draw(st.randoms(use_true_random=True)).randint(0, len(data))
        if draw(st.integers(0, 5)) < 5:
            data[at : at + 1] = draw(st.binary(min_size=1, max_size=1))
        else:
            data[at : at + draw(st.sampled_from([0, 1, 9, len(data)]))] = draw(
                st.binary(max_size=4)
            )
    return bytes(data)


def edit_file(draw, path):
    """Rewrites the file as another program would, or damages its bytes, or both."""
    how = draw(st.integers(0, 7))
    if how < 7:
        table, metadata = pq.ParquetFile(path).read(), pq.read_metadata(path).metadata[b"go9"]
        for _ in range(draw(st.integers(1, 2)) if how < 5 else 0):
            # Arrow itself cannot make every such table.
            with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
                table = edited_table(draw, table)
        metadata = edited_json(draw, metadata) if how == 5 else metadata
        with suppress(pa.ArrowException):
            pq.write_table(
                table.replace_schema_metadata({b"go9": metadata}),
                path,
                row_group_size=draw(st.sampled_from([100, 1, 2])),
                use_dictionary=draw(st.booleans()),
                compression=draw(st.sampled_from(["none", "zstd"])),
                data_page_version=draw(st.sampled_from(["1.0", "2.0"])),
            )
    if how >= 6:
        path.write_bytes(edited_bytes(draw, path.read_bytes()))


def edit_folder(draw, folder, seeds):
    shard, manifest = one_of(draw, sorted(folder.glob("*.parquet"))), folder / "_run.json"
    other = folder / one_of(draw, ["games-000001.parquet", "games-0000002.parquet", "a.parquet"])
    how = draw(st.integers(0, 5))
    if how < 2:
        manifest.write_bytes(edited_json(draw, manifest.read_bytes()))
    elif how == 2:
        edit_file(draw, shard)
    elif how == 3:
        shard.replace(other)
    else:
        shutil.copy(one_of(draw, sorted(seeds.glob("*.parquet"))), other)
    if how == 5:
        manifest.unlink()


def refusal(path, call, *arguments, **options):
    """Whether the call is refused. The message must name the file, in one line of plain text."""
    try:
        call(*arguments, **options)
    except GoError as error:
        message = str(error)
    else:
        return False
    assert str(path) in message
    assert message.isprintable()
    return True


def use(path):
    games = Games.load(path)
    assert len(games.ownership()) == len(games.numbers) == len(games[::-1]) == len(games)
    assert np.isfinite(pickle.loads(pickle.dumps(games)).margins).all()
    games.save(path.parent / "again.parquet")
    assert Games.load(path.parent / "again.parquet").lengths.tolist() == games.lengths.tolist()
    samples = games.samples(history=2)
    assert samples.legal[np.arange(len(samples)), samples.move].all()
    assert np.allclose(samples.policy.sum(axis=1), 1, atol=1e-3)
    for index, length in enumerate(games.lengths):
        assert len(games[index].moves) >= length
    # SGF cannot hold every `info`, or no game at all.
    with suppress(go9.SgfError):
        games.save(path.parent / "again.sgf")


@fuzz_target
@settings(max_examples=max(settings().max_examples, 100))
@given(st.data())
def test_an_edited_data_set_is_refused_or_works(seeds, data):
    work = seeds.parent / "edited"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    if data.draw(st.integers(0, 4)) < 4:
        path = work / "games.parquet"
        shutil.copy(one_of(data.draw, sorted(seeds.glob("*.parquet"))), path)
        edit_file(data.draw, path)
        event("file refused" if refusal(path, use, path) else "file works")
        return
    path = shutil.copytree(seeds / "run", work / "run")
    edit_folder(data.draw, path, seeds)
    event("folder refused" if refusal(path, use, path) else "folder works")
    if not refusal(path, go9.selfplay_to, path, **RUN):
        assert set(Games.load(path).numbers.tolist()) >= set(range(RUN["games"]))
