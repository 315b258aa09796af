"""The environments in stored/ open, and play on as they did in the release that pickled them."""

import pickle
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
pytest.importorskip("pettingzoo")


def stored(name):
    return pickle.loads((Path(__file__).parents[1] / "stored" / f"{name}-1.pickle").read_bytes())


def test_a_pettingzoo_environment():
    env = stored("pettingzoo")
    assert env.last()[0]["observation"].shape == (9, 9, 8)
    env.step("pass")
    env.step("pass")
    assert (env.game.moves, env.game.rules.komi) == ((40, 20, 81, 81), 0.5)
    assert env.terminations == {"black_0": True, "white_0": True}


def test_a_gymnasium_environment():
    env = stored("gymnasium")
    env.step(41)
    assert env.game.moves == (62, 40, 72, 41, 0)


def test_a_vector_environment():
    envs = stored("vector")
    envs.step([41, 41])
    assert [envs.game(slot).moves for slot in range(2)] == [(44, 40, 20, 41, 10), (40, 62, 41, 76)]
