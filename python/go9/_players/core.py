"""The calls to the search in the core, and what crosses to it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf
from time import perf_counter
from typing import NamedTuple

from go9 import _core
from go9._game import Game
from go9._players.analysis import Analysis, Candidate
from go9._players.evaluate import Answer, ask
from go9._players.network import Network, built_in
from go9._players.options import Options
from go9._players.protocol import Choice
from go9._system import memory, threads

# A tree holds its old and its new memory while it grows.
_BYTES_PER_NODE, _BYTES_PER_POSITION = 1900, 400


class Engine(NamedTuple):
    """A user's `evaluate` values the leaves, or else the `network`."""

    network: _core.Network
    evaluate: Callable[..., Answer] | None
    check: Callable[[], None] = threads.check


class Root(NamedTuple):
    """An unfinished game to search, and the tree to use and to keep."""

    game: Game
    options: Options
    tree: _core.Tree | None = None


class Focus(NamedTuple):
    # Legal moves that are searched, however unlikely they are.
    required: Sequence[int] = ()
    # What the first move may be, and the points for all later ones. `None` means any.
    first: Sequence[int] | None = None
    later: Sequence[int] | None = None
    # Whether the tree goes on growing, if it is of this position.
    deepens: bool = False


ANY_MOVE = Focus()


class Found(NamedTuple):
    analysis: Analysis
    choice: Choice


def engine(options: Options, trees: int) -> Engine:
    """For so many `trees` at once. By the clock, the core stops before a tree grows too large."""
    if options.seconds is None:
        usual = int(options.usual_simulations)
        what = f"{usual:,} simulations in each of {trees:,} games"
        each = usual * _BYTES_PER_NODE + options.history * _BYTES_PER_POSITION
        memory.require(what, trees * each, "use fewer simulations or a smaller batch_size")
    given = options.evaluate
    network = given if isinstance(given, Network) else built_in()
    return Engine(network._core, partial(ask, given) if callable(given) else None)


def choose(roots: Sequence[Root]) -> list[Choice]:
    """The `roots` are searched in step, by one evaluator."""
    return [Choice(**one) for one in _core.choose(engine(roots[0].options, len(roots)), roots)]


def analyze(roots: Sequence[Root], focus: Focus = ANY_MOVE) -> list[Found]:
    found = []
    for fields in _core.analyze(engine(roots[0].options, len(roots)), roots, focus):
        choice = Choice(**fields.pop("choice"))
        ranked = tuple([Candidate(**one) for one in fields.pop("candidates")])
        analysis = Analysis(move=ranked[0].move, line=ranked[0].line, candidates=ranked, **fields)
        found.append(Found(analysis, choice))
    return found


def deepen(root: Root, seconds: float, first: Sequence[int] | None = None) -> Iterator[Found]:
    """An analysis about every `seconds`, from one growing tree, until the budget is spent."""
    game, options, tree = root.game, root.options, root.tree or _core.Tree()
    end, visits = perf_counter() + (inf if options.seconds is None else options.seconds), -1
    while (now := perf_counter()) < end or visits < 0:
        part = Root(game, options._replace(seconds=min(seconds, end - now), saves_time=False), tree)
        [found] = analyze([part], Focus(first=first, deepens=visits >= 0))
        before, visits = visits, found.analysis.visits.sum()
        # A slice that adds nothing but takes its whole time may have been kept from running.
        has_more = options.effort is None and visits < options.simulations
        was_held_up = has_more and perf_counter() >= now + seconds
        if visits == before and not was_held_up:
            return
        yield found
