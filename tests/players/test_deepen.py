"""A search in slices, as GTP's analysis takes it."""

from itertools import islice, pairwise

import numpy as np
import pytest

from go9 import Game, Search
from go9._players.core import Root, deepen


def constant(observation, lead, legal):
    return np.zeros(legal.shape), np.zeros(len(lead))


pytestmark = pytest.mark.parametrize("evaluate", [None, constant], ids=["built-in", "callable"])


def test_one_tree_grows_until_the_budget_is_spent(evaluate):
    root = Root(Game(), Search(evaluate=evaluate, simulations=100, seed=1)._options)
    slices = [found.analysis.visits for found in deepen(root, 0.0005)]
    assert all((before <= after).all() for before, after in pairwise(slices))
    assert slices[-1].sum() == 100


def test_avoided_moves_get_nothing(evaluate):
    root = Root(Game(), Search(evaluate=evaluate, seconds=60, seed=1)._options)
    for found, _ in islice(deepen(root, 0.002, [0, 1]), 3):
        assert {found.move, *(one.move for one in found.candidates)} <= {0, 1}
