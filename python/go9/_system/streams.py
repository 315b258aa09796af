"""Writing to standard streams whose reader may have left."""

import errno
import os
import sys
from contextlib import suppress
from typing import TextIO


def descriptor(stream: TextIO) -> int | None:
    try:
        return stream.fileno()
    except (AttributeError, OSError):
        return None


def is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
        return True
    return isinstance(error, BrokenPipeError)


def drop_unwritten(stream: TextIO) -> None:
    """Empties the stream's buffer, on which Python's last flush would fail or wait."""
    if (number := descriptor(stream)) is None:
        return
    with suppress(OSError), open(os.devnull, "wb") as nowhere, open(os.dup(number), "wb") as kept:
        os.dup2(nowhere.fileno(), number)
        try:
            stream.flush()
        finally:
            os.dup2(kept.fileno(), number)


def remark(line: str) -> None:
    """A line for a person, on standard error. The work goes on even if nobody reads it."""
    if sys.stderr is not None:
        try:
            print(f"go9: {line}", file=sys.stderr, flush=True)
        except OSError:
            drop_unwritten(sys.stderr)
