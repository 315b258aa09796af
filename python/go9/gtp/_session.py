"""The Go Text Protocol, version 2. docs/gtp.md says what go9 does where the protocol is silent."""

from collections.abc import Callable

from go9._system.streams import is_closed_pipe
from go9.gtp import _commands, _streams, _syntax
from go9.gtp._engine import Engine
from go9.gtp._streams import reserved_output

__all__ = ["Engine", "converse", "reserved_output"]


def converse(engine: Engine, send: Callable[[str], None]) -> None:
    """Answers the commands on standard input, up to `quit` or until the controller hangs up."""
    for command in _syntax.commands(_streams.read_part):
        try:
            sign, text = "=", _commands.obey(engine, command)
        except _syntax.Failure as failure:
            if failure.reason:
                _streams.remark(f"{failure}: {failure.reason}")
            sign, text = "?", _syntax.one_line(str(failure))
        try:
            send(_syntax.response(sign, command.id, text))
        except OSError as error:
            if is_closed_pipe(error):
                return
            raise
        if (sign, command.name) == ("=", "quit"):
            return
