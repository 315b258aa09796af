"""The limits on SGF: each lets through what is at it, and names itself past it."""

import io

import pytest

import go9
from go9 import Game, SgfError
from go9._core import MAX_SGF_BYTES, SgfReader

GAME = b"(;SZ[9];B[ee])"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.sgf"


def game_of(size):
    return b"(;SZ[9]C[%b])" % (b"x" * (size - len(b"(;SZ[9]C[])")))


def outcomes(path):
    """The number of moves of each game, or its error."""
    found = []
    for game in go9.read_sgf(path, on_error=lambda error: found.append(str(error))):
        found.append(len(game.moves))
    return found


@pytest.mark.slow
def test_a_game_at_the_size_limit_is_read(path):
    path.write_bytes(GAME + game_of(MAX_SGF_BYTES) + GAME)
    assert outcomes(path) == [1, 0, 1]


@pytest.mark.parametrize("size", [MAX_SGF_BYTES + extra for extra in (1, 2, 2**16, 2**23 + 2)])
def test_the_games_after_one_that_is_too_large_are_read(path, size):
    path.write_bytes(game_of(size) + GAME)
    assert outcomes(path) == [f"{path}, game 1: the game is larger than the limit of 8 MiB", 1]


def test_a_refusal_does_not_wait_for_the_rest_of_the_file():
    file = io.BytesIO(game_of(3 * MAX_SGF_BYTES) + GAME)
    assert "limit of 8 MiB" in next(SgfReader(file.read)).error
    assert file.tell() < 1.1 * MAX_SGF_BYTES


def test_the_search_for_a_first_game_has_a_limit():
    with pytest.raises(SgfError, match="no game starts within the limit of 8 MiB"):
        Game.from_sgf(b"x" * (MAX_SGF_BYTES + 1) + GAME)


def test_a_file_is_read_as_its_games_are_wanted():
    file = io.BytesIO(GAME * 100_000)
    assert next(SgfReader(file.read)).error is None
    assert file.tell() < 100_000


@pytest.mark.slow
@pytest.mark.parametrize("game", [b"(;C[%b\\]]SZ[9])", b"(;SZ[9]C[%b])", b"(;SZ[9]C[%b"])
def test_a_file_has_no_limit(game):
    entries = SgfReader(io.BytesIO(game % (b"x" * 1000) * 20_000).read)
    assert [entry.error is None for entry in entries] == [game.endswith(b")")] * 20_000


@pytest.mark.parametrize("size", [1, 3, 50])
def test_the_games_do_not_depend_on_how_the_bytes_arrive(size):
    data = "a(;SZ[9]PB[é];B[ee](;SZ[9];W[aa]))b(;SZ[9]C[(;GM[1]SZ[9])".encode("utf-16")
    whole, file = SgfReader(io.BytesIO(data).read), io.BytesIO(data)
    found = [(entry.error, entry.texts) for entry in SgfReader(lambda _: file.read(size))]
    assert found == [(entry.error, entry.texts) for entry in whole]
    assert [error is None for error, _ in found] == [True, False, True]


@pytest.mark.slow
@pytest.mark.parametrize("move", [";B []", ";Black[]", "(;B[]"])
def test_the_limit_on_moves(move):
    text, end = "(;SZ[9]" + move * 100_000, ")" * 100_001
    assert len(Game.from_sgf(text + end).moves) == 100_000
    with pytest.raises(SgfError, match="limit of 100,000 moves"):
        Game.from_sgf(text + ";B[]" + end)


@pytest.mark.slow
def test_deep_nesting_is_read():
    assert Game.from_sgf("(;SZ[9]" + "(;" * 300_000 + "B[ee]" + ")" * 300_001).moves == (40,)
