"""`temperature`, `allow`, `name`, and ownership from a user's network."""

import pickle

import numpy as np
import pytest
from helpers import played

import go9
from go9 import PASS, Board, Color, Game, Search, parse_move
from go9._players.kinds import as_player


def even(observation, lead, legal):
    return np.zeros(legal.shape), np.zeros(len(lead))


def test_a_temperature_draws_each_stone_from_the_policy():
    game = go9.selfplay(1, player=Search(simulations=4), seed=1, max_moves=12)[0]

    def drawn(temperature):
        searches = (Search(simulations=0, temperature=temperature, seed=n) for n in range(200))
        return [search.analyze(game) for search in searches]

    assert all(found.move == found.policy.argmax() for found in drawn(0))
    warm = drawn(1)
    shares = np.bincount([found.move for found in warm], minlength=82) / len(warm)
    assert abs(shares - np.mean([found.policy for found in warm], axis=0)).max() < 0.12
    assert len({found.move for found in drawn(5)}) > len(shares.nonzero()[0])


@pytest.mark.parametrize("evaluate", [None, even])
def test_whatever_the_temperature_the_count_decides_on_a_pass(evaluate):
    finished = played("pass", start=Board.from_diagram("..XXXOO..\n" * 9))
    for seed in range(20):
        search = Search(evaluate=evaluate, simulations=8, temperature=100, seed=seed)
        assert search(finished) == PASS
        assert search(played("C3 G7 E5 pass")) != PASS


CORNER = """
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    X X X X X . . . .
    O O O O X . . . .
    . . . O X . . . .
"""


@pytest.mark.parametrize("color", list(Color))
def test_allow_solves_a_corner_and_binds_both_sides(color):
    game, points = Game(start=Board.from_diagram(CORNER, to_play=color)), ["A1", "B1", "C1"]
    found = Search(simulations=400, seed=0).analyze(game, allow=points)
    assert go9.move_name(found.move) == "B1"
    assert {move for one in found.candidates for move in one.line} <= {
        *map(parse_move, points),
        PASS,
    }
    assert (found.ownership[7, 0] > 0) == (color is Color.BLACK)


@pytest.mark.parametrize("evaluate", [None, even])
def test_allow_binds_no_other_search_of_the_same_player(evaluate):
    search, game = Search(evaluate=evaluate, simulations=50, seed=0), Game()
    search.analyze(game)
    game.play("E5")
    assert search.analyze(game, allow=[]).line[0] == PASS
    bound = search.analyze(game, allow=["A1", "A2", "B1"])
    assert set(bound.visits.nonzero()[0]) <= {63, 72, 73, PASS}
    game.play("A1")
    assert search.analyze(game).visits.sum() == 50


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"allow": "A1"}, TypeError),
        ({"allow": ["Z1"]}, go9.NotationError),
        ({"allow": ["A1"], "moves": ["B1"]}, go9.GoError),
    ],
)
def test_a_bad_allow(options, error):
    with pytest.raises(error):
        Search().analyze(Game(), **options)


def test_its_name_is_in_a_match_and_in_its_pickle():
    search = pickle.loads(pickle.dumps(Search(simulations=0, name="Kō")))
    assert go9.match(search, lambda game: "resign", 1).games[0].info["PB"] == "Kō"


def test_a_users_ownership_is_the_analysis_and_changes_no_move():
    def with_margin(*arrays):
        return *even(*arrays), np.zeros(len(arrays[1]))

    def with_ownership(observation, lead, legal):
        blacks = np.where(observation[:, 3, :1, :1], 1, -1) * np.eye(9)
        return *with_margin(observation, lead, legal), blacks

    plain, owned = (
        Search(evaluate=f, simulations=9, seed=0) for f in (with_margin, with_ownership)
    )
    assert np.allclose(owned.analyze(played("E5")).ownership, np.eye(9))
    assert plain.analyze(played("E5")).ownership[4, 4] > 0.2
    games = (go9.selfplay(2, player=one, seed=1, max_moves=30) for one in (plain, owned))
    assert len({tuple(game.moves for game in some) for some in games}) == 1


@pytest.mark.parametrize(
    ("ownership", "message"),
    [(np.zeros((1, 81)), r"ownership of shape \(1, 81\)"), (np.full((1, 9, 9), 2), "as ownership")],
)
def test_bad_ownership(ownership, message):
    with pytest.raises(go9.GoError, match=message):
        Search(evaluate=lambda *x: (*even(*x), np.zeros(1), ownership))(Game())


def test_a_run_records_every_option_that_changes_its_games():
    usual = as_player(Search(simulations=5)).describe()
    assert as_player(Search(simulations=5, threads=2, evaluate=go9.Network())).describe() == usual
    for option in ({"temperature": 1}, {"resign": 0.1}, {"leaves": 2}, {"explore": False}):
        assert as_player(Search(simulations=5, **option)).describe() != usual
