"""The positions from which self-play and batches begin their games."""

from collections.abc import Sequence, Sized
from itertools import islice

from go9 import _checks
from go9._core import Board
from go9._data.games import Games
from go9._errors import GameOverError, GoError
from go9._game import Game
from go9._rules import DEFAULT_RULES, Rules
from go9._system import memory

Start = Game | Board | Sequence[Game | Board] | Games | None

MAX_STARTS = 1_000_000
# A copy shares its boards with the original, and a replay has its own.
_BYTES_PER_START, _BYTES_PER_COPIED_MOVE, _BYTES_PER_REPLAYED_MOVE = 800, 8, 200


def starting_games(start: Start, rules: Rules | None) -> list[Game]:
    """Private copies of the starts, under the rules that their games will have."""
    if rules is not None:
        _checks.instance("rules", rules, Rules)
    if isinstance(start, str | bytes) or not isinstance(start, Sequence | Games):
        return [_starting_game(Board() if start is None else start, rules)]
    _check_number(start)
    # A sequence need not hold as many items as it says.
    items = start if isinstance(start, Games) else [*islice(start, MAX_STARTS + 1)]
    _check_number(items)
    if isinstance(items, Games):
        needed = _BYTES_PER_REPLAYED_MOVE * int(items.lengths.sum(dtype="int64"))
    else:
        needed = _BYTES_PER_COPIED_MOVE * sum(len(g._history) for g in items if isinstance(g, Game))
    with memory.claim(
        f"{len(items):,} starts", needed + _BYTES_PER_START * len(items), "use fewer"
    ):
        return [_starting_game(one, rules) for one in items]


def _check_number(starts: Sized) -> None:
    try:
        is_too_many = len(starts) > MAX_STARTS
    except OverflowError:
        is_too_many = True
    if is_too_many:
        raise GoError(f"start holds more than the limit of {MAX_STARTS:,} positions")
    if len(starts) == 0:
        raise GoError("start is empty: give at least one Game or Board")


def _starting_game(start: object, rules: Rules | None) -> Game:
    if isinstance(start, Board):
        return Game(rules=rules or DEFAULT_RULES, start=start)
    if not isinstance(start, Game):
        raise TypeError(f"a start must be a Game or a Board, not {type(start).__name__}")
    if start.is_over:
        raise GameOverError(f"a start is over ({start.result}): undo or resume it first")
    _checks.start_moves(len(start._history) - 1)
    game = start.copy()
    game._reopen()
    game._rules = rules or start.rules
    return game
