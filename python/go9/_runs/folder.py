"""A run's folder. Whoever uses it holds its lock."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import BinaryIO

from go9._data import folders, parquet
from go9._data.games import Games
from go9._data.totals import Totals
from go9._errors import GoError
from go9._runs import manifest
from go9._runs.plan import Plan
from go9._system import atomic

_DRAFT = "go9-run"


def recorded(path: str) -> manifest.Manifest | None:
    """The settings of the run in a folder, or `None` if a run may begin there."""
    # The manifest comes before any shard, so it is read second: a run may be starting there now.
    names = folders.parquet_names(path)
    found = manifest.read(os.path.join(path, folders.MANIFEST))
    if found is None and names:
        raise GoError(
            f"{path} holds {names[0]} but no {folders.MANIFEST}, so it is not a run's folder: "
            "name another"
        )
    return found


@dataclass(frozen=True)
class Folder:
    path: str
    plan: Plan

    def claim(self, there: manifest.Manifest | None) -> None:
        """Records the plan, or else makes sure that it is the recorded one."""
        here = manifest.of(self.plan)
        if there is None:
            with atomic.creating(os.path.join(self.path, folders.MANIFEST), _DRAFT) as file:
                file.write(manifest.encode(here))
        elif differences := manifest.differences(there, here):
            error = GoError(
                f"{self.path} holds a run with other settings: {'; '.join(differences)}"
            )
            if not folders.parquet_names(self.path):
                error.add_note(f"it has no games yet: remove its {folders.MANIFEST} to start anew")
            raise error
        for draft in atomic.drafts(self.path, _DRAFT):
            os.remove(draft)

    def finished(self) -> Iterator[int]:
        for name in folders.parquet_names(self.path):
            shard = folders.shard_index(name)
            if shard is not None and shard < self.plan.shards and name == self._name(shard):
                yield shard

    def check(self, shard: int) -> Totals:
        """Reads a finished shard, all of it, since only that finds damage."""
        path = os.path.join(self.path, self._name(shard))
        try:
            parts, origin = parquet.read(path)
            games, numbers = (
                Games._from(parts, origin),
                self.plan.numbers_of(range(shard, shard + 1)),
            )
            found = [part.numbers for part in parts]
            if manifest.differences(origin or {}, self.plan.origin) or not _cover(found, numbers):
                raise GoError(f"{path}: it does not hold this run's games from {numbers[0]}")
        except GoError as error:
            error.add_note("move it away, and the run will play those games again")
            raise
        return Totals.of(games)

    def adding(self, shard: int) -> AbstractContextManager[BinaryIO]:
        """Gives a file that becomes the shard if the block ends without an error."""
        return atomic.creating(os.path.join(self.path, self._name(shard)), _DRAFT)

    def _name(self, shard: int) -> str:
        return folders.shard_name(shard, self.plan.shards)


def _cover(pieces: Iterable[object], numbers: range) -> bool:
    for piece in pieces:
        if not isinstance(piece, range) or piece != numbers[: len(piece)]:
            return False
        numbers = numbers[len(piece) :]
    return not numbers
