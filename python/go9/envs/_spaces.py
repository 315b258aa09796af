"""What an agent sees and may do, in the frameworks' types."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from go9._rules import PASS

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]

ACTIONS = PASS + 1


def planes(history: int) -> int:
    return 2 * history + 4


def observation_space(history: int, *, channels_last: bool = False) -> spaces.Space[Any]:
    shape = (9, 9, planes(history)) if channels_last else (planes(history), 9, 9)
    return spaces.Box(-1.0, 1.0, shape, np.float32)


def action_space() -> spaces.Space[Any]:
    return spaces.Discrete(ACTIONS)
