"""`go9 match`. tests/gtp/test_engine.py has its matches against other programs."""

import errno
import json
import shutil
import signal
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

import pytest

import go9
from go9._cli import main, options
from go9._system import atomic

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
    counts = {
        "wins": 5,
        "losses": 0,
        "draws": 0,
        "games": 5,
        "distinct": 5,
        "truncated": 0,
        "seed": 7,
    }
    assert json.loads(capsys.readouterr().out) == counts | figures


@pytest.mark.parametrize(
    ("player", "simulations"),
    [("search", 5), ("network", 5), ("network@1,000", 1000), ("w.bin", 5), ("w.bin@0", 0)],
)
def test_a_network_is_named_by_its_weights_and_its_budget(player, simulations):
    shutil.copy(Path(__file__).parents[1] / "stored" / "network-1.bin", "w.bin")
    search = options.player(player, Namespace(simulations=5, effort=None, seconds=None, seed=0))
    twin = go9.Search(
        evaluate=go9.Network("w.bin" if "bin" in player else None), simulations=simulations, seed=0
    )
    assert search.analyze(go9.Game()).candidates == twin.analyze(go9.Game()).candidates


def test_it_says_how_many_games_hit_the_move_cap(capsys, monkeypatch):
    monkeypatch.setattr("go9._study.match.MAX_MOVES", 6)
    assert main([*MATCH, "--opponent", "network@1", "--games", "3"]) == 0
    assert "3 games hit the move cap" in capsys.readouterr().out


def test_a_file_that_appears_meanwhile_is_kept_and_so_are_the_games(capsys):
    Path("racing.py").write_text("def player(game): open('a.sgf', 'w').close(); return 'resign'")
    assert main([*MATCH, "--opponent", "racing:player", "--games", "4", "--out", "a.sgf"]) == 1
    (output, errors), [spare] = capsys.readouterr(), Path().glob("a-*.sgf")
    assert "won 4," in output
    assert f"the games are in {spare}" in errors
    assert (Path("a.sgf").read_text(), len(list(go9.read_sgf(spare)))) == ("", 4)


def test_where_no_disk_has_room_the_result_and_the_games_are_printed(capsys, monkeypatch):
    def full(name):
        raise OSError(errno.ENOSPC, "No space left on device", name)

    monkeypatch.setattr("go9._system.atomic.creating", full)
    assert main([*MATCH, "--games", "4", "--out", "a.sgf"]) == 1
    output, errors = capsys.readouterr()
    assert ("won 4," in output, errors.count("(;FF[4]"), "No space" in errors) == (True, 4, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGINT"])
def test_a_signal_loses_no_finished_game_and_nor_does_a_second_one(name, monkeypatch):
    def player(game):
        calls.append(game)
        return signal.raise_signal(getattr(signal, name)) if len(calls) > 3 else "resign"

    def creating(path):
        signal.raise_signal(signal.SIGINT)
        return real(path)

    calls, real = [], atomic.creating
    monkeypatch.setitem(sys.modules, "signalling", Namespace(player=player))
    monkeypatch.setattr(atomic, "creating", creating)
    with suppress(SystemExit):
        assert main([*MATCH, "--opponent", "signalling:player", "--out", "a.sgf"]) == 130
    assert len(list(go9.read_sgf("a.sgf"))) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            ["--player", "level11"],
            "'level11' is not a player, nor a file: give random, network[@N]",
        ),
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
    Path("there.sgf").touch(0o755)
    assert main([*MATCH, *arguments]) == 1
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)
    assert cause in errors
