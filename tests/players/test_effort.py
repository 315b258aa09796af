"""A budget that goes where the game is decided, and a cache that changes no game."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from helpers import contents, played

import go9
from go9 import PASS, Board, Game, Network, Rules, Search
from go9._players.kinds import as_player

OTHER = Network(Path(__file__).parents[1] / "stored" / "network-1.bin")


def even(observation, lead, legal):
    return np.zeros(legal.shape), np.zeros(len(lead))


def visits(game, **options):
    return Search(seed=0, **options).analyze(game).visits.sum()


def test_only_the_built_in_network_has_an_effort_by_default():
    assert repr(Search()) == repr(Search(evaluate=Network())) == repr(Search(effort=50))
    assert [visits(Game(), evaluate=one) for one in (OTHER, even)] == [64, 64]
    assert repr(pickle.loads(pickle.dumps(Search(effort=5)))) == "<go9.Search: effort 5>"


def test_a_close_game_gets_far_more_than_a_decided_one():
    close, decided = (played("E5 C4 G4", rules=Rules(komi=komi)) for komi in (6.5, -40.5))
    assert visits(close, effort=50) > 5 * visits(decided, effort=50)


@pytest.mark.parametrize("effort", [8, pytest.param(60, marks=pytest.mark.slow)])
def test_an_average_move_gets_about_the_effort(effort):
    new = []
    for seed in range(4):
        game, search, kept = Game(), Search(effort=effort, explore=True, seed=seed), 0
        while not game.is_over:
            found = search.analyze(game)
            new.append(found.visits.sum() - kept)
            kept = max(found.candidates[0].visits - 1, 0) * (found.move != PASS)
            game.play(found.move)
    assert 0.6 * effort < np.mean(new) < 1.6 * effort


def test_simulations_and_seconds_cap_it():
    assert visits(Game(), effort=1000, simulations=7) == 7
    assert visits(Game(), effort=1000, seconds=1e-9) < 5


def test_it_looks_again_before_a_pass():
    finished = Game(rules=Rules(komi=-30.5), start=Board.from_diagram("..XXXOO..\n" * 9))
    found = Search(effort=2, seed=0).analyze(finished)
    assert (found.move, found.visits.sum()) == (PASS, 34)


def test_a_move_that_was_hardly_searched_has_a_value_and_no_target():
    samples = go9.selfplay(3, player=Search(effort=32), seed=1).samples()
    assert 0.4 < samples.searched.mean() < 0.95
    assert not np.isnan(samples.value).any()
    assert go9.selfplay(1, player=Search(simulations=2), seed=1).samples().searched.all()


def test_a_callable_that_explores_gets_the_effort_at_every_move():
    assert visits(Game(), evaluate=even, effort=20, explore=True) == 20


def test_only_a_clock_makes_a_search_save_time():
    player = as_player(Search(seconds=2))
    assert [player.root(Game(), left).options.saves_time for left in (None, 1, 3)] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize("effort", [0, 0.5, float("nan"), 10**7, "8"])
def test_a_bad_effort(effort):
    with pytest.raises((go9.GoError, TypeError), match="effort"):
        Search(effort=effort)


def test_what_other_games_left_in_the_cache_changes_no_game():
    def play(network, **options):
        games = go9.selfplay(4, player=Search(evaluate=network, effort=8), max_moves=14, **options)
        return contents(games), games.samples().policy.tobytes()

    used = Network()
    for rules in (Rules(), Rules(komi=-9.5), Rules(scoring="area")):
        play(used, seed=2, rules=rules)
        assert play(used, seed=1, rules=rules, threads=2) == play(
            Network(), seed=1, rules=rules, threads=1
        )


def test_what_a_search_remembers_of_one_komi_is_not_used_under_another():
    used = Search(simulations=60, seed=0)
    used.analyze(Game())
    game = played("E5", rules=Rules(komi=-20.5))
    assert used.analyze(game).margin == Search(simulations=60, seed=0).analyze(game).margin


@pytest.mark.parametrize("options", [{"leaves": 8}, {"threads": 3}])
@pytest.mark.parametrize("effort", [1, 30])
def test_it_may_run_out_while_leaves_are_in_flight(effort, options):
    game, moves = Game(), ["pass", "A1", "B1", "C1", "D1"]
    search = Search(effort=effort, seed=0, **options)
    assert search.analyze(game, moves=moves).visits[[PASS, 72, 73, 74, 75]].all()
    while not game.is_over:
        game.play(search(game))


def test_the_least_effort_compares_a_stone_in_a_territory_with_the_pass():
    rows = ["..XXXOO.."] * 4 + ["O.XXXOO.."] + ["..XXXOO.."] * 4
    game = Game(rules=Rules(komi=-30.5), start=Board.from_diagram("\n".join(rows)))
    assert {Search(effort=1, seed=seed)(game) for seed in range(8)} == {PASS}


def test_a_move_that_gets_all_of_a_low_cap_is_searched():
    search = Search(evaluate=even, effort=100, simulations=4, explore=False)
    assert go9.selfplay(1, player=search, seed=1, max_moves=4).samples().searched.all()
