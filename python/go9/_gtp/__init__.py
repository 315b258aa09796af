"""The Go Text Protocol, version 2. docs/gtp.md says what go9 does where the protocol is silent."""

from collections.abc import Callable

from go9._gtp import commands, streams, syntax
from go9._gtp.engine import Engine
from go9._gtp.streams import reserved_output

__all__ = ["Engine", "converse", "reserved_output"]


def converse(engine: Engine, send: Callable[[str], None]) -> None:
    """Answers the commands on standard input, up to `quit`."""
    for command in syntax.commands(streams.read_part):
        try:
            answer = commands.obey(engine, command)
        except syntax.Failure as failure:
            if failure.reason:
                streams.remark(f"{failure}: {failure.reason}")
            send(syntax.response("?", command.id, syntax.one_line(str(failure))))
        else:
            send(syntax.response("=", command.id, answer))
            if command.name == "quit":
                return
