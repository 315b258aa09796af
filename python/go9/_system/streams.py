"""Writing to standard streams whose reader may have left."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from go9._system.text import printable


@contextmanager
def naming_broken_pipes() -> Iterator[None]:
    """On Windows, writing to a pipe that has no reader is a bare "Invalid argument"."""
    try:
        yield
    except OSError as error:
        is_bare = error.filename is None and getattr(error, "winerror", None) is None
        if sys.platform == "win32" and error.errno == errno.EINVAL and is_bare:
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
        raise


def discard(stream: TextIO) -> None:
    """Sends all that is still to be written nowhere: Python's last flush would fail or wait."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def remark(line: str) -> None:
    """A line for a person, on standard error. The work goes on even if nobody reads it."""
    if sys.stderr is not None:
        try:
            print(f"go9: {printable(line)}", file=sys.stderr, flush=True)
        except OSError:
            discard(sys.stderr)
