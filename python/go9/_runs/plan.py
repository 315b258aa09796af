"""The games of a run, and how they are cut into shards."""

from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

from go9._data import parquet
from go9._data.columns import Columns
from go9._data.totals import Totals
from go9._selfplay import Setup

MAX_GAMES_PER_SHARD = 2**20


class Plan(NamedTuple):
    setup: Setup
    numbers: range
    shard_size: int

    @property
    def shards(self) -> int:
        return -(-len(self.numbers) // self.shard_size)

    def numbers_of(self, shards: range) -> range:
        return self.numbers[shards.start * self.shard_size : shards.stop * self.shard_size]

    def write(self, file: BinaryIO, parts: Sequence[Columns]) -> Totals:
        """The same games give the same bytes, however the threads shared them out."""
        parquet.write(file, [Columns.join(parts)], self.setup.origin())
        return Totals.of(parts)
