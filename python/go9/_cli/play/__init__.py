"""Play a game in the terminal."""

import argparse
import os
import warnings

import go9
from go9._cli import options
from go9._cli.output import complain
from go9._cli.play.console import Console
from go9._cli.play.saving import Saver
from go9._cli.play.session import Session
from go9._errors import GoError, SgfWarning
from go9._game import Game
from go9._record import COUNTED
from go9._rules import Rules


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--two-players", action="store_true", help="two people at one keyboard")
    parser.add_argument("--load", type=_file, metavar="FILE", help="resume the game in an SGF file")
    parser.add_argument(
        "--save", type=_file, metavar="FILE", help="write the game as SGF after every move"
    )


def _file(name: str) -> str:
    if not name:
        raise argparse.ArgumentTypeError("a file's name cannot be empty")
    return name


def run(args: argparse.Namespace) -> int:
    console = Console()
    saver = Saver(console)
    game, resumes_in_place = Game(), False
    if args.load is not None:
        game, alone = _load(args.load)
        saver.loaded(game, args.load)
        if not alone:
            console.say(f"{args.load} holds several games: this is the first.")
        elif args.save is not None:
            resumes_in_place = os.path.realpath(args.save) == os.path.realpath(args.load)
    game = _under(options.rules(args, game.rules), game)
    if args.save is not None:
        saver.follow(game, args.save, own=resumes_in_place)
    return Session(game, console, saver).run()


def _load(path: str) -> tuple[Game, bool]:
    """A file's first game, and whether the file holds nothing else."""
    games = go9.read_sgf(path)
    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always", SgfWarning)
        game = next(games)
    for doubt in doubts:
        complain(str(doubt.message))
    with warnings.catch_warnings(action="ignore", category=SgfWarning):
        try:
            return game, next(games, None) is None
        except GoError:
            return game, False


def _under(rules: Rules, game: Game) -> Game:
    """The same game under `rules`, without what only the old rules decided."""
    if rules == game.rules:
        return game
    record = game._record()
    if record.ending == COUNTED:
        record.info.pop("RE", None)
    dead = record.dead if rules.remove_dead == game.rules.remove_dead else None
    return Game._from_record(record._replace(rules=rules, dead=dead))
