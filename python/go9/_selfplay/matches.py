"""Self-play games whose moves are asked for one by one: those of a search or a user's player."""

import hashlib
from collections import deque
from collections.abc import Generator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from go9 import _core
from go9._color import Color
from go9._errors import GoError
from go9._game import Game
from go9._players.protocol import Player
from go9._players.search import Search
from go9._rules import PASS, Move
from go9._system import memory
from go9._system import threads as _threads

Policy = NDArray[np.float32]
# A start, the game that went on from it, and the policy of each new move if any was searched.
Played = tuple[Game, Game, list[Policy] | None]

_NO_SEARCH: Policy = np.zeros(PASS + 1, np.float32)
# A game in progress: its positions, its policies and its players.
_BYTES_PER_TABLE, _BYTES_PER_MOVE_IN_PLAY = 5000, 700
USUAL_LENGTH = 112


@dataclass(frozen=True)
class Match:
    """The checked settings of a `selfplay` call."""

    players: dict[Color, Player]
    starts: list[Game]
    seed: int
    threads: int
    max_moves: int

    def games(self, numbers: range) -> Generator[Played, None, None]:
        """The games with these numbers, in order. Closing it stops those under way."""
        searches = [player for player in self.players.values() if type(player) is Search]
        settings = [search._settings for search in searches]
        if sizes := [one.batch_size for one in settings if one.evaluate is not None]:
            size, moves = min(*sizes, len(numbers)), min(self.max_moves, USUAL_LENGTH)
            needed = size * (_BYTES_PER_TABLE + _BYTES_PER_MOVE_IN_PLAY * moves)
            memory.require(f"{size:,} games in step", needed, "use a smaller batch_size")
            return self._in_step(numbers, size)
        # A user's player need not be safe on threads, and would hold the GIL anyway.
        if self.threads == 1 or len(searches) < sum(map(callable, self.players.values())):
            return (self._play(number) for number in numbers)
        return _threads.in_order(self._play, numbers, self.threads, ahead=4 * self.threads)

    def _play(self, number: int) -> Played:
        table = _Table(self, number)
        while not table.is_done:
            table.move()
        return table.played()

    def _in_step(self, numbers: range, size: int) -> Generator[Played, None, None]:
        """Keeps `size` games going, so that a network gets all their leaves in one call."""
        fresh = (_Table(self, number) for number in numbers)
        unreported: deque[_Table] = deque()
        running: list[_Table] = []
        black, white = self.players.values()
        turns = [tuple(Color)] if black is white else [(color,) for color in Color]
        while (added := list(islice(fresh, size - len(running)))) or running:
            unreported += added
            running += added
            for colors in turns:
                if tables := [t for t in running if not t.is_done and t.game.to_play in colors]:
                    self._move_together(tables, colors[0])
            running = [table for table in running if not table.is_done]
            while unreported and unreported[0].is_done:
                yield unreported.popleft().played()

    def _move_together(self, tables: list["_Table"], color: Color) -> None:
        player = tables[0].players[color]
        if type(player) is not Search or player._settings.evaluate is None:
            for table in tables:
                table.move()
            return
        seeds = [table.seeds[color] for table in tables]
        found = player._guided([table.game for table in tables], seeds)
        for table, (move, _, _), policy in zip(tables, found.games, found.policies, strict=True):
            table.play(move, policy if player._settings.simulations else _NO_SEARCH)


class _Table:
    """One game in progress, and its players, with randomness and trees of their own."""

    def __init__(self, match: Match, number: int) -> None:
        self.start = match.starts[number % len(match.starts)]
        self.game, self.is_done = self.start.copy(), False
        self.seeds = {color: _seed(match.seed, number, color) for color in Color}
        self._number, self._max_moves = number, match.max_moves
        self._random = _core.RandomPlayer(match.seed, number)
        self._policies: list[Policy] = []
        plays_itself = match.players[Color.BLACK] is match.players[Color.WHITE]
        self.players = dict(match.players)
        for color, player in match.players.items():
            if plays_itself and color is Color.WHITE:
                self.players[color] = self.players[Color.BLACK]
            elif type(player) is Search:
                explore = player._settings.explore
                self.players[color] = player._with(
                    seed=self.seeds[color],
                    threads=1,
                    explore=plays_itself if explore is None else explore,
                )

    def move(self) -> None:
        _threads.check()
        player = self.players[self.game.to_play]
        if type(player) is Search:
            found = player._analyze(self.game, check=_threads.check)
            self.play(found.move, found.policy)
        elif callable(player):
            # The player gets a copy, so that it may try moves out.
            self.play(player(self.game.copy()), _NO_SEARCH)
        else:
            self.play(self._random.choose(self.game._board), _NO_SEARCH)

    def play(self, move: Move, policy: Policy) -> None:
        try:
            self.game.play(move)
        except (GoError, TypeError) as error:
            color, turn = self.game.to_play.name.title(), len(self._policies) + 1
            error.add_note(f"{color} chose this as move {turn} of game {self._number}")
            raise
        self._policies.append(policy)
        self.is_done = self.game.is_over or len(self._policies) == self._max_moves

    def played(self) -> Played:
        was_searched = any(policy is not _NO_SEARCH for policy in self._policies)
        return self.start, self.game, self._policies if was_searched else None


def _seed(seed: int, number: int, color: Color) -> int:
    digest = hashlib.blake2b(f"{seed} {number} {color.name}".encode(), digest_size=8).digest()
    return int.from_bytes(digest)
