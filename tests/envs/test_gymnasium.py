"""What both Gymnasium environments do: that of one game, and the vector."""

import copy
import pickle

import numpy as np
import pytest
from helpers import BLACK, KO, WHITE, points

import go9
from go9 import PASS, Rules

pytest.importorskip("pettingzoo")

from envs.playing import future, make, make_vec, same, scripted, whimsical
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import go9.envs

pytestmark = pytest.mark.slow
COPIES = [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]


class Fragile:
    """Plays as `whimsical`, but on one call does what `fault` does."""

    def __init__(self):
        self.calls_left, self.fault = -1, None

    def __call__(self, game):
        self.calls_left -= 1
        return self.fault(game) if self.calls_left == 0 else whimsical(game)


def interrupt(game):
    raise KeyboardInterrupt


FAULTS = [
    (interrupt, KeyboardInterrupt),
    (lambda game: 1 / 0, ZeroDivisionError),
    (lambda game: None, TypeError),
    (lambda game: 82, go9.GoError),
]


@pytest.mark.parametrize("options", [{}, {"color": WHITE, "history": 8, "opponent": whimsical}])
def test_check_env_passes(options):
    check_env(make(**options))


@pytest.mark.parametrize("color", [BLACK, WHITE])
def test_it_follows_a_game_of_sampled_actions(color):
    env = make(color=color, history=2)
    env.action_space.seed(1)
    (observation, info), reward, terminated = env.reset(seed=1), 0, False
    assert len(env.game.moves) == (color is WHITE)
    while not terminated:
        planes, lead, legal = env.game.observe(history=2)
        assert (env.game.to_play, info["color"], reward) == (color, color, 0)
        assert observation in env.observation_space
        assert np.array_equal(observation[:-1], planes)
        assert (observation[-1] == np.float32(lead / 81)).all()
        assert np.array_equal(info["action_mask"], legal)
        assert same(env.action_masks(), info["action_mask"])
        action = env.action_space.sample(info["action_mask"])
        observation, reward, terminated, truncated, info = env.step(action)
        assert truncated is False
    assert (reward, info["margin"]) == (env.game.winner * color, env.game.score().margin)


@pytest.mark.parametrize(
    ("color", "moves", "options", "reward", "ending"),
    [
        (BLACK, "E5 pass pass", {}, 1, {"margin": 73.5}),
        (WHITE, "E5 pass pass", {}, -1, {"margin": 73.5}),
        (BLACK, "pass pass", {}, -1, {"margin": -6.5}),
        (WHITE, "pass pass", {}, 1, {"margin": -6.5}),
        (BLACK, "pass pass", {"rules": Rules(komi=0)}, 0, {"margin": 0}),
        (BLACK, "E5", {"max_moves": 1}, 1, {"margin": 73.5}),
        (BLACK, "C3 G7", {"max_moves": 2}, -1, {"margin": -6.5}),
        (WHITE, "C3 G7", {"max_moves": 2}, 1, {"margin": -6.5}),
        (BLACK, "E5 C3 C3", {}, -1, {"illegal": 1}),
        (WHITE, "A2 pass B1 A1", {}, -1, {"illegal": 2}),
        (WHITE, f"{KO} E5", {}, -1, {"illegal": 3}),
    ],
)
def test_each_way_to_end(color, moves, options, reward, ending):
    options = {"color": color, "opponent": scripted(moves), **options}
    env, envs = make(**options), make_vec(1, **options)
    env.reset()
    envs.reset()
    for move in moves.split()[color is WHITE :: 2]:
        step, steps = env.step(move), envs.step([move])
    rows = [array[0] for array in steps[:4]]
    rows.append({key: values[0] for key, values in steps[4].items() if key[0] != "_"})
    for observation, *numbers, info in (step, rows):
        assert numbers == [reward, True, False]
        assert np.flatnonzero(info.pop("action_mask")).tolist() == [PASS]
        assert info == {"color": color, **ending}
        # Whoever moved last, the final position is seen from the agent's side.
        assert np.array_equal(observation[0], env.game.board.to_numpy() == color)
        assert (observation[-3] == (color is BLACK)).all()
        assert np.sign(observation[-1, 0, 0]) == -color * np.sign(env.game.rules.komi)
    with pytest.raises(go9.GameOverError, match="call reset"):
        env.step(PASS)


@pytest.mark.parametrize("build", [make, lambda: make_vec(3)])
def test_the_seed_decides_the_colours_and_the_random_opponent(build):
    def run(env, seed):
        return [env.reset(seed=seed), *future(env, 40)]

    env = build()
    first = run(env, 1)
    assert same(run(env, np.int64(1)), first)
    assert same(run(build(), 1), first)
    assert not same(run(env, 2), first)
    colors = [env.reset()[1]["color"] for _ in range(200)]
    assert set(np.ravel(colors)) == {BLACK, WHITE}
    assert abs(np.mean(colors)) < 0.25


def test_the_random_opponent_opens_anywhere():
    env, envs = make(color=WHITE), make_vec(1000, color=WHITE)
    env.reset(seed=1)
    for observations in ([env.reset()[0] for _ in range(1000)], envs.reset(seed=1)[0]):
        assert np.array(observations)[:, 1].any(axis=0).all()


def test_the_opponent_and_the_caller_get_copies_of_the_game():
    def vandal(game):
        game.resign()
        return "C3"

    env, envs = make(color=BLACK, opponent=vandal), make_vec(1, color=BLACK, opponent=vandal)
    env.reset()
    envs.reset()
    env.game.play("A1")
    assert not env.step("E5")[2]
    assert not envs.step(["E5"])[2]
    assert set(env.game.moves) == set(envs.game(0).moves) == points("E5 C3")


@pytest.mark.parametrize(
    ("action", "error"),
    [
        (82, go9.GoError),
        (-1, go9.GoError),
        ("Z9", go9.NotationError),
        (None, TypeError),
        (1.0, TypeError),
        (True, TypeError),
        (np.array([1, 2]), TypeError),
    ],
)
def test_what_is_no_move_raises_and_changes_nothing(action, error):
    for env, actions, message in [(make(), action, "."), (make_vec(2), [PASS, action], "slot 1: ")]:
        env.reset(seed=1)
        twin = copy.deepcopy(env)
        with pytest.raises(error, match=message):
            env.step(actions)
        assert same(future(env, 3), future(twin, 3))


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        (np.array([0, -1]), go9.GoError, "slot 1: -1 is not a move"),
        (np.array([82, 0]), go9.GoError, "slot 0: 82 is not a move"),
        (np.zeros(2), TypeError, "slot 0: .* not float"),
        (np.zeros(3, int), go9.GoError, "2 integers"),
        (0, TypeError, "2 integers"),
    ],
)
def test_a_bad_array_of_actions_is_refused(actions, error, message):
    envs = make_vec(2, color=BLACK)
    envs.reset()
    with pytest.raises(error, match=message):
        envs.step(actions)
    assert envs.game(0).moves == envs.game(1).moves == ()


@pytest.mark.parametrize("build", [make, lambda: make_vec(1)])
def test_it_needs_a_reset_with_a_good_seed_first(build):
    env = build()
    with pytest.raises(go9.GoError, match="seed"):
        env.reset(seed=-1)
    for call in (lambda: env.step([0]), env.action_masks):
        with pytest.raises(ResetNeeded, match="call reset"):
            call()


@pytest.mark.parametrize(("fault", "error"), FAULTS)
@pytest.mark.parametrize("mode", [None, "NextStep", "SameStep"])
def test_a_failing_opponent_changes_nothing(fault, error, mode):
    def run(failing_call):
        opponent = Fragile()
        opponent.calls_left, opponent.fault = failing_call, fault
        options = {"opponent": opponent, "max_moves": 4, "rules": Rules(remove_dead=False)}
        env = make_vec(3, autoreset_mode=mode, **options) if mode else make(**options)
        seen, failures = [], []

        def retrying(call):
            try:
                seen.append(call())
            except error:
                failures.append(error)
                seen.append(call())

        retrying(lambda: env.reset(seed=3))
        for _ in range(20):
            retrying(lambda: env.step(env.action_masks().argmax(axis=-1)))
            if seen[-1][2] is True:
                retrying(env.reset)
        return seen, len(failures)

    expected, _ = run(-1)
    for failing_call in range(1, 13):
        assert same(run(failing_call), (expected, 1))


def test_an_illegal_move_of_the_opponent_raises_with_a_note():
    options = {"color": BLACK, "opponent": lambda game: "E5"}
    cases = [(make(**options), "E5", ""), (make_vec(2, **options), ["A1", "E5"], " in slot 1")]
    for env, action, where in cases:
        env.reset()
        with pytest.raises(go9.IllegalMoveError, match="E5 is occupied") as caught:
            env.step(action)
        assert caught.value.__notes__ == [f"The opponent chose this as move 2{where}"]


@pytest.mark.parametrize("clone", COPIES)
@pytest.mark.parametrize("opponent", ["random", whimsical])
@pytest.mark.parametrize("mode", [None, "NextStep", "SameStep"])
def test_a_copy_goes_on_as_the_original_does(clone, opponent, mode):
    options = {"opponent": opponent, "history": 3, "max_moves": 12}
    env = make_vec(4, autoreset_mode=mode, **options) if mode else make(**options)
    env.reset(seed=1)
    for steps in (3, 3):
        future(env, steps)
        twin = clone(env)
        assert same(future(twin, 12), future(env, 12))
