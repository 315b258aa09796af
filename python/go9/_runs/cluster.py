"""Shards as Ray tasks. A task returns its shard's bytes, and only the driver writes."""

import io
import pickle
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import ray

from go9._data.origin import VERSIONS
from go9._data.parquet import FORMAT
from go9._data.totals import Totals
from go9._errors import GoError, describe
from go9._runs import answers
from go9._runs.folder import Folder
from go9._runs.shipping import pack

# A shard that ends every worker that takes it must not be tried for ever. Ray's own count leaves
# out the workers that it kills for lack of memory.
_TRIES = 10


def cores() -> int:
    return max(int(ray.cluster_resources().get("CPU", 0)), 1)


def play(
    folder: Folder, shards: Iterator[int], most: int | None, gpus: float
) -> Generator[Totals, None, None]:
    """Keeps `most` shards under way, or else two for each core, which bounds the memory."""
    task = ray.remote(num_cpus=1, num_gpus=gpus, max_retries=0)(_play_shard)
    plan = ray.put(pack((folder.plan, answers.read(folder.path))))
    running: dict[Any, tuple[int, int]] = {}

    def start(shard: int, tries: int) -> None:
        running[task.remote(plan, shard, (FORMAT, VERSIONS))] = shard, tries + 1

    try:
        while True:
            for shard in islice(shards, max((most or 2 * cores()) - len(running), 0)):
                start(shard, 0)
            if not running:
                return
            # The timeout lets the run spread to nodes that join it.
            for result in ray.wait(list(running), timeout=1)[0]:
                shard, tries = running.pop(result)
                try:
                    data, totals, found = ray.get(result)
                except ray.exceptions.RayError as error:
                    if tries == _TRIES or isinstance(error, ray.exceptions.RayTaskError):
                        raise _failure(error, shard, tries) from error
                    start(shard, tries)
                    continue
                folder.record(found)
                if data:
                    with folder.adding(shard) as file:
                        file.write(data)
                yield totals
    finally:
        for result in running:
            with suppress(ray.exceptions.RayError):
                ray.cancel(result)


def _failure(error: Exception, shard: int, tries: int) -> GoError:
    cause = getattr(error, "cause", None) or error
    if isinstance(cause, answers.OtherWeightsError):
        return cause
    kind = "" if isinstance(cause, GoError) else f"{type(cause).__name__}: "
    times = f" {tries} times" * (tries > 1)
    return GoError(f"shard {shard} failed{times} on a Ray worker: {kind}{describe(cause)}")


def _play_shard(
    packed: bytes, shard: int, versions: object
) -> tuple[bytes, Totals, answers.Answers]:
    if versions != (FORMAT, VERSIONS):
        raise GoError("its go9 would write other games: install one release on every node")
    (plan, recorded), file, totals = pickle.loads(packed), io.BytesIO(), Totals()
    found = answers.confirmed(plan.setup, recorded)
    if numbers := plan.numbers_of(range(shard, shard + 1)):
        totals = plan.write(file, plan.setup.play(numbers, 1)._parts)
    return file.getvalue(), totals, found
