"""Elo, and its interval."""

import math

import numpy as np
import pytest

from go9._study.rating import elo, interval


def test_a_lead_of_400_means_odds_of_ten_to_one():
    assert [elo(10, 1), elo(1, 10), elo(3, 3)] == [400, -400, 0]
    assert [elo(3, 0), elo(0, 3), elo(0, 0)] == [math.inf, -math.inf, 0]


def test_without_draws_the_interval_is_wilsons():
    assert interval(76, 24, 0) == pytest.approx((elo(66.77, 33.23), elo(83.31, 16.69)), abs=0.1)


def test_a_clean_sweep_has_one_finite_bound():
    assert interval(20, 0, 0) == (pytest.approx(286.6, abs=0.1), math.inf)
    assert interval(0, 20, 0) == (-math.inf, pytest.approx(-286.6, abs=0.1))
    assert interval(0, 0, 0) == (-math.inf, math.inf)


def test_nothing_but_draws_still_leaves_doubt():
    assert interval(0, 0, 20) == pytest.approx((-56.5, 56.5), abs=0.1)


@pytest.mark.parametrize(
    ("games", "win", "draw"),
    [(20, 0.5, 0), (100, 0.6, 0), (100, 0.9, 0), (400, 0.02, 0), (100, 0.4, 0.4), (400, 0.5, 0.1)],
)
def test_the_interval_covers_the_true_lead_in_95_matches_of_100(games, win, draw):
    loss = 1 - win - draw
    true = elo(win + draw / 2, loss + draw / 2)
    matches = np.random.default_rng(0).multinomial(games, [win, loss, draw], 4000).tolist()
    covered = [low <= true <= high for low, high in (interval(*score) for score in matches)]
    assert 0.935 < np.mean(covered) < 0.97
