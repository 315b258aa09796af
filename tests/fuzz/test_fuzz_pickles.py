"""An edited pickle is refused, or else gives an object that works in all its methods.

The edits are to the states, at any depth. An edited opcode could run anything.
"""

import copy
import importlib.util
import pickle
from contextlib import suppress

import numpy as np
from helpers import KO, WHITE, diagram, fuzz_target, played, snapshot
from hypothesis import event, given, settings
from hypothesis import strategies as st

import go9
from go9 import Batch, Board, Color, Game, Games, GoError, Rules, Score, Search

PLAIN = Rules(komi=-2.25, scoring="area", remove_dead=False)
HAS_ENVS = all(map(importlib.util.find_spec, ["gymnasium", "pettingzoo"]))
HAS_PYARROW = importlib.util.find_spec("pyarrow") is not None


def network(observation, lead, legal):
    return np.zeros(legal.shape), np.zeros(len(lead))


def passer(game):
    return "pass"


def settled():
    game = played("A1 pass pass", start=played(KO).board, rules=Rules(komi=0.5))
    game.resume()
    for move, color in [("J9", WHITE), ("pass", None), ("pass", None)]:
        game.play(move, color=color)
    game.settle(dead=["G5"])
    game.info["PB"] = "黒"
    return game


def stepped_batch():
    batch = Batch(3, start=[played(KO), played("C3 pass")], rules=PLAIN, history=2, seed=1)
    batch.step(["A1", "pass", "B2"])
    return batch


def environments():
    import gymnasium

    import go9.envs

    for moves, retired in [([40], 0), ([40, 81, 81], 0), ([40, 40], 1)]:
        env = go9.envs.pettingzoo_env(rules=PLAIN, render_mode="ansi")
        for move in [*moves, *[None] * retired]:
            env.step(move)
        yield env
    options = {"rules": PLAIN, "render_mode": "ansi", "max_moves": 6}
    for env, actions in [
        (go9.envs.Go9Env(**options), []),
        (gymnasium.make("go9/Go9-v0", opponent=passer, **options), [40, 81]),
        (go9.envs.Go9VectorEnv(2, autoreset_mode="SameStep", **options), [[40, 81]]),
        (gymnasium.make_vec("go9/Go9-v0", 3, opponent=passer, **options), [[0, 1, 2], [0, 81, 3]]),
    ]:
        env.reset(seed=1)
        for action in actions:
            env.step(action)
        yield env
    yield go9.envs.Go9VectorEnv(2, **options)


def seeds():
    resigned = played("E5 pass", rules=PLAIN)
    resigned.resign()
    searched = go9.selfplay(2, player=Search(simulations=4), rules=PLAIN, seed=1, max_moves=3)
    random = go9.selfplay(3, start=[played(KO), Game()], rules=PLAIN, seed=1, max_moves=9)
    return [
        played(KO).board,
        diagram("OX", prisoners=(7, 3)),
        PLAIN,
        played(KO, rules=PLAIN),
        settled(),
        resigned,
        settled().score(),
        random,
        searched,
        Games([random[::-1], settled(), resigned]),
        stepped_batch(),
        Search(simulations=8, seed=1, threads=2),
        Search(simulations=4, seconds=1, seed=1, evaluate=network, history=2, explore=True),
        *(environments() if HAS_ENVS else []),
    ]


SEEDS = seeds()
NUMBERS = [
    -(2**63) - 1,
    -1,
    0,
    1,
    2,
    80,
    81,
    82,
    128,
    255,
    2**31,
    2**32 - 1,
    2**63,
    2**64,
    10**5000,
]
ODD = [
    *[None, True, False, 0.0, 1.0, -0.25, 1e300, float("nan"), float("inf"), 1j],
    *["", "B", "area", "count", "B+R", "ko", "random", "black_0", "ansi", "\ud800\x1b"],
    *[b"", b"\x51\x51", b"\xff" * 11, bytearray(4), (), [], {}, set(), frozenset([0, 81])],
    *[(1, 2), [None], {1: 2}, {"format": 9}, {"seed": 1, "x": b""}, {0: "ko"}, WHITE],
    *[
        range(0),
        range(-1, 1),
        range(2**64),
        range(2**63 - 2, 2**63 + 1),
        range(0, 3 * 2**61, 2**61),
    ],
    *[np.int64(1), np.zeros(2), np.ones((3, 82), np.int8), np.array(None), network],
    *SEEDS[:7],
]


def state_of(value):
    return value.__reduce_ex__(2)[2]


def is_ours(value):
    return type(value).__module__.startswith("go9") and not isinstance(value, Color)


class Edited:
    """Pickles as an object of this class with this state."""

    def __init__(self, kind, state):
        self.kind, self.state = kind, state

    def __reduce__(self):
        return rebuilt, (self.kind, self.state)


def rebuilt(kind, state):
    value = kind.__new__(kind)
    value.__setstate__(state)
    return value


def edited(draw, value):
    """A copy of `value` with one part changed. Most edits are deep and small, so that they pass the
    first checks."""

    def place(items):
        return draw(st.integers(0, len(items) - 1))

    how = draw(st.integers(0, 11))
    if isinstance(value, Edited):
        return Edited(value.kind, edited(draw, value.state))
    if is_ours(value) and how < 11:
        return Edited(type(value), edited(draw, state_of(value)))
    if isinstance(value, tuple | list | frozenset) and value and how < 11:
        items, at = list(value), place(value)
        change = {9: [], 10: [items[at]] * 2}
        items[at : at + 1] = change[how] if how in change else [edited(draw, items[at])]
        with suppress(TypeError):
            return type(value)(items)
    if isinstance(value, dict) and value and how < 11:
        key = list(value)[place(value)]
        rest = {name: item for name, item in value.items() if name != key}
        return rest if how == 10 else {**rest, key: edited(draw, value[key])}
    if isinstance(value, bytes | str) and how < 10:
        at, is_text = draw(st.integers(0, len(value))), isinstance(value, str)
        byte = st.binary(min_size=1, max_size=1) | st.sampled_from([b"\x00", b"\x51", b"\xd1"])
        new = draw(st.sampled_from("BWX\ud800") if is_text else byte)
        return value[:at] + new * (how != 9) + value[at + (how != 8) :]
    if isinstance(value, np.ndarray) and value.ndim and value.size and how < 10:
        if how > 6:
            return [value[1:], value.astype(float), value[::-1]][how - 7]
        array = value.copy()
        array.flat[place(array.flat)] = draw(st.integers(0, 2))
        return array
    if isinstance(value, bool) and how < 9:
        return not value
    if isinstance(value, int | float) and how < 9:
        if how < 5 or isinstance(value, float):
            with suppress(OverflowError):
                return value + draw(st.integers(-3, 3))
        return NUMBERS[place(NUMBERS)]
    return (ODD + NUMBERS)[place(ODD + NUMBERS)]


def use_board(board):
    assert Board.from_diagram(str(board)).to_numpy().tolist() == board.to_numpy().tolist()
    assert board.legal_moves() == np.flatnonzero(board.legal_mask()).tolist()
    assert board.transformed(4).transformed(4).key == board.key
    assert board.group(0) | board.liberties(0) <= set(range(81))
    use_game(Game(start=board, rules=PLAIN))
    board.play(board.legal_moves()[0])


def use_rules(rules):
    assert hash(rules) == hash(copy.copy(rules))
    use_game(played("pass pass", rules=rules))


def use_score(score):
    assert score.margin == score.black - score.white
    assert str(score)[0] == {Color.BLACK: "B", Color.WHITE: "W", None: "0"}[score.winner]
    assert len({score, copy.copy(score)}) == 1
    for color in Color:
        assert score.territory(color) | score.dead <= set(range(81))
        assert score.prisoners(color) >= 0


def use_game(game):
    assert snapshot(copy.copy(game)) == snapshot(rebuilt(Game, state_of(game)))
    assert game.observe(history=3)[2].tolist() == game.legal_mask().tolist()
    assert game._repr_svg_().startswith("<svg")
    use_score(game.score(dead=[]))
    # A user may put anything into `info`, and SGF then refuses it.
    with suppress(GoError, TypeError):
        game.to_sgf()
    if game.is_over:
        game.resume()
    game.play(Search(simulations=2, seed=1).choose(game))
    while game.moves:
        game.undo()


def use_games(games, folder):
    assert len(games.margins) == len(games.numbers) == len(games.truncated) == len(games)
    assert len(games.ownership()) == len(games[::-1]) == len(Games([games]))
    assert games.seed is None or games.seed >= 0
    # Only a replay can find an illegal move.
    with suppress(GoError):
        assert len(games.samples(history=2, symmetries=True)) == 8 * games.lengths.sum()
        for game in games:
            use_game(game)
    for name in ["games.sgf", *["games.parquet"] * HAS_PYARROW]:
        try:
            games.save(folder / name)
        except (GoError, TypeError):
            continue
        if name == "games.parquet":
            assert Games.load(folder / name).lengths.tolist() == games.lengths.tolist()


def use_batch(batch):
    for slot, game in batch.finished().items():
        assert slot in range(len(batch))
        use_score(game.score(dead=[]))
    use_game(batch.game(-1))
    # A vector environment leaves an ended game in its slot, until a reset.
    with suppress(GoError):
        batch.step(batch.random_moves())
    batch.reset()
    assert len(batch.step(batch.random_moves()).lead) == len(batch)


def use_search(search):
    assert search.seed >= 0
    # A budget of hours is valid, and so is any callable as the network.
    assert search._settings.simulations >= 0
    search = search._with(simulations=min(search._settings.simulations, 8))
    if search._settings.evaluate in (None, network):
        assert search.analyze(Game(rules=PLAIN)).move in range(82)
        assert len(go9.selfplay(1, player=search, rules=PLAIN, max_moves=2)) == 1


def use_pettingzoo(env):
    for _ in range(2):
        for agent in env.agent_iter(6):
            observation, _, terminated, _, _ = env.last()
            assert observation["action_mask"].shape == (env.action_space(agent).n,)
            env.step(None if env._episode.is_over else 81)
            assert terminated in (True, False)
        env.reset()
    assert env.render_mode is None or env.render()


def use_gymnasium(env):
    from gymnasium.error import ResetNeeded

    passes = [81] * env.num_envs if hasattr(env, "num_envs") else 81
    assert env.render_mode is None or env.render()
    if env._opponent not in ("random", passer):
        return
    # The game may be over, or may not have begun.
    with suppress(go9.GameOverError, ResetNeeded):
        assert env.action_masks()[..., 81].all()
        env.step(np.array(passes) - 41)
        env.step(passes)
    env.reset()
    assert np.all(np.abs(env.step(passes)[1]) <= 1)


USES = {
    Board: use_board,
    Rules: use_rules,
    Score: use_score,
    Game: use_game,
    Batch: use_batch,
    Search: use_search,
}


@fuzz_target
@settings(max_examples=max(settings().max_examples, 500))
@given(st.data())
def test_an_edited_pickle_is_refused_or_works(tmp_path_factory, data):
    seed = SEEDS[data.draw(st.integers(0, len(SEEDS) - 1))]
    state = state_of(seed)
    for _ in range(data.draw(st.sampled_from([1, 1, 1, 2, 3]))):
        state = edited(data.draw, state)
    try:
        value = pickle.loads(pickle.dumps(Edited(type(seed), state)))
    except GoError as error:
        event("refused")
        message = str(error)
    else:
        event("opened")
        message = repr(pickle.loads(pickle.dumps(value)))
        if isinstance(value, Games):
            use_games(value, tmp_path_factory.getbasetemp())
        else:
            use = use_pettingzoo if hasattr(value, "agents") else use_gymnasium
            USES.get(type(value), use)(value)
    assert 0 < len(message) < 1000
