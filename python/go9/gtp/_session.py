"""The conversation with a controller, over the standard streams."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from functools import partial
from threading import Event, Thread

from go9._errors import GoError
from go9._system.streams import naming_broken_pipes, remark
from go9.gtp import _syntax
from go9.gtp._commands import Commands

Send = Callable[[str], object]


def converse(commands: Commands, send: Send) -> None:
    """Answers the commands on standard input, up to `quit` or until the controller hangs up."""
    with suppress(BrokenPipeError), ExitStack() as analysis:
        for command in map(_syntax.command, _lines()):
            # Any line ends an analysis, even an empty one.
            analysis.close()
            if command is None:
                continue
            try:
                sign, response = "=", commands.obey(command)
            except GoError as error:
                for reason in getattr(error, "__notes__", ()):
                    remark(_syntax.one_line(f"{error}: {reason}"))
                sign, response = "?", _syntax.one_line(str(error))
            if isinstance(response, str):
                send(f"{sign}{command.id}{response and ' '}{response}\n\n")
            else:
                send(f"={command.id}\n")
                if response.is_endless:
                    analysis.enter_context(_in_the_background(response.lines, send))
                else:
                    _relay(response.lines, send, Event())
                    send("\n")
            if (sign, command.name) == ("=", "quit"):
                return


def _lines() -> Iterator[bytes]:
    """Those of standard input. Of one that is too long, only enough is kept to tell so."""
    read, is_a_beginning = getattr(sys.stdin, "buffer", sys.stdin).readline, True
    while part := os.fsencode(read(_syntax.MAX_LINE + 1)):
        if is_a_beginning:
            yield part
        is_a_beginning = part.endswith(b"\n")


def _relay(lines: Iterable[str], send: Send, stop: Event) -> None:
    try:
        with _syntax.blaming_the_player("no analysis"), suppress(BrokenPipeError):
            for line in lines:
                if line:
                    send(f"{line}\n")
                if stop.is_set():
                    return
    except GoError as error:
        # The response has begun as a success.
        remark(_syntax.one_line(str(error)))


@contextmanager
def _in_the_background(lines: Iterable[str], send: Send) -> Iterator[None]:
    stop = Event()
    (worker := Thread(target=_relay, args=(lines, send, stop), daemon=True)).start()
    try:
        yield
    finally:
        stop.set()
        # After Ctrl-C, a reader that has stalled is not waited for.
        worker.join(1)
    worker.join()
    send("\n")


@contextmanager
def reserved_output(*, give_back: bool) -> Iterator[Send]:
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
        yield naming_broken_pipes()(lambda text: channel.write(text.encode("ascii")))
