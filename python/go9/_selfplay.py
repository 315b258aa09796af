"""Self-play: numbered games between two players."""

from collections.abc import Iterator

from go9 import _checks, _core, _players
from go9._color import Color
from go9._columns import Columns
from go9._games import Games
from go9._matches import Match
from go9._players import Player
from go9._rules import MAX_MOVES, Rules
from go9._starts import Start, starting_games

LAST_NUMBER = 2**63 - 1
_BYTES_A_RANDOM_GAME = 160


def selfplay(
    games: int,
    *,
    player: Player = "random",
    opponent: Player | None = None,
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
    first = _checks.integer("first", first, 0, LAST_NUMBER)
    games = _checks.integer("games", games, 0, LAST_NUMBER - first)
    _players.check("player", player)
    if opponent is not None:
        _players.check("opponent", opponent)
    match = Match(
        players={Color.BLACK: player, Color.WHITE: player if opponent is None else opponent},
        starts=starting_games(start, rules),
        seed=_checks.seed(seed),
        threads=_checks.threads(threads),
        max_moves=_checks.max_moves(max_moves),
    )
    advice = "play them in parts, with one seed and a rising `first`"
    _checks.memory(f"{games:,} games", games * _BYTES_A_RANDOM_GAME, advice)
    return Games._of(_parts(match, range(first, first + games)), match.seed, player, opponent)


def _parts(match: Match, numbers: range) -> Iterator[Columns]:
    if any(map(callable, match.players.values())):
        yield Columns.from_games(match.games(numbers), numbers.start)
        return
    starts, first = [(game._position, game.rules) for game in match.starts], numbers.start
    parts = _core.selfplay(starts, match.seed, first, len(numbers), match.max_moves, match.threads)
    for arrays in parts:
        part = Columns.from_core(match.starts, first, arrays)
        first += len(part)
        yield part
