"""Games come back whole from a Parquet file or a folder of them."""

import json
import pickle
import shutil

import pytest
from data.examples import STORED, arrays, everything, policies, searched, unusual, valued, whole
from helpers import KO, WHITE, diagram, played, snapshot

import go9
from go9 import Games

pytestmark = pytest.mark.slow
pq = pytest.importorskip("pyarrow.parquet")


def reloaded(games, folder):
    games.save(folder / "games.parquet")
    return Games.load(folder / "games.parquet")


@pytest.mark.parametrize("rows", [slice(None), slice(1, 7), slice(None, None, -3), slice(0)])
def test_everything_comes_back(rows, tmp_path):
    games = everything()[rows]
    loaded = reloaded(games, tmp_path)
    for copy in [loaded, reloaded(loaded, tmp_path), pickle.loads(pickle.dumps(loaded))]:
        assert (whole(copy), policies(copy), copy.seed) == (whole(games), policies(games), None)


def test_a_large_set_is_written_in_row_groups(tmp_path, monkeypatch):
    monkeypatch.setattr("go9._data.parquet._BYTES_PER_GROUP", 600)
    games = everything()
    loaded = reloaded(games, tmp_path)
    assert (whole(loaded), policies(loaded)) == (whole(games), policies(games))
    assert pq.read_metadata(tmp_path / "games.parquet").num_row_groups > 5


def test_a_stored_file_keeps_its_games():
    games = Games.load(STORED)
    assert [snapshot(game) for game in games[7:12]] == [snapshot(game) for game in unusual()]
    assert policies(games[12:16]) == searched()[1]
    assert games.numbers.tolist() == [*range(5, 12), *range(7, 12), 40, 41, 42, 43, 3, 2, 1, 0]
    assert games.margins.tolist() == [game.score().margin for game in games]
    assert games[1].moves[:9] == played(KO).moves


def test_loading_never_asks_the_judge(tmp_path, monkeypatch):
    games, count = everything(), go9._core.count
    expected = whole(games)

    def without_a_judge(board, rules, dead):
        assert dead is not None
        return count(board, rules, dead)

    monkeypatch.setattr(go9._core, "count", without_a_judge)
    assert whole(reloaded(games, tmp_path)) == expected


@pytest.mark.parametrize("max_moves", [1, 85, 400])
def test_the_dead_column_is_each_games_verdict(max_moves, tmp_path, random_games):
    # Black has only its eyes left, White has passed, and White's stone is dead.
    pending = diagram("\n".join([".X.XXXX.O", "XXXXXXXX.", *["X" * 9] * 7]), to_play=WHITE)
    late = played(random_games[0].moves[:70])
    starts = [go9.Game(), late, played("pass", start=pending)]
    games = go9.selfplay(60, start=starts, seed=3, max_moves=max_moves)
    games.save(tmp_path / "games.parquet")
    dead = pq.read_table(tmp_path / "games.parquet")["dead"].to_pylist()
    assert dead == [bytes(sorted(game.score().dead)) for game in games]
    assert any(dead) or max_moves == 400


def test_a_dead_stone_in_its_own_colours_territory_comes_back(tmp_path):
    settled = played("C3 pass G7 pass pass")
    settled.settle(["G7"])
    judged = go9.selfplay(40, first=290, seed=1, max_moves=70)
    games = go9.Games([settled, judged])
    games.save(tmp_path / "games.parquet")
    expected = [settled.score(), *(go9.Game(start=game.board).score() for game in judged)]
    for found in (games, go9.Games.load(tmp_path / "games.parquet")):
        assert [game.score() for game in found] == expected
        assert found.margins.tolist() == [score.margin for score in expected]


def test_the_metadata_tells_the_run(tmp_path):
    assert reloaded(go9.selfplay(3, seed=2**64 - 1)[1:], tmp_path).seed == 2**64 - 1
    metadata = json.loads(pq.read_metadata(tmp_path / "games.parquet").metadata[b"go9"])
    assert metadata.items() >= {"format": 2, "seed": 2**64 - 1, "stream": 1}.items()


def test_a_folder_loads_in_the_order_of_the_numbers(tmp_path, random_games):
    for name, rows in [("a", slice(30, 40)), ("b", slice(1, 30, 2)), ("c", slice(28, None, -2))]:
        random_games[rows].save(tmp_path / f"{name}.parquet")
    (tmp_path / "notes.txt").write_text("mine")
    games = Games.load(tmp_path)
    assert (whole(games), games.seed) == (whole(random_games[:40]), random_games.seed)
    go9.selfplay(1, seed=1).save(tmp_path / "d.parquet")
    assert Games.load(tmp_path).seed is None


def test_runs_with_the_same_numbers_alternate_and_keep_their_policies(tmp_path):
    runs = [go9.selfplay(4, first=40, start=[played(KO), played("E5")], seed=1), searched()[0]]
    for name, run in zip("ab", runs, strict=True):
        run.save(tmp_path / f"{name}.parquet")
    expected = Games([run[row : row + 1] for row in range(4) for run in runs])
    loaded = Games.load(tmp_path)
    assert (whole(loaded), policies(loaded)) == (whole(expected), policies(expected))


@pytest.mark.parametrize(
    "games", [Games(), go9.selfplay(2), valued(), go9.selfplay(1, rules=go9.Rules(ko="positional"))]
)
def test_every_file_has_every_column(games, tmp_path):
    assert whole(reloaded(games, tmp_path)) == whole(games)
    assert pq.read_schema(tmp_path / "games.parquet") == pq.read_schema(
        STORED.with_name("games-superko-2.parquet")
    )


def test_a_folder_may_mix_the_formats(tmp_path):
    valued().save(tmp_path / "a.parquet")
    shutil.copy(STORED, tmp_path / "b.parquet")
    both = Games([valued(), Games.load(STORED)])
    assert whole(Games.load(tmp_path)) == whole(both[both.numbers.argsort(kind="stable")])


def test_a_stored_file_of_format_2_keeps_its_games():
    games = Games.load(STORED.with_name("games-2.parquet"))
    pickled = pickle.loads(STORED.with_name("games-2.pickle").read_bytes())
    assert whole(games) == whole(pickled)
    assert games[0].comments == valued()[0].comments
    assert [game.result for game in games] == [None, "B+R"]
    for name in ["policy", "value", "searched"]:
        assert arrays(games.samples())[name] == arrays(valued().samples())[name]


@pytest.mark.parametrize("scoring", ["territory", "area"])
@pytest.mark.parametrize("option", [{}, {"remove_dead": False}, {"seki_territory": False}])
def test_the_check_of_margins_takes_every_true_one(scoring, option, tmp_path, random_games):
    rules = go9.Rules(scoring=scoring, komi=-0.75, **option)
    starts = [go9.Board.handicap(4), played(random_games[0].moves[:90])]
    games = Games(
        go9.selfplay(40, start=starts, rules=rules, seed=1, max_moves=cap) for cap in (20, 75, 400)
    )
    assert reloaded(games, tmp_path).margins.tolist() == games.margins.tolist()
