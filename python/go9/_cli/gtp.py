"""Be an engine for a program that speaks the Go Text Protocol."""

import argparse

from go9 import _checks
from go9._cli import options


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--player",
        default="network",
        metavar="P",
        help="network (the default), search, random or module:name",
    )
    options.add_search(parser, seconds=True, with_network=10_000)
    parser.add_argument("--seed", type=options.whole_number, metavar="N", help="repeats a game")


def run(args: argparse.Namespace) -> int:
    from go9.gtp import _commands, _session

    rules, seed = options.rules(args), _checks.seed(args.seed)
    # A user's module may print as it is imported, and as the process ends.
    with _session.reserved_output(give_back=False) as send:
        _session.converse(_commands.Commands(options.player(args.player, args), rules, seed), send)
    return 0
