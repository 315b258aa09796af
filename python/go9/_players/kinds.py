"""Each kind of player that a user may give. A new kind is a `Player`, and a case in `as_player`."""

from collections.abc import Callable, Sequence

from go9 import _core
from go9._errors import GoError
from go9._game import Game
from go9._players.protocol import Choice, Player, PlayerLike, Seat, name_of
from go9._players.search import Search
from go9._rules import Move


class Random(Player):
    is_thread_safe = True
    # The core plays this many games in one piece, which is then written without a copy.
    shard_size = 32_768

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def choose(self, seats: Sequence[Seat]) -> list[Choice]:
        for seat in seats:
            seat.state.setdefault("random", _core.RandomPlayer(self._seed, seat.number))
        return [Choice(seat.state["random"].choose(seat.game.board)) for seat in seats]

    def describe(self) -> str:
        return "random"


class Function(Player):
    def __init__(self, function: Callable[[Game], Move]) -> None:
        self._function = function

    def choose(self, seats: Sequence[Seat]) -> list[Choice]:
        # It gets a copy, so that it may try moves out.
        return [Choice(self._function(seat.game.copy())) for seat in seats]

    def describe(self) -> str:
        return name_of(self._function)


def as_player(player: PlayerLike, name: str = "player", seed: int = 0) -> Player:
    """Checks the argument called `name`. `seed` is for the random player."""
    expected = f"{name} must be 'random' or a callable that takes a Game and returns a move"
    match player:
        case "random":
            return Random(seed)
        case str():
            raise GoError(f"{expected}, not {player[:24]!r}")
        case Search():
            return player._as_player()
        case _ if callable(player):
            return Function(player)
    raise TypeError(f"{expected}, not {type(player).__name__}")


def as_players(player: PlayerLike, opponent: PlayerLike | None, seed: int = 0) -> list[Player]:
    """Black and White, or just one where `player` takes both colours."""
    if opponent is None or opponent is player or (isinstance(opponent, str) and opponent == player):
        return [as_player(player, "player", seed)]
    return [as_player(player, "player", seed), as_player(opponent, "opponent", seed)]
