"""Self-play: numbered games between two players."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from go9 import _checks
from go9._data.columns import Columns
from go9._data.games import Games
from go9._data.origin import Origin, is_random, origin
from go9._data.targets import BYTES_PER_MOVE
from go9._game import Game
from go9._players.kinds import BYTES_PER_GAME, PLAY_IN_PARTS, Random, as_players
from go9._players.protocol import Player, PlayerLike, Schedule
from go9._rules import MAX_MOVES, Rules
from go9._selfplay.starts import StartLike, starting_games, with_names
from go9._selfplay.tables import play
from go9._system import memory

_USUAL_LENGTH = 112
_GAMES_PER_PART, _GAMES_PER_THREAD = 1024, 2 * Random.shard_size


def selfplay(
    games: int,
    *,
    player: PlayerLike = "random",
    opponent: PlayerLike | None = None,
    start: StartLike = None,
    rules: Rules | None = None,
    seed: int | None = None,
    first: int = 0,
    threads: int | None = None,
    max_moves: int = MAX_MOVES,
) -> Games:
    """Plays and counts `games` games, numbered from `first`.

    `player` takes Black and `opponent` White; without an opponent, `player` takes both. `start` is
    a `Game` or a `Board`, or a sequence of them that the games take in turn. `rules=None` means the
    start's, or else the defaults. A game stops after `max_moves` new moves. Game `i` depends only
    on the seed, on `i` and on the settings.

    The games inherit their start's prisoners, ko, pending pass and earlier positions. A second pass
    at the move cap still finishes a game. A search's name, or else its budget, is `PB` or `PW`.

    >>> games = go9.selfplay(3, start=go9.Game.from_sgf("(;SZ[9];B[ee])"), max_moves=10)
    >>> games.lengths.tolist(), len(games[0].moves), games.truncated.tolist()
    ([10, 10, 10], 11, [True, True, True])
    """
    starts = starting_games(start, rules)
    setup = Setup(player, opponent, starts, _checks.seed(seed), _checks.max_moves(max_moves))
    return setup.play(_checks.game_numbers(first, games), _checks.threads(threads))


def selfplay_iter(
    games: int,
    *,
    player: PlayerLike = "random",
    opponent: PlayerLike | None = None,
    start: StartLike = None,
    rules: Rules | None = None,
    seed: int | None = None,
    first: int = 0,
    threads: int | None = None,
    max_moves: int = MAX_MOVES,
) -> Iterator[Games]:
    """The games of `selfplay`, in their order, a few at a time as they finish.

    A callable network is not called between two yields, so it can be trained there. The games under
    way then go on with the new weights.

    >>> sum(len(some) for some in go9.selfplay_iter(100))
    100
    """
    starts = starting_games(start, rules)
    setup = Setup(player, opponent, starts, _checks.seed(seed), _checks.max_moves(max_moves))
    parts = setup.stream(_checks.game_numbers(first, games), _checks.threads(threads))
    source = setup.origin()
    return (Games._from([part], source) for part in parts)


class Setup(NamedTuple):
    """All that decides a numbered game. Nothing here depends on the threads or the machine."""

    player: PlayerLike
    opponent: PlayerLike | None
    starts: list[Game]
    seed: int
    max_moves: int

    def players(self) -> list[Player]:
        return as_players(self.player, self.opponent, self.seed)

    def origin(self) -> Origin:
        return origin(self.seed, self.players())

    def require_memory(self, games: int) -> None:
        per_move = 1 + BYTES_PER_MOVE * any(one.has_policies for one in self.players())
        needed = games * (BYTES_PER_GAME + per_move * min(self.max_moves, _USUAL_LENGTH))
        memory.require(f"{games:,} games", needed, PLAY_IN_PARTS)

    def play(self, numbers: range, threads: int) -> Games:
        self.require_memory(len(numbers))
        return Games._from(self.packed(self._parts(numbers, threads)), self.origin())

    def packed(self, parts: Iterator[Columns]) -> Iterator[Columns]:
        """Slow games come a few at a time, and are better held in larger parts."""
        is_quick = is_random(self.origin())
        return parts if is_quick else map(Columns.join, in_groups(parts, _GAMES_PER_PART))

    def stream(self, numbers: range, threads: int) -> Iterator[Columns]:
        """The games in their order, as they finish, in constant memory."""
        # The random player plays all that it is asked for in one go.
        size = threads * _GAMES_PER_THREAD if is_random(self.origin()) else _checks.MAX_GAME_NUMBER
        for done in range(0, len(numbers), size):
            yield from self._parts(numbers[done : done + size], threads)

    def _parts(self, numbers: range, threads: int) -> Iterator[Columns]:
        starts = with_names(self.starts, self.player, self.opponent)
        schedule = Schedule(starts, self.seed, threads, self.max_moves)
        players = self.players()
        if len(players) == 1 and (parts := players[0].play_itself(schedule, numbers)):
            for columns in parts:
                yield (part := Columns.from_core(starts, numbers.start, columns))
                numbers = numbers[len(part) :]
            return
        with closing(play(schedule, players, numbers)) as played:
            for one, number in zip(played, numbers, strict=True):
                yield Columns.from_games([one], number)


def in_groups(parts: Iterable[Columns], size: int) -> Iterator[list[Columns]]:
    """Their games in groups of `size`, each as soon as it is whole. The last may be smaller."""
    group, room = [], size
    for part in parts:
        rows = range(len(part))
        while taken := rows[:room]:
            group.append(part.take(taken))
            rows, room = rows[room:], room - len(taken)
            if room == 0:
                yield group
                group, room = [], size
    if group:
        yield group
