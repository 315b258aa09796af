"""The engine's clock, against a referee that follows section 4.2 of the specification."""

import math

import pytest

from go9.gtp._clock import Clock


def shares(settings, *, lag, told=None, moves=100):
    """Plays a long game, uses every allowance to the full, and must never run out of time."""
    clock, (left, period, period_stones), stones = Clock(*settings), settings, 0
    allowances = []
    for move in range(moves):
        if told:
            clock.correct(told(left), stones)
        allowances.append(clock.allowance(max(81 - 2 * move, 10)))
        clock.spend(allowances[-1] + lag / 2)
        left -= allowances[-1] + lag
        if not stones and left < 0 and period:
            left, stones = left + period, period_stones
        assert left > 0, f"lost on time at move {move}"
        if stones == 1:
            left, stones = period, period_stones
        elif stones:
            stones -= 1
    return allowances


@pytest.mark.parametrize("told", [None, float, math.floor, math.ceil])
@pytest.mark.parametrize(
    "settings",
    [(10, 0, 0), (300, 0, 0), (300, 0, 25), (0, 1, 1), (0, 30, 25), (0, 5, 25), (60, 10, 3)],
    ids=str,
)
def test_the_time_never_runs_out(settings, told):
    assert min(shares(settings, lag=0.04, told=told)) > 0


def test_the_time_is_used():
    assert sum(shares((300, 0, 0), lag=0, moves=35)) > 200
    assert min(shares((0, 30, 5), lag=0)) > 5
    assert min(shares((5, 1, 1), lag=0)) > 0.5


@pytest.mark.parametrize("settings", [(), (0, 1, 0), (600, 30, 0)], ids=str)
def test_no_limit(settings):
    clock = Clock(*settings)
    clock.spend(1000)
    assert clock.allowance(81) is None


def test_time_left_is_believed_unless_there_is_no_limit():
    unset, unlimited = Clock(), Clock(0, 1, 0)
    unset.correct(0, 0)
    unlimited.correct(0, 0)
    assert (unset.allowance(81), unlimited.allowance(81)) == (0.001, None)
