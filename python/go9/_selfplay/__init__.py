"""Self-play: numbered games between two players."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from go9 import _checks, _core
from go9._color import Color
from go9._data.columns import POLICY, Columns
from go9._data.games import Games
from go9._players import protocol
from go9._players.protocol import Player
from go9._players.search import Search
from go9._rules import MAX_MOVES, Rules
from go9._selfplay.matches import USUAL_LENGTH, Match
from go9._selfplay.starts import Start, starting_games
from go9._system import memory

_BYTES_PER_GAME = 48
_ADVICE = "play them in parts, with one seed and a rising `first`"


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
    numbers = _checks.game_numbers(first, games)
    protocol.check_pair(player, opponent)
    match = Match(
        players={Color.BLACK: player, Color.WHITE: player if opponent is None else opponent},
        starts=starting_games(start, rules),
        seed=_checks.seed(seed),
        threads=_checks.threads(threads),
        max_moves=_checks.max_moves(max_moves),
    )
    is_searched = any(type(one) is Search for one in match.players.values())
    a_move = 1 + 2 * POLICY * is_searched
    needed = len(numbers) * (_BYTES_PER_GAME + a_move * min(match.max_moves, USUAL_LENGTH))
    match = replace(match, threads=memory.affordable(match.threads, needed))
    what = f"{len(numbers):,} games"
    if any(map(callable, match.players.values())):
        # Not a claim, so that a MemoryError of the user's own comes through.
        memory.require(what, needed, _ADVICE)
        with closing(match.games(numbers)) as played:
            parts = [Columns.from_games(played, numbers.start)]
    else:
        with memory.claim(what, needed, _ADVICE):
            parts = list(_random_parts(match, numbers))
    return Games._of(parts, match.seed, player, opponent)


def _random_parts(match: Match, numbers: range) -> Iterator[Columns]:
    starts = [(game._position, game.rules) for game in match.starts]
    # From some starts every game runs to the cap, so one call plays only what would fit even then.
    # Growing, a buffer holds three times its contents.
    most_a_game = _BYTES_PER_GAME + 3 * match.max_moves
    while numbers:
        count = len(numbers)
        if count * most_a_game > memory.SMALL:
            count = min(count, max(memory.left(), memory.SMALL) // most_a_game)
            memory.require("the next games", count * most_a_game // 2, _ADVICE)
        for arrays in _core.selfplay(
            starts, match.seed, numbers.start, count, match.max_moves, match.threads
        ):
            part = Columns.from_core(match.starts, numbers.start, arrays)
            numbers = numbers[len(part) :]
            yield part
