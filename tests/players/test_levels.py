"""The levels of the terminal's opponent."""

import copy
import pickle
from pathlib import Path

import pytest
from helpers import played

import go9
from go9 import PASS, Board, Game, GoError, Search
from go9._players.kinds import as_player


def answers(level, game, seeds=30):
    return [Search.level(level, seed=seed)(game) for seed in range(seeds)]


@pytest.mark.parametrize(("level", "error"), [(0, GoError), (11, GoError), ("1", TypeError)])
def test_there_are_ten(level, error):
    with pytest.raises(error, match="level"):
        Search.level(level)


@pytest.mark.parametrize("level", range(1, 10))
def test_a_copy_is_the_same_level_with_the_same_seed(level):
    search, game = Search.level(level, seed=0), played("E5 C3")
    assert b"go9._" not in pickle.dumps(search, 0)
    for twin in (copy.deepcopy(search), pickle.loads(pickle.dumps(search))):
        assert isinstance(twin, Search)
        assert (repr(twin), twin.seed) == (f"<go9.Search: level {level}>", 0)
        assert twin.analyze(game).move == Search.level(level, seed=0)(game)


def test_level_1_answers_near_the_last_move_and_off_the_edge():
    points = [divmod(move, 9) for move in answers(1, played("E5 G4 C7"))]
    assert len(set(points)) > 5
    assert sum(abs(row - 2) + abs(column - 2) <= 3 for row, column in points) >= 22
    assert sum(row in (0, 8) or column in (0, 8) for row, column in points) <= 1


def test_level_1_leaves_its_own_territory_alone():
    rows = ["...XO...."] * 4 + ["...X..O.."] + ["...XO...."] * 4
    game = Game(start=Board.from_diagram("\n".join(rows)))
    assert all(move == PASS or move % 9 > 3 for move in answers(1, game, 10))


@pytest.mark.parametrize(("level", "resigns"), [(1, False), (2, True)])
def test_only_level_1_plays_a_hopeless_game_out(level, resigns):
    game = Game(rules=go9.Rules(komi=200))
    for move in ["C3", "G7", *["pass"] * 38]:
        game.play(move)
        if game.is_over:
            game.resume()
    game.play("G3", color=go9.Color.WHITE)
    player = as_player(Search.level(level, seed=1))
    assert player.choose(game, concedes=True).resigns is resigns
    assert not player.choose(game).resigns


@pytest.mark.parametrize("level", [1, 4, 9])
def test_it_plays_on_against_nine_stones(level):
    game = played("C2 D2 B2 D3 B3 B4 A4 B1", start=Board.handicap(9))
    assert PASS not in answers(level, game, 5)


def test_it_passes_when_the_borders_are_closed():
    assert answers(1, Game(start=Board.from_diagram(".X.XO.O..\n" * 9)), 3) == [PASS] * 3


@pytest.mark.parametrize("level", range(1, 10))
@pytest.mark.parametrize("rows", [0, 3, 6])
def test_it_plays_on_while_the_board_is_open(level, rows):
    """Though a pass would win by the count."""
    diagram = "XXXX.OOOO\n" * rows + ".........\n" * (8 - rows) + "..X...O.."
    game = played("pass", start=Board.from_diagram(diagram), rules=go9.Rules(komi=30))
    assert PASS not in answers(level, game, 3)


@pytest.mark.parametrize("level", [5, 9])
def test_it_varies_its_games(level):
    assert go9.selfplay(6, player=Search.level(level), max_moves=6, seed=1).moves.std(0).any()


def test_a_stored_level_is_the_same_player():
    stored = pickle.loads((Path(__file__).parents[1] / "stored" / "level4-1.pickle").read_bytes())
    assert stored._options == Search.level(4, seed=7)._options


def test_only_level_1_takes_a_pass_for_the_end():
    rows = [".X.XXO.O."] * 3 + ["XXXXXOOOO", "XXXOO.OOO", "XXXXXOOOO"] + [".X.XXO.O."] * 3
    game = played("pass", start=Board.from_diagram("\n".join(rows)))
    assert [Search.level(level, seed=1)(game) == PASS for level in (1, 2)] == [True, False]


@pytest.mark.slow
def test_selfplay_gives_varied_finished_games_on_any_threads():
    one, two = (go9.selfplay(3, player=Search.level(1), seed=1, threads=n) for n in (1, 2))
    assert [game.moves for game in one] == [game.moves for game in two]
    assert len({game.moves for game in one}) == 3
    assert not one.truncated.any()


@pytest.mark.slow
def test_a_higher_level_wins():
    assert go9.match(Search.level(4), Search.level(1), 6, seed=1).wins >= 5
