"""A search in slices, as GTP's analysis takes it."""

from itertools import islice, pairwise

import numpy as np
import pytest

import go9
from go9 import PASS, Game, Search
from go9._players.protocol import Seat


def constant(observation, lead, legal):
    return np.zeros(legal.shape), np.zeros(len(lead))


pytestmark = pytest.mark.parametrize(
    "evaluate", [None, go9.Network(), constant], ids=["rollouts", "built-in", "callable"]
)


def test_one_tree_grows_until_the_budget_is_spent(evaluate):
    searcher = Search(evaluate=evaluate, simulations=100, seed=1)._searcher
    slices = [found.visits for found in searcher.deepen(Seat(Game()), 0.0005)]
    assert all((before <= after).all() for before, after in pairwise(slices))
    assert slices[-1].sum() == 100


def test_avoided_moves_get_nothing(evaluate):
    searcher = Search(evaluate=evaluate, seconds=60, seed=1)._searcher
    for found in islice(searcher.deepen(Seat(Game()), 0.002, range(2, PASS + 1)), 3):
        assert {found.move, *(one.move for one in found.candidates)} <= {0, 1}
