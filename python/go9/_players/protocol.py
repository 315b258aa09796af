"""What a player is. Self-play, GTP, the terminal and the environments know only this."""

import functools
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from go9 import _core
from go9._color import Color
from go9._game import Game
from go9._rules import PASS, Move

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# What users give as a player. `kinds.as_player` makes a `Player` of it.
PlayerLike = Literal["random"] | Callable[[Game], Move]

# What a game is to a player. A search has its savings only in self-play, and all its threads only
# as the opponent of a person or a learner.
Role = Literal["selfplay", "match", "opponent"]


class Choice(NamedTuple):
    move: Move
    # A target for training, where a full search chose the move.
    policy: "NDArray[np.float32] | None" = None
    # It resigns, and `move` is not to be played.
    resigns: bool = False
    # The search's value for the mover, from -1 to 1.
    value: float | None = None

    @staticmethod
    def of(answer: Move) -> "Choice":
        """A user's answer: a move, or `"resign"`."""
        resigns = isinstance(answer, str) and answer.lower() == "resign"
        return Choice(PASS if resigns else answer, resigns=resigns)


class Schedule(NamedTuple):
    """The checked settings of some numbered games, apart from their players."""

    starts: list[Game]
    seed: int
    threads: int
    max_moves: int
    role: Role = "selfplay"

    def start_of(self, number: int) -> Game:
        return self.starts[number % len(self.starts)]

    def seed_of(self, number: int, color: Color) -> int:
        key = f"{self.seed} {number} {color.name}".encode()
        return int.from_bytes(hashlib.blake2b(key, digest_size=8).digest())


class Player(ABC):
    # How many games it likes to be asked about at once.
    batch_size = 1
    # Whether several threads may ask it, each about its own games.
    is_thread_safe = False
    has_policies = False
    # How many of its games suit one file of a long run.
    shard_size = 256

    def in_game(self, seed: int, number: int = 0, role: Role = "opponent") -> Self:
        """This player for one game, with what it keeps from move to move."""
        return self

    @abstractmethod
    def choose(self, game: Game, seconds: float | None = None, concedes: bool = False) -> Choice:
        """Its move in an unfinished game, which stays as it is.

        A search takes no more than the `seconds`, and gives up a hopeless game if it `concedes`.
        """

    def choose_each(self, players: Sequence[Self], games: Sequence[Game]) -> list[Choice]:
        """The moves of this player in several games, where it is each of the `players`."""
        return [player.choose(game) for player, game in zip(players, games, strict=True)]

    def choose_in(self, batch: _core.Batch, slots: Any, seeds: Any) -> Any:
        """The array of moves that `choose` would give in these slots, if the core can find it."""
        return None

    def play_itself(self, schedule: Schedule, numbers: range) -> Iterator[dict[str, Any]] | None:
        """The games that `choose` would give, as the core's columns, if the core can play them."""
        return None

    @abstractmethod
    def describe(self) -> object:
        """What decides its games, as JSON can hold it. A data set records this."""


def name_of(function: Any) -> str:
    """As `module:name`, by which a data set records a user's player or network."""
    while isinstance(function, functools.partial):
        function = function.func
    named = function if hasattr(function, "__qualname__") else type(function)
    return f"{getattr(named, '__module__', None)}:{named.__qualname__}"
