"""The conversation with a controller, over the standard streams."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial

from go9._errors import GoError
from go9._system.streams import is_closed_pipe, remark
from go9.gtp import _syntax
from go9.gtp._commands import Commands

# With its comment and control characters. A stream with a longer line is no controller's.
MAX_LINE_BYTES = 16 * 2**20


def converse(commands: Commands, send: Callable[[str], None]) -> None:
    """Answers the commands on standard input, up to `quit` or until the controller hangs up."""
    for command in filter(None, map(_syntax.command, _lines())):
        try:
            sign, text = "=", commands.obey(command)
        except _syntax.Failure as failure:
            if failure.reason:
                remark(_syntax.one_line(f"{failure}: {failure.reason}"))
            sign, text = "?", _syntax.one_line(str(failure))
        try:
            send(f"{sign}{command.id} {text}\n\n" if text else f"{sign}{command.id}\n\n")
        except OSError as error:
            if is_closed_pipe(error):
                return
            raise
        if (sign, command.name) == ("=", "quit"):
            return


def _lines() -> Iterator[bytes]:
    stream = getattr(sys.stdin, "buffer", sys.stdin)
    while stream and (line := stream.readline(MAX_LINE_BYTES + 1)):
        if len(line) > MAX_LINE_BYTES:
            raise GoError(f"a line of input is longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
        yield os.fsencode(line)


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
        try:
            descriptor, elsewhere = output.fileno(), aside.fileno()
        except (AttributeError, OSError):
            send: Callable[[str], None] = partial(print, end="", file=output, flush=True)
        else:
            output.flush()
            channel = os.dup(descriptor)
            stack.callback(os.close, channel)
            os.dup2(elsewhere, descriptor)
            if give_back:
                stack.callback(os.dup2, channel, descriptor)
            # A logging handler, say, may still hold the old `sys.stdout`.
            stack.callback(output.flush)
            send = partial(_write, channel)
        yield send


def _write(descriptor: int, text: str) -> None:
    """Without a buffer, so that nothing is left to wait for after Ctrl-C."""
    data = text.encode("ascii")
    while data:
        data = data[os.write(descriptor, data) :]
