"""Python threads that Ctrl-C can stop. A signal reaches only the main thread."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")
Item = TypeVar("Item")

_worker = threading.local()


def in_order(
    work: Callable[[Item], T], items: Iterable[Item], threads: int, ahead: int
) -> Generator[T, None, None]:
    """`map(work, items)`, with up to `ahead` under way. Closing it stops the threads."""
    stop, running = threading.Event(), deque[Future[T]]()
    pool = ThreadPoolExecutor(threads, initializer=lambda: setattr(_worker, "stop", stop))
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) >= ahead:
                yield _result(running.popleft())
        yield from map(_result, running)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def check() -> None:
    """Long loops call this. It raises on a thread whose work has been given up."""
    if (stop := getattr(_worker, "stop", None)) is not None and stop.is_set():
        raise CancelledError


def _result(future: Future[T]) -> T:
    # On Windows, Ctrl-C cannot end a wait that has no timeout.
    while not future.done():
        wait([future], timeout=0.1)
    return future.result()
