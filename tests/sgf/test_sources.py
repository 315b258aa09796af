"""Komi, rules and results, as each server or collection means them."""

import json
import re

import pytest

import go9
from go9 import Color, Game, SgfWarning
from go9._cli import main
from go9._sgf import rule_sets

FOX, GOGOD = "AP[GNU Go:3.8]AP[foxwq]", "US[GoGoD95]"
# By area, Black has 45 points and White 36.
WALLS = "AB[ea:ei]AW[fa:fi]PL[B]"


def read(body):
    return Game.from_sgf(f"(;SZ[9]{body})")


@pytest.mark.parametrize(
    ("body", "komi"),
    [
        (f"{FOX}RU[Chinese]KM[375]", 7.5),
        (f"{FOX}RU[Chinese]KM[350]", 7),
        (f"{FOX}RU[Chinese]KM[750]", 7.5),
        (f"{FOX}RU[Chinese]KM[7.5]", 7.5),
        (f"{FOX}RU[Japanese]KM[650]", 6.5),
        (f"{FOX}RU[Japanese]KM[350]", 3.5),
        (f"{FOX}RU[Japanese]KM[-550]", -5.5),
        (f"{FOX}RU[Japanese]KM[1050]", 10.5),
        (f"{FOX}RU[Japanese]KM[50]HA[2]AB[cg][gc]", 0.5),
        (f"{FOX}RU[Japanese]KM[0]HA[1]", 0),
        (f"{FOX}RU[Chinese]KM[0]HA[2]AB[cg][gc]", 2),
        (f"{GOGOD}RU[Chinese]KM[3.75]", 7.5),
        (f"{GOGOD}RU[Chinese]KM[2.5]", 5),
        (f"{GOGOD}KM[2.5]", 2.5),
        ("RU[Chinese]KM[3¾ zi]", 7.5),
        ("RU[Chinese]KM[3又3/4子]", 7.5),
        ("RU[Ing]KM[8]", 7.5),
        ("RU[Ing Goe]KM[7.5]", 7.5),
        ("RU[GOE]KM[0]HA[2]AB[cg][gc]", 1.5),
        ("KM[50]", 50),
    ],
)
def test_komi(body, komi):
    game = read(body)
    assert game.rules.komi == Game.from_sgf(game.to_sgf()).rules.komi == komi


@pytest.mark.parametrize(
    ("body", "komi"),
    [
        (f"{FOX}RU[Japanese]HA[0]KM[0]", 6.5),
        (f"{FOX}RU[Chinese]HA[0]KM[0]", 7.5),
        (f"{FOX}RU[Japanese]KM[375]", 7.5),
        (f"{FOX}RU[Chinese]KM[50]", 0.5),
        ("RU[Chinese]KM[3.75]", 7.5),
        ("KM[700]", 7),
    ],
)
def test_an_ambiguous_komi_is_named(body, komi):
    with pytest.warns(SgfWarning, match=f"{re.escape(body[body.index('KM') :])}.*as {komi}$"):
        assert read(body).rules.komi == komi


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("RU[Tromp-Taylor]KM[7.5]AB[ea:ei]AW[fa:fi][bb];B[];W[]", "W+35.5"),
        ("RU[Chinese]PC[(CGOS) 9x9 Computer Go Server]KM[7]AB[ea:ei]AW[fa:fi][bb];B[];W[]", "W+35"),
        ("RU[NZ]PC[9x9 Computer Go Server]KM[7]AB[ea:ei]AW[fa:fi][bb];B[];W[]", "W+35"),
        ("RU[Chinese]KM[7]RE[W+Illegal];B[ee];W[];B[]", "W+F"),
        ("AP[foxwq]KM[50]HA[2]RU[Japanese]AB[cg][gc];W[];B[]", "B+78.5"),
        ("RU[Ing]KM[8]AB[ea:eh][di]AW[fa:fi];B[];W[]", "B+0.5"),
        *[(f"RE[{text}];B[ee];W[cc]", "B+") for text in ("B+", "b+?", "B", "Black wins", "黑胜")],
        ("RE[W+Score];B[ee];W[];B[]", "W+"),
    ],
)
def test_results(body, result):
    game = read(body)
    for same in [game, Game.from_sgf(game.to_sgf()), go9.Games([game])[0]]:
        assert (same.result, same.winner.name[0]) == (result, result[0])


def test_an_unclear_margin_keeps_its_winner():
    with pytest.warns(SgfWarning, match=r"RE\[W\+3 or 4\]"):
        assert read("RE[W+3 or 4];B[ee]").winner is Color.WHITE


@pytest.mark.parametrize("text", ["W+Illegal", "W+"])
def test_samples_have_the_records_winner(text):
    games = go9.Games([read(f"RE[{text}];B[ee];W[];B[]")])
    assert games.samples().outcome.tolist() == [-1, 1, -1]


@pytest.mark.parametrize(
    ("body", "agrees"),
    [
        (f"{FOX}RU[Chinese]KM[375]RE[B+0.75]", True),
        (f"{FOX}RU[Chinese]KM[350]RE[B+1]", True),
        (f"{FOX}RU[Chinese]KM[375]RE[B+1.75]", False),
        (f"{GOGOD}RU[Chinese]KM[2.75]RE[B+1.75]", True),
        (f"{GOGOD}RU[Chinese]KM[2.5]RE[B+2 zi]", True),
        ("RU[Chinese]KM[7.5]RE[B+0.75]", True),
        ("RU[Chinese]KM[7.5]RE[黑胜3/4子]", True),
        ("RU[Chinese]KM[6]RE[黑胜1子半]", True),
        ("RU[Chinese]KM[7]RE[B+1]", False),
        ("RU[Ing]KM[8]RE[B+1]", True),
        ("RU[Ing]KM[10]RE[W+1]", True),
    ],
)
def test_margins_are_compared_in_points(tmp_path, capsys, body, agrees):
    (path := tmp_path / "g").write_text(f"(;SZ[9]{body}{WALLS})", encoding="utf-8")
    assert main(["score", str(path)]) == main(["score", str(path), "--json"]) == 0
    out, err = capsys.readouterr()
    assert ("The record says" not in out, err) == (agrees, "")
    assert json.loads(out.splitlines()[-1])["recorded"] in body
    [game] = go9.read_sgf(path)
    for same in [game, Game.from_sgf(game.to_sgf())]:
        assert (same.result == str(game.score())) is agrees


@pytest.mark.parametrize("komi", [0, 0.5, 7.5])
@pytest.mark.parametrize("name", ["Chinese", "NZ", "Tromp-Taylor", "Japanese"])
def test_a_handicap_game_is_written_with_its_own_komi(name, komi):
    text = read(f"RU[{name}]HA[3]KM[{komi}]AB[cg][gc][cc];W[ee]").to_sgf()
    assert f"KM[{komi}]RU[{name}]" in text


def test_aga_rules_are_written_with_their_own_komi():
    assert "KM[0.5]RU[AGA]" in read("RU[AGA]HA[3]KM[0.5]AB[cg][gc][cc]").to_sgf()


def test_what_go9_saved_comes_before_the_source():
    game = Game(rules=go9.Rules(komi=3.75, scoring="area"))
    game.info.update(PC="CGOS", US="GoGoD95")
    assert Game.from_sgf(game.to_sgf()).rules == game.rules


@pytest.mark.parametrize(
    ("names", "ko", "free_stones"),
    [
        ("japanese korean chinese", "simple", 0),
        ("chinese-kgs chinese-ogs ing", "positional", 0),
        ("aga bga french koSITUATIONALscoreAREAtaxNONEsui0whbN-1", "situational", 1),
        ("new_zealand new-zealand nz", "situational", 81),
        ("tromp-taylor tt", "positional", 81),
    ],
)
def test_rules_by_name(names, ko, free_stones):
    found = map(rule_sets.named, names.split())
    assert {(rules.ko, rules.free_stones) for rules in found} == {(ko, free_stones)}
