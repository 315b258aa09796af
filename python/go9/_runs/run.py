"""A run from its options to its last shard."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace

from go9 import _checks
from go9._data.totals import Totals
from go9._errors import GoError
from go9._players import protocol
from go9._players.protocol import Player
from go9._rules import MAX_MOVES, Rules
from go9._runs import local
from go9._runs.folder import Folder, recorded
from go9._runs.lock import locked
from go9._runs.plan import MAX_GAMES_PER_SHARD, Plan, usual_shard_size
from go9._selfplay.starts import Start, starting_games
from go9._system import memory
from go9._system import threads as _threads


@dataclass
class Outcome:
    seed: int
    threads: int
    totals: Totals = field(default_factory=Totals)
    # The games that an earlier run had finished.
    resumed: int = 0


def run(
    path: str,
    games: int,
    *,
    player: Player,
    opponent: Player | None,
    start: Start = None,
    rules: Rules | None,
    seed: int | None,
    first: int = 0,
    threads: int | None,
    max_moves: int = MAX_MOVES,
    shard_size: int | None,
    ray: str | None,
    advance: Callable[[int], None] = lambda _: None,
) -> Outcome:
    """Checks every option before it touches the folder. `advance` is told of finished games."""
    numbers = _checks.game_numbers(first, games)
    protocol.check_pair(player, opponent)
    cores = _checks.threads(threads)
    plan = Plan(
        numbers=numbers,
        shard_size=_checks.integer(
            "shard_size",
            usual_shard_size(player, opponent) if shard_size is None else shard_size,
            1,
            MAX_GAMES_PER_SHARD,
        ),
        player=player,
        opponent=opponent,
        starts=starting_games(start, rules),
        seed=_checks.seed(seed),
        max_moves=_checks.max_moves(max_moves),
    )
    if ray is not None:
        _checks.instance("ray", ray, str)
        from go9._runs.connection import connected
    if not path:
        raise GoError("the folder's name is empty")

    if not os.path.lexists(path):
        os.makedirs(path, exist_ok=True)
    # A folder that is not a run's is refused before it gets a lock file.
    recorded(path)
    with locked(path):
        if (there := recorded(path)) is not None:
            plan = replace(
                plan,
                seed=there["seed"] if seed is None else plan.seed,
                shard_size=there["shard_size"] if shard_size is None else plan.shard_size,
            )
        folder, outcome = Folder(path, plan), Outcome(plan.seed, cores)
        folder.claim(there)

        def report(totals: Totals) -> None:
            outcome.totals.add(totals)
            advance(totals.games)

        finished = set(folder.finished())
        workers = memory.affordable(cores)
        checks = _threads.in_order(folder.check, sorted(finished), workers, ahead=workers + 1)
        with closing(checks):
            for totals in checks:
                report(totals)
        outcome.resumed = outcome.totals.games
        missing = (shard for shard in range(plan.shards) if shard not in finished)
        if ray is None:
            local.play(folder, missing, workers, report)
        elif len(finished) < plan.shards:
            from go9._runs import cluster

            with connected(ray, cores):
                # A local instance has just those cores, and a queue keeps them busy.
                most = None if threads is None or ray == "local" else cores
                cluster.play(folder, missing, most, report)
                outcome.threads = min(cluster.cores(), most or cluster.cores())
    return outcome
