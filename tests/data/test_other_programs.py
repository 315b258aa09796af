"""pandas, Polars and DuckDB read a data set, and go9 reads what they write back."""

import json

import numpy as np
import pytest
from data.examples import STORED, everything, policies, searched, whole

import go9
from go9 import Games

pytestmark = pytest.mark.slow
pytest.importorskip("pyarrow.parquet")


@pytest.mark.parametrize("reader", ["pandas", "polars", "duckdb"])
def test_other_programs_read_the_file(reader):
    library, games = pytest.importorskip(reader), Games.load(STORED)
    if reader == "duckdb":
        with library.connect() as database:
            cursor = database.execute("select * from read_parquet(?)", [str(STORED)])
            names = [column[0] for column in cursor.description]
            rows = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    else:
        frame = library.read_parquet(STORED)
        rows = frame.to_dicts() if reader == "polars" else frame.to_dict("records")
    for row, game, owners in zip(rows, games, games.ownership(), strict=True):
        assert tuple(row["start_moves"] + row["moves"]) == game.moves
        assert row["start_colors"] + row["colors"] == "".join(c.name[0] for c, _ in game.turns)
        assert (row["margin"], row["komi"]) == (game.score().margin, game.rules.komi)
        assert (set(row["dead"]), json.loads(row["info"])) == (game.score().dead, game.info)
        black = int.from_bytes(row["black_area"], "little")
        assert [black >> point & 1 for point in range(81)] == (owners.ravel() == 1).tolist()
    assert [row["ending"] for row in rows[7:11]] == ["count", "W+R", "B+T", "truncated"]
    assert np.frombuffer(rows[13]["policies"], "<f2").reshape(-1, 82).tolist() == searched()[1][1]


@pytest.mark.parametrize("program", ["pandas", "polars", "duckdb"])
@pytest.mark.parametrize(("version", "least"), [(1, 0), (1, 8), (1, 999), (2, 0), (2, 51)])
def test_a_data_set_loads_after_another_program_has_left_rows_out(
    program, version, least, tmp_path
):
    source = STORED.with_name(f"games-{version}.parquet")
    library, path = pytest.importorskip(program), tmp_path / "some.parquet"
    if program == "duckdb":
        with library.connect() as database:
            database.read_parquet(str(source)).filter(f"number >= {least}").write_parquet(str(path))
    elif program == "polars":
        library.read_parquet(source).filter(library.col("number") >= least).write_parquet(path)
    else:
        frame = library.read_parquet(source)
        frame[frame["number"] >= least].to_parquet(path)
    stored, loaded = Games.load(source), Games.load(path)
    expected = Games([stored[row : row + 1] for row in np.flatnonzero(stored.numbers >= least)])
    assert (whole(loaded), policies(loaded)) == (whole(expected), policies(expected))
    assert len(Games.load(tmp_path).samples()) == expected.lengths.sum()


def test_files_of_both_formats_load_after_another_program_has_joined_them(tmp_path):
    pandas, sources = pytest.importorskip("pandas"), [STORED, STORED.with_name("games-2.parquet")]
    pandas.concat(map(pandas.read_parquet, sources)).to_parquet(tmp_path / "both.parquet")
    assert whole(Games.load(tmp_path / "both.parquet")) == whole(Games(map(Games.load, sources)))


def test_duckdbs_second_version_of_parquet_loads(tmp_path):
    duckdb, games = pytest.importorskip("duckdb"), everything()
    games.save(source := tmp_path / "a.parquet")
    with duckdb.connect() as database:
        database.execute(f"copy (from '{source}') to '{tmp_path}/b.parquet' (parquet_version v2)")
    assert whole(Games.load(tmp_path / "b.parquet")) == whole(games)


@pytest.mark.parametrize("program", ["pandas", "polars", "duckdb"])
def test_files_of_every_kind_of_player_load_together_and_come_back(program, tmp_path):
    library, folder, path = pytest.importorskip(program), tmp_path / "in", tmp_path / "all.parquet"
    sets = [
        go9.selfplay(2),
        go9.selfplay(2, player=go9.Search(simulations=4), max_moves=5),
        go9.selfplay(1, opponent=lambda _: "resign", rules=go9.Rules(ko="positional")),
        everything(),
    ]
    folder.mkdir()
    for number, games in enumerate(sets):
        games.save(folder / f"{number}.parquet")
    if program == "duckdb":
        with library.connect() as database:
            database.read_parquet(str(folder / "*.parquet")).write_parquet(str(path))
    elif program == "polars":
        library.read_parquet(folder / "*.parquet").write_parquet(path)
    else:
        library.read_parquet(folder).to_parquet(path)
    assert whole(Games.load(path)) == whole(Games(sets))
