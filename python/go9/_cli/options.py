"""The options that several commands share."""

import argparse
import dataclasses
import functools
import importlib
import os
import re
import sys

from go9._core import parse_move
from go9._errors import GoError
from go9._game import Game
from go9._players.protocol import PlayerLike
from go9._rules import DEFAULT_RULES, Rules


def add_rules(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("rules")
    group.add_argument("--komi", type=_decimal, help="White's extra points (default 6.5)")
    group.add_argument(
        "--scoring", choices=["territory", "area"], help="what counts (default territory)"
    )
    for name, text in [
        ("remove_dead", "count every stone as alive"),
        ("seki_territory", "give the eyes of groups in seki to nobody"),
    ]:
        flag = "--no-" + name.replace("_", "-")
        group.add_argument(flag, dest=name, action="store_const", const=False, help=text)


def rules(args: argparse.Namespace, base: Rules = DEFAULT_RULES) -> Rules:
    """`base`, with what the command line overrides."""
    given = {field.name: getattr(args, field.name) for field in dataclasses.fields(Rules)}
    return dataclasses.replace(base, **{k: v for k, v in given.items() if v is not None})


def _decimal(text: str) -> float:
    # With three digits after it, a comma may as well group thousands.
    if not re.fullmatch(r"[+-]?(\d+|\d*\.\d+|\d+\.|\d*,\d\d?)", text.strip()):
        raise argparse.ArgumentTypeError(f"{text[:24]!r} is not a number such as 6.5 or 6,5")
    return float(text.replace(",", "."))


def join_negative_komi(arguments: list[str]) -> list[str]:
    """argparse would take the value in `--komi -6,5` for an option."""
    joined: list[str] = []
    for argument in arguments:
        if joined[-1:] == ["--komi"] and re.match(r"-[\d.,]", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def whole_number(text: str) -> int:
    """An argparse type that also takes `10_000` and `10,000`."""
    if not re.fullmatch(r"[+-]?(\d{1,30}|\d{1,3}([,_]\d{3}){1,9})", text.strip()):
        raise argparse.ArgumentTypeError(f"{text[:24]!r} is not a whole number")
    return int(text.replace(",", ""))


def add_search(parser: argparse.ArgumentParser, seconds: bool) -> None:
    parser.add_argument(
        "--simulations", type=whole_number, metavar="N", help="a search's, a move (default 10,000)"
    )
    if seconds:
        parser.add_argument("--seconds", type=_decimal, metavar="S", help="a search's time a move")


def player(name: str, args: argparse.Namespace) -> PlayerLike:
    """`random`, `search`, or a user's `module:name`, whose failures become one line."""
    if name == "random":
        return "random"
    from go9._players.search import Search

    if name == "search":
        seconds = getattr(args, "seconds", None)
        return Search(simulations=args.simulations, seconds=seconds, seed=args.seed)
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise GoError(f"{name!r} is not a player: give random, search or module:name")
    # As under `python -m`, a module in the current folder can be named.
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        found: object = functools.reduce(
            getattr, attribute.split("."), importlib.import_module(module)
        )
    except Exception as error:
        raise GoError(f"cannot load the player {name}: {type(error).__name__}: {error}") from error
    if isinstance(found, Search):
        return found
    if not callable(found):
        raise GoError(f"the player {name} must be a callable, not {type(found).__name__}")

    def guarded(game: Game) -> int:
        try:
            return parse_move(found(game))
        except Exception as error:
            raise GoError(f"the player {name} failed: {type(error).__name__}: {error}") from error

    return guarded
