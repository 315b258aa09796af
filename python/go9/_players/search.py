"""The computer player."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, Self

from go9 import _checks, _core
from go9._core import parse_move
from go9._errors import GoError
from go9._game import Game
from go9._players import core, levels
from go9._players.analysis import Analysis
from go9._players.evaluate import Evaluate
from go9._players.network import Network, built_in
from go9._players.options import MAX_SIMULATIONS, Options
from go9._players.protocol import Choice
from go9._rules import PASS, Move, Rules
from go9._system import pickles
from go9._system.text import counted
from go9._system.threads import in_order

MAX_BATCH = 65_536
_EFFORT, _SIMULATIONS = 50, 64


class Search:
    """A player that searches for its moves. Call it with a `Game`, or use `choose` or `analyze`.

    With an `effort` it makes about that many simulations for an average move, and more or fewer by
    the stakes and the doubt. It stops after `simulations` or `seconds` in any case. With none of
    the three, the built-in network has an effort of 50, and any other 64 simulations.

    `simulations=0` plays the network's own choice. `explore` adds noise and samples
    the opening moves, and `None` turns that on only in `selfplay`. With a `temperature`, every
    stone is drawn from the policy. `name` is its name in records and over GTP.

    The built-in network guides it, unless `evaluate` gives another `Network`, or a callable
    `evaluate(observation, lead, legal)`. That returns `(logits[n, 82], value[n])` for observations
    of `history` positions, for up to `batch_size` rows at once, and may add `margin[n]` and then
    `ownership[n, 9, 9]`. One tree gives up to `leaves` of the rows.

    In `selfplay` it resigns under the win rate `resign`, though not in every tenth game, and gives
    `fast_share` of its moves only `fast_simulations`. `random_openings` is the share of opening
    moves that are random.
    """

    __module__ = "go9"
    # `__dict__` holds only what is the user's: the name, and whatever a subclass adds.
    __slots__ = ("__dict__", "__weakref__", "_choices", "_options", "_tree")

    name: str | None = None

    def __init__(
        self,
        *,
        simulations: int | None = None,
        seconds: float | None = None,
        effort: float | None = None,
        seed: int | None = None,
        threads: int | None = 1,
        evaluate: Evaluate | Network | None = None,
        history: int = 1,
        explore: bool | None = None,
        batch_size: int = 256,
        leaves: int = 1,
        resign: float | None = None,
        fast_simulations: int | None = None,
        fast_share: float = 0.75,
        random_openings: float | None = None,
        temperature: float | None = None,
        name: str | None = None,
    ) -> None:
        if not (isinstance(evaluate, Network | None) or callable(evaluate)):
            raise TypeError(
                f"evaluate must be a callable or a Network, not {type(evaluate).__name__}"
            )
        if effort is None and simulations is None and seconds is None and _is_built_in(evaluate):
            effort = _EFFORT
        if effort is not None and not 1 <= _checks.number("effort", effort) <= 1_000_000:
            raise GoError("effort must be from 1 to 1,000,000")
        if simulations is None and effort is not None:
            simulations = _cap(effort)
        elif simulations is None:
            simulations = _SIMULATIONS if seconds is None else MAX_SIMULATIONS
        simulations = _checks.integer("simulations", simulations, 0, MAX_SIMULATIONS)
        if fast_simulations is not None:
            fast_simulations = _checks.integer("fast_simulations", fast_simulations, 0, simulations)
        if random_openings is not None:
            random_openings = _checks.share("random_openings", random_openings)
        if temperature is not None and not 0 <= _checks.number("temperature", temperature) <= 1000:
            raise GoError("temperature must be from 0 to 1,000")
        if name is not None:
            self.name = _checks.instance("name", name, str)
        options = Options(
            simulations=simulations,
            seconds=None if seconds is None else _checks.seconds("seconds", seconds),
            seed=_checks.seed(seed),
            threads=_checks.threads(threads),
            evaluate=evaluate,
            history=_checks.history(history),
            explore=None if explore is None else _checks.flag("explore", explore),
            batch_size=_checks.integer("batch_size", batch_size, 1, MAX_BATCH),
            leaves=_checks.integer("leaves", leaves, 1, MAX_BATCH),
            resign=0.0 if resign is None else _checks.share("resign", resign),
            fast_simulations=fast_simulations,
            fast_share=_checks.share("fast_share", fast_share),
            random_openings=random_openings,
            effort=None if effort is None else float(effort),
            temperature=None if temperature is None else float(temperature),
        )
        self._use(options)

    def _use(self, options: Options) -> None:
        self._options, self._tree = options, _core.Tree()
        # Where self-play asks a subclass for a move, what it has found in each position.
        self._choices: dict[tuple[int, Rules], Choice] | None = None

    def _replace(self, **changes: Any) -> Self:
        """A search with some other options, and no tree. The two share the user's attributes."""
        search = object.__new__(type(self))
        search.__dict__ = self.__dict__
        search._use(self._options._replace(**changes))
        return search

    @staticmethod
    def level(n: int, *, seed: int | None = None) -> "Search":
        """The opponent of `go9 play` at level `n`, from 1 to 10."""
        n = _checks.integer("level", n, levels.LEVELS[0], levels.LEVELS[-1])
        search = Search(simulations=MAX_SIMULATIONS, seed=seed, name=f"go9 level {n}")
        return search._replace(**levels.options_of(n))

    @property
    def seed(self) -> int:
        """The seed, given or drawn."""
        return self._options.seed

    def choose(self, game: Game) -> int:
        """The move to play. The game is not changed."""
        if self._overrides("analyze") and not self._options.has_callable:
            return self.analyze(game).move
        [choice] = core.choose([core.Root(_unfinished(game), self._options, self._tree)])
        self._note(game, choice)
        return parse_move(choice.move)

    def __call__(self, game: Game) -> int:
        return self.choose(game)

    def analyze(
        self,
        game: Game,
        *,
        moves: Iterable[Move] | None = None,
        allow: Iterable[Move] | None = None,
    ) -> Analysis:
        """The move to play, and what the search makes of the position.

        The legal `moves` are searched too, however unlikely they are. With `allow`, both sides
        play only on those points, or pass.
        """
        root = core.Root(_unfinished(game), self._options, self._tree)
        [(analysis, choice)] = core.analyze([root], _focus(game, moves, allow))
        self._note(game, choice)
        return analysis

    def analyze_many(self, games: Iterable[Game]) -> list[Analysis]:
        """The analysis of each game by a new search. A callable gets their leaves together."""
        options, cores = self._options._replace(threads=1), self._options.threads
        roots = [core.Root(_unfinished(game), options) for game in games]
        size = options.trees_per_call
        batches = [roots[first : first + size] for first in range(0, len(roots), size)]
        if cores > 1 and not options.has_callable:
            found = chain(*in_order(core.analyze, batches, cores, ahead=4 * cores))
        else:
            found = chain(*map(core.analyze, batches))
        return [one.analysis for one in found]

    def _note(self, game: Game, choice: Choice) -> None:
        if self._choices is not None:
            self._choices[game.key, game.rules] = choice

    def _overrides(self, *methods: str) -> bool:
        return any(getattr(type(self), name) is not getattr(Search, name) for name in methods)

    def __getstate__(self) -> tuple[object, ...]:
        return (2, vars(self).copy(), self._options._asdict())

    def __setstate__(self, state: object) -> None:
        match state:
            case (2, dict(added), dict(fields)):
                options = Options(**fields)
            case int(seed):
                # Version 1 of a level, which `Search.level` has just made.
                added, options = {}, self._options._replace(seed=seed)
            case _:
                added, *by_position = pickles.fields("Search", state)
                options = Options(*by_position)
        vars(self).update(added)
        self._use(options)

    def __repr__(self) -> str:
        options = self._options
        if options.insight is not None:
            return f"<go9.Search: level {levels.level_of(options.insight, options.effort)}>"
        budget = [] if options.seconds is None else [f"{options.seconds:g} seconds"]
        if options.effort is not None:
            budget.insert(0, f"effort {options.effort:g}")
        is_given = options.simulations != (
            _cap(options.effort) if options.effort else MAX_SIMULATIONS
        )
        if is_given or not budget:
            budget.insert(0, counted(options.simulations, "simulation"))
        return f"<go9.Search: {' or '.join(budget)}>"


def _cap(effort: float) -> int:
    """The most simulations for one move, unless the user gives another number."""
    return max(int(16 * effort), _SIMULATIONS)


def _is_built_in(evaluate: Evaluate | Network | None) -> bool:
    return evaluate is None or (
        isinstance(evaluate, Network) and evaluate._hash == built_in()._hash
    )


def _unfinished(game: Game) -> Game:
    if _checks.instance("game", game, Game).is_over:
        raise game._over()
    return game


def _focus(game: Game, moves: Iterable[Move] | None, allow: Iterable[Move] | None) -> core.Focus:
    required = [] if moves is None else _numbers("moves", moves)
    for move in required:
        game.copy().play(move)
    if allow is None:
        return core.Focus(required)
    points = [move for move in _numbers("allow", allow) if move != PASS]
    if outside := set(required) - {*points, PASS}:
        raise GoError(f"{_core.move_name(min(outside))} is in moves, so it must be in allow too")
    return core.Focus(required, [*points, PASS], points)


def _numbers(name: str, moves: Iterable[Move]) -> list[int]:
    if isinstance(moves, str) or not isinstance(moves, Iterable):
        raise TypeError(f"{name} must be a list of moves, not {type(moves).__name__}")
    return list(dict.fromkeys(map(parse_move, moves)))
