"""What a data set records of the run that made it."""

from collections.abc import Sequence
from typing import Any

from go9._players.protocol import Player

# Raise a number with any change that gives other games or verdicts for a seed. `stream` is the
# random player's. In a file, a missing number is 1.
VERSIONS = {"stream": 1, "search": 2, "judge": 2}
_NO_EFFECT_ON_RANDOM_MOVES = ("search", "judge")

# The seed, the versions, the player and the opponent, as JSON holds them.
Origin = dict[str, Any]


def origin(seed: int, players: Sequence[Player]) -> Origin:
    """The opponent is `None` where one player takes both colours."""
    player, opponent, *_ = *(one.describe() for one in players), None
    return {"seed": seed, **VERSIONS, "player": player, "opponent": opponent}


def is_random(origin: Origin) -> bool:
    return origin.get("player") == "random" and origin.get("opponent") is None


def comparable(stored: Origin, other: Origin) -> Origin:
    """`stored`, in a form that equals `other` if the two give the same moves."""
    ignored = _NO_EFFECT_ON_RANDOM_MOVES if is_random(stored) else ()
    return dict.fromkeys(VERSIONS, 1) | stored | {name: other.get(name, 1) for name in ignored}


def shared(origins: Sequence[Origin | None]) -> Origin | None:
    """The origin of files from one run. A version in which they differ is `None`."""
    filled = [dict.fromkeys(VERSIONS, 1) | one for one in origins if one]
    if not filled or [comparable(one, filled[0]) for one in filled] != [filled[0]] * len(origins):
        return None
    mixed = [name for name in VERSIONS if any(one[name] != filled[0][name] for one in filled)]
    return filled[0] | dict.fromkeys(mixed)
