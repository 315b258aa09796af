"""A game's comments, and the positions before its moves."""

import pickle
from pathlib import Path

import pytest
from helpers import BLACK, WHITE, played, snapshot
from hypothesis import given
from hypothesis import strategies as st

import go9
from go9 import Game

STORED = Path(__file__).parents[1] / "stored"
COPIES = [Game.copy, lambda g: pickle.loads(pickle.dumps(g)), lambda g: Game.from_sgf(g.to_sgf())]


def test_comments_are_read_by_the_number_of_moves():
    game = Game.from_sgf("(;SZ[9]C[a];AB[aa]C[b];W[ee]C[c]C[c];C[d];B[cc](;W[dd]C[e])(;W[]C[f]))")
    assert game.comments == {0: "a\nb", 1: "c\nc\nd", 3: "e"}
    assert game.info == {"C": "a\nb"}


@given(st.dictionaries(st.integers(0, 3), st.text("a][\\\n\r\t\x1b碁;) \ud800", max_size=6)))
def test_any_comments_come_back(comments):
    game = played("E5 pass C3")
    game.comments.update(comments)
    for duplicate in COPIES:
        other = duplicate(game)
        assert (other.comments, other.info) == (comments, game.info)
        other.comments[1] = "changed"
    assert game.comments == comments
    assert "\x1b" not in game.to_sgf()


@pytest.mark.parametrize("duplicate", COPIES)
def test_the_first_comment_is_changed_through_either_name(duplicate):
    game = Game.from_sgf("(;SZ[9]C[read])")
    info, comments = game.info, game.comments
    info["C"] = "by info"
    assert duplicate(game).comments == {0: "by info"}
    game.comments[0] = "by comments"
    assert duplicate(game).info == {"C": "by comments"}
    del game.info["C"]
    assert duplicate(game).comments == game.comments == comments == {}


def test_the_later_write_to_the_first_comment_wins():
    game = Game()
    info, comments = game.info, game.comments
    comments[0] = "old"
    info["C"] = "new"
    assert (comments, game.comments, game.info) == ({0: "new"}, {0: "new"}, {"C": "new"})
    info.update(C="older")
    comments |= {0: "newer"}
    assert (info, pickle.loads(pickle.dumps(comments))) == ({"C": "newer"}, {0: "newer"})
    comments.clear()
    assert info == {}


def test_undo_drops_the_comment_of_its_move():
    game = played("E5 C3")
    game.comments.update({1: "good", 2: "bad"})
    game.resign()
    game.undo()
    assert game.comments == {1: "good", 2: "bad"}
    game.undo()
    assert game.comments == {1: "good"}


@pytest.mark.parametrize(
    ("key", "value", "error"),
    [(2, "", go9.GoError), (-1, "", go9.GoError), ("1", "", TypeError), (1, 5, TypeError)],
)
def test_a_bad_comment_is_not_written(key, value, error):
    game = played("E5")
    game.comments[key] = value
    with pytest.raises(error, match="comments"):
        game.to_sgf()


def test_stored_comments():
    [read] = go9.read_sgf(STORED / "game-comments-1.sgf")
    for game in [read, pickle.loads((STORED / "game-comments-1.pickle").read_bytes())]:
        assert (game.comments, game.result) == ({0: "first", 2: "a\ttab"}, "B+")


def test_positions_are_the_games_before_each_move():
    game = played("E5 pass pass")
    game.resume()
    game.play("C3", color=BLACK)
    game.play("G7", color=WHITE)
    game.resign()
    game.info.update(PB="Ann", RE="W+Resign")
    game.comments.update({0: "a", 2: "b", 5: "c"})
    positions = list(game.positions())
    game.undo()
    for position in reversed(positions):
        game.undo()
        assert (snapshot(position), position.comments) == (snapshot(game), game.comments)
    assert game.moves == ()
