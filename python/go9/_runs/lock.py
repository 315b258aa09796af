"""One run at a time in a folder. The system drops the lock when its process ends."""

import errno
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from go9._errors import GoError

# The file stays: were it removed, two runs could each lock a file of that name.
_NAME = ".go9-lock"

# A POSIX lock does not pass to a forked child, which could outlive the run. But neither does it
# keep out the process's other threads, so these are the folders that they hold.
_held: set[tuple[int, int, int]] = set()
_held_lock = threading.Lock()


@contextmanager
def locked(folder: str) -> Iterator[None]:
    busy = GoError(f"{folder} is in use by another run")
    status, path = os.stat(folder), os.path.join(folder, _NAME)
    key = (os.getpid(), status.st_dev, status.st_ino)
    with _held_lock:
        if key in _held:
            raise busy
        _held.add(key)
    try:
        with open(path, "ab") as file:
            try:
                _lock(file.fileno())
            except OSError as error:
                if error.errno in (errno.EACCES, errno.EAGAIN):
                    raise busy from None
                raise OSError(error.errno, error.strerror, path) from None
            yield
    finally:
        _held.remove(key)


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
