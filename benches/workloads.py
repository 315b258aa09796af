"""The work that peers.py and releases.py measure. Each function prepares it and returns one timed
piece, which returns how many games, moves, steps or simulations it did. They use only the public
API, so that they run under an earlier release too."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import numpy as np

import go9

Piece = Callable[[], int]


def selfplay(games: int = 300_000, threads: int = 1, remove_dead: bool = True) -> Piece:
    rules = go9.Rules(remove_dead=remove_dead)
    return lambda: len(go9.selfplay(games, threads=threads, rules=rules).margins)


def searched_games(simulations: int | None, games: int, threads: int = 1) -> Piece:
    player = go9.Search(evaluate=go9.Network(), simulations=simulations)
    return lambda: len(go9.selfplay(games, player=player, threads=threads))


def katago_games(model: str) -> Piece:
    """KataGo's network without search. A game is 60 evaluations, in its quickest size of batch."""
    from training.teacher import Line, Teacher

    teacher, lines = Teacher(Path(model)), []
    for game in go9.selfplay(1, seed=1, max_moves=60)[0].positions():
        lines.append(Line(game.start, game.rules))
        for move in game.moves:
            lines[-1].play(move)
    return lambda: sum(len(teacher.label(batch)) for batch in (lines[:30], lines[30:])) // 60


def level_games(level: int) -> Piece:
    return lambda: len(go9.selfplay(10, player=go9.Search.level(level), threads=1))


def analyses() -> Piece:
    """Eight simulations of a callable that gives neither a margin nor ownership."""
    search = go9.Search(evaluate=numpy_network(), simulations=8)
    games = list(middle_game().positions()) * 8
    return lambda: len(search.analyze_many(games))


def middle_game() -> go9.Game:
    """Thirty moves of the search against itself."""
    search = go9.Search(evaluate=go9.Network(), simulations=100)
    return go9.selfplay(1, player=search, seed=1, max_moves=30)[0]


def continuations() -> Piece:
    game = middle_game()
    return lambda: len(go9.selfplay(1000, start=game, threads=1).ownership())


def python_player() -> Piece:
    def player(game: go9.Game) -> int:
        return random.choice(game.legal_moves())

    rules = go9.Rules(remove_dead=False)
    return lambda: int(go9.selfplay(8, player=player, rules=rules, max_moves=100).lengths.sum())


def judge() -> Piece:
    """Random games, stopped early enough to leave stones in doubt."""
    boards = [game.board for game in go9.selfplay(50, seed=1, max_moves=70)]
    return lambda: len([go9.Game(start=board).score() for board in boards])


def samples() -> Piece:
    games = go9.selfplay(200, seed=1)
    return lambda: len(games.samples(history=8).observation)


def moves(count: int) -> Piece:
    games = go9.selfplay(count, seed=1)
    # A `Games` keeps its array, and a slice of all of it does not.
    return lambda: len(games[:].moves)


def replay_buffer(size: int) -> Piece:
    """The last `size` games, which come one at a time."""
    game, buffer = go9.selfplay(1, seed=1), go9.Games()

    def piece() -> int:
        nonlocal buffer
        buffer = go9.Games([buffer, game])[-size:]
        return 1

    for _ in range(size):
        piece()
    return piece


def known_steps(size: int, takes: bool) -> Piece:
    """The first 80 moves of random games. If it `takes`, each is played on copies of all slots."""
    games = go9.selfplay(2 * size, seed=1)
    rows = games[games.lengths > 80][:size].moves.T[:80].astype(np.int64, order="C")
    slots = np.arange(size)

    def piece() -> int:
        batch = go9.Batch(size, threads=1, auto_reset=False)
        for row in rows:
            batch = batch.take(slots) if takes else batch
            batch.step(row)
        return rows.size

    return piece


def good_games(games: int) -> go9.Games:
    """The network's own games: the cost of its inputs depends on the positions."""
    return go9.selfplay(games, player=go9.Search(simulations=0, temperature=1), seed=1)


def evaluations(games: int, threads: int = 1) -> Piece:
    network, positions = go9.Network(), good_games(games)
    return lambda: len(network.evaluate(positions, threads=threads).value)


def minibatches(parts: int, features: bool = False) -> Piece:
    """4,096 rows at a time from 100,000 searched games, joined from `parts` sets.

    The sets are copies of a few hundred games, which have far more bytes than any cache.
    """
    player = go9.Search(evaluate=numpy_network(), simulations=2)
    games = go9.selfplay(250, player=player, seed=1, max_moves=100)
    rows = np.random.default_rng(0).integers(len(games), size=(parts, 100_000 // parts))
    buffer = go9.Games(games[some] for some in rows)
    return lambda: len(buffer.sample(4096, symmetries=True, features=features))


def numpy_network(hidden: int = 64) -> Callable[[Any, Any, Any], tuple[Any, Any]]:
    rng = np.random.default_rng(0)
    first, second = (rng.normal(0, 0.1, x).astype("f4") for x in [(405, hidden), (hidden, 83)])

    def evaluate(observation: Any, lead: Any, legal: Any) -> tuple[Any, Any]:
        planes = observation.reshape(len(lead), -1).astype(np.float32)
        outputs = np.maximum(planes @ first, 0) @ second
        return outputs[:, :82], np.tanh(outputs[:, 82])

    return evaluate


def vector(remove_dead: bool, size: int = 256) -> Piece:
    """Uniformly random actions against a NumPy network without search."""
    from go9.envs import Go9VectorEnv

    opponent, rng = go9.Search(evaluate=numpy_network(), simulations=0), np.random.default_rng(0)
    envs = Go9VectorEnv(
        size, opponent=opponent, rules=go9.Rules(remove_dead=bool(remove_dead)), threads=1
    )
    envs.reset(seed=1)

    def piece() -> int:
        for _ in range(20):
            envs.step(((1 + rng.random((size, 82), np.float32)) * envs.action_masks()).argmax(1))
        return 20 * size

    return piece


def saving(name: str, count: int) -> Piece:
    games = go9.selfplay(count, seed=1)

    def piece() -> int:
        games.save(name)
        return count

    return piece


def loading(name: str, count: int) -> Piece:
    go9.selfplay(count, seed=1).save(name)
    read = go9.read_sgf if name.endswith(".sgf") else go9.Games.load
    return lambda: len(go9.Games(read(name)))


def python_loop(kind: str) -> Piece:
    def piece() -> int:
        state, choice = getattr(go9, kind)(), random.choice
        for moves in range(120):
            if not (legal := state.legal_moves()):
                return moves
            state.play(choice(legal))
        return 120

    return piece


def openspiel_loop() -> Piece:
    import pyspiel

    game = pyspiel.load_game("go", {"board_size": 9})

    def piece() -> int:
        state, choice = game.new_initial_state(), random.choice
        for moves in range(120):
            if not (legal := state.legal_actions()):
                return moves
            state.apply_action(choice(legal))
        return 120

    return piece


def batch(
    size: int = 1024,
    history: int = 1,
    uniform: bool = False,
    passes: float = 0,
    ko: Literal["simple", "positional", "situational"] = "simple",
) -> Piece:
    """The random player's moves, or `uniform` legal ones, of which a share become `passes`."""
    games = go9.Batch(size, rules=go9.Rules(ko=ko), threads=1, history=history)
    step, rng = games.reset(), np.random.default_rng(0)

    def piece() -> int:
        nonlocal step
        if uniform:
            moves = ((1 + rng.random(step.legal.shape, np.float32)) * step.legal).argmax(1)
        if passes:
            moves[rng.random(size) < passes] = go9.PASS
        step = games.step(moves if uniform else games.random_moves())
        return size

    # The games must be out of step with each other, as they are in a long run.
    for _ in range(250):
        piece()
    return piece


def pgx_steps(size: int) -> Piece:
    import jax
    import pgx

    env = pgx.make("go_9x9")
    first = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), size))

    @jax.jit  # type: ignore[untyped-decorator]
    def step(state: Any, key: Any) -> Any:
        logits = jax.numpy.where(state.legal_action_mask, 0.0, -jax.numpy.inf)
        return jax.vmap(env.step)(state, jax.random.categorical(key, logits))

    keys = list(jax.random.split(jax.random.PRNGKey(1), 60))
    step(first, keys[0]).observation.block_until_ready()

    def piece() -> int:
        state = first
        for key in keys:
            state = step(state, key)
        state.observation.block_until_ready()
        return size * len(keys)

    return piece


def pettingzoo(ours: bool) -> Piece:
    if ours:
        from go9.envs import pettingzoo_env

        env: Any = pettingzoo_env()
    else:
        from pettingzoo.classic import go_v6  # type: ignore[import-untyped]

        env = go_v6.env(board_size=9)

    def piece() -> int:
        env.reset()
        for moves in range(120):
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                return moves
            legal = observation["action_mask"].nonzero()[0]
            env.step(int(legal[random.randrange(len(legal))]))
        return 120

    return piece


def search_positions() -> list[go9.Game]:
    """One game after 0, 10, 20 and 30 moves."""
    games = [middle_game()]
    while games[0].moves:
        games.insert(0, games[0].copy())
        for _ in range(10):
            games[0].undo()
    return games


def search() -> Piece:
    games, search = search_positions(), go9.Search(evaluate=go9.Network(), simulations=10_000)
    return lambda: sum(int(search.analyze(game).visits.sum()) for game in games)


def guided(default_rules: bool) -> Piece:
    """256 games of 32 simulations a move, with an evaluator that costs nothing."""
    logits, values = np.zeros((256, 82), np.float32), np.zeros(256, np.float32)

    def evaluate(observation: Any, lead: Any, legal: Any) -> tuple[Any, Any]:
        return logits[: len(lead)], values[: len(lead)]

    player = go9.Search(evaluate=evaluate, simulations=32)
    rules = go9.Rules() if default_rules else go9.Rules(komi=7.5, scoring="area", remove_dead=False)
    return lambda: (
        32 * int(go9.selfplay(256, player=player, rules=rules, max_moves=162).lengths.sum())
    )


def mctx_search() -> Piece:
    import jax
    import jax.numpy as jnp
    import mctx
    import pgx

    env, size = pgx.make("go_9x9"), 256
    state = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), size))

    def logits(state: Any) -> Any:
        return jnp.where(state.legal_action_mask, 0.0, jnp.finfo(jnp.float32).min)

    def expand(_: None, key: Any, action: Any, before: Any) -> Any:
        after = jax.vmap(env.step)(before, action)
        reward = after.rewards[jnp.arange(size), before.current_player]
        discount = jnp.where(after.terminated, 0.0, -1.0)
        return mctx.RecurrentFnOutput(
            reward=reward, discount=discount, prior_logits=logits(after), value=jnp.zeros(size)
        ), after

    @jax.jit  # type: ignore[untyped-decorator]
    def move(state: Any, key: Any) -> Any:
        root = mctx.RootFnOutput(prior_logits=logits(state), value=jnp.zeros(size), embedding=state)
        found = mctx.gumbel_muzero_policy(None, key, root, expand, 32, ~state.legal_action_mask)
        return jax.vmap(env.step)(state, found.action)

    def piece() -> int:
        nonlocal state
        state = move(state, jax.random.PRNGKey(random.randrange(2**31)))
        state.observation.block_until_ready()
        return 32 * size

    piece()
    return piece
