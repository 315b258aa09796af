"""Bad input raises the documented error, names its cause and changes nothing."""

import re
from contextlib import contextmanager

import numpy as np
import pytest
from helpers import BLACK, KO, WHITE, diagram, played, snapshot
from hypothesis import given
from hypothesis import strategies as st

import go9
from go9 import Board, Game, Games, GoError, NotationError, Rules, selfplay

HUGE = 10**5000


def short(value):
    """A test's name for a value, which may have too many digits for `str`."""
    return "huge" if isinstance(value, int) and abs(value) > 2**70 else ascii(value)[:30]


@contextmanager
def raises(kind, match=None):
    """Expects exactly this error, with a message of one short line."""
    with pytest.raises(kind, match=match) as caught:
        yield
    assert type(caught.value) is kind
    assert str(caught.value).isprintable()
    assert 0 < len(str(caught.value)) < 200


def test_the_family_of_errors():
    assert issubclass(GoError, ValueError)
    for kind in [go9.IllegalMoveError, go9.GameOverError, NotationError]:
        assert issubclass(kind, GoError)


def test_an_illegal_move_says_why_and_leaves_the_board_as_it_was():
    board = played(KO).board
    with raises(go9.IllegalMoveError, "^E5 retakes the ko: play elsewhere first$"):
        board.play(40)
    with raises(go9.IllegalMoveError, "^D5 is occupied"):
        board.play("d5")
    assert board == played(KO).board


BAD_NAMES = [
    "",
    " ",
    "E",
    "5",
    "40",
    "E0",
    "E10",
    "K5",
    "5E",
    "E5 E6",
    "resign",
    "\xc95",
    "E\u0665",
]
BAD_MOVES = [
    *[(name, NotationError) for name in [*BAD_NAMES, "E5\0", "\ud800", "\x1b[2J", "x" * 10**6]],
    *[(number, GoError) for number in [-1, 82, 256 + 40, 2**32 + 40, 2**64 + 40, HUGE, -HUGE]],
    (np.int8(-1), GoError),
    (np.uint64(2**64 - 1), GoError),
    *[(other, TypeError) for other in [True, np.True_, 40.0, np.float32(40), None, b"E5", (4, 4)]],
    (np.array([40, 41]), TypeError),
    (np.array(40.0), TypeError),
]


@pytest.mark.parametrize(("move", "error"), BAD_MOVES, ids=short)
def test_a_bad_move_is_refused_wherever_a_move_is_taken(move, error):
    board, game, finished = played(KO).board, played(KO), played("C3 G7 pass pass")
    before = snapshot(game), snapshot(finished)
    for call in [
        go9.parse_move,
        go9.move_name,
        lambda move: go9.transform_move(move, 1),
        board.play,
        board.is_legal,
        board.group,
        board.liberties,
        board.__getitem__,
        game.play,
        game.is_legal,
        finished.is_legal,
        lambda move: game.play(move, color=BLACK),
        lambda move: game.score(dead=[move]),
        lambda move: finished.settle(dead=["G7", move]),
    ]:
        with raises(error):
            call(move)
    if not (isinstance(move, str) and move == "resign"):
        with raises(error):
            selfplay(1, player=lambda game: move)
    assert board == game.board
    assert (snapshot(game), snapshot(finished)) == before


def test_a_bad_name_is_quoted_with_a_good_example():
    with raises(NotationError, "K5.*E5"):
        go9.parse_move("K5")


@pytest.mark.parametrize("move", ["pass", 81])
def test_a_pass_is_not_a_point(move):
    board = Board()
    for call in [
        board.group,
        board.liberties,
        board.__getitem__,
        lambda move: Board(ko=move),
        lambda move: Game().score(dead=[move]),
    ]:
        with raises(GoError, "pass is not a point"):
            call(move)


@pytest.mark.parametrize(
    ("color", "error"),
    [
        (0, GoError),
        (2, GoError),
        (HUGE, GoError),
        (True, TypeError),
        (1.0, TypeError),
        ("B", TypeError),
    ],
    ids=short,
)
def test_a_bad_colour_is_refused_wherever_a_colour_is_taken(color, error):
    game = played("E5")
    for call in [
        lambda color: Board(to_play=color),
        lambda color: Board.from_diagram(str(game), to_play=color),
        lambda color: game.play("C3", color=color),
        lambda color: game.resign(color=color),
        game.board.prisoners,
        game.score().prisoners,
        game.score().territory,
    ]:
        with raises(error, "colour"):
            call(color)
    assert snapshot(game) == snapshot(played("E5"))


@pytest.mark.parametrize(
    ("k", "error"),
    [(-1, GoError), (8, GoError), (HUGE, GoError), (1.0, TypeError), (True, TypeError)],
    ids=short,
)
def test_a_bad_symmetry(k, error):
    with raises(error, "symmetry"):
        Board().transformed(k)
    with raises(error, "symmetry"):
        go9.transform_move(0, k)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"stones": np.zeros((19, 19))}, GoError, "19, 19"),
        ({"stones": np.zeros(81)}, GoError, "shape"),
        ({"stones": []}, GoError, "shape"),
        ({"stones": [[0] * 9] * 8 + [[0]]}, GoError, "one length"),
        ({"stones": np.eye(9) * 2}, GoError, "A9 is 2"),
        ({"stones": np.eye(9) / 2}, GoError, "A9 is 0.5"),
        ({"stones": np.eye(9, dtype=np.uint8) * 255}, GoError, "A9 is 255"),
        ({"stones": np.eye(9, dtype=np.int64) * 257}, GoError, "A9 is 257"),
        ({"stones": np.full((9, 9), np.nan)}, GoError, "A9 is NaN"),
        ({"stones": np.full((9, 9), 1e300)}, GoError, "A9"),
        ({"stones": np.ones((9, 9))}, GoError, "no liberty"),
        ({"stones": np.eye(9, dtype=bool)}, TypeError, "bool"),
        ({"stones": [["."] * 9] * 9}, TypeError, "stones"),
        ({"stones": str(Board())}, TypeError, "str"),
        ({"stones": 9}, TypeError, "int"),
        ({"ko": "E5"}, GoError, "E5 is no ko point"),
        ({"ko": "Z5"}, NotationError, "Z5"),
        ({"ko": -1}, GoError, "-1"),
        ({"ko": False}, TypeError, "bool"),
        ({"prisoners": (-1, 0)}, GoError, "prisoners"),
        ({"prisoners": (0, 1_000_001)}, GoError, "prisoners"),
        ({"prisoners": (0, HUGE)}, GoError, "prisoners"),
        ({"prisoners": (1, 2, 3)}, GoError, "pair"),
        ({"prisoners": (1.0, 0)}, TypeError, "float"),
        ({"prisoners": 3}, TypeError, "pair"),
        ({"prisoners": {0: 5, 1: 7}}, TypeError, "pair"),
        ({"prisoners": {5, 7}}, TypeError, "pair"),
    ],
)
def test_a_bad_board(options, error, cause):
    with raises(error, cause):
        Board(**options)


def test_a_ko_binds_only_the_side_that_lost_the_stone():
    stones = played(KO).board.to_numpy()
    assert Board(stones, to_play=WHITE, ko="E5").ko == 40
    with raises(GoError, "no ko point"):
        Board(stones, to_play=BLACK, ko="E5")


ROW = "." * 9 + "\n"


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        ("", NotationError, "0 rows"),
        (ROW * 8, NotationError, "8 rows"),
        (ROW * 10, NotationError, "10 rows"),
        (ROW * 3 + "........\n" + ROW * 5, NotationError, "line 4 .* 8 points"),
        (("." * 19 + "\n") * 19, NotationError, "19 points"),
        (ROW * 8 + "....%....", NotationError, "line 9 .*%"),
        (ROW * 8 + "....\x1b....", NotationError, "line 9"),
        ("".join(f"{row} {ROW}" for row in range(1, 10)), NotationError, "row 9"),
        ("XO.......\nO........\n" + ROW * 7, NotationError, "A9 has no liberty"),
        ((ROW * 9).encode(), TypeError, "bytes"),
        (None, TypeError, "NoneType"),
    ],
    ids=short,
)
def test_a_bad_diagram(text, error, cause):
    with raises(error, cause):
        Board.from_diagram(text)


@given(st.integers(0, 199), st.integers(0, 3), st.text("XO.059A \n\0\xe9", max_size=3))
def test_a_damaged_diagram_is_refused_or_read_whole(place, removed, added):
    text = str(played(KO))
    text = text[:place] + added + text[place + removed :]
    try:
        board = Board.from_diagram(text)
    except NotationError:
        return
    rows = [line for line in text.split("\n") if len(re.findall("[XO.]", line)) >= 9]
    assert re.findall("[XO.]", str(board)) == re.findall("[XO.]", "".join(rows))


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        *[("komi", komi, GoError) for komi in [6.3, 1e-300, 1000.25, -1000.25, 1e300, HUGE]],
        *[("komi", komi, GoError) for komi in [float("nan"), float("inf"), np.float32("nan")]],
        *[("komi", komi, TypeError) for komi in ["6.5", None, True, 6.5j]],
        ("scoring", "japanese", GoError),
        ("scoring", None, TypeError),
        ("remove_dead", "no", TypeError),
        ("seki_territory", 0, TypeError),
    ],
    ids=short,
)
def test_bad_rules(name, value, error):
    with raises(error, name):
        Rules(**{name: value})


@pytest.mark.parametrize(
    ("name", "value"), [("rules", 6.5), ("rules", Rules), ("start", "E5"), ("start", Game())]
)
def test_a_bad_game(name, value):
    with raises(TypeError, name):
        Game(**{name: value})


@pytest.mark.parametrize(
    "call",
    [
        lambda: Board(None, WHITE),
        lambda: Board.from_diagram(ROW * 9, WHITE),
        lambda: Rules(7.5),
        lambda: Game(Rules()),
        lambda: Game().play("E5", WHITE),
        lambda: Game().resign(WHITE),
        lambda: Game().score([]),
        lambda: selfplay(1, "random"),
    ],
)
def test_options_are_keyword_only(call):
    with pytest.raises(TypeError, match="positional"):
        call()


@pytest.mark.parametrize(
    ("call", "cause"),
    [(Game.undo, "no move"), (Game.resume, "not over"), (lambda g: g.settle(dead=[]), "not over")],
)
def test_a_new_game_has_nothing_to_undo_resume_or_settle(call, cause):
    game = Game(start=diagram("XO"))
    game.info["RE"] = "Void"
    before = snapshot(game)
    with raises(GoError, cause):
        call(game)
    assert snapshot(game) == before


@pytest.mark.parametrize(
    ("dead", "error", "cause"),
    [(["C3", "E5"], GoError, "E5 is empty"), ("G7", TypeError, "list"), (24, TypeError, "list")],
)
def test_a_bad_verdict_leaves_the_earlier_one(dead, error, cause):
    game = played("C3 G7 pass pass")
    game.settle(dead=["G7"])
    game.info["RE"] = "B+74.5"
    before = snapshot(game)
    for call in [game.score, game.settle]:
        with raises(error, cause):
            call(dead=dead)
    with raises(TypeError, "None"):
        game.settle(dead=None)
    assert snapshot(game) == before


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        *[
            (name, value, error)
            for name in ["games", "seed", "first", "threads", "max_moves"]
            for value, error in [
                (-1, GoError),
                (2**64, GoError),
                (HUGE, GoError),
                (2.0, TypeError),
                ("2", TypeError),
                (True, TypeError),
            ]
        ],
        ("games", None, TypeError),
        ("games", 10**15, GoError),
        ("threads", 0, GoError),
        ("threads", 1025, GoError),
        ("max_moves", 0, GoError),
        ("max_moves", 100_001, GoError),
        ("max_moves", None, TypeError),
        ("player", "best", GoError),
        ("player", None, TypeError),
        ("opponent", "Random", GoError),
        ("opponent", 3, TypeError),
        ("rules", "area", TypeError),
        ("start", "E5", TypeError),
        ("start", [], GoError),
        ("start", [Game(), None], TypeError),
        ("start", [Game(), played("pass pass")], go9.GameOverError),
    ],
    ids=short,
)
def test_bad_selfplay(name, value, error):
    with raises(error, name):
        selfplay(**{"games": 2, name: value})


def test_the_games_numbers_cannot_run_past_their_limit():
    with raises(GoError):
        selfplay(2, first=2**63 - 2)


def test_games_that_cannot_fit_in_memory_are_refused(monkeypatch):
    monkeypatch.setattr("go9._system.memory.left", lambda: 2**28)
    with raises(GoError, "memory"):
        selfplay(30_000_000)


@pytest.mark.parametrize("items", [None, 3, Game(), "E5", [Board()], [Game(), None], [[Game()]]])
def test_games_joins_only_games(items):
    with raises(TypeError, "Game"):
        Games(items)


@pytest.mark.parametrize("index", [1.0, "1", None, [0.0], [[0]], ["1"], [None]])
def test_a_bad_index(index, random_games):
    with raises(TypeError):
        random_games[index]


@pytest.mark.parametrize("call", [go9.parse_move, go9.move_name, go9.Board().play, go9.Game().play])
def test_a_bad_moves_error_has_nothing_but_its_message(call):
    with pytest.raises(go9.NotationError) as caught:
        call("z9")
    assert not hasattr(caught.value, "__notes__")


def test_a_numpy_bool_is_a_bool():
    assert go9.Rules(remove_dead=np.False_).remove_dead is False
    assert len(go9.selfplay(1, max_moves=1).samples(symmetries=np.True_)) == 8


def test_a_players_own_memory_error_comes_through():
    def player(game):
        raise MemoryError("the device is full")

    with pytest.raises(MemoryError, match="the device is full"):
        go9.selfplay(2, player=player)
