"""Each kind of player that a user may give. A new kind is a `Player`, and a case in `as_player`."""

from collections.abc import Callable, Iterator
from typing import Any, Self

from go9 import _core
from go9._errors import GoError
from go9._game import Game
from go9._players.protocol import Choice, Player, PlayerLike, Role, Schedule, name_of
from go9._players.search import Search
from go9._players.searching import Searching, Subclassed
from go9._rules import Move
from go9._system import memory

BYTES_PER_GAME = 48
PLAY_IN_PARTS = "play them in parts, with one seed and a rising `first`"


class Random(Player):
    is_thread_safe = True
    # The core plays this many games in one piece, which is then written without a copy.
    shard_size = 32_768

    def __init__(self, seed: int, number: int = 0) -> None:
        self._seed, self._core = seed, _core.RandomPlayer(seed, number)

    def in_game(self, seed: int, number: int = 0, role: Role = "opponent") -> Self:
        return type(self)(self._seed, number)

    def choose(self, game: Game, seconds: float | None = None, concedes: bool = False) -> Choice:
        return Choice(self._core.choose(game._history))

    def play_itself(self, schedule: Schedule, numbers: range) -> Iterator[dict[str, Any]]:
        # From some starts every game runs to the cap, so a call plays only what would fit even
        # then. Growing, a buffer holds three times its contents.
        worst_case = BYTES_PER_GAME + 3 * schedule.max_moves
        while count := len(numbers):
            if count * worst_case > memory.SMALL:
                count = min(count, max(memory.left(), memory.SMALL) // worst_case)
                memory.require("the next games", count * worst_case // 2, PLAY_IN_PARTS)
            yield from _core.selfplay(
                schedule.starts,
                schedule.seed,
                numbers[0],
                count,
                schedule.max_moves,
                schedule.threads,
            )
            numbers = numbers[count:]

    def describe(self) -> str:
        return "random"


class Function(Player):
    def __init__(self, function: Callable[[Game], Move]) -> None:
        self._function = function

    def choose(self, game: Game, seconds: float | None = None, concedes: bool = False) -> Choice:
        # It gets a copy, so that it may try moves out.
        return Choice.of(self._function(game.copy()))

    def describe(self) -> str:
        return name_of(self._function)


def as_player(player: PlayerLike, name: str = "player", seed: int = 0) -> Player:
    """Checks the argument called `name`. `seed` is for the random player."""
    expected = f"{name} must be 'random', a go9.Search, or a callable that gives a Game's move"
    match player:
        case "random":
            return Random(seed)
        case str():
            raise GoError(f"{expected}, not {player[:24]!r}")
        case Search():
            picking = ["__call__", "choose"] + ["analyze"] * (not player._options.has_callable)
            return Subclassed(player) if player._overrides(*picking) else Searching(player)
        case _ if callable(player):
            return Function(player)
    raise TypeError(f"{expected}, not {type(player).__name__}")


def as_players(player: PlayerLike, opponent: PlayerLike | None, seed: int = 0) -> list[Player]:
    """Black and White, or just one where `player` takes both colours."""
    if opponent is None or opponent is player or (isinstance(opponent, str) and opponent == player):
        return [as_player(player, "player", seed)]
    return [as_player(player, "player", seed), as_player(opponent, "opponent", seed)]


def record_name(player: Any) -> str:
    """As `PB` and `PW` hold it."""
    if isinstance(name := getattr(player, "name", player), str) and name:
        return name
    return repr(player).strip("<>") if isinstance(player, Search) else name_of(player)
