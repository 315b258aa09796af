"""The options that several commands share."""

import argparse
import importlib
import os
import re
import shlex
import sys
from dataclasses import replace
from operator import attrgetter
from typing import TYPE_CHECKING, Any, get_args, get_type_hints

from go9._core import parse_move
from go9._errors import GoError
from go9._game import Game
from go9._players.levels import LEVELS
from go9._players.protocol import Choice, PlayerLike
from go9._record import Record
from go9._rules import DEFAULT_RULES, FIELDS, Move, Rules, handicap_compensation, round_komi

if TYPE_CHECKING:
    from go9._sgf import Reading
    from go9._sgf.rule_sets import RuleSet

PLAYERS = "random, network[@N], a weights FILE[@N], level1 to level10, module:name or gtp:COMMAND"
_BUILT_IN = ("network", "search")
BUDGETS = ("simulations", "effort", "seconds")
_RULES_HELP = {
    "komi": "White's extra points (default 6.5)",
    "scoring": "what counts (default territory)",
    "remove_dead": "count every stone as alive",
    "seki_territory": "give the eyes of groups in seki to nobody",
    "ko": "simple ko (the default), or a superko",
}


def add_rules(parser: argparse.ArgumentParser) -> None:
    """An option for each field of `Rules`. A switch turns its default round."""
    group = parser.add_argument_group("rules")
    names = "such as japanese, chinese, aga or tromp-taylor; the options below override it"
    group.add_argument("--rules", dest="rule_set", type=_rule_set, metavar="NAME", help=names)
    for name, kind in get_type_hints(Rules).items():
        flag, text = name.replace("_", "-"), _RULES_HELP.get(name)
        if kind is bool:
            default = getattr(DEFAULT_RULES, name)
            flag = f"--no-{flag}" if default else f"--{flag}"
            group.add_argument(flag, dest=name, action="store_const", const=not default, help=text)
        elif kind is float:
            group.add_argument(f"--{flag}", type=decimal, help=text)
        else:
            group.add_argument(f"--{flag}", choices=get_args(kind), help=text)


def _rule_set(name: str) -> "RuleSet":
    from go9._sgf import rule_sets

    try:
        return rule_sets.playable(rule_sets.named(name))
    except GoError as error:
        raise argparse.ArgumentTypeError(error) from None


def named_rules(args: argparse.Namespace) -> set[str]:
    """The fields of `Rules` that the command line decides."""
    return {name for name in FIELDS if args.rule_set or getattr(args, name) is not None}


def rules(args: argparse.Namespace, base: Rules = DEFAULT_RULES, handicap: int = 0) -> Rules:
    """`base`, with what the command line overrides. Rules by name add points for a `handicap`."""
    given = {name: value for name in FIELDS if (value := getattr(args, name)) is not None}
    named: RuleSet | None = args.rule_set
    if named is None:
        return replace(base, **given)
    points = handicap_compensation(args.scoring or named.scoring, handicap, named.free_stones)
    found = replace(named.applied_to(base), komi=round_komi(base.komi + points))
    found = replace(found, **given)
    return replace(found, komi=round_komi(found.komi - named.tie_break(found.komi)))


def record(args: argparse.Namespace, reading: "Reading") -> Record:
    """A file's game under the command line's rules, without what only its own rules decided."""
    read = reading.record
    if not named_rules(args):
        return read
    komi = reading.komi("territory" if args.rule_set else args.scoring or read.rules.scoring)
    found = rules(args, replace(read.rules, komi=komi), reading.handicap)
    is_void = args.remove_dead is False or found.remove_dead != read.rules.remove_dead
    return read._replace(rules=found, dead=None if is_void else read.dead)


def decimal(text: str) -> float:
    # With three digits after it, a comma may as well group thousands.
    if not re.fullmatch(r"[+-]?(\d+|\d*\.\d+|\d+\.|\d*,\d\d?)", text.strip()):
        raise argparse.ArgumentTypeError(f"{text[:24]!r} is not a number such as 6.5 or 6,5")
    return float(text.replace(",", "."))


def whole_number(text: str) -> int:
    """An argparse type that also takes `10_000` and `10,000`."""
    if not re.fullmatch(r"[+-]?(\d{1,30}|\d{1,3}([,_]\d{3}){1,9})", text.strip()):
        raise argparse.ArgumentTypeError(f"{text[:24]!r} is not a whole number")
    return int(text.replace(",", ""))


def add_number(parser: argparse.ArgumentParser, flag: str, text: str, **more: Any) -> None:
    parser.add_argument(flag, type=whole_number, help=text, **{"metavar": "N", **more})


def add_search(parser: argparse.ArgumentParser, seconds: bool, usual: int | None = None) -> None:
    """The budget of a network that has no `@N`. Without one it has `usual` simulations, or else
    the default of `Search`. An engine has only a time limit."""
    default = "" if usual is None else f" (default {usual:,})"
    add_number(parser, "--simulations", f"a network's, a move{default}")
    add_number(parser, "--effort", "about so many, and more or fewer by the position")
    if seconds:
        parser.add_argument("--seconds", type=decimal, metavar="S", help="a network's time a move")
    text = "for each answer of a gtp: player (default 60)"
    parser.add_argument("--timeout", type=decimal, metavar="S", help=text)
    parser.set_defaults(usual_simulations=usual, seconds=None)


def refuse_an_unused_budget(args: argparse.Namespace, *players: str) -> None:
    for option in BUDGETS:
        if getattr(args, option) is not None and not any(map(_is_a_network, players)):
            names = " or ".join(dict.fromkeys(players))
            raise GoError(f"--{option} does nothing for {names}: it is for --player network")


def level_in(name: str) -> int | None:
    return {f"level{level}": level for level in LEVELS}.get(name)


def _is_a_network(name: str) -> bool:
    is_other = name == "random" or level_in(name)
    return name in _BUILT_IN or (not is_other and os.path.isfile(name))


def player(name: str, args: argparse.Namespace) -> PlayerLike:
    """One of `PLAYERS`."""
    if name == "random":
        return "random"
    from go9._players.network import Network
    from go9._players.search import Search

    weights, budget = name, {option: getattr(args, option) for option in BUDGETS}
    if not _is_a_network(name) and (budgeted := re.fullmatch(r"(.+)@(\d[\d_,]{0,29})", name)):
        weights, budget = budgeted[1], {"simulations": int(re.sub("[_,]", "", budgeted[2]))}
    if _is_a_network(weights):
        if all(given is None for given in budget.values()):
            budget["simulations"] = args.usual_simulations
        network = None if weights in _BUILT_IN else Network(weights)
        return Search(evaluate=network, seed=args.seed, **budget)
    if level := level_in(name):
        return Search.level(level, seed=args.seed)
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise GoError(f"{name!r} is not a player, nor a file: give {PLAYERS}")
    return _engine(attribute, args.timeout) if module == "gtp" else _users(module, attribute)


def _engine(command: str, timeout: float | None) -> PlayerLike:
    """It ends with this process at the latest."""
    from go9.gtp._engine import TIMEOUT, Engine

    try:
        # On Windows a backslash is part of a path.
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise GoError(f"cannot read the command {command!r}: {error}") from None
    return Engine(words, timeout=TIMEOUT if timeout is None else timeout)


def _users(module: str, attribute: str) -> PlayerLike:
    """A user's own player, whose failures become one line."""
    from go9._players.search import Search

    name = f"{module}:{attribute}"
    # As under `python -m`, a module in the current folder can be named.
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        found: object = attrgetter(attribute)(importlib.import_module(module))
    except Exception as error:
        raise GoError(f"cannot load the player {name}: {type(error).__name__}: {error}") from error
    if isinstance(found, Search):
        return found
    if not callable(found):
        raise GoError(f"the player {name} must be a callable, not {type(found).__name__}")

    def guarded(game: Game) -> Move:
        try:
            answer: Move = found(game)
            return answer if Choice.of(answer).resigns else parse_move(answer)
        except Exception as error:
            raise failure(name, error) from error

    # A data set records the user's player by this name.
    guarded.__module__, guarded.__qualname__ = module, attribute
    return guarded


def failure(name: str, error: Exception) -> GoError:
    return GoError(f"the player {name} failed: {type(error).__name__}: {error}")
