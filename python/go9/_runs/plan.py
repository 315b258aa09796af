"""The games of a run, and how they are cut into shards."""

from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from go9._data import parquet
from go9._data.columns import Columns
from go9._data.games import Games
from go9._data.origin import Origin, origin
from go9._game import Game
from go9._players.protocol import Player
from go9._players.search import Search
from go9._selfplay import selfplay

MAX_GAMES_PER_SHARD = 2**20
# The core plays this many random games in one piece, which is then written without a copy.
_RANDOM_SHARD = 32_768
_SLOW_SHARD = 256
# A shard of searches with rollouts is to take a minute or two on one core.
_SIMULATIONS_PER_SHARD = 2**16


@dataclass(frozen=True)
class Plan:
    """Checked settings. Nothing here depends on the threads or the machines."""

    numbers: range
    shard_size: int
    player: Player
    opponent: Player | None
    starts: list[Game]
    seed: int
    max_moves: int

    @property
    def shards(self) -> int:
        return -(-len(self.numbers) // self.shard_size)

    @property
    def origin(self) -> Origin:
        return origin(self.seed, self.player, self.opponent)

    @property
    def is_random(self) -> bool:
        return not (callable(self.player) or callable(self.opponent))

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
        parts = games._parts
        if self.is_random and len(parts) > 1:
            columns = [
                (p.moves, p.lengths, p.margins, p.areas, p.endings, p.dead_stones()) for p in parts
            ]
            arrays = [np.concatenate(column) for column in zip(*columns, strict=True)]
            parts = [Columns.from_core(self.starts, int(parts[0].numbers[0]), arrays)]
        parquet.write(file, parts, self.origin)


def usual_shard_size(player: Player, opponent: Player | None) -> int:
    return min(_shard_size(player), _shard_size(opponent))


def _shard_size(player: Player | None) -> int:
    if not callable(player):
        return _RANDOM_SHARD
    if type(player) is not Search:
        return _SLOW_SHARD
    settings = player._settings
    if settings.evaluate is not None:
        # A smaller shard could not fill the network's batches.
        return min(max(settings.batch_size, _SLOW_SHARD), MAX_GAMES_PER_SHARD)
    return min(max(_SIMULATIONS_PER_SHARD // settings.simulations, 4), _SLOW_SHARD)
