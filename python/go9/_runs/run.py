"""A run from its options to its last shard."""

from collections.abc import Callable, Generator
from contextlib import closing

from go9 import _checks
from go9._data.totals import Summary, Totals
from go9._errors import GoError
from go9._players.kinds import as_players
from go9._players.protocol import PlayerLike
from go9._rules import MAX_MOVES, Rules
from go9._runs import local, manifest
from go9._runs.folder import Folder
from go9._runs.plan import MAX_GAMES_PER_SHARD, Plan
from go9._selfplay.starts import Start, starting_games
from go9._system.threads import in_order


def run(
    path: str,
    games: int,
    *,
    player: PlayerLike,
    opponent: PlayerLike | None,
    start: Start = None,
    rules: Rules | None,
    seed: int | None,
    first: int = 0,
    threads: int | None,
    max_moves: int = MAX_MOVES,
    shard_size: int | None,
    ray: str | None,
    advance: Callable[[int], None] = lambda _: None,
) -> Summary:
    """Checks every option before it touches the folder. `advance` is told of finished games."""
    if not path:
        raise GoError("the folder's name is empty")
    usual_size = min(one.shard_size for one in as_players(player, opponent))
    recorded = manifest.read(path)
    if shard_size is None:
        shard_size = recorded.get("shard_size") or usual_size
    plan = Plan(
        numbers=_checks.game_numbers(first, games),
        shard_size=_checks.integer("shard_size", shard_size, 1, MAX_GAMES_PER_SHARD),
        player=player,
        opponent=opponent,
        starts=starting_games(start, rules),
        seed=_checks.seed(recorded.get("seed") if seed is None else seed),
        max_moves=_checks.max_moves(max_moves),
    )
    cores = _checks.threads(threads)
    if ray is not None:
        _checks.instance("ray", ray, str)
        from go9._runs.connection import connected
    folder, summary = Folder(path, plan), Summary(plan.seed, cores)

    def report(shards: Generator[Totals, None, None]) -> None:
        with closing(shards):
            for totals in shards:
                summary.totals.add(totals)
                advance(totals.games)

    with folder.claimed():
        finished = set(folder.finished())
        report(in_order(folder.check, sorted(finished), cores, ahead=cores + 1))
        summary.resumed = summary.totals.games
        missing = (shard for shard in range(plan.shards) if shard not in finished)
        if ray is None:
            report(local.play(folder, missing, cores))
        elif len(finished) < plan.shards:
            from go9._runs import cluster

            with connected(ray, cores):
                # A local instance has just those cores, and a queue keeps them busy.
                most = None if threads is None or ray == "local" else cores
                report(cluster.play(folder, missing, most))
                summary.threads = min(cluster.cores(), most or cluster.cores())
    return summary
