"""The native vector environment: its slots and their resets."""

import contextlib
import copy
import itertools
import pickle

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
    assert info["illegal"].tolist() == [1, 0]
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
        ({"max_episode_steps": 0}, go9.GoError, "max_episode_steps"),
        ({"threads": 0}, go9.GoError, "threads"),
    ],
)
def test_a_bad_vector_is_refused(options, error, message, monkeypatch):
    monkeypatch.setattr(go9._system.memory, "left", lambda: 2**30)
    with pytest.raises(error, match=message):
        gymnasium.make_vec("go9/Go9-v0", **options)


def by_stones(observation, lead, legal):
    """A network whose answer for a row depends on that row alone."""
    stones = observation[:, :2].sum(axis=(1, 2, 3), dtype=np.int64)
    return np.sin(np.outer(stones + 1, np.arange(82))), np.zeros(len(lead))


def quitter(game):
    return "resign" if len(game.moves) > 2 and game.key % 3 == 0 else whimsical(game)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "opponent",
    ["random", quitter, go9.Search(evaluate=by_stones, simulations=0, explore=True, history=3)],
)
def test_with_a_list_of_seeds_and_a_time_limit_it_equals_gymnasiums_own(mode, opponent):
    options = {"opponent": opponent, "max_episode_steps": 4, "max_moves": 9, "render_mode": "ansi"}
    native = make_vec(4, autoreset_mode=mode, **options)
    generic = gymnasium.vector.SyncVectorEnv([lambda: make(**options)] * 4, autoreset_mode=mode)
    dice, endings = np.random.default_rng(1), set()
    for seeds in [[5, 6, 5, 2**64 - 1], [None, 1, None, None], None]:
        assert same(native.reset(seed=seeds), generic.reset(seed=seeds))
        for _ in range(7):
            step = native.step(actions := dice.integers(82, size=4))
            assert same(step, generic.step(actions))
            for name in ["action_masks", "render", "np_random_seed", "action_space"]:
                assert all(map(np.array_equal, native.call(name), generic.call(name)))
            endings |= {"resigned"} & set(step[4].get("final_info", step[4]))
            endings |= {"truncated"} if (step[3] & ~step[2]).any() else set()
            if mode is AutoresetMode.DISABLED and (over := step[2] | step[3]).any():
                first, second = (e.reset(options={"reset_mask": over}) for e in (native, generic))
                assert same(first[0], second[0])
    assert ("resigned" if opponent is quitter else "truncated") in endings


def test_a_list_of_seeds_survives_a_copy_and_an_error_and_ends_with_one_seed():
    def failing(game):
        raise RuntimeError

    envs, twin = (make_vec(3, color=WHITE, max_moves=4) for _ in range(2))
    envs.reset(seed=np.arange(3))
    expected = future(pickle.loads(pickle.dumps(envs)), 9)
    envs._opponent = failing
    with pytest.raises(RuntimeError):
        envs.reset()
    envs._opponent = "random"
    for seeds, error in [([1, 2], go9.GoError), ([1, 2, -1], go9.GoError), ("123", TypeError)]:
        with pytest.raises(error, match="seed"):
            envs.reset(seed=seeds)
    assert same(future(envs, 9), expected)
    assert same(envs.reset(seed=1), twin.reset(seed=1))


def test_attributes_of_the_slots():
    envs = make_vec(2, color=BLACK, opponent=passer)
    envs.reset()
    envs.step([0, 1])
    assert [game.moves for game in envs.get_attr("game")] == [(0, PASS), (1, PASS)]
    with pytest.raises(AttributeError, match="absent"):
        envs.get_attr("absent")
    with pytest.raises(go9.GoError, match="the vector's own step"):
        envs.call("step", 2)


def test_a_new_opponent_plays_from_the_next_step():
    generic = gymnasium.vector.SyncVectorEnv([lambda: make(color=BLACK)] * 2)
    for envs in make_vec(2, color=BLACK), generic:
        envs.reset()
        envs.set_attr("opponent", passer)
        envs.step([0, 1])
        assert [game.moves for game in envs.get_attr("game")] == [(0, PASS), (1, PASS)]
        with pytest.raises(go9.GoError, match="opponent must be"):
            envs.set_attr("opponent", "best")


def test_what_would_have_no_effect_raises():
    envs = make_vec(2)
    with pytest.raises(AttributeError, match="not 'color'"):
        envs.set_attr("color", WHITE)
    with pytest.raises(go9.GoError, match="all slots share one opponent"):
        envs.set_attr("opponent", [passer, whimsical])
    with pytest.raises(go9.GoError, match="2 values"):
        envs.set_attr("opponent", [passer])
    for env in envs, make(), go9.envs.pettingzoo_env():
        with pytest.raises(go9.GoError, match="no option 'start'"):
            env.reset(options={"start": go9.Board.handicap(2)})


def test_every_value_in_info_is_numeric():
    options = {"opponent": quitter, "max_moves": 8}
    for env in make(**options), make_vec(8, **options):
        env.reset(seed=1)
        infos = [step[-1] for step in future(env, 300)]
        assert {value.dtype.kind for info in infos for value in info.values()} == {"i", "f", "b"}
        assert {"margin", "illegal", "resigned"} <= {key for info in infos for key in info}


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_step_that_fails_while_games_restart_changes_nothing(mode):
    def moody(game):
        if next(patience) == 0:
            raise RuntimeError
        return whimsical(game)

    envs, twin = (make_vec(4, autoreset_mode=mode, max_moves=5, opponent=whimsical) for _ in "ab")
    envs.reset(seed=1)
    twin.reset(seed=1)
    envs.set_attr("opponent", moody)
    for seed in range(12):
        # It fails at each of the opponent's moves in turn, until none is left to fail at.
        for calls in itertools.count():
            patience = itertools.count(-calls)
            with contextlib.suppress(RuntimeError):
                steps = future(envs, 1, seed)
                break
            assert envs.get_attr("game") == twin.get_attr("game")
        assert same(steps, future(twin, 1, seed))


def test_a_network_gets_all_its_slots_in_one_call():
    rows = []

    def evaluate(observation, lead, legal):
        rows.append(len(lead))
        return by_stones(observation, lead, legal)

    opponent = go9.Search(evaluate=evaluate, simulations=0, batch_size=4)
    envs = make_vec(9, color=BLACK, opponent=opponent)
    envs.reset()
    envs.step(np.arange(9))
    assert rows == [9]


@pytest.mark.parametrize("build", [make, lambda **options: make_vec(1, **options)])
def test_an_opponent_may_resign_but_not_before_the_episode_begins(build):
    env = build(color=BLACK, opponent=lambda _: "resign")
    env.reset()
    [(_, reward, terminated, _, info)] = future(env, 1)[:1]
    assert (reward, terminated, info["resigned"], "margin" in info) == (1, True, True, False)
    with pytest.raises(go9.GoError, match="before the agent's first move"):
        build(color=WHITE, opponent=lambda _: "resign").reset()


def test_a_network_sees_each_slots_game_after_a_step_that_failed():
    seen = []

    def evaluate(observation, lead, legal):
        seen.append(observation.copy())
        if len(seen) == 2:
            raise RuntimeError
        return by_stones(observation, lead, legal)

    opponent = go9.Search(evaluate=evaluate, simulations=0, history=4)
    envs = make_vec(1, color=BLACK, opponent=opponent)
    envs.reset()
    envs.step([0])
    with pytest.raises(RuntimeError):
        envs.step([1])
    envs.step([2])
    game = envs.game(0)
    game.undo()
    assert np.array_equal(seen[-1][0], game.observe(history=4)[0])
