"""The native vector environment: its slots and their resets."""

import copy

import numpy as np
import pytest
from helpers import BLACK, WHITE

import go9
from go9 import PASS, Rules

pytest.importorskip("pettingzoo")

import gymnasium
from envs.playing import future, make, make_vec, passer, same, whimsical
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode

import go9.envs

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("color", "komi"), [(BLACK, 6.5), (WHITE, 0), (WHITE, -100)])
def test_the_native_vector_equals_gymnasiums_own_over_single_games(mode, color, komi):
    rules = Rules(komi=komi)
    options = {"opponent": whimsical, "color": color, "history": 2, "max_moves": 15, "rules": rules}
    native = make_vec(5, autoreset_mode=mode, render_mode="ansi", **options)
    generic = gymnasium.vector.SyncVectorEnv(
        [lambda: make(render_mode="ansi", **options)] * 5, autoreset_mode=mode
    )
    assert type(native) is go9.envs.Go9VectorEnv
    assert native.metadata["autoreset_mode"] is mode
    assert native.observation_space == generic.observation_space
    assert native.action_space == generic.action_space
    assert same(native.reset(), generic.reset())
    dice, keys = np.random.default_rng(1), set()
    for _ in range(30):
        actions = np.where(dice.random(5) < 0.2, PASS, dice.integers(30, size=5))
        step = native.step(actions)
        assert same(step, generic.step(actions))
        assert native.render() == generic.render()
        keys |= set(step[4]) | set(step[4].get("final_info", ()))
        if mode is AutoresetMode.DISABLED and step[2].any():
            first, second = (e.reset(options={"reset_mask": step[2]}) for e in (native, generic))
            assert same(first[0], second[0])
    assert {"margin", "illegal"} <= keys
    assert ("final_obs" in keys) == (mode is AutoresetMode.SAME_STEP)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_each_slot_shows_its_own_game_against_the_random_opponent(mode):
    envs = make_vec(6, autoreset_mode=mode)
    envs.action_space.seed(1)
    _, info = envs.reset(seed=1)
    endings = 0
    for _ in range(130):
        actions = envs.action_space.sample(tuple(info["action_mask"]))
        observations, rewards, terminated, _, info = envs.step(actions)
        assert observations in envs.observation_space
        final = info.get("final_info", info)
        assert "illegal" not in final
        assert np.array_equal(rewards, np.sign(final.get("margin", 0)) * final["color"])
        endings += terminated.sum()
        for slot in np.flatnonzero(~terminated | (mode == "SameStep")):
            game = envs.game(slot)
            assert game.to_play == info["color"][slot]
            assert np.array_equal(observations[slot, :-1], game.observe()[0])
            assert np.array_equal(info["action_mask"][slot], game.legal_mask())
    assert endings >= 6


def test_an_illegal_action_ends_only_its_slot_whose_next_action_is_ignored():
    envs = make_vec(2, color=BLACK, opponent=passer)
    envs.reset()
    envs.step([0, 0])
    _, rewards, terminated, _, info = envs.step([0, 1])
    assert (rewards.tolist(), terminated.tolist()) == ([-1, 0], [True, False])
    assert info["illegal"].tolist() == ["occupied", None]
    _, rewards, terminated, _, info = envs.step([None, 2])
    assert not rewards.any()
    assert not terminated.any()
    assert [envs.game(slot).moves[::2] for slot in range(2)] == [(), (0, 1, 2)]


def test_without_autoreset_an_ended_slot_must_be_reset():
    envs = make_vec(2, color=BLACK, opponent=passer, autoreset_mode="Disabled")
    with pytest.raises(ResetNeeded):
        envs.reset(options={"reset_mask": [False, True]})
    envs.reset()
    envs.step([0, PASS])
    with pytest.raises(go9.GameOverError, match="slot 1"):
        envs.step([1, 1])
    for mask, error in [([0, 1], TypeError), ([True], go9.GoError)]:
        with pytest.raises(error, match="reset_mask must be 2 bools"):
            envs.reset(options={"reset_mask": mask})
    envs.reset(options={"reset_mask": [False, True]})
    envs.step([1, 1])
    assert [envs.game(slot).moves[::2] for slot in range(2)] == [(0, 1), (1,)]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_what_the_vector_hands_out_is_the_callers(mode):
    envs, twin = (make_vec(3, autoreset_mode=mode, max_moves=6) for _ in range(2))
    envs.reset(seed=1)
    twin.reset(seed=1)
    kept = []
    for seed in range(10):
        [step], [scribbled] = future(envs, 1, seed), future(twin, 1, seed)
        assert same(step, scribbled)
        kept.append((step, copy.deepcopy(step)))
        for array in [*scribbled[:4], *scribbled[4].values(), twin.action_masks()]:
            if isinstance(array, np.ndarray):
                array.fill(1)
    assert all(same(step, before) for step, before in kept)


def test_gymnasiums_vector_wrappers_take_it():
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(
        make_vec(2, color=BLACK, opponent=passer, render_mode="rgb_array")
    )
    envs.reset()
    envs.step([0, 1])
    assert envs.step([PASS, 1])[4]["episode"]["r"].tolist() == [1, -1]
    assert [frame.shape for frame in envs.render()] == [(432, 432, 3)] * 2


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"num_envs": 0}, go9.GoError, "num_envs"),
        ({"num_envs": 10_000, "history": 64}, go9.GoError, "use fewer or less history"),
        ({"autoreset_mode": "never"}, go9.GoError, "'NextStep', 'SameStep', 'Disabled'"),
        ({"autoreset_mode": None}, TypeError, "autoreset_mode"),
        ({"threads": 0}, go9.GoError, "threads"),
    ],
)
def test_a_bad_vector_is_refused(options, error, message, monkeypatch):
    monkeypatch.setattr(go9._system.memory, "left", lambda: 2**30)
    with pytest.raises(error, match=message):
        gymnasium.make_vec("go9/Go9-v0", **options)
