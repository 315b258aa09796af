"""The games of a run, and how they are cut into shards."""

from dataclasses import dataclass
from typing import BinaryIO

from go9._data import parquet
from go9._data.columns import Columns
from go9._data.games import Games
from go9._data.origin import Origin, origin
from go9._game import Game
from go9._players.kinds import as_players
from go9._players.protocol import PlayerLike
from go9._selfplay import selfplay

MAX_GAMES_PER_SHARD = 2**20


@dataclass(frozen=True)
class Plan:
    """Checked settings. Nothing here depends on the threads or the machines."""

    numbers: range
    shard_size: int
    player: PlayerLike
    opponent: PlayerLike | None
    starts: list[Game]
    seed: int
    max_moves: int

    @property
    def shards(self) -> int:
        return -(-len(self.numbers) // self.shard_size)

    @property
    def origin(self) -> Origin:
        return origin(self.seed, as_players(self.player, self.opponent))

    def numbers_of(self, shards: range) -> range:
        return self.numbers[shards.start * self.shard_size : shards.stop * self.shard_size]

    def play(self, shards: range, threads: int) -> Games:
        numbers = self.numbers_of(shards)
        return selfplay(
            len(numbers),
            player=self.player,
            opponent=self.opponent,
            start=self.starts,
            seed=self.seed,
            first=numbers.start,
            threads=threads,
            max_moves=self.max_moves,
        )

    def write(self, file: BinaryIO, games: Games) -> None:
        """The same games give the same bytes, however the threads shared them out."""
        parquet.write(file, [Columns.join(games._parts)], self.origin)
