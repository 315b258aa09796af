"""Writing a file whole or not at all."""

import errno
import glob
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import BinaryIO

_LABEL = "go9"


def replacing(path: str | os.PathLike[str]) -> AbstractContextManager[BinaryIO]:
    """Gives a file that takes the place of `path` if the block ends without an error.

    A link is followed, an existing file keeps its permissions, and an `OSError` names `path`.
    """
    return _writing(os.fspath(path), _LABEL, _refuse_unwritable)


def creating(path: str, label: str = _LABEL) -> AbstractContextManager[BinaryIO]:
    """As `replacing`, but whatever is at `path` stays. `label` begins the draft's name."""
    return _writing(path, label, _refuse_existing)


@contextmanager
def _writing(path: str, label: str, check: Callable[[str], None]) -> Iterator[BinaryIO]:
    check(path)
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    _remove_abandoned_once(folder, label)
    prefix = os.path.join(folder, f".{label}-")
    try:
        with _draft(prefix) as file:
            with suppress(FileNotFoundError):
                os.chmod(file.name, stat.S_IMODE(os.stat(target).st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
            check(path)
            if sys.platform == "win32":
                file.close()
            os.replace(file.name, target)
    except OSError as error:
        if error.errno and str(error.filename or target).startswith((prefix, target)):
            raise OSError(error.errno, error.strerror, path) from None
        raise


@contextmanager
def _draft(prefix: str) -> Iterator[BinaryIO]:
    while True:
        # A file from `tempfile` would ignore the umask, and only its owner could read it.
        name = f"{prefix}{os.urandom(8).hex()}.tmp"
        try:
            with open(name, "xb") as file:
                with suppress(OSError):
                    _lock(file, to_write=True)
                # Until it was locked, another process could take it for abandoned.
                if os.path.exists(name):
                    yield file
                    return
        finally:
            with suppress(OSError):
                os.remove(name)


def remove_abandoned(folder: str, label: str) -> None:
    """Removes the drafts of processes that were killed."""
    for name in glob.glob(os.path.join(glob.escape(folder), f".{label}-{'[0-9a-f]' * 16}.tmp")):
        with suppress(OSError), open(name, "rb") as file:
            _lock(file, to_write=False)
            if sys.platform == "win32":
                file.close()
            os.remove(name)


# To list a folder for each file would make saving many files quadratic.
_remove_abandoned_once = cache(remove_abandoned)


def _lock(file: BinaryIO, to_write: bool) -> None:
    """Windows has no such lock, and needs none: it will not remove an open file."""
    with suppress(ImportError):
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX if to_write else fcntl.LOCK_SH | fcntl.LOCK_NB)


def _refuse_existing(path: str) -> None:
    if os.path.lexists(path):
        raise OSError(errno.EEXIST, "File exists", path)


def _refuse_unwritable(path: str) -> None:
    # A rename would put a file in the place of a device, and needs no right to write to it.
    if os.path.isdir(path) or not os.path.basename(path):
        raise OSError(errno.EISDIR, "Is a directory", path)
    if os.path.exists(path) and not os.path.isfile(path):
        raise OSError(errno.EINVAL, "Not a regular file", path)
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "Permission denied", path)
