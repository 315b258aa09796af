"""Long runs of self-play, which stream shards to a folder and can be resumed."""

import os
from dataclasses import asdict

from go9 import _checks
from go9._players.protocol import PlayerLike
from go9._rules import MAX_MOVES, Rules
from go9._selfplay import Setup
from go9._selfplay.starts import StartLike, starting_games


def selfplay_to(
    folder: str | os.PathLike[str],
    games: int,
    *,
    ray: str | None = None,
    player: PlayerLike = "random",
    opponent: PlayerLike | None = None,
    start: StartLike = None,
    rules: Rules | None = None,
    seed: int | None = None,
    first: int = 0,
    threads: int | None = None,
    max_moves: int = MAX_MOVES,
    shard_size: int | None = None,
    gpus: float = 0,
) -> dict[str, int]:
    """Plays the games of `selfplay` into Parquet files of `shard_size` games, in constant memory.

    The same call again completes a run that was stopped. `seed` and `shard_size` then default to
    the folder's, and any other difference is refused, even in a network's weights. `ray` is a Ray
    cluster's address, or `"local"`, where each task gets `gpus`. It returns the whole set's
    `games`, `moves`, `black_wins`, `white_wins`, `truncated` and `seed`.
    """
    # This needs pyarrow, and `from go9 import *` must work without it.
    from go9._runs import manifest, run

    path, numbers = os.fsdecode(folder), _checks.game_numbers(first, games)
    starts, max_moves = starting_games(start, rules), _checks.max_moves(max_moves)
    setup = Setup(player, opponent, starts, manifest.seed(path, seed), max_moves)
    summary = run.run(path, setup, numbers, shard_size, threads, ray, gpus)
    return {**asdict(summary.totals), "seed": summary.seed}
