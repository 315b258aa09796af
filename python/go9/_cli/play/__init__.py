"""`go9 play`: from its options to a game, its players and its file."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from os.path import realpath

from go9 import _checks
from go9._cli import options
from go9._cli.play.computer import Computer
from go9._cli.play.console import Console, console_for, read_any_bytes
from go9._cli.play.saving import Saver, recent_games
from go9._cli.play.seats import Seats
from go9._cli.play.session import Session
from go9._color import Color
from go9._core import Board
from go9._data.sgf_files import Loaded, first_game
from go9._game import Game
from go9._players.levels import LEVELS, NEAR_GNU_GO
from go9._rules import Rules
from go9._study.review import MoveReview
from go9._system.streams import remark


def add_options(parser: argparse.ArgumentParser) -> None:
    add, number = parser.add_argument, partial(options.add_number, parser)
    text = "your stones (default black, which moves first)"
    add("--color", type=str.lower, choices=["black", "white"], help=text)
    text = f"the computer's strength (default 1, for a first game; {NEAR_GNU_GO} is near GNU Go)"
    number("--level", text, choices=LEVELS, metavar="1..10")
    add("--player", metavar="P", help=f"another opponent: {options.PLAYERS}")
    options.add_search(parser, seconds=False, usual=10_000)
    number("--handicap", "2 to 9 stones for Black, with komi 0.5; 1 gives just that komi")
    add("--two-players", action="store_true", help="two people at one keyboard")
    add("--load", metavar="FILE", help="resume the game in an SGF file")
    number("--move", "resume it after N moves")
    add("--save", metavar="FILE", help="write the game as SGF after every move")
    number("--seed", "repeats the computer's choices")
    add("--plain", action="store_true", help="print lines in place of a screen")


def run(args: argparse.Namespace) -> int:
    if misuse := _misuse(args):
        remark(misuse)
        return 2
    read_any_bytes()
    unsaved = {f"--{name}": getattr(args, name) for name in ("player", "timeout", *options.BUDGETS)}
    words = [str(word) for pair in unsaved.items() if pair[1] is not None for word in pair]
    saver, unfinished = Saver(sys.stdin.isatty(), words), _unfinished(args)
    args.seed = _checks.seed(args.seed)
    if args.load is None:
        game, resumes_in_place = _new_game(args), False
    else:
        game, alone = _load(args, saver)
        if not alone:
            Console().say(f"{args.load} holds several games: this is the first.")
        resumes_in_place = alone and realpath(args.load) == realpath(args.save or "")
        if args.move is not None:
            move = _checks.integer("--move", args.move, 0, len(game.moves))
            resumes_in_place &= move == len(game.moves)
            game = game._after(move)
    seats = _seats(args, game)
    seats.note_in(game)
    options.refuse_an_unused_budget(args, seats.player or f"level{seats.level}")
    computer = Computer(options.player(seats.player, args) if seats.player else None, args.seed)
    if args.save is not None:
        try:
            saver.follow(game, args.save, own=resumes_in_place)
        except EOFError:
            return 0
    return Session(game, seats, computer, console_for(args.plain), saver).run(unfinished=unfinished)


def _unfinished(args: argparse.Namespace) -> tuple[str, Loaded] | None:
    """The last game that was played, unless it is over or the options ask for another."""
    chosen = [args.color, args.level, args.player, args.handicap, args.load, args.save]
    if any(chosen) or args.two_players or options.named_rules(args) or not sys.stdin.isatty():
        return None
    last = next((one for one in recent_games() if Seats.played(one[1].game)), None)
    return last if last and Seats.can_resume(last[1].game) else None


def show_review(path: str, loaded: Loaded, found: Sequence[MoveReview], console: Console) -> int:
    """Steps through the game in a file, with an opponent ready for playing on."""
    saver, record = Saver(keeps=True), Game._from_record(loaded.reading.record)._sgf()
    saver.loaded(path, loaded, record, is_whole=record == loaded.game._sgf())
    computer = Computer(None, _checks.seed(None))
    return Session(loaded.game, Seats.of(loaded.game), computer, console, saver).run(found)


def _misuse(args: argparse.Namespace) -> str | None:
    if "" in (args.load, args.save):
        return "a file's name cannot be empty"
    if args.two_players and (args.color or args.level or args.player):
        return "--color, --level and --player are for the computer's side: drop --two-players"
    if args.level and args.player:
        return "--level and --player both name the opponent: give one"
    if args.load and args.handicap is not None:
        return "--handicap is for a new game: drop --load"
    return "--move needs --load" if args.move is not None and not args.load else None


def _new_game(args: argparse.Namespace) -> Game:
    if args.handicap is None:
        return Game(rules=options.rules(args))
    if _checks.integer("--handicap", args.handicap, 1, 9) == 1:
        return Game(rules=options.rules(args, Rules(komi=0.5)))
    start = Board.handicap(args.handicap)
    game = Game(rules=options.rules(args, Rules(komi=0.5), args.handicap), start=start)
    game.info["HA"] = str(args.handicap)
    return game


def _load(args: argparse.Namespace, saver: Saver) -> tuple[Game, bool]:
    """The file's first game under the rule options, and whether the file holds nothing else."""
    loaded, alone = first_game(args.load, partial(options.record, args))
    for doubt in loaded.doubts():
        remark(doubt)
    game, plain = loaded.game, Game._from_record(loaded.reading.record)
    Seats.of(plain).note_in(plain)
    saver.loaded(args.load, loaded, plain._sgf(), is_whole=alone and args.move is None)
    return game, alone


def _seats(args: argparse.Namespace, game: Game) -> Seats:
    computer, level, _ = Seats.of(game) if args.load else Seats(Color.WHITE, LEVELS[0])
    if args.two_players:
        computer = None
    elif args.color:
        computer = Color[args.color.upper()].opponent
    elif (args.level or args.player) and computer is None:
        computer = game.to_play.opponent
    if named := options.level_in(args.player or ""):
        return Seats(computer, named)
    return Seats(computer, args.level or level, args.player)
