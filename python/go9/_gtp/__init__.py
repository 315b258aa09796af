"""The Go Text Protocol, version 2. docs/gtp.md says what go9 does where the protocol is silent."""

from collections.abc import Callable

from go9._gtp import commands, streams, syntax
from go9._gtp.engine import Engine
from go9._gtp.streams import reserved_output
from go9._streams import is_closed_pipe

__all__ = ["Engine", "converse", "reserved_output"]


def converse(engine: Engine, send: Callable[[str], None]) -> None:
    """Answers the commands on standard input, up to `quit` or until the controller hangs up."""
    for command in syntax.commands(streams.read_part):
        try:
            sign, text = "=", commands.obey(engine, command)
        except syntax.Failure as failure:
            if failure.reason:
                streams.remark(f"{failure}: {failure.reason}")
            sign, text = "?", syntax.one_line(str(failure))
        try:
            send(syntax.response(sign, command.id, text))
        except OSError as error:
            if is_closed_pipe(error):
                return
            raise
        if (sign, command.name) == ("=", "quit"):
            return
