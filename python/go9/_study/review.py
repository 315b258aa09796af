"""What each move of a game gave up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from go9 import _checks
from go9._color import Color
from go9._core import move_name, stones_text
from go9._game import Game
from go9._players import core
from go9._players.analysis import Analysis
from go9._players.search import Search
from go9._rules import PASS
from go9._sgf.handicap import Opening
from go9._study.reasons import reason
from go9._system.threads import in_order

# A smaller loss is within the search's noise.
MISTAKE = 1.0
_SIMULATIONS = 400
# Beyond this, a line rests on a visit or two.
_LINE_MOVES = 8
# Mistakes this many moves apart, whose better moves are this many steps apart, are one fight.
_FIGHT_MOVES, _FIGHT_STEPS = 10, 2
_LISTED = 3


@dataclass(frozen=True, kw_only=True)
class MoveReview:
    """Move `number`, from 1, beside the search's `best`, and the points that it lost against that.

    `win_rate`, the mover's, and `margin`, positive for Black, are those after the move. `line`
    starts with `best`, and goes on as the search expects. `reason` says why points were lost.
    """

    __module__ = "go9"

    number: int
    color: Color
    move: int
    best: int
    loss: float
    win_rate: float
    margin: float
    line: tuple[int, ...]
    reason: str = ""


def review(game: Game, *, search: Search | None = None) -> list[MoveReview]:
    """A review of each move, by `search` or else by the built-in network on all cores.

    That has 400 simulations and a fixed seed. Another `search` gives its own budget, seed and
    threads, and never explores here. No loss is more than the fall of the mover's margin since
    the previous move, and handicap stones are never blamed.

    >>> game = go9.Game.from_sgf("(;SZ[9];B[ee];W[ai])")
    >>> [(one.number, one.loss > 3) for one in go9.review(game)]
    [(1, False), (2, True)]
    """
    return list(reviews(game, search))


def reviewer(simulations: int | None = None) -> Search:
    """The usual search. Its seed is fixed, so that a game always gets the same review."""
    budget = _SIMULATIONS if simulations is None else simulations
    return Search(simulations=budget, seed=0, threads=None)


def reviews(game: Game, search: Search | None = None) -> Iterator[MoveReview]:
    search = reviewer() if search is None else _checks.instance("search", search, Search)
    moves = zip(_checks.instance("game", game, Game).positions(), game.turns, strict=True)
    work, cores = partial(review_move, search), search._options.threads
    is_parallel = cores > 1 and not search._options.has_callable
    found = in_order(work, moves, cores, ahead=4 * cores) if is_parallel else map(work, moves)
    placing = _placing(game)
    excused = (_excused(one) if one.number <= placing else one for one in found)
    return accumulate(excused, _capped)


def _placing(game: Game) -> int:
    opening = Opening.of(stones_text(game.start), game.start.to_play, game._history.packed())
    return opening.placing(str(game._info.get("HA", "")))


def _excused(one: MoveReview) -> MoveReview:
    """A handicap stone, or White's pass between two, is no choice of a move."""
    return replace(one, best=one.move, loss=0.0, line=(one.move,), reason="")


def _capped(previous: MoveReview, one: MoveReview) -> MoveReview:
    """A gain that the searches of the previous move did not see is mostly a misreading."""
    fall = (previous.margin - one.margin) * one.color
    loss = max(0.0, min(one.loss, fall))
    return replace(one, loss=loss, reason=one.reason if loss else "")


def review_move(search: Search, turn: tuple[Game, tuple[Color, int]]) -> MoveReview:
    def analyze(game: Game, seed: int, moves: Sequence[int] = ()) -> Analysis:
        options = search._options.at_its_best()._replace(threads=1, seed=seed)
        return core.analyze([core.Root(game, options)], core.Focus(moves))[0].analysis

    before, (color, move) = turn
    game = before._on_turn(color)
    # The best move is picked without knowing the played one.
    found = analyze(game, search.seed)
    best = played = found.candidates[0]
    if move != best.move:
        # With another seed, the luck that made it the first choice is no part of the loss.
        compared = {c.move: c for c in analyze(game, search.seed ^ 1, [move, best.move]).candidates}
        best, played = compared[best.move], compared[move]
    win_rate, margin = played.win_rate, played.margin
    board, why = game.board, f"{move_name(best.move)} is a little better, but not for sure."
    game.play(move)
    if (best.margin - margin) * color >= MISTAKE and game.is_over:
        why = f"The pass ends the game, though {move_name(best.move)} still gains points."
    elif (best.margin - margin) * color >= MISTAKE:
        # A poor move gets few visits, so it is blamed only as far as a search of its own agrees.
        reply = analyze(game, search.seed)
        if (reply.margin - margin) * color > 0:
            win_rate, margin = 1 - reply.win_rate, reply.margin
        with_best, with_move = ((color * one.ownership).ravel().tolist() for one in (found, reply))
        why = reason(board, best.move, move, reply.move, (with_best, with_move))
    loss = max(0.0, (best.margin - margin) * color)
    return MoveReview(
        number=len(before._history) + 1,
        color=color,
        move=move,
        best=best.move,
        loss=loss,
        win_rate=win_rate,
        margin=margin,
        line=found.line[:_LINE_MOVES],
        reason=why if loss else "",
    )


def worst(found: Sequence[MoveReview], colors: Sequence[Color]) -> list[MoveReview]:
    """Up to three different mistakes of each side, the worst first. The sides pick in turn."""
    left, listed = sorted(found, key=lambda one: -one.loss), []
    for color in [*colors] * _LISTED:
        if one := next((one for one in left if one.color is color and one.loss >= MISTAKE), None):
            listed.append(one)
            left = [other for other in left if not _is_same_lesson(one, other)]
    return sorted(listed, key=lambda one: -one.loss)


def _is_same_lesson(one: MoveReview, other: MoveReview) -> bool:
    if one.best == other.best or PASS in (one.best, other.best) or one.color is not other.color:
        return one.best == other.best
    steps = abs(one.best // 9 - other.best // 9) + abs(one.best % 9 - other.best % 9)
    return steps <= _FIGHT_STEPS and abs(one.number - other.number) <= _FIGHT_MOVES


def lead_text(margin: float) -> str:
    points = f"{abs(margin):.1f}"
    leader = "Black" if margin > 0 else "White"
    return "The game is even." if points == "0.0" else f"{leader} leads by {points}."


def blame(one: MoveReview) -> str:
    """What a mistake lost, and why."""
    move = f"{one.color.name.title()}'s {move_name(one.move)}"
    return f"{move} loses {one.loss:.1f} points against {move_name(one.best)}. {one.reason}"


def verdict(one: MoveReview) -> str:
    """The lead after a move, and what it lost if it is a mistake."""
    return f"{blame(one)} " * (one.loss >= MISTAKE) + lead_text(one.margin)
