"""The positions from which self-play and batches begin their games."""

from collections.abc import Sequence

from go9 import _checks
from go9._core import Board, History
from go9._errors import GameOverError, GoError
from go9._game import Game
from go9._players.kinds import record_name
from go9._players.protocol import PlayerLike
from go9._players.search import Search
from go9._rules import DEFAULT_RULES, Rules

StartLike = Game | Board | Sequence[Game | Board] | None

MAX_STARTS = 1_000_000


def starting_games(start: StartLike, rules: Rules | None) -> list[Game]:
    """Private copies of the starts, under the rules that their games will have."""
    if rules is not None:
        _checks.instance("rules", rules, Rules)
    if isinstance(start, str | bytes) or not isinstance(start, Sequence):
        return [_starting_game(Board() if start is None else start, rules)]
    if len(start) > MAX_STARTS:
        raise GoError(f"start holds more than the limit of {MAX_STARTS:,} positions")
    if len(start) == 0:
        raise GoError("start is empty: give at least one Game or Board")
    return [_starting_game(one, rules) for one in start]


def _starting_game(start: object, rules: Rules | None) -> Game:
    if isinstance(start, Board):
        return Game(rules=rules or DEFAULT_RULES, start=start)
    if not isinstance(start, Game):
        raise TypeError(f"a start must be a Game or a Board, not {type(start).__name__}")
    if start.is_over:
        raise GameOverError(f"a start is over ({start.result}): undo or resume it first")
    if len(start._history) > _checks.MAX_RECORD_MOVES:
        raise GoError(f"a start has more than the limit of {_checks.MAX_RECORD_MOVES:,} moves")
    if rules is not None and rules.ko != start.rules.ko:
        # A game whose first moves break its own rule could be saved, but never loaded.
        History(start.start, rules.ko).replay(start._history.packed())
    game = start.copy()
    game._reopen()
    game._set_rules(rules or start.rules)
    game._targets = game._original = None
    return game


def with_names(starts: list[Game], player: PlayerLike, opponent: PlayerLike | None) -> list[Game]:
    """The starts, with each player that is a `Search` in their `PB` or `PW`."""
    sides = {"PB": player, "PW": player if opponent is None else opponent}
    names = {key: record_name(one) for key, one in sides.items() if isinstance(one, Search)}
    if names:
        starts = [start.copy() for start in starts]
        for start in starts:
            start.info.update(names)
    return starts
