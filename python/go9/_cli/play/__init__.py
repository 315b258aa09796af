"""Play a game in the terminal, against the computer or a friend."""

import argparse
from os.path import realpath

from go9 import _checks
from go9._cli import options
from go9._cli.play.computer import Computer
from go9._cli.play.console import Console
from go9._cli.play.saving import Saver
from go9._cli.play.seats import LEVELS, Seats
from go9._cli.play.session import Session
from go9._color import Color
from go9._game import Game
from go9._record import COUNTED
from go9._system.streams import remark


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--color",
        type=str.lower,
        choices=["black", "white"],
        help="your stones (default black, which moves first)",
    )
    parser.add_argument(
        "--level",
        type=options.whole_number,
        choices=LEVELS,
        metavar="1..5",
        help="the computer's strength (default 1, for a first game)",
    )
    parser.add_argument("--two-players", action="store_true", help="two people at one keyboard")
    parser.add_argument("--load", type=_file, metavar="FILE", help="resume the game in an SGF file")
    parser.add_argument(
        "--save", type=_file, metavar="FILE", help="write the game as SGF after every move"
    )
    parser.add_argument(
        "--seed", type=options.whole_number, metavar="N", help="repeats the computer's choices"
    )


def _file(name: str) -> str:
    if not name:
        raise argparse.ArgumentTypeError("a file's name cannot be empty")
    return name


def run(args: argparse.Namespace) -> int:
    if args.two_players and (args.color or args.level):
        remark("--color and --level are for a game against the computer: drop --two-players")
        return 2
    seed, console = _checks.seed(args.seed), Console()
    saver = Saver(console)
    if args.load is None:
        game, resumes_in_place = Game(rules=options.rules(args)), False
    else:
        game, alone = _load(args, saver)
        if not alone:
            console.say(f"{args.load} holds several games: this is the first.")
        resumes_in_place = alone and realpath(args.load) == realpath(args.save or "")
    seats = _seats(args, game)
    seats.note_in(game)
    if args.save is not None:
        saver.follow(game, args.save, own=resumes_in_place)
    return Session(game, seats, Computer(seats.level, seed), console, saver).run()


def _load(args: argparse.Namespace, saver: Saver) -> tuple[Game, bool]:
    """The file's first game under the rule options, and whether the file holds nothing else."""
    from go9._data.sgf_files import first_game

    loaded, alone = first_game(args.load, lambda reading: options.record(args, reading))
    for doubt in loaded.doubts():
        remark(doubt)
    game, plain = loaded.game, Game._from_record(loaded.reading.record)
    Seats.of(plain).note_in(plain)
    saver.loaded(plain, args.load)
    if game._outcome == COUNTED and game.rules != plain.rules:
        game.info.pop("RE", None)
    return game, alone


def _seats(args: argparse.Namespace, game: Game) -> Seats:
    computer, level = Seats.of(game)
    if args.two_players:
        computer = None
    elif args.color:
        computer = Color[args.color.upper()].opponent
    elif args.level and computer is None:
        computer = game.to_play.opponent
    return Seats(computer, args.level or level)
