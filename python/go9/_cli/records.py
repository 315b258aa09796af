"""What the rule options do to a game from a file."""

import argparse
from dataclasses import replace

from go9._cli import options
from go9._record import Record
from go9._sgf import Reading


def with_options(reading: Reading, args: argparse.Namespace) -> Record:
    """The record under the command line's rules, without what only its own rules decided."""
    record = reading.record
    rules = replace(record.rules, komi=reading.komi(args.scoring or record.rules.scoring))
    dead = None if args.remove_dead is False else record.dead
    return record._replace(rules=options.rules(args, rules), dead=dead)
