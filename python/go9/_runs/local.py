"""Shards on this machine."""

from collections.abc import Generator, Iterable, Iterator
from itertools import groupby

from go9._data.games import Games
from go9._data.origin import is_random
from go9._data.totals import Totals
from go9._runs.folder import Folder
from go9._selfplay import in_groups
from go9._system.threads import in_order

# About 600 MB of random games, and as much again while the last ones are written.
_MAX_GAMES_AT_ONCE = 2**22
# Slow games stream from shard to shard, so that no thread or batch waits for a shard's last game.
_SHARDS_PER_STREAM = 2**16


def play(folder: Folder, shards: Iterable[int], threads: int) -> Generator[Totals, None, None]:
    """Plays the shards in their order, and writes each as soon as it is whole."""
    plan, size, origin = folder.plan, folder.plan.shard_size, folder.plan.setup.origin()
    is_quick = is_random(origin)
    # With random games, each thread gets a shard to write.
    at_once = min(threads, max(_MAX_GAMES_AT_ONCE // size, 1)) if is_quick else _SHARDS_PER_STREAM
    plan.setup.require_memory(min(size, len(plan.numbers)))

    def played() -> Iterator[tuple[int, Games]]:
        for stretch in _stretches(shards, at_once):
            groups = in_groups(plan.setup.parts(plan.numbers_of(stretch), threads), size)
            yield from zip(stretch, (Games._from(one, origin) for one in groups), strict=True)

    def write(finished: tuple[int, Games]) -> Totals:
        shard, games = finished
        with folder.adding(shard) as file:
            plan.write(file, games)
        return Totals.of(games)

    # A slow shard is on the disk before play goes on, so that a player's error cannot lose it.
    return in_order(write, played(), threads, ahead=at_once + 1 if is_quick else 1)


def _stretches(shards: Iterable[int], most: int) -> Iterator[range]:
    """Rising numbers, as ranges of up to `most`."""
    for _, pairs in groupby(enumerate(shards), lambda pair: (pair[1] - pair[0], pair[0] // most)):
        stretch = [shard for _, shard in pairs]
        yield range(stretch[0], stretch[-1] + 1)
