"""go9's moves and observations as pgx, OpenSpiel and PettingZoo's `go_v6` have them.

Copy the conversion that you need. Run as a script, it checks each against its library:

python examples/conversions.py pgx openspiel go_v6
"""

import argparse
from typing import Any

import numpy as np
from numpy.typing import NDArray

import go9

# All three count this way.
RULES = go9.Rules(komi=7.5, scoring="area", remove_dead=False)


def pgx_observation(step: go9.Step) -> NDArray[np.bool_]:
    """`bool[n, 9, 9, 17]`, from a `Batch` with `history=8`."""
    white_to_play = 1 - step.observation[:, -2:-1]
    planes = np.concatenate([step.observation[:, :16], white_to_play], axis=1)
    return planes.transpose(0, 2, 3, 1).astype(bool)


def openspiel_move(move: int) -> int:
    """In either direction: OpenSpiel numbers the rows from the bottom."""
    return move if move == go9.PASS else (8 - move // 9) * 9 + move % 9


def openspiel_observation(game: go9.Game) -> NDArray[np.float32]:
    """Black stones, white stones, empty points, and whether White is to play."""
    stones = game.board.to_numpy()[::-1]
    white_to_play = np.full((9, 9), game.to_play == go9.Color.WHITE)
    return np.stack([stones == 1, stones == -1, stones == 0, white_to_play]).astype(np.float32)


def go_v6_observation(planes: NDArray[np.float32]) -> NDArray[np.bool_]:
    """`bool[9, 9, 17]` for the agent to act, from `pettingzoo_env(history=8)`.

    In `go_v6`, each pair of planes starts with the stones of whoever made that move.
    """
    order = [1, 0, 2, 3, 5, 4, 6, 7, 9, 8, 10, 11, 13, 12, 14, 15]
    return np.dstack([planes[..., order], 1 - planes[..., -3]]).astype(bool)


def check_pgx(moves: list[int]) -> None:
    import jax
    import pgx

    env = pgx.make("go_9x9")
    state, advance = jax.jit(env.init)(jax.random.key(1)), jax.jit(env.step)
    batch = go9.Batch(1, rules=RULES, history=8, max_moves=162)
    step = batch.reset()
    for move in moves:
        assert np.array_equal(state.observation, pgx_observation(step)[0])
        assert np.array_equal(state.legal_action_mask, step.legal[0])
        # pgx draws which of its players 0 and 1 is Black, and has a reward for each.
        mover = state.current_player
        state, step = advance(state, move), batch.step([move])
        assert (state.rewards[mover], state.terminated) == (step.reward[0], step.terminated[0])


def check_openspiel(moves: list[int]) -> None:
    import pyspiel

    state = pyspiel.load_game("go", {"board_size": 9}).new_initial_state()
    game = go9.Game(rules=RULES)
    for move in moves:
        assert sorted(map(openspiel_move, state.legal_actions())) == game.legal_moves()
        assert state.observation_tensor() == openspiel_observation(game).ravel().tolist()
        state.apply_action(openspiel_move(move))
        game.play(move)
    assert state.returns()[0] == game.winner


def check_go_v6(moves: list[int]) -> None:
    import pettingzoo  # type: ignore[import-untyped]

    from go9.envs import pettingzoo_env

    old = pettingzoo.make("aec", "classic/go-v6", board_size=9)
    new: Any = pettingzoo_env(rules=RULES, history=8)
    old.reset()
    for move in moves:
        theirs, ours = old.observe(old.agent_selection), new.observe(new.agent_selection)
        assert np.array_equal(theirs["observation"], go_v6_observation(ours["observation"]))
        assert np.array_equal(theirs["action_mask"], ours["action_mask"])
        old.step(move)
        new.step(move)
    assert old.rewards == new.rewards


def main() -> None:
    checks = {"pgx": check_pgx, "openspiel": check_openspiel, "go_v6": check_go_v6}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="+", choices=checks)
    moves = [*go9.selfplay(1, seed=1)[0].moves[:60], go9.PASS, go9.PASS]
    for name in parser.parse_args().libraries:
        checks[name](moves)
        print(f"{name} agrees on {len(moves)} moves")


if __name__ == "__main__":
    main()
