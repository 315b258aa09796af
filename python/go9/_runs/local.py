"""Shards on this machine."""

from collections.abc import Generator, Iterable, Iterator

from go9._data.columns import Columns
from go9._data.origin import is_random
from go9._data.totals import Totals
from go9._runs import answers
from go9._runs.folder import Folder
from go9._selfplay import in_groups
from go9._system.threads import in_order

# About 600 MB of random games.
_MAX_UNWRITTEN_GAMES = 2**22


def play(folder: Folder, shards: Iterable[range], threads: int) -> Generator[Totals, None, None]:
    """Plays the shards in their order, and writes each as soon as it is whole."""
    plan, size, setup = folder.plan, folder.plan.shard_size, folder.plan.setup
    setup.require_memory(min(size, len(plan.numbers)))
    folder.record(answers.confirmed(setup, answers.read(folder.path)))

    def played() -> Iterator[tuple[int, list[Columns]]]:
        # Games stream from shard to shard, so that no thread or batch waits for a shard's last one.
        for stretch in filter(None, shards):
            groups = in_groups(setup.stream(plan.numbers_of(stretch), threads), size)
            yield from zip(stretch, groups, strict=True)

    def write(finished: tuple[int, list[Columns]]) -> Totals:
        shard, parts = finished
        with folder.adding(shard) as file:
            return plan.write(file, parts)

    # With random games, each thread gets a shard to write. A slow shard is on the disk before play
    # goes on, so that a player's error cannot lose it.
    writers = min(threads, max(_MAX_UNWRITTEN_GAMES // size, 1)) if is_random(setup.origin()) else 0
    return in_order(write, played(), threads, ahead=writers + 1)
