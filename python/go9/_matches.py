"""Self-play games whose moves are asked for one by one: those of a search or a user's player."""

import hashlib
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass

from go9 import _core
from go9._color import Color
from go9._errors import GoError
from go9._game import Game
from go9._players import Player
from go9._scoring import Move
from go9._search import Search


@dataclass(frozen=True)
class Match:
    """The checked settings of a `selfplay` call."""

    players: dict[Color, Player]
    starts: list[Game]
    seed: int
    threads: int
    max_moves: int

    def games(self, numbers: range) -> Iterator[tuple[Game, Game]]:
        """Each game with its start, in order."""
        # A user's player need not be safe on threads, and would hold the GIL anyway.
        is_ours = all(type(p) is Search or not callable(p) for p in self.players.values())
        if self.threads == 1 or not is_ours:
            return (self._play(number, lambda: None) for number in numbers)
        return self._on_threads(numbers)

    def _on_threads(self, numbers: range) -> Iterator[tuple[Game, Game]]:
        stop = threading.Event()

        def check() -> None:
            if stop.is_set():
                raise CancelledError

        with ThreadPoolExecutor(self.threads) as pool:
            running: deque[Future[tuple[Game, Game]]] = deque()
            try:
                for number in numbers:
                    running.append(pool.submit(self._play, number, check))
                    if len(running) >= 4 * self.threads:
                        yield running.popleft().result()
                while running:
                    yield running.popleft().result()
            finally:
                stop.set()

    def _play(self, number: int, check: Callable[[], None]) -> tuple[Game, Game]:
        start = self.starts[number % len(self.starts)]
        game, movers = start.copy(), self._movers(number, check)
        for turn in range(1, self.max_moves + 1):
            check()
            color = game.to_play
            move = movers[color](game)
            try:
                game.play(move)
            except (GoError, TypeError) as error:
                error.add_note(f"{color.name.title()} chose this as move {turn} of game {number}")
                raise
            if game.is_over:
                break
        return start, game

    def _movers(
        self, number: int, check: Callable[[], None]
    ) -> dict[Color, Callable[[Game], Move]]:
        """The players of one game, with randomness and trees of its own."""
        random = _core.RandomPlayer(self.seed, number)
        plays_itself = self.players[Color.BLACK] is self.players[Color.WHITE]

        def mover(color: Color) -> Callable[[Game], Move]:
            player = self.players[color]
            if not callable(player):
                return lambda game: random.choose(game._board)
            if type(player) is not Search:
                # The player gets a copy, so that it may try moves out.
                return lambda game: player(game.copy())
            explore = player._settings.explore
            search = player._with(
                seed=_seed(self.seed, number, color),
                threads=1,
                explore=plays_itself if explore is None else explore,
            )
            return lambda game: search._analyze(game, check=check).move

        black = mover(Color.BLACK)
        return {Color.BLACK: black, Color.WHITE: black if plays_itself else mover(Color.WHITE)}


def _seed(seed: int, number: int, color: Color) -> int:
    digest = hashlib.blake2b(f"{seed} {number} {color.name}".encode(), digest_size=8).digest()
    return int.from_bytes(digest)
