"""The conversation with a controller, over the standard streams."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial

from go9._system.streams import remark
from go9.gtp import _syntax
from go9.gtp._commands import Commands


def converse(commands: Commands, send: Callable[[str], object]) -> None:
    """Answers the commands on standard input, up to `quit` or until the controller hangs up."""
    lines = map(os.fsencode, getattr(sys.stdin, "buffer", sys.stdin))
    for command in filter(None, map(_syntax.command, lines)):
        try:
            sign, text = "=", commands.obey(command)
        except _syntax.Failure as failure:
            if failure.reason:
                remark(_syntax.one_line(f"{failure}: {failure.reason}"))
            sign, text = "?", _syntax.one_line(str(failure))
        try:
            send(f"{sign}{command.id} {text}\n\n" if text else f"{sign}{command.id}\n\n")
        except BrokenPipeError:
            return
        if (sign, command.name) == ("=", "quit"):
            return


@contextmanager
def reserved_output(*, give_back: bool) -> Iterator[Callable[[str], object]]:
    """Gives the only way to write to standard output: all else goes to standard error.

    That includes what native code and child processes write. Unless the output is given back, it
    also includes what they leave in their buffers until the process ends.
    """
    output = sys.stdout
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(sys.stderr))
        try:
            descriptor, elsewhere = output.fileno(), sys.stderr.fileno()
        except (AttributeError, OSError):
            yield partial(print, end="", file=output, flush=True)
            return
        output.flush()
        # Without a buffer, so that nothing is left to wait for after Ctrl-C.
        channel = stack.enter_context(open(os.dup(descriptor), "wb", buffering=0))
        os.dup2(elsewhere, descriptor)
        if give_back:
            stack.callback(os.dup2, channel.fileno(), descriptor)
        # A logging handler, say, may still hold the old `sys.stdout`.
        stack.callback(output.flush)
        yield lambda text: channel.write(text.encode("ascii"))
