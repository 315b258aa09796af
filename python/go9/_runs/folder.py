"""A run's folder: its lock, its manifest and its shards."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import BinaryIO, NamedTuple

import filelock
import numpy as np

from go9._data import folders, parquet
from go9._data.games import Games
from go9._data.totals import Totals
from go9._errors import GoError
from go9._runs import answers, manifest
from go9._runs.plan import Plan
from go9._system import atomic

_LOCK = ".go9-lock"
_DRAFT = "go9-run"


class Folder(NamedTuple):
    path: str
    plan: Plan

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keeps other runs out, and records the plan or makes sure that it is the recorded one."""
        os.makedirs(self.path, exist_ok=True)
        try:
            lock = filelock.FileLock(os.path.join(self.path, _LOCK)).acquire(blocking=False)
        except filelock.Timeout:
            raise GoError(f"{self.path} is in use by another run") from None
        with lock:
            manifest.agree(self.path, self.plan, _DRAFT)
            atomic.remove_abandoned(self.path, _DRAFT)
            if next(self.finished(), None) is None:
                answers.forget(self.path)
            yield

    def finished(self) -> Iterator[int]:
        for name in folders.parquet_names(self.path):
            shard = int(found[1]) if (found := folders.SHARD.fullmatch(name)) else self.plan.shards
            if shard < self.plan.shards and name == self._name(shard):
                yield shard

    def check(self, shard: int) -> Totals:
        """Reads a finished shard, all of it, since only that finds damage."""
        path = os.path.join(self.path, self._name(shard))
        numbers = self.plan.numbers_of(range(shard, shard + 1))
        try:
            games = Games._from(*parquet.read(path))
            is_other = manifest.differences(games._origin or {}, self.plan.setup.origin())
            if is_other or not np.array_equal(games.numbers, np.arange(len(numbers)) + numbers[0]):
                raise GoError(f"{path}: it does not hold this run's games from {numbers[0]}")
        except GoError as error:
            error.add_note("move it away, and the run will play those games again")
            raise
        return Totals.of(games._parts)

    def record(self, found: answers.Answers) -> None:
        """Comes before the first shard."""
        answers.record(self.path, found, _DRAFT)

    def adding(self, shard: int) -> AbstractContextManager[BinaryIO]:
        """Gives a file that becomes the shard if the block ends without an error."""
        return atomic.creating(os.path.join(self.path, self._name(shard)), _DRAFT)

    def _name(self, shard: int) -> str:
        return f"games-{shard:0{max(6, len(str(self.plan.shards - 1)))}}.parquet"
