"""Making the Gymnasium environments, opponents for them, and playing on."""

import random

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import data_equivalence

import go9.envs  # noqa: F401 - it registers the environments
from go9 import PASS


def make(**options):
    return gymnasium.make("go9/Go9-v0", **options)


def make_vec(size, **options):
    return gymnasium.make_vec("go9/Go9-v0", size, **options)


def same(first, second):
    return data_equivalence(first, second, exact=True)


def passer(game):
    return PASS


def scripted(moves):
    """Plays its part of this game."""
    return lambda game: moves.split()[len(game.moves)]


def whimsical(game):
    """Depends only on the position, and often passes."""
    dice = random.Random(game.key)
    return PASS if dice.random() < 0.3 else dice.choice(game.legal_moves())


def future(env, steps, seed=0):
    """Plays on with sampled actions, a few of them illegal."""
    dice, seen = np.random.default_rng(seed), []
    for _ in range(steps):
        masks = env.action_masks()
        weights = dice.random(masks.shape) * (masks | (dice.random(masks.shape) < 0.3))
        seen.append(step := env.step(weights.argmax(axis=-1)))
        if step[2] is True:
            seen.append(env.reset())
    return seen
