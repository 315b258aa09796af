"""Writing a file whole or not at all."""

import errno
import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Gives a file that takes the place of `path` if the block ends without an error.

    A link is followed, and an existing file keeps its permissions. An `OSError` in the writing
    names `path`, not the draft beside it.
    """
    with _writing(path, os.path.realpath(path), "go9", os.replace) as file:
        yield file


@contextmanager
def creating(path: str, label: str = "go9") -> Iterator[BinaryIO]:
    """As `replacing`, but whatever is at `path` stays, and is a `FileExistsError`.

    `label` marks the draft, so that `drafts` can find it after a kill.
    """
    _refuse_existing(path)
    with _writing(path, os.path.abspath(path), label, _add) as file:
        yield file


def drafts(folder: str, label: str) -> list[str]:
    """The drafts with this label that are being written, or that a killed process left."""
    pattern = re.compile(rf"\.{re.escape(label)}-[0-9a-f]{{16}}\.tmp")
    return [os.path.join(folder, name) for name in os.listdir(folder) if pattern.fullmatch(name)]


def _refuse_existing(path: str) -> None:
    if os.path.lexists(path):
        raise OSError(errno.EEXIST, os.strerror(errno.EEXIST), path)


def _add(draft: str, target: str) -> None:
    try:
        os.link(draft, target)
    except OSError:
        # Some file systems have no links, which alone can test and create in one step.
        _refuse_existing(target)
        os.rename(draft, target)


@contextmanager
def _writing(
    path: str | os.PathLike[str], target: str, label: str, publish: Callable[[str, str], None]
) -> Iterator[BinaryIO]:
    draft = os.path.join(os.path.dirname(target), f".{label}-{os.urandom(8).hex()}.tmp")
    try:
        if os.fspath(path).endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        mode = _mode(target)
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        publish(draft, target)
    except OSError as error:
        if error.errno is None or error.filename not in (None, draft, target):
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            os.remove(draft)


def _mode(target: str) -> int | None:
    """The permissions of the file to be replaced, or `None` if there is none."""
    try:
        mode = os.stat(target).st_mode
    except FileNotFoundError:
        return None
    # A rename would put a file in the place of a device, and needs no right to write to it.
    if stat.S_ISDIR(mode):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "Not a regular file")
    if not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    return stat.S_IMODE(mode)
