"""Writing a file whole or not at all."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import BinaryIO


def replacing(path: str | os.PathLike[str]) -> AbstractContextManager[BinaryIO]:
    """Gives a file that takes the place of `path` if the block ends without an error.

    A link is followed, an existing file keeps its permissions, and an `OSError` names `path`.
    """
    return _writing(os.fspath(path), "go9", _refuse_unwritable)


def creating(path: str, label: str = "go9") -> AbstractContextManager[BinaryIO]:
    """As `replacing`, but whatever is at `path` stays. `label` begins the draft's name."""
    return _writing(path, label, _refuse_existing)


@contextmanager
def _writing(path: str, label: str, check: Callable[[str], None]) -> Iterator[BinaryIO]:
    check(path)
    target = os.path.realpath(path)
    # A file from `tempfile` would ignore the umask, and only its owner could read it.
    draft = os.path.join(os.path.dirname(target), f".{label}-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        check(path)
        os.replace(draft, target)
    except OSError as error:
        if error.errno and error.filename in (None, draft, target):
            raise OSError(error.errno, error.strerror, path) from None
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)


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
