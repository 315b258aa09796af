"""Each kind of player that a user may give. A new kind is a `Player`, and a case in `as_player`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from go9 import _core
from go9._errors import GoError
from go9._game import Game
from go9._players.protocol import Choice, Player, PlayerLike, Run, Seat, name_of
from go9._players.search import Search
from go9._rules import Move
from go9._system import memory

BYTES_PER_GAME = 48
PLAY_IN_PARTS = "play them in parts, with one seed and a rising `first`"


class Random(Player):
    is_thread_safe = True
    # The core plays this many games in one piece, which is then written without a copy.
    shard_size = 32_768

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def choose(self, seats: Sequence[Seat]) -> list[Choice]:
        for seat in seats:
            if not seat.state:
                seat.state["random"] = _core.RandomPlayer(self._seed, seat.number)
        return [Choice(seat.state["random"].choose(seat.game._history)) for seat in seats]

    def play_itself(self, run: Run, numbers: range) -> Iterator[dict[str, Any]]:
        # From some starts every game runs to the cap, so a call plays only what would fit even
        # then. Growing, a buffer holds three times its contents.
        worst_case = BYTES_PER_GAME + 3 * run.max_moves
        while count := len(numbers):
            if count * worst_case > memory.SMALL:
                count = min(count, max(memory.left(), memory.SMALL) // worst_case)
                memory.require("the next games", count * worst_case // 2, PLAY_IN_PARTS)
            yield from _core.selfplay(
                run.starts, run.seed, numbers[0], count, run.max_moves, run.threads
            )
            numbers = numbers[count:]

    def describe(self) -> str:
        return "random"


class Function(Player):
    def __init__(self, function: Callable[[Game], Move]) -> None:
        self._function = function

    def choose(self, seats: Sequence[Seat]) -> list[Choice]:
        # It gets a copy, so that it may try moves out.
        return [Choice.of(self._function(seat.game.copy())) for seat in seats]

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
