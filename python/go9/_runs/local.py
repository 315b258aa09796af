"""Shards on this machine."""

from collections.abc import Generator, Iterable, Iterator
from itertools import groupby

from go9._data.games import Games
from go9._data.origin import is_random
from go9._data.totals import Totals
from go9._runs.folder import Folder
from go9._system.threads import in_order

# About 600 MB of random games, and as much again while the last ones are written.
_MAX_GAMES_AT_ONCE = 2**22


def play(folder: Folder, shards: Iterable[int], threads: int) -> Generator[Totals, None, None]:
    """Plays a few shards at a time, and writes them while it plays the next."""
    plan, size = folder.plan, folder.plan.shard_size
    is_quick = is_random(plan.setup.origin())
    # Each thread gets a shard to write, or else enough slow games to keep it busy.
    at_once = threads if is_quick else -(-2 * threads // size)
    at_once = min(at_once, max(_MAX_GAMES_AT_ONCE // size, 1))

    def played() -> Iterator[tuple[int, Games]]:
        for stretch in _stretches(shards, at_once):
            games = plan.play(stretch, threads)
            for place, shard in enumerate(stretch):
                yield shard, games[place * size : (place + 1) * size]
            del games

    def write(finished: tuple[int, Games]) -> Totals:
        shard, games = finished
        with folder.adding(shard) as file:
            plan.write(file, games)
        return Totals.of(games)

    # Slow games are on the disk before the next begin, so that a player's error loses none.
    return in_order(write, played(), threads, ahead=at_once + 1 if is_quick else 1)


def _stretches(shards: Iterable[int], most: int) -> Iterator[range]:
    """Rising numbers, as ranges of up to `most`."""
    for _, pairs in groupby(enumerate(shards), lambda pair: (pair[1] - pair[0], pair[0] // most)):
        stretch = [shard for _, shard in pairs]
        yield range(stretch[0], stretch[-1] + 1)
