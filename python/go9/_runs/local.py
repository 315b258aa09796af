"""Shards on this machine."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from go9._games import Games
from go9._runs.folder import Folder
from go9._totals import Totals


def play(
    folder: Folder, shards: Iterable[int], threads: int, report: Callable[[Totals], None]
) -> None:
    """Plays a few shards at a time, and writes them while it plays the next."""
    plan, size = folder.plan, folder.plan.shard_size
    # Each thread gets a shard to write, or else enough slow games to keep it busy.
    at_once = threads if plan.is_random else -(-2 * threads // size)

    def write(shard: int, games: Games) -> Totals:
        with folder.adding(shard) as file:
            plan.write(file, games)
        return Totals.of(games)

    # Leaving the pool waits for it, so the games that were played before an error are kept.
    with ThreadPoolExecutor(threads) as pool:
        writing: list[Future[Totals]] = []
        for stretch in _stretches(shards, at_once):
            games = plan.play(stretch, threads)
            earlier, writing = (
                writing,
                [
                    pool.submit(write, shard, games[place * size : (place + 1) * size])
                    for place, shard in enumerate(stretch)
                ],
            )
            del games
            # Slow games take far longer than their writing, so their errors and progress come now.
            if not plan.is_random:
                earlier, writing = writing, []
            for future in earlier:
                report(future.result())
        for future in writing:
            report(future.result())


def _stretches(shards: Iterable[int], most: int) -> Iterator[range]:
    """Rising numbers, as ranges of up to `most`."""
    stretch = range(0)
    for shard in shards:
        if stretch and (shard != stretch.stop or len(stretch) == most):
            yield stretch
            stretch = range(0)
        stretch = range(stretch.start if stretch else shard, shard + 1)
    if stretch:
        yield stretch
