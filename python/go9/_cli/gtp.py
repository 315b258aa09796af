"""`go9 gtp`: any player behind the Go Text Protocol."""

import argparse

from go9 import _checks
from go9._cli import options
from go9.gtp import _extensions, _session


def add_options(parser: argparse.ArgumentParser) -> None:
    text = f"{options.PLAYERS} (default network)"
    parser.add_argument("--player", default="network", metavar="P", help=text)
    options.add_search(parser, seconds=True, usual=10_000)
    options.add_number(parser, "--seed", "repeats a game")
    parser.add_argument("--name", help="the answer to name (default: go9, or the player's)")
    parser.add_argument("--engine-version", metavar="VERSION", help="the answer to version")


def run(args: argparse.Namespace) -> int:
    rules, seed = options.rules(args), _checks.seed(args.seed)
    options.refuse_an_unused_budget(args, args.player)
    # A user's module may print as it is imported, and as the process ends.
    with _session.reserved_output(give_back=False) as send:
        player = options.player(args.player, args)
        commands = _extensions.ExtendedCommands(
            player,
            rules,
            seed,
            args.name,
            args.engine_version,
            options.named_rules(args),
            args.rule_set,
        )
        _session.converse(commands, send)
    return 0
