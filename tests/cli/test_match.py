"""`go9 match`. tests/gtp/test_engine.py has its matches against other programs."""

import json
from pathlib import Path

import pytest

import go9
from go9._cli import main

RESIGNING = """
def player(game):
    print("hopeless")
    return "resign"
"""
MATCH = ["match", "--player", "random", "--opponent", "resigning:player", "--seed", "7"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "resigning.py").write_text(RESIGNING)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def test_the_summary_and_the_games(capsys):
    assert main([*MATCH, "--games", "5", "--komi", "7", "--out", "a.sgf"]) == 0
    assert capsys.readouterr().out == (
        "random against resigning:player: 5 games, seed 7\n"
        "won 5, lost 0, drew 0; Elo +inf (95% interval +46 to +inf)\n"
    )
    games = list(go9.read_sgf("a.sgf"))
    assert [game.info["PB"] for game in games[:2]] == ["random", "resigning:player"]
    same = go9.match("random", lambda game: "resign", 5, rules=go9.Rules(komi=7), seed=7).games
    assert [(game.moves, game.rules) for game in games] == [(g.moves, g.rules) for g in same]


def test_json_has_null_for_an_infinite_figure(capsys):
    assert main([*MATCH, "--games", "5", "--json"]) == 0
    figures = {"elo": None, "low": pytest.approx(45.8, abs=0.1), "high": None}
    counts = {"wins": 5, "losses": 0, "draws": 0, "games": 5, "seed": 7}
    assert json.loads(capsys.readouterr().out) == counts | figures


@pytest.mark.parametrize("player", ["search", "network", "level1"])
def test_each_kind_of_player(capsys, player):
    assert main([*MATCH, "--player", player, "--simulations", "2", "--games", "1"]) == 0
    output, errors = capsys.readouterr()
    assert "won 1," in output
    assert ("warning: --simulations" in errors) == (player == "level1")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--player", "level6"], "'level6' is not a player: give random, search, network, level1"),
        (["--player", "gtp:"], "is not a player"),
        (["--player", "gtp:'open"], "No closing quotation"),
        (["--player", "gtp:./missing"], "the engine ./missing cannot be started"),
        (["--games", "0"], "--games"),
        (["--out", "a.txt"], "must end with"),
        (["--out", "there.sgf"], "exists"),
        (["--out", "missing/a.sgf"], "folder"),
        (["--out", "there.sgf/a.sgf"], "folder"),
    ],
)
def test_bad_input_is_refused_before_a_game_is_played(capsys, arguments, cause):
    Path("there.sgf").touch()
    assert main([*MATCH, *arguments]) == 1
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)
    assert cause in errors
