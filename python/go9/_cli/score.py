"""Count finished games, from SGF files or diagrams."""

import argparse

from go9._cli import options
from go9._core import Board
from go9._game import Game


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a diagram")


def run(args: argparse.Namespace) -> int:
    with open(args.file, encoding="utf-8", errors="replace") as file:
        board = Board.from_diagram(file.read())
    print(Game(rules=options.rules(args), start=board).score())
    return 0
