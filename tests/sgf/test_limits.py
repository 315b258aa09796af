"""The limits on SGF: each lets through what is at it, and names itself past it."""

import tracemalloc

import pytest

import go9
from go9 import Game, SgfError
from go9._sgf import limits, splitting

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
    path.write_bytes(GAME + game_of(limits.MAX_GAME_BYTES) + GAME)
    assert outcomes(path) == [1, 0, 1]


@pytest.mark.parametrize(
    "size", [limits.MAX_GAME_BYTES + extra for extra in (1, 2, 2**16, 2**23 + 2)]
)
def test_the_games_after_one_that_is_too_large_are_read(path, size):
    path.write_bytes(game_of(size) + GAME)
    assert outcomes(path) == [f"{path}, game 1: the game is larger than the limit of 8 MiB", 1]


def test_a_refusal_does_not_wait_for_the_rest_of_the_file(path, monkeypatch):
    path.write_bytes(game_of(3 * limits.MAX_GAME_BYTES) + GAME)
    parts = splitting._parts(path.read_bytes())
    monkeypatch.setattr(splitting, "_parts", lambda _: parts)
    with pytest.raises(SgfError, match="limit of 8 MiB"):
        next(go9.read_sgf(path))
    assert len(list(parts)) == 1


def test_the_search_for_a_first_game_has_a_limit():
    with pytest.raises(SgfError, match="no game starts within the limit of 8 MiB"):
        Game.from_sgf(b"x" * (limits.MAX_GAME_BYTES + 1) + GAME)


def test_a_file_past_the_limit_is_refused_unread(path):
    with path.open("wb") as file:
        file.write(GAME)
        file.truncate(limits.MAX_FILE_BYTES + 1)
    tracemalloc.start()
    found = outcomes(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found == [f"{path}: the file is larger than the limit of 256 MiB: split it"]
    assert peak < limits.MAX_GAME_BYTES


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
