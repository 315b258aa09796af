"""A match: which of two players is the stronger, and by how much."""

import random
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

from go9 import _checks
from go9._color import Color
from go9._data.columns import Columns
from go9._data.games import Games
from go9._game import Game
from go9._players.kinds import as_player, record_name
from go9._players.protocol import PlayerLike, Schedule
from go9._players.search import Search
from go9._rules import MAX_MOVES, Rules
from go9._selfplay.starts import StartLike, starting_games
from go9._selfplay.tables import play
from go9._study import rating

_OPENING_MOVES = 4
# From the third line inwards, where four moves can capture nothing.
_OPENING_POINTS = [9 * row + column for row in range(2, 7) for column in range(2, 7)]
_OPENINGS_TRIED = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class MatchResult:
    """The first player's `wins`, `losses` and `draws`, the `games`, and the match's `seed`."""

    __module__ = "go9"

    wins: int
    losses: int
    draws: int
    games: Games
    seed: int

    @property
    def elo(self) -> float:
        """The first player's advantage: 400 times the decimal logarithm of the ratio of points.

        A draw is half a point each. It is infinite where one side won every game.
        """
        return rating.elo(self.wins + self.draws / 2, self.losses + self.draws / 2)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for `elo`, which draws narrow. A repeated game counts once."""
        repeated = self._repeated
        counts = self.wins - repeated[1], self.losses - repeated[-1], self.draws - repeated[0]
        return rating.interval(*counts)

    @property
    def distinct(self) -> int:
        """How many of the games differ, in their moves or in who had which colour."""
        return len(self.games) - self._repeated.total()

    @property
    def truncated(self) -> int:
        """How many of the games hit the move cap."""
        return int(self.games.truncated.sum())

    @cached_property
    def _repeated(self) -> Counter[int]:
        """The games that only repeat an earlier one, by the first player's outcome."""
        seen, repeated = set(), Counter[int]()
        for number, game in enumerate(self.games):
            sign = (-1) ** number * ((game if game.is_over else game.score()).winner or 0)
            played = (number % 2, sign, game.rules, game.start.key, bytes(game.moves))
            repeated[sign] += played in seen
            seen.add(played)
        return repeated


def match(
    player: PlayerLike,
    opponent: PlayerLike,
    games: int,
    *,
    start: StartLike = None,
    rules: Rules | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> MatchResult:
    """Plays `games` games: each opening twice, first with `player` as Black and then as White.

    The openings are varied and fair ones, or else `start`. That and the other options are as in
    `selfplay`. Whatever stops the match, Ctrl-C too, has the `result` so far as an attribute.

    Give enough starts: a game that only repeats another counts once in the interval.

    >>> result = go9.match(lambda game: "resign", "random", 2, seed=1)
    >>> result.wins, result.losses, result.games[1].info["PB"]
    (0, 2, 'random')
    """
    contest = Match((player, opponent), start, rules, seed, threads)
    total = _checks.integer("games", games, 1, _checks.MAX_GAME_NUMBER)
    try:
        contest.play(total)
    except BaseException as error:
        vars(error)["result"] = contest.result()
        error.add_note("the games so far are in this exception's `result`")
        raise
    return contest.result()


class Match:
    """It keeps the games that are over, however `play` ends."""

    def __init__(
        self,
        players: tuple[PlayerLike, PlayerLike],
        start: StartLike = None,
        rules: Rules | None = None,
        seed: int | None = None,
        threads: int | None = None,
        names: tuple[str, str] | None = None,
    ) -> None:
        starts, seed = starting_games(start, rules), _checks.seed(seed)
        self._pairs = pairs = _Pairs(starts, seed, _checks.threads(threads), MAX_MOVES, "match")
        # With one seed, two random players would draw the same numbers.
        self._players = [*map(as_player, players, ("player", "opponent"), (seed, seed ^ 1))]
        first, second = names or map(record_name, players)
        pairs.names = (first, second) if first != second else (f"{first} 1", f"{second} 2")
        pairs.picks_openings = start is None
        self._parts: list[Columns] = []

    def play(self, games: int, on_game: Callable[[Game], object] = lambda _: None) -> None:
        with closing(play(self._pairs, self._players, range(games))) as finished:
            for number, played in enumerate(finished):
                self._parts.append(part := Columns.from_games([played], number))
                on_game(part.game(0))

    def result(self) -> MatchResult:
        parts = self._parts
        signs = [part.outcomes[0] * (-1) ** number for number, part in enumerate(parts)]
        games = Games._from([Columns.join(parts)] if parts else [], None)
        wins, losses, draws = map(signs.count, (1, -1, 0))
        return MatchResult(
            wins=wins, losses=losses, draws=draws, games=games, seed=self._pairs.seed
        )


class _Pairs(Schedule):
    """Two games in a row share their start, which names their players."""

    names: tuple[str, str]
    # Unless the starts are given, openings vary the games of any players.
    picks_openings: bool

    def start_of(self, number: int) -> Game:
        pair, is_return_game = divmod(number, 2)
        game = super().start_of(pair).copy()
        if self.picks_openings:
            game = _fair_opening(game.rules, self.seed_of(pair, Color.BLACK))
        game.info.update(PB=self.names[is_return_game], PW=self.names[not is_return_game])
        return game


def _fair_opening(rules: Rules, seed: int) -> Game:
    """Of a few random openings, the one that the network takes to be closest to even."""
    rng, search = random.Random(seed), Search(simulations=0, seed=seed)
    games = [Game(rules=rules) for _ in range(_OPENINGS_TRIED)]
    for game in games:
        for point in rng.sample(_OPENING_POINTS, _OPENING_MOVES):
            game.play(point)
    return min(games, key=lambda game: abs(search.analyze(game).margin))
