"""Writing to standard streams whose reader may have left."""

import os
import sys
from typing import TextIO

from go9._system.text import printable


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
