"""What a data set records of the run that made it."""

from collections.abc import Sequence
from typing import Any

from go9._errors import GoError
from go9._players.protocol import Player

# Raise this with any change that gives other games for a seed: to the random player, to a search,
# or to the judge. A run is resumed only by a release of the same stream.
STREAM = 1
_MAX_NESTING = 8

# The seed, stream, player and opponent, as JSON holds them.
Origin = dict[str, Any]


def origin(seed: int, players: Sequence[Player]) -> Origin:
    """The opponent is `None` where one player takes both colours."""
    player, opponent, *_ = *(one.describe() for one in players), None
    return {"seed": seed, "stream": STREAM, "player": player, "opponent": opponent}


def checked(stored: object) -> Origin:
    """An origin from a file or a pickle. A later release may have added fields to it."""
    if not (
        isinstance(stored, dict)
        and type(stored.get("seed")) is int
        and 0 <= stored["seed"] < 2**64
        and "format" not in stored
        and is_plain(stored)
    ):
        raise GoError("its metadata is damaged")
    return stored


def is_plain(value: object, depth: int = _MAX_NESTING) -> bool:
    """Whether JSON can hold it, without deep recursion."""
    if isinstance(value, dict):
        return all(isinstance(key, str) for key in value) and is_plain([*value.values()], depth)
    if isinstance(value, list):
        return depth > 0 and all(is_plain(item, depth - 1) for item in value)
    return isinstance(value, str | float | None) or (isinstance(value, int) and abs(value) < 2**64)
