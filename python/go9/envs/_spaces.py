"""What an agent sees and may do, in the frameworks' types."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from go9._rules import PASS

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]

ACTIONS = PASS + 1
# The lead that fills the last plane with ones.
FULL_LEAD = 81


def planes(history: int) -> int:
    return 2 * history + 4


def observation_space(history: int, *, channels_last: bool = False) -> spaces.Space[Any]:
    shape = (9, 9, planes(history)) if channels_last else (planes(history), 9, 9)
    return spaces.Box(-1.0, 1.0, shape, np.float32)


def action_space() -> spaces.Space[Any]:
    return spaces.Discrete(ACTIONS)


def final_mask() -> Mask:
    """The mask after the end. It allows a pass, since a softmax over no action at all is NaN."""
    mask = np.zeros(ACTIONS, np.int8)
    mask[PASS] = 1
    return mask


def encode(stones: NDArray[np.uint8], lead: float, *, channels_last: bool) -> Observation:
    """One game's planes, with its lead as a last one."""
    shape = (9, 9, len(stones) + 1) if channels_last else (len(stones) + 1, 9, 9)
    observation = np.empty(shape, np.float32)
    # Filling everything and overwriting most of it is quicker than filling one strided plane.
    observation.fill(lead / FULL_LEAD if abs(lead) < FULL_LEAD else 1 if lead > 0 else -1)
    (observation.transpose(2, 0, 1) if channels_last else observation)[:-1] = stones
    return observation


def encode_batch(stones: NDArray[np.uint8], leads: NDArray[np.float32]) -> Observation:
    """As `encode`, for many games, with channels first."""
    observations = np.empty((len(stones), stones.shape[1] + 1, 9, 9), np.float32)
    observations[:, :-1] = stones
    observations[:, -1] = np.clip(leads / FULL_LEAD, -1, 1)[:, None, None]
    return observations


def from_the_other_side(stones: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The core's planes, of one game or many, for the player who is not to move."""
    count = stones.shape[-3]
    turned = stones[..., [plane ^ (plane < count - 3) for plane in range(count)], :, :]
    turned[..., -2, :, :] ^= 1
    return turned
