"""Self-play: numbered games between two players."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from go9 import _checks
from go9._data.columns import Columns
from go9._data.games import Games
from go9._data.origin import Origin, origin
from go9._data.targets import BYTES_PER_MOVE
from go9._game import Game
from go9._players.kinds import BYTES_PER_GAME, PLAY_IN_PARTS, as_players
from go9._players.protocol import Player, PlayerLike, Run
from go9._rules import MAX_MOVES, Rules
from go9._selfplay.matches import play
from go9._selfplay.starts import Start, starting_games
from go9._system import memory

_USUAL_LENGTH = 112


def selfplay(
    games: int,
    *,
    player: PlayerLike = "random",
    opponent: PlayerLike | None = None,
    start: Start = None,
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
    """
    starts = starting_games(start, rules)
    setup = Setup(player, opponent, starts, _checks.seed(seed), _checks.max_moves(max_moves))
    return setup.play(_checks.game_numbers(first, games), _checks.threads(threads))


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

    def play(self, numbers: range, threads: int) -> Games:
        run, players = Run(self.starts, self.seed, threads, self.max_moves), self.players()
        per_move = 1 + BYTES_PER_MOVE * any(one.has_policies for one in players)
        needed = len(numbers) * (BYTES_PER_GAME + per_move * min(run.max_moves, _USUAL_LENGTH))
        memory.require(f"{len(numbers):,} games", needed, PLAY_IN_PARTS)
        return Games._from(_parts(run, players, numbers), origin(run.seed, players))


def _parts(run: Run, players: list[Player], numbers: range) -> Iterator[Columns]:
    if len(players) == 1 and (parts := players[0].play_itself(run, numbers)):
        for columns in parts:
            yield (part := Columns.from_core(run.starts, numbers.start, columns))
            numbers = numbers[len(part) :]
    else:
        with closing(play(run, players, numbers)) as played:
            yield Columns.from_games(played, numbers.start)
