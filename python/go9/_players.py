"""What may stand for a player, and how it is asked for a move."""

from collections.abc import Callable
from typing import Literal

from go9._errors import GoError
from go9._game import Game
from go9._scoring import Move

Player = Literal["random"] | Callable[[Game], Move]


def check(name: str, player: object) -> None:
    expected = f"{name} must be 'random' or a callable that takes a Game and returns a move"
    if isinstance(player, str):
        if player != "random":
            raise GoError(f"{expected}, not {player[:24]!r}")
    elif not callable(player):
        raise TypeError(f"{expected}, not {type(player).__name__}")
