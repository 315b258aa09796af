"""Shards on this machine."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future

from go9._data.games import Games
from go9._data.totals import Totals
from go9._runs.folder import Folder
from go9._system import threads as _threads

# About 600 MB of random games, and as much again while the last ones are written.
_MAX_GAMES_AT_ONCE = 2**22


def play(
    folder: Folder, shards: Iterable[int], threads: int, report: Callable[[Totals], None]
) -> None:
    """Plays a few shards at a time, and writes them while it plays the next."""
    plan, size = folder.plan, folder.plan.shard_size
    # Each thread gets a shard to write, or else enough slow games to keep it busy.
    at_once = threads if plan.is_random else -(-2 * threads // size)
    at_once = min(at_once, max(_MAX_GAMES_AT_ONCE // size, 1))

    def write(shard: int, games: Games) -> Totals:
        with folder.adding(shard) as file:
            plan.write(file, games)
        return Totals.of(games)

    with _threads.pool(threads) as pool:
        writing: deque[Future[Totals]] = deque()

        def settle(kept: int) -> None:
            while len(writing) > kept:
                report(_threads.result(writing.popleft()))

        try:
            for stretch in _stretches(shards, at_once):
                games = plan.play(stretch, threads)
                for place, shard in enumerate(stretch):
                    writing.append(
                        pool.submit(write, shard, games[place * size : (place + 1) * size])
                    )
                del games
                # Slow games take far longer than their writing, so their errors and progress come
                # now.
                settle(len(stretch) if plan.is_random else 0)
            settle(0)
        except Exception:
            # The games that were played before an error are kept. Ctrl-C does not wait for them.
            _threads.finish(writing)
            raise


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
