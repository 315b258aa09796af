"""pandas, Polars and DuckDB read a data set, and go9 reads what they write back."""

import json

import numpy as np
import pytest
from data.examples import STORED, policies, searched, whole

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
@pytest.mark.parametrize("least", [0, 8, 999])
def test_a_data_set_loads_after_another_program_has_left_rows_out(program, least, tmp_path):
    library, path = pytest.importorskip(program), tmp_path / "some.parquet"
    if program == "duckdb":
        with library.connect() as database:
            database.read_parquet(str(STORED)).filter(f"number >= {least}").write_parquet(str(path))
    elif program == "polars":
        library.read_parquet(STORED).filter(library.col("number") >= least).write_parquet(path)
    else:
        frame = library.read_parquet(STORED)
        frame[frame["number"] >= least].to_parquet(path)
    stored, loaded = Games.load(STORED), Games.load(path)
    expected = Games([stored[row : row + 1] for row in np.flatnonzero(stored.numbers >= least)])
    assert (whole(loaded), policies(loaded)) == (whole(expected), policies(expected))
    assert len(Games.load(tmp_path).samples()) == expected.lengths.sum()
