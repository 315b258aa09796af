"""Python threads that Ctrl-C can stop. A signal reaches only the main thread."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
Item = TypeVar("Item")

# On Windows, Ctrl-C cannot end a wait that has no timeout.
_SECONDS_PER_WAIT = 0.1

_worker = threading.local()


def check() -> None:
    """Long loops call this. It raises on a thread whose `pool` has been given up."""
    if (stop := getattr(_worker, "stop", None)) is not None and stop.is_set():
        raise CancelledError


@contextmanager
def pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """No thread outlives the block. If the block raises, the work under way is given up."""
    stop = threading.Event()
    with ThreadPoolExecutor(threads, initializer=lambda: setattr(_worker, "stop", stop)) as workers:
        try:
            yield workers
        except BaseException:
            stop.set()
            workers.shutdown(cancel_futures=True)
            raise


def finish(futures: "Iterable[Future[T]]") -> None:
    """Waits until all are done."""
    for future in futures:
        while not future.done():
            wait([future], _SECONDS_PER_WAIT)


def result(future: "Future[T]") -> T:
    finish([future])
    return future.result()


def in_order(
    work: Callable[[Item], T], items: Iterable[Item], threads: int, ahead: int
) -> Generator[T, None, None]:
    """`map(work, items)`, with up to `ahead` under way. Closing it stops the threads."""
    with pool(threads) as workers:
        running: deque[Future[T]] = deque()
        for item in items:
            running.append(workers.submit(work, item))
            if len(running) >= ahead:
                yield result(running.popleft())
        while running:
            yield result(running.popleft())
