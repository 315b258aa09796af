"""What a data set records of the run that made it."""

import functools
from typing import Any

# Raise this with any change that gives other games for a seed: to the random player, to a search,
# or to the judge. A run is resumed only by a release of the same stream.
STREAM = 1

# The seed, stream, player and opponent, as JSON holds them.
Origin = dict[str, Any]


def origin(seed: int, player: object = None, opponent: object = None) -> Origin:
    """The opponent is `None` where the player takes both colours."""
    plays_itself = opponent is player or (isinstance(opponent, str) and opponent == player)
    return {
        "seed": seed,
        "stream": STREAM,
        "player": _describe(player),
        "opponent": None if plays_itself else _describe(opponent),
    }


def _describe(player: object) -> object:
    from go9._search import Search

    if player is None or isinstance(player, str):
        return player
    if type(player) is Search:
        return player._describe()
    named: Any = player
    while isinstance(named, functools.partial):
        named = named.func
    named = named if hasattr(named, "__qualname__") else type(named)
    return f"{getattr(named, '__module__', None)}:{named.__qualname__}"
