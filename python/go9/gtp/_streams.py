"""The standard streams, with the output kept for the protocol alone."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial

from go9._system import streams as _streams
from go9.gtp._syntax import one_line


def read_part(most: int) -> bytes:
    """The rest of the current line of standard input, or its next `most` bytes."""
    if sys.stdin is None:
        return b""
    if hasattr(sys.stdin, "buffer"):
        return sys.stdin.buffer.readline(most)
    return sys.stdin.readline(most).encode(sys.getfilesystemencoding(), "replace")


def remark(text: str) -> None:
    _streams.remark(one_line(text))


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
        descriptor, elsewhere = _streams.descriptor(output), _streams.descriptor(aside)
        if descriptor is None or elsewhere is None:
            yield partial(print, end="", file=output, flush=True)
            return
        output.flush()
        channel = os.dup(descriptor)
        stack.callback(os.close, channel)
        os.dup2(elsewhere, descriptor)
        if give_back:
            stack.callback(os.dup2, channel, descriptor)
        # A logging handler, say, may still hold the old `sys.stdout`.
        stack.callback(output.flush)
        yield partial(_write, channel)


def _write(descriptor: int, text: str) -> None:
    """Without a buffer, so that nothing is left to wait for after Ctrl-C."""
    data = text.encode("ascii")
    while data:
        data = data[os.write(descriptor, data) :]
