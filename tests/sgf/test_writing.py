"""go9's own files come back exactly, and other programs read them."""

import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import go9
from go9 import PASS, Board, Color, Game, Rules, SgfError, SgfWarning

B, W = Color.BLACK, Color.WHITE
GNU_GO = shutil.which("gnugo", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))


def played(moves, **options):
    game = Game(**options)
    for move in moves.split():
        game.play(move)
    return game


def settled():
    """Black owns the board, with White's C3 dead by the players' word."""
    game = played("E5 C3 pass pass", rules=Rules(remove_dead=False))
    game.settle(["C3"])
    return game


def ko_start():
    board = played("D5 G5 E6 F6 E4 F4 pass E5 F5").board
    assert (board.ko, board.prisoners(B), board.to_play) == (40, 1, W)
    return board


def assert_comes_back(game):
    text = game.to_sgf()
    info = game.info if game.result is None else {"RE": game.result, **game.info}
    for data in (text, text.encode(), text.replace("\n", "\r\n").encode()):
        back = Game.from_sgf(data)
        assert back._record()[:-1] == game._record()._replace(info=info)[:-1]
        assert (back.result, back.key, back.score()) == (game.result, game.key, game.score())
    assert back.to_sgf() == text


RULES = st.builds(
    Rules,
    komi=st.sampled_from([0, 3.75, 6.5, 650, -999.75, 1000]),
    scoring=st.sampled_from(["territory", "area"]),
    remove_dead=st.booleans(),
    seki_territory=st.booleans(),
)
STARTS = st.sampled_from(
    [Board(), Board(to_play=W), Board(prisoners=(3, 7)), ko_start(), played("C3 pass G7").board]
)
ACTIONS = st.sampled_from(["move", "pass", "pass", "out of turn", "resign", "settle", "count"])


@given(RULES, STARTS, st.lists(ACTIONS, max_size=12), st.sampled_from([None, "2", "x"]))
def test_any_game_comes_back(rules, start, actions, handicap):
    game, dice = Game(rules=rules, start=start), random.Random(len(actions))
    for action in actions:
        if game.is_over and action == "settle":
            game.settle([p for p in range(PASS) if game.board[p] and dice.random() < 0.3])
        elif game.is_over:
            game.resume()
        elif action == "resign":
            game.resign(color=dice.choice([B, W]))
        elif action == "out of turn":
            game.play("pass", color=game.to_play.opponent)
        else:
            game.play(dice.choice(game.legal_moves()) if action == "move" else "pass")
    if handicap:
        game.info["HA"] = handicap
    assert_comes_back(game)


def test_a_resumed_game_that_ends_with_two_passes_stays_open():
    game = played("E5 pass pass")
    game.resume()
    assert_comes_back(game)


def test_a_draw():
    game = played("pass pass", rules=Rules(komi=0))
    assert "RE[0]" in game.to_sgf()
    assert_comes_back(game)


def test_the_verdict_on_an_unfinished_game_is_kept():
    assert_comes_back(Game._from_record(settled()._record()._replace(outcome=None)))
    assert_comes_back(go9.selfplay(1, seed=1, max_moves=100)[0])


TEXT = st.lists(
    st.characters()
    | st.sampled_from(["]", "[", "\\", "\n", "\r", "\t", " ", "%41", "=", "\ud83d", "\ude00"])
    | st.sampled_from(["\x1b$B", "(;GM[1", "];B[aa", "]CA[Big5", "B+R"]),
    max_size=8,
).map("".join)


@given(st.dictionaries(st.sampled_from(["PB", "C", "GC", "RE", "HA", "MINE"]), TEXT), RULES)
@example({"PB": "a\r\nb\r", "C": "\\\n\r]" * 5000}, Rules())
def test_any_text_in_info_comes_back(info, rules):
    game = played("E5", rules=rules)
    game.info.update(info)
    assert_comes_back(game)
    assert "\x1b" not in game.to_sgf()


@pytest.mark.parametrize(
    ("key", "value", "error", "message"),
    [
        ("black", "Ann", SgfError, "capitals"),
        ("B[aa]C", "", SgfError, "capitals"),
        ("", "", SgfError, "capitals"),
        *[(key, "1", SgfError, "cannot be written") for key in ("KM", "SZ", "B", "GONINE")],
        (1, "Ann", TypeError, "key of info must be a str"),
        ("DT", 2020, TypeError, r'info\["DT"\] must be a str, not int'),
    ],
)
def test_bad_info_is_refused(key, value, error, message):
    game = Game()
    game.info[key] = value
    with pytest.raises(error, match=message):
        game.to_sgf()


def test_a_game_too_large_to_read_is_not_written(monkeypatch):
    monkeypatch.setattr("go9._sgf.writing.MAX_SGF_BYTES", 2**20)
    game = Game()
    game.info["C"] = "碁" * 2**19
    with pytest.raises(SgfError, match="game is larger than the limit"):
        game.to_sgf()


def test_territory_is_marked_once_the_game_is_counted():
    text = settled().to_sgf()
    marks = set(re.findall(r"\[(..)\]", text.partition("TB")[2]))
    assert marks == {a + b for a in "abcdefghi" for b in "abcdefghi"} - {"ee"}
    assert "TW" not in text
    assert "TB" not in played("E5").to_sgf()


def test_a_records_own_result_stays_until_the_game_changes():
    game = Game.from_sgf("(;SZ[9]RE[W+Time];B[ee])")
    assert "RE[W+Time]" in game.to_sgf()
    game.resume()
    assert "RE[" not in game.to_sgf()


def edited(game, old, new):
    text = game.to_sgf()
    assert old in text
    return Game.from_sgf(text.replace(old, new))


@pytest.mark.parametrize(("old", "new"), [("B[ee]", "B[ed]"), ("SZ[9]", "SZ[9]AB[aa]")])
def test_editing_the_moves_or_the_setup_drops_the_private_property(old, new):
    game = edited(settled(), old, new)
    assert (game.rules, game.score().dead) == (Rules(), frozenset())


def test_editing_the_moves_does_not_add_a_handicap_to_the_komi():
    game = played("E5", rules=Rules(scoring="area"), start=played("C3 pass G7").board)
    assert edited(game, "W[ee]", "W[ed]").rules.komi == 6.5


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("KM[6.5]", "KM[0.5]", "B+74.5"),
        ("KM[6.5]", "", "B+74.5"),
        ("RU[Japanese]", "RU[Chinese]HA[0]", "B+74.5"),
        ("RE[B+74.5]", "RE[W+R]", "W+R"),
        (";W[cg];B[];W[]", ";W[cg]C[too early];B[];W[]", "B+74.5"),
    ],
)
def test_other_edits_count_and_keep_the_verdict(old, new, result):
    game = edited(settled(), old, new)
    assert (game.result, game.score().dead) == (result, {go9.parse_move("C3")})
    assert game.rules.komi == (0.5 if "0.5" in new else 6.5)
    assert game.rules.scoring == ("area" if "Chinese" in new else "territory")


def test_an_edited_name_replaces_the_exact_one():
    game = Game()
    game.info["PB"] = "Ann\tLee"
    assert edited(game, "PB[Ann\tLee]", "PB[Bo]").info == {"PB": "Bo"}


@pytest.mark.parametrize(
    ("old", "new"), [("GONINE[2", "GONINE[3"), ("dead=C3", "dead=Z0"), ("=count", "=won")]
)
def test_a_later_or_damaged_private_property_is_reported(old, new):
    with pytest.warns(SgfWarning, match="damaged, or comes from a later go9"):
        assert edited(settled(), old, new).rules == Rules()


def test_a_file_of_format_1_still_opens():
    [game] = go9.read_sgf(Path(__file__).parents[1] / "stored" / "game-1.sgf")
    assert game.rules == Rules(komi=5.5, remove_dead=False, seki_territory=False)
    assert game.start == ko_start()
    assert game.turns == ((W, 72), (B, 40), (W, PASS), (B, PASS))
    assert game.score().dead == set(map(go9.parse_move, ["A1", "F6", "G5", "F4"]))
    assert game.result == "B+75.5"
    assert game.info == {"PB": "Black [碁]", "PW": "two\nlines", "RE": "B+75.5"}


def games_for_other_programs():
    games = [*go9.selfplay(3, seed=1), settled(), played("A1", start=ko_start()), Game()]
    games.append(Game.from_sgf("(;SZ[9]RU[Chinese]KM[0.5]HA[2]AB[cg][gc];W[ee];W[ed])"))
    games[0].info.update(PB="a]b[\\", PW="碁\n" * 3000)
    return games


@pytest.mark.skipif(GNU_GO is None, reason="needs GNU Go")
@pytest.mark.slow
def test_gnu_go_loads_the_same_position(tmp_path):
    for game in games_for_other_programs():
        (tmp_path / "game.sgf").write_text(game.to_sgf(), encoding="utf-8")
        commands = "loadsgf game.sgf\nlist_stones black\nlist_stones white\nquit\n"
        output = subprocess.check_output(
            [GNU_GO, "--mode", "gtp"], input=commands, text=True, cwd=tmp_path
        )
        loaded, *lists = [answer.split() for answer in output.split("\n\n")[:3]]
        assert loaded == ["=", game.to_play.name.lower()]
        for color, (_, *names) in zip((B, W), lists, strict=True):
            assert set(map(go9.parse_move, names)) == {
                point for point in range(PASS) if game.board[point] is color
            }


@pytest.mark.parametrize("old", ["?", "Void", ""])
def test_an_ending_replaces_the_result_of_an_unfinished_record(old):
    passed, resigned = (go9.Game.from_sgf(f"(;SZ[9]RE[{old}];B[ee];W[])") for _ in range(2))
    passed.play("pass")
    resigned.resign()
    assert "RE[B+73.5]" in passed.to_sgf()
    assert "RE[W+R]" in resigned.to_sgf()
