"""Writing a file whole or not at all."""

import errno
import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import BinaryIO

from go9._core import Draft

_LABEL = "go9"


def replacing(path: str | os.PathLike[str]) -> AbstractContextManager[BinaryIO]:
    """Gives a file that takes the place of `path` if the block ends without an error.

    A link is followed, an existing file keeps its permissions, and an `OSError` names `path`.
    """
    return _writing(os.fspath(path), _LABEL, replace=True)


def creating(path: str, label: str = _LABEL) -> AbstractContextManager[BinaryIO]:
    """As `replacing`, but whatever is at `path` stays. `label` begins the draft's name."""
    return _writing(path, label, replace=False)


@contextmanager
def _writing(path: str, label: str, replace: bool) -> Iterator[BinaryIO]:
    if refusal := _refusal(path, replace):
        raise OSError(*refusal, path)
    target = os.path.realpath(path)
    folder, prefix = os.path.dirname(target), f".{label}-"
    try:
        with closing(Draft(folder, prefix)) as draft:
            with open(draft.path, "wb", 2**16) as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(target, draft.path)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.persist(target, replace)
    except OSError as error:
        name = os.fsdecode(error.filename or target)
        if error.errno and (name in (folder, target) or os.path.basename(name).startswith(prefix)):
            raise OSError(error.errno, os.strerror(error.errno), path) from None
        raise


def _refusal(path: str, replace: bool) -> tuple[int, str] | None:
    """Known before the work. A rename would replace a device, and needs no right to write."""
    if not replace and os.path.lexists(path):
        return errno.EEXIST, "File exists"
    if os.path.isdir(path) or not os.path.basename(path):
        return errno.EISDIR, "Is a directory"
    if os.path.exists(path) and not os.path.isfile(path):
        return errno.EINVAL, "Not a regular file"
    if os.path.exists(path) and not os.access(path, os.W_OK):
        return errno.EACCES, "Permission denied"
    return None


def remove_abandoned(folder: str, label: str) -> None:
    """Removes the drafts with this label, which nobody may be writing."""
    for name in glob.glob(os.path.join(glob.escape(folder), f".{label}-{'?' * 16}.tmp")):
        with suppress(OSError):
            os.remove(name)
