"""A subclass of `Search` is a search, wherever a player is taken."""

import pickle

import numpy as np
import pytest
from helpers import contents

import go9
from go9 import Search


def evaluate(observation, lead, legal):
    return np.zeros(legal.shape), np.tanh(lead / 20)


class Named(Search):
    name = "mine"


class Counting(Search):
    calls = 0

    def choose(self, game):
        self.calls += 1
        return super().choose(game)


class OpensInTheCorner(Search):
    def choose(self, game):
        return super().choose(game) if game.moves else "A1"


class Contrary(Search):
    def __call__(self, game):
        best = self.analyze(game).move
        return next(move for move in game.legal_moves() if move != best)


def games_of(kind, **options):
    player = kind(simulations=20, seed=1, **options)
    return player, go9.selfplay(4, player=player, seed=2, max_moves=6)


@pytest.mark.parametrize("options", [{}, {"evaluate": evaluate}], ids=["built-in", "callable"])
@pytest.mark.parametrize("kind", [Named, Counting])
def test_it_plays_the_varied_games_of_a_search_and_records_its_policies(kind, options):
    (_, games), (_, plain) = games_of(kind, **options), games_of(Search, **options)
    assert len({game.moves for game in games}) == 4
    assert contents(games) == contents(plain)
    assert np.array_equal(games.samples().policy, plain.samples().policy)
    assert (games.samples().policy.max(axis=1) < 1).any()


def test_the_users_own_object_is_asked():
    player, games = games_of(Counting)
    assert player.calls == games.lengths.sum()


def test_an_overridden_choose_picks_the_move():
    _, games = games_of(OpensInTheCorner)
    assert {go9.move_name(game.moves[0]) for game in games} == {"A1"}
    assert len({game.moves for game in games}) == 4
    assert games.samples().policy[0, go9.parse_move("A1")] == 1


def test_an_overridden_call_picks_the_move():
    (_, games), (_, plain) = games_of(Contrary), games_of(Search)
    assert all(a.moves[0] != b.moves[0] for a, b in zip(games, plain, strict=True))
    assert np.array_equal(games.samples().policy[0], plain.samples().policy[0])


def test_self_play_leaves_it_as_it_was():
    player, _ = games_of(Counting)
    assert player.choose(go9.Game()) == Search(simulations=20, seed=1).choose(go9.Game())
    assert pickle.loads(pickle.dumps(player)).calls == player.calls
