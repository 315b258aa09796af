"""Candidates, required moves and many games at once, with each kind of search."""

import pickle

import numpy as np
import pytest
from helpers import KO, played

import go9
from go9 import PASS, Game, Search, parse_move


def evaluate(observation, lead, legal):
    logits = np.tile(-np.abs(np.arange(82) - 40.0), (len(lead), 1))
    logits[:, 0] = -np.inf
    return logits, np.tanh(lead / 20)


each_search = pytest.mark.parametrize(
    "options",
    [{}, {"evaluate": evaluate}],
    ids=["built-in", "callable"],
)


@each_search
def test_the_candidates_are_the_searched_moves_with_the_chosen_one_first(options):
    game = played("C3 G7 G3")
    found = Search(simulations=100, seed=0, **options).analyze(game)
    best, visits = found.candidates[0], [one.visits for one in found.candidates]
    assert (best.move, best.line) == (found.move, found.line)
    assert (best.win_rate, best.margin) == (found.win_rate, found.margin)
    assert visits[1:] == sorted(visits[1:], reverse=True)
    assert visits[0] > visits[1] / 4
    assert visits == [found.visits[one.move] for one in found.candidates]
    assert sum(visits) == 100
    for one in found.candidates:
        assert 0 < one.prior <= 1
        assert 0 <= one.win_rate <= 1
        assert one.line[0] == one.move
        played(game.moves + one.line)


@each_search
@pytest.mark.parametrize("simulations", [1, 120])
def test_required_moves_are_searched_however_unlikely(options, simulations):
    search, moves = Search(simulations=simulations, seed=0, **options), ["A9", "J1", "pass", 0]
    found = search.analyze(played("C3 G7"), moves=moves)
    assert found.visits[[0, 80, PASS]].min() >= max(simulations // 20, 1)
    assert {0, 80, PASS} <= {one.move for one in found.candidates}
    assert simulations == 1 or found.move not in (0, 80, PASS)


@each_search
def test_a_move_into_its_own_eye_can_be_required(options):
    found = Search(simulations=20, **options).analyze(played("A2 E5 B1 E6"), moves=["A1"])
    assert found.visits[parse_move("A1")] > 0


@pytest.mark.parametrize(
    ("moves", "error"),
    [
        (["E5"], go9.IllegalMoveError),
        (["Z1"], go9.NotationError),
        ("A1", TypeError),
        (3, TypeError),
    ],
)
def test_required_moves_must_be_legal(moves, error):
    with pytest.raises(error):
        Search(simulations=1).analyze(played(KO), moves=moves)


@each_search
def test_many_games_are_analysed_as_each_alone(options):
    games = [played("E5 C3 G7"[:length]) for length in (0, 2, 5, 8, 2)]
    many = Search(simulations=30, seed=1, batch_size=3, **options).analyze_many(iter(games))
    alone = [Search(simulations=30, seed=1, **options).analyze(game) for game in games]
    assert [one.candidates for one in many] == [one.candidates for one in alone]
    assert Search(**options).analyze_many([]) == []


def test_a_callable_gets_the_leaves_of_many_games_together():
    rows = []
    search = Search(evaluate=lambda *x: rows.append(len(x[1])) or evaluate(*x), simulations=5)
    search.analyze_many([played([move]) for move in range(7)])
    assert rows == [7] * 6


def test_no_game_among_many_may_be_over():
    with pytest.raises(go9.GameOverError):
        Search(simulations=1).analyze_many([Game(), played("pass pass")])


def test_a_move_that_the_network_rules_out_is_never_searched():
    rules = go9.Rules(scoring="area", remove_dead=False)
    found = Search(evaluate=evaluate, simulations=2000, explore=True).analyze(Game(rules=rules))
    assert found.visits[0] == found.policy[0] == 0


def test_an_analysis_pickles():
    found = Search(simulations=10).analyze(Game())
    assert pickle.loads(pickle.dumps(found)).candidates == found.candidates


@each_search
@pytest.mark.parametrize("simulations", [1, 64])
def test_a_required_move_that_repeats_a_position_is_not_played(options, simulations):
    game = played("D5 F6 E6 F4 E4 G5 A1 E5 F5 pass pass")
    game.resume()
    found = Search(simulations=simulations, seed=0, **options).analyze(game, moves=["E5"])
    assert found.visits[40] > 0
    assert found.move != 40


@pytest.mark.parametrize("simulations", [0, 1, 2])
@pytest.mark.parametrize("move", ["A1", "pass"])
def test_a_required_move_changes_neither_the_choice_nor_the_figures(simulations, move):
    search = Search(evaluate=go9.Network(), simulations=simulations, seed=0)
    found = search.analyze(Game(), moves=[move])
    assert found.move != parse_move(move)
    assert found.margin == pytest.approx(search.analyze(Game()).margin, abs=1.5)


@pytest.mark.parametrize("network", [evaluate, go9.Network()], ids=["callable", "built-in"])
@pytest.mark.parametrize("simulations", [1, 2, 3])
def test_the_smallest_budget_takes_no_losing_count(network, simulations):
    game = played("E5 C3 G7 pass", rules=go9.Rules(scoring="area", remove_dead=False))
    assert game.score().winner is go9.Color.WHITE
    assert Search(evaluate=network, simulations=simulations)(game) != PASS


def test_the_threads_change_no_analysis_of_many_games():
    games = [played("E5")] * 3
    one, two = (
        Search(evaluate=go9.Network(), simulations=200, seed=0, threads=n).analyze_many(games)
        for n in (1, 2)
    )
    assert len({found.candidates for found in one + two}) == 1
