"""Collections, limits and damaged input."""

import pickle

import pytest

import go9
from go9 import Game, SgfError, SgfWarning
from go9._sgf import limits


def record(name):
    return f"(;GM[1]SZ[9]PB[{name}];B[ee];W[cg])".encode()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.sgf"


def test_a_collection_with_text_between_its_games(path):
    path.write_bytes(b"First:\n" + record("a") + record("b") + b"\n---\n(;;SZ[9]PB[c])")
    assert [game.info["PB"] for game in go9.read_sgf(path)] == ["a", "b", "c"]


def test_each_game_keeps_its_own_encoding(path):
    names = {"Shift_JIS": "能", "UTF-8": "碁", "ISO-8859-1": "é"}
    path.write_bytes(b"".join(f"(;SZ[9]CA[{c}]PB[{n}])".encode(c) for c, n in names.items()))
    assert [game.info["PB"] for game in go9.read_sgf(path)] == list(names.values())


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"(;SZ[19];B[pd])", "19×19"),
        (b"(;SZ[9];B[ee];W[ee])", "move 2"),
        (b"(;SZ[9];B[ee] ? )", "damaged"),
        (b"(;SZ[9];B[ee]", "cut off after move 1"),
        (b"(;SZ[9];B[ee];W[c", "cut off after move 1"),
        (b"(;SZ[9];B[ee]C[good mo", "cut off after move 1"),
    ],
)
def test_a_bad_game_leaves_the_others_readable(path, bad, cause):
    path.write_bytes(record("a") + bad + record("c"))
    errors = []
    assert [game.info["PB"] for game in go9.read_sgf(path, on_error=errors.append)] == ["a", "c"]
    [error] = errors
    assert isinstance(error, SgfError)
    assert str(error).startswith(f"{path}, game 2: ")
    assert cause in str(pickle.loads(pickle.dumps(error)))

    games = go9.read_sgf(path)
    assert next(games).info["PB"] == "a"
    with pytest.raises(SgfError, match=cause):
        next(games)


def test_a_warning_names_the_file_and_points_at_the_caller(path):
    path.write_bytes(b"(;SZ[9]KM[?])")
    with pytest.warns(SgfWarning, match=r"games\.sgf: KM") as caught:
        next(go9.read_sgf(path))
    assert [warning.filename for warning in caught] == [__file__]


def test_a_file_without_a_game_is_an_error(path):
    path.write_bytes(b"\x89PNG\r\n")
    with pytest.raises(SgfError, match=r"games\.sgf: this is not SGF"):
        list(go9.read_sgf(path))


def test_bad_arguments_raise_at_the_call(path):
    with pytest.raises(FileNotFoundError):
        go9.read_sgf(path)
    with pytest.raises(TypeError, match="on_error"):
        go9.read_sgf(path, on_error="skip")
    with pytest.raises(TypeError):
        go9.read_sgf(0)


def test_the_limit_on_moves():
    text = "(;SZ[9]" + "(;B[](;W[]" * 50_000
    assert len(Game.from_sgf(text + ")" * 100_001).moves) == 100_000
    with pytest.raises(SgfError, match="limit of 100,000 moves"):
        Game.from_sgf(text + ";B[]" + ")" * 100_001)


@pytest.mark.parametrize(
    ("start", "unit", "times", "limit"),
    [
        ("", "(", 200_000, "nested deeper than the limit of 200,000"),
        ("", ";", 500_000, "limit of 500,000 nodes and values"),
        ("C[", r"\]", 1_000_001, "limit of 1,000,000 escaped"),
        ("C[", "x", 8 * 2**20, "limit of 8 MiB"),
    ],
)
def test_the_limits_on_one_game(start, unit, times, limit):
    with pytest.raises(SgfError, match=limit):
        Game.from_sgf(f"(;SZ[9]{start}{unit * times}])")


def test_the_limit_on_a_file(path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    path.write_bytes(record("a") + b" " * 2**20)
    with pytest.raises(SgfError, match="limit of 1 MiB"):
        list(go9.read_sgf(path))


@pytest.mark.parametrize(
    "comment", ["good (see [1])", "hello (ann [3k]) hi", "(a [3k]) hi (b [2k]) yo", "[1]; [2]"]
)
def test_an_unescaped_bracket_before_a_parenthesis_loses_nothing(comment):
    with pytest.warns(SgfWarning, match="no backslash"):
        game = Game.from_sgf(f"(;SZ[9]C[{comment}]KM[0.5];B[ee]C[{comment}](;W[cc];B[dd])(;W[gg]))")
    assert (len(game.moves), game.rules.komi, game.info["C"]) == (3, 0.5, comment)


@pytest.mark.parametrize("comment", ["a &amp; b", "a \\] (b)"])
def test_any_first_node_is_found_after_a_damaged_game(path, comment):
    path.write_text(f"(;SZ[9];B[ee]x(;W[aa]))\n(;C[{comment}]SZ[9];B[cc])\n(;SZ[9];B[aa])(;SZ")
    errors = []
    assert [game.moves for game in go9.read_sgf(path, on_error=errors.append)] == [(20,), (0,)]
    assert ["cut off" in str(error) for error in errors] == [False, True]
