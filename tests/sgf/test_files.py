"""Collections, and damaged games in them."""

import pickle

import pytest

import go9
from go9 import Game, SgfError, SgfWarning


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


@pytest.mark.parametrize("before", [b"", record("a"), b"(;SZ[9];B[ee]", b"(;SZ[9]C[good mo"])
@pytest.mark.parametrize(
    "variations",
    [
        b"(;SZ[9];W[cg])",
        b"(;GM[1]W[cg])(;W[aa])",
        b"(;W[cg])\n(;FF[4];W[aa])\n(;SZ[9];W[bb])\n",
        b"(;SZ[9]C[:)](;GM[1];W[cg])(;W[aa]))(;SZ[9];W[bb])",
    ],
)
def test_a_variation_that_repeats_the_size_is_no_new_game(path, before, variations):
    path.write_bytes(before + b"(;SZ[9]PB[b];B[ee]%b)\nBye :)" % variations + record("c"))
    found = []
    for game in go9.read_sgf(path, on_error=found.append):
        found.append((game.info["PB"], game.moves))
    assert found[bool(before) :] == [("b", (40, 56)), ("c", (40, 56))]


def test_a_smile_behind_a_later_game_does_not_close_a_cut_off_one(path):
    path.write_bytes(b"(;SZ[9];B[ee]" + record("b") + b"\nBye :)")
    errors = []
    assert [game.info["PB"] for game in go9.read_sgf(path, on_error=errors.append)] == ["b"]
    assert "cut off" in str(*errors)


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


def test_a_folder_gives_the_games_of_its_files(tmp_path):
    (tmp_path / "below").mkdir()
    for name in ["b.SGF", "a.sgf", "below/c.sgfs", "._a.sgf", "notes.txt"]:
        (tmp_path / name).write_bytes(record(name))
    (tmp_path / "ab.sgf").write_text("(;SZ[19])")
    errors = []
    games = go9.read_sgf(tmp_path, on_error=errors.append)
    assert [game.info["PB"] for game in games] == ["a.sgf", "b.SGF", "below/c.sgfs"]
    assert "ab.sgf: the game is 19×19" in str(*errors)


def test_a_folder_without_a_file_is_an_error(tmp_path):
    with pytest.raises(SgfError, match=r"the folder has no \.sgf file"):
        list(go9.read_sgf(tmp_path))
