"""`Games.save`: the formats, and saves that fail."""

import sys

import pytest
from data.examples import unusual
from helpers import KO, output_of, played, snapshot

import go9
from go9 import Games, GoError


def test_sgf_holds_a_collection(tmp_path):
    games = Games([go9.selfplay(3, seed=1, start=played(KO)), *unusual()[1:3]])
    games.save(tmp_path / "games.SGF")
    found = [{**snapshot(game), "info": 0} for game in go9.read_sgf(tmp_path / "games.SGF")]
    assert found == [{**snapshot(game), "info": 0} for game in games]


def with_comment(number, text):
    game = played("E5")
    game.comments[number] = text
    return Games([game])


def with_info(**info):
    game = go9.Game()
    game.info.update(info)
    return Games([played("E5"), game])


@pytest.mark.parametrize(
    ("name", "games", "error", "cause"),
    [
        ("a.csv", Games(), GoError, r"\.parquet or \.sgf"),
        ("a.sgf", Games(), GoError, "at least one game"),
        ("a.sgf", with_info(lower="x"), GoError, "no SGF property"),
        pytest.param("a.parquet", with_info(PB=1), TypeError, "info", marks=pytest.mark.slow),
        pytest.param(
            "a.parquet", with_comment(1, 1), TypeError, "comments", marks=pytest.mark.slow
        ),
    ],
)
def test_a_save_that_fails_changes_nothing(name, games, error, cause, tmp_path):
    if name == "a.parquet":
        pytest.importorskip("pyarrow")
    (tmp_path / name).write_text("mine")
    with pytest.raises(error, match=cause):
        games.save(tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on a file's size")
def test_a_full_disk_names_the_file(tmp_path):
    pytest.importorskip("pyarrow")
    script = """
        import go9, os, resource
        games = go9.selfplay(1000)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
        try:
            games.save("a.parquet")
        except OSError as error:
            print(error.filename, os.listdir())
    """
    assert output_of(script, cwd=tmp_path) == "a.parquet []"


@pytest.mark.slow
def test_only_parquet_needs_the_extra(tmp_path):
    script = """
        import go9, os, sys
        sys.modules["pyarrow"] = None
        go9.selfplay(1).save("a.sgf")
        try:
            go9.selfplay(1).save("a.parquet")
        except ImportError as error:
            print(error, os.listdir())
    """
    assert output_of(script, cwd=tmp_path).endswith(
        """(in its folder: pip install ".[data]") ['a.sgf']"""
    )


def test_sgf_says_that_it_drops_policies(tmp_path):
    games = go9.selfplay(1, player=go9.Search(simulations=4), max_moves=2)
    with pytest.warns(go9.SgfWarning, match="policies and values are left out"):
        games.save(tmp_path / "a.sgf")
    assert list(go9.read_sgf(tmp_path / "a.sgf")) == list(games)
