"""What may stand for a player, and what it is called."""

import functools
from collections.abc import Callable
from typing import Any, Literal

from go9._errors import GoError
from go9._game import Game
from go9._rules import Move

Player = Literal["random"] | Callable[[Game], Move]


def check(name: str, player: object) -> None:
    expected = f"{name} must be 'random' or a callable that takes a Game and returns a move"
    if isinstance(player, str):
        if player != "random":
            raise GoError(f"{expected}, not {player[:24]!r}")
    elif not callable(player):
        raise TypeError(f"{expected}, not {type(player).__name__}")


def check_pair(player: object, opponent: object) -> None:
    check("player", player)
    if opponent is not None:
        check("opponent", opponent)


def name_of(function: Any) -> str:
    """As `module:name`, by which a data set records a user's player or network."""
    while isinstance(function, functools.partial):
        function = function.func
    named = function if hasattr(function, "__qualname__") else type(function)
    return f"{getattr(named, '__module__', None)}:{named.__qualname__}"
