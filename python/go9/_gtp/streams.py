"""The standard streams, with the output kept for the protocol alone."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import TextIO

from go9._gtp.syntax import one_line


def read_part(most: int) -> bytes:
    """The rest of the current line of standard input, or its next `most` bytes."""
    if sys.stdin is None:
        return b""
    if hasattr(sys.stdin, "buffer"):
        return sys.stdin.buffer.readline(most)
    return sys.stdin.readline(most).encode(sys.getfilesystemencoding(), "replace")


def remark(text: str) -> None:
    """A line for a person. The game goes on even if nobody reads it."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(f"go9: {one_line(text)}", file=sys.stderr, flush=True)


@contextmanager
def reserved_output(*, give_back: bool) -> Iterator[Callable[[str], None]]:
    """Gives the only way to write to standard output: all else goes to standard error.

    That includes what native code and child processes write. Unless the output is given back, it
    also includes what they leave in their buffers until the process ends.
    """
    output = sys.stdout
    with ExitStack() as stack:
        aside = sys.stderr or stack.enter_context(open(os.devnull, "w"))
        stack.enter_context(redirect_stdout(aside))
        channel, descriptor, elsewhere = output, _descriptor(output), _descriptor(aside)
        if descriptor is not None and elsewhere is not None:
            output.flush()
            channel = stack.enter_context(
                open(os.dup(descriptor), "w", encoding="ascii", newline="\n")
            )
            os.dup2(elsewhere, descriptor)
            if give_back:
                stack.callback(os.dup2, channel.fileno(), descriptor)
            # A logging handler, say, may still hold the old `sys.stdout`.
            stack.callback(output.flush)
        yield lambda text: print(text, end="", file=channel, flush=True)


def _descriptor(stream: TextIO) -> int | None:
    try:
        return stream.fileno()
    except (AttributeError, OSError):
        return None
