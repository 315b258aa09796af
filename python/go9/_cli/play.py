"""Play a game in the terminal."""

import argparse

from go9._cli import options
from go9._errors import GoError
from go9._game import Game


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--two-players", action="store_true", help="two people at one keyboard")


def run(args: argparse.Namespace) -> int:
    game = Game(rules=options.rules(args))
    while not game.is_over:
        print(game)
        try:
            game.play(input(f"{game.to_play.name.title()}> "))
        except GoError as error:
            print(error)
        except EOFError:
            return 0
    print(game.result)
    return 0
