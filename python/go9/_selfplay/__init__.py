"""Self-play: numbered games between two players."""

from collections.abc import Iterator
from contextlib import closing

from go9 import _checks, _core
from go9._data.columns import POLICY, Columns
from go9._data.games import Games
from go9._data.origin import origin
from go9._players.kinds import Random, as_players
from go9._players.protocol import PlayerLike
from go9._rules import MAX_MOVES, Rules
from go9._selfplay.matches import USUAL_LENGTH, Match
from go9._selfplay.starts import Start, starting_games
from go9._system import memory

_BYTES_PER_GAME = 48
_ADVICE = "play them in parts, with one seed and a rising `first`"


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
    numbers = _checks.game_numbers(first, games)
    seed = _checks.seed(seed)
    match = Match(
        players=as_players(player, opponent, seed),
        starts=starting_games(start, rules),
        seed=seed,
        threads=_checks.threads(threads),
        max_moves=_checks.max_moves(max_moves),
    )
    per_move = 1 + 2 * POLICY * any(one.has_policies for one in match.players)
    needed = len(numbers) * (_BYTES_PER_GAME + per_move * min(match.max_moves, USUAL_LENGTH))
    memory.require(f"{len(numbers):,} games", needed, _ADVICE)
    if isinstance(match.players[0], Random) and len(match.players) == 1:
        parts = list(_random_parts(match, numbers))
    else:
        with closing(match.games(numbers)) as played:
            parts = [Columns.from_games(played, numbers.start)]
    return Games._from(parts, origin(seed, match.players))


def _random_parts(match: Match, numbers: range) -> Iterator[Columns]:
    # From some starts every game runs to the cap, so one call plays only what would fit even then.
    # Growing, a buffer holds three times its contents.
    worst_case = _BYTES_PER_GAME + 3 * match.max_moves
    while numbers:
        count = len(numbers)
        if count * worst_case > memory.SMALL:
            count = min(count, max(memory.left(), memory.SMALL) // worst_case)
            memory.require("the next games", count * worst_case // 2, _ADVICE)
        for arrays in _core.selfplay(
            match.starts, match.seed, numbers.start, count, match.max_moves, match.threads
        ):
            part = Columns.from_core(match.starts, numbers.start, arrays)
            numbers = numbers[len(part) :]
            yield part
