"""Environments out of pickles. The state is all the attributes, since wrappers add their own."""

from collections.abc import Callable
from types import UnionType
from typing import Any, TypeVar

import numpy as np
from gymnasium import Space
from gymnasium.envs.registration import EnvSpec

from go9._color import Color
from go9._system import pickles

Env = TypeVar("Env")

# What both Gymnasium environments have.
OF_GYMNASIUM: dict[str, type | UnionType] = {
    "observation_space": Space,
    "action_space": Space,
    "metadata": dict,
    "spec": EnvSpec | None,
    "_np_random": np.random.Generator | None,
    "_np_random_seed": int | None,
    "_fixed_color": Color | None,
}


def restore(
    env: Env, state: Any, kinds: dict[str, type | UnionType], check: Callable[[Env], None]
) -> None:
    """Gives `env` the attributes in `state`, if they are of these kinds and pass `check`."""
    with pickles.blaming("environment"):
        pickles.expect(isinstance(state, dict) and all(type(key) is str for key in state), "state")
        draft = object.__new__(type(env))
        vars(draft).update(state)
        for name, kind in kinds.items():
            pickles.expect(isinstance(getattr(draft, name), kind), name.strip("_"))
        check(draft)
    vars(env).update(state)


def is_array(array: Any, kind: type, shape: tuple[int, ...], values: list[int]) -> bool:
    return bool(array.dtype == kind and array.shape == shape and np.isin(array, values).all())
