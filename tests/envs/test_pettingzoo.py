"""The PettingZoo environment."""

import copy
import pickle

import numpy as np
import pytest
from helpers import BLACK, KO, WHITE, output_of

import go9
from go9 import PASS, Rules

pytest.importorskip("pettingzoo")

from gymnasium.utils.env_checker import data_equivalence

from go9.envs import pettingzoo_env

pytestmark = pytest.mark.slow


def after(moves, **options):
    env = pettingzoo_env(**options)
    for move in moves.split() if isinstance(moves, str) else moves:
        env.step(move)
    return env


def farewells(env):
    """Each agent's last reward and info."""
    seen = {}
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, info = env.last()
        assert (terminated, truncated) == (True, False)
        assert np.flatnonzero(observation["action_mask"]).tolist() == [PASS]
        seen[agent] = (reward, info)
        env.step(None)
    return seen


def test_pettingzoos_own_tests_pass():
    # Under pytest, importing them would load pygame for their own fixtures.
    script = """
        import sys, warnings
        sys.modules["pytest"] = None
        from go9.envs import pettingzoo_env
        from pettingzoo.test import api_test, render_test, seed_test

        warnings.simplefilter("error")
        # Older releases warn of a dict unless the environment is one of their own.
        warnings.filterwarnings("ignore", "Observation (is not a NumPy|space for each agent)")
        for options in [{}, {"history": 8}, {"max_moves": 5}]:
            api_test(pettingzoo_env(**options))
            seed_test(lambda: pettingzoo_env(**options))
        render_test(pettingzoo_env)
    """
    assert output_of(script).count("Passed API test") == 3


@pytest.mark.parametrize(("history", "seed"), [(1, 1), (4, 2)])
def test_it_follows_a_game_of_sampled_actions(history, seed):
    env, game = pettingzoo_env(history=history), go9.Game()
    for agent in env.agents:
        env.action_space(agent).seed(seed)
    while not game.is_over:
        agent = env.agent_selection
        assert agent == f"{game.to_play.name.lower()}_0"
        seen, *rest = env.last()
        assert rest == [0, False, False, {}]
        assert seen in env.observation_space(agent)
        planes, lead, legal = game.observe(history=history)
        assert np.array_equal(seen["observation"][..., :-1], planes.transpose(1, 2, 0))
        assert (seen["observation"][..., -1] == np.float32(lead / 81)).all()
        assert np.array_equal(seen["action_mask"], legal)
        action = env.action_space(agent).sample(seen["action_mask"])
        env.step(action)
        game.play(action)
    assert env.game.turns == game.turns
    info = {"margin": game.score().margin}
    assert farewells(env) == {"black_0": (game.winner, info), "white_0": (-game.winner, info)}


def test_the_waiting_agent_sees_the_board_from_its_own_side():
    env = after(KO, history=2)
    white, black = env.observe("white_0"), env.observe("black_0")
    stones = env.game.board.to_numpy()
    assert np.array_equal(black["observation"][..., 0], stones == BLACK)
    assert np.array_equal(white["observation"][..., 0], stones == WHITE)
    assert np.array_equal(black["observation"][..., :5], white["observation"][..., [1, 0, 3, 2, 4]])
    assert black["observation"][0, 0, 5:].tolist() == pytest.approx([1, 0, -5.5 / 81])
    assert white["observation"][0, 0, 5:].tolist() == pytest.approx([0, 0, 5.5 / 81])
    assert not black["action_mask"].any()
    with pytest.raises(go9.GoError, match="not 'player_0'"):
        env.observe("player_0")


def test_the_lead_is_clipped():
    env = pettingzoo_env(rules=Rules(komi=200))
    assert [env.observe(agent)["observation"][0, 0, -1] for agent in env.agents] == [-1, 1]


@pytest.mark.parametrize(
    ("moves", "options", "black", "margin"),
    [
        ("pass pass", {}, -1, -6.5),
        ("E5 pass pass", {}, 1, 73.5),
        ("pass pass", {"rules": Rules(komi=0)}, 0, 0),
        ("E5", {"max_moves": 1}, 1, 73.5),
        ("C3 G7", {"max_moves": 2}, -1, -6.5),
    ],
)
def test_two_passes_or_the_cap_terminate_with_the_count(moves, options, black, margin):
    info = {"margin": margin}
    assert farewells(after(moves, **options)) == {
        "black_0": (black, info),
        "white_0": (-black, info),
    }


@pytest.mark.parametrize(
    ("moves", "loser", "other", "reason"),
    [
        ("E5 C3 C3", "black_0", "white_0", 1),
        ("A2 pass B1 A1", "white_0", "black_0", 2),
        (f"{KO} E5", "white_0", "black_0", 3),
    ],
)
def test_an_illegal_action_loses_and_says_why(moves, loser, other, reason):
    env = after(moves)
    assert env.agent_selection == loser
    assert farewells(env) == {loser: (-1, {"illegal": reason}), other: (0, {})}


@pytest.mark.parametrize(
    ("action", "error"),
    [(82, go9.GoError), (-1, go9.GoError), (None, TypeError), (1.0, TypeError), (True, TypeError)],
)
def test_what_is_no_move_raises_and_changes_nothing(action, error):
    env = after("E5")
    before = pickle.dumps(env)
    with pytest.raises(error, match="move"):
        env.step(action)
    assert pickle.dumps(env) == before


def test_after_the_end_only_none_and_reset_are_taken():
    env = after("pass pass")
    with pytest.raises(go9.GameOverError, match="with None"):
        env.step(0)
    assert len(farewells(env)) == 2
    with pytest.raises(go9.GameOverError, match="call reset"):
        env.step(None)
    env.reset()
    assert data_equivalence(env.last(), pettingzoo_env().last(), exact=True)
    assert env.agents == ["black_0", "white_0"]


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)
@pytest.mark.parametrize("moves", [KO, "E5 pass", "E5 pass pass", "E5 E5"])
def test_a_copy_goes_on_as_the_original_does(clone, moves):
    def future(env):
        seen = []
        for agent in env.agent_iter():
            seen.append(last := env.last())
            env.step(None if last[2] else env.action_space(agent).sample(last[0]["action_mask"]))
        return seen

    env = after(moves, history=3, max_moves=20)
    for agent in env.agents:
        env.action_space(agent).seed(1)
    twin = clone(env)
    assert data_equivalence(future(twin), future(env), exact=True)
