"""A run from its options to its last shard."""

from collections.abc import Callable, Generator
from contextlib import closing
from itertools import chain, pairwise

from go9 import _checks
from go9._data.totals import Summary, Totals
from go9._errors import GoError
from go9._runs import answers, local, manifest
from go9._runs.folder import Folder
from go9._runs.plan import MAX_GAMES_PER_SHARD, Plan
from go9._selfplay import Setup
from go9._system.threads import in_order


def run(
    path: str,
    setup: Setup,
    numbers: range,
    shard_size: int | None,
    threads: int | None,
    ray: str | None,
    gpus: float,
    advance: Callable[[int], None] = lambda _: None,
) -> Summary:
    """Checks every option before it touches the folder. `advance` is told of finished games."""
    if not path:
        raise GoError("the folder's name is empty")
    usual_size = min(one.shard_size for one in setup.players())
    recorded = manifest.read(path)
    if shard_size is None:
        shard_size = recorded.get("shard_size", usual_size)
    plan = Plan(setup, numbers, _checks.integer("shard_size", shard_size, 1, MAX_GAMES_PER_SHARD))
    cores, gpus = _checks.threads(threads), _gpus(gpus, ray)
    if ray is not None:
        _checks.instance("ray", ray, str)
        from go9._runs.connection import connected
    folder, summary = Folder(path, plan), Summary(setup.seed, cores)

    def report(shards: Generator[Totals, None, None]) -> None:
        with closing(shards):
            for totals in shards:
                summary.totals.add(totals)
                advance(totals.games)

    with folder.claimed():
        finished = sorted(folder.finished())
        report(in_order(folder.check, finished, cores, ahead=cores + 1))
        summary.resumed = summary.totals.games
        missing = [range(last + 1, end) for last, end in pairwise([-1, *finished, plan.shards])]
        if ray is None:
            report(local.play(folder, missing, cores))
        elif len(finished) < plan.shards or answers.networks(setup):
            from go9._runs import cluster

            # The shard after the last has no games, so its task only confirms the networks.
            shards = chain(*missing) if any(missing) else iter([plan.shards])
            with connected(ray, cores, gpus):
                # A local instance has just those cores, and a queue keeps them busy.
                most = None if threads is None or ray == "local" else cores
                report(cluster.play(folder, shards, most, gpus))
                summary.threads = min(cluster.cores(), most or cluster.cores())
    return summary


def _gpus(gpus: object, ray: str | None) -> float:
    share = float(_checks.number("gpus", gpus))
    if not (0.001 <= share < 1 or (share >= 0 and share.is_integer())):
        raise GoError(f"gpus must be a whole number, or a fraction from 0.001 to 1, not {share:g}")
    if share and ray is None:
        raise GoError("gpus is for the tasks of a Ray cluster: give ray too")
    return share
