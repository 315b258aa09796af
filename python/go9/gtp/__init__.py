"""The Go Text Protocol, version 2: any player as an engine, and any engine as a player."""

from go9 import _checks, _rules
from go9._players import protocol as _protocol
from go9.gtp import _extensions, _session
from go9.gtp._engine import Engine

__all__ = ["Engine", "serve"]


def serve(
    player: _protocol.PlayerLike,
    *,
    rules: _rules.Rules | None = None,
    name: str | None = None,
    version: str | None = None,
) -> None:
    """Answers GTP commands from standard input until `quit`, the end of input or a closed pipe.

    `player` is `"random"`, a `Search`, or a callable that takes a `Game` and returns a move.
    `rules` say how games are counted, and their komi holds until the controller sets one.
    `name` and `version` replace go9's answers to those commands.
    Meanwhile, whatever else is printed to standard output goes to standard error.
    """
    named = () if rules is None else _rules.FIELDS
    rules = _checks.instance("rules", _rules.Rules() if rules is None else rules, _rules.Rules)
    commands = _extensions.ExtendedCommands(player, rules, _checks.seed(None), name, version, named)
    with _session.reserved_output(give_back=True) as send:
        _session.converse(commands, send)
