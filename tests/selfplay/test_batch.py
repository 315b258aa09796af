"""`Batch`: many games that step together, each as a `Game` would."""

import copy
import pickle

import numpy as np
import pytest
from helpers import BLACK, KO, WHITE, diagram, played, snapshot
from hypothesis import given
from hypothesis import strategies as st

import go9
from go9 import PASS, Batch, Game, Rules

# Enough slots for two threads, and an odd number, so that their shares differ.
THREADED = 4099

COPIES = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


def resumed():
    game = played("C3 G7 pass pass")
    game.resume()
    return game


def out_of_turn():
    game = played("C3")
    game.play("pass", color=BLACK)
    return game


STARTS = [
    Game(),
    played(KO),
    played("E5 C3 pass", rules=Rules(komi=-3.25)),
    played("D5 E5 F5 pass E6 pass E4", rules=Rules(scoring="area")),
    played(go9.selfplay(1, seed=5)[0].moves[:90]),
    Game(start=diagram("X O X", WHITE, prisoners=(7, 100))),
    resumed(),
    out_of_turn(),
]
RULES = st.builds(
    Rules,
    komi=st.sampled_from([6.5, 0, -2.25]),
    scoring=st.sampled_from(["territory", "area"]),
    remove_dead=st.booleans(),
    seki_territory=st.booleans(),
)


def under(rules, start):
    """A copy of `start`, counted by other rules."""
    game = Game(rules=rules or start.rules, start=start.start)
    for color, move in start.turns:
        game.play(move, color=color)
        if game.is_over:
            game.resume()
    return game


def uniform_moves(legal, random, passes=0.0):
    moves = (random.random(legal.shape) * legal).argmax(axis=1)
    return np.where(random.random(len(moves)) < passes, PASS, moves)


def contents(step):
    return [(array.dtype, array.shape, array.tobytes()) for array in step]


def assert_shows(step, games, history):
    planes, leads, legal = zip(*(game.observe(history=history) for game in games), strict=True)
    assert np.array_equal(step.observation, planes)
    assert step.lead.tolist() == list(leads)
    assert np.array_equal(step.legal, legal)
    assert np.array_equal(step.legal, [game.legal_mask() for game in games])
    assert step.to_play.tolist() == [game.to_play for game in games]


def follow(size, starts, *, steps, seed, passes, rules, history, max_moves, threads):
    """Steps a batch beside one `Game` for each slot. Returns how the games ended."""
    batch = Batch(
        size, start=starts, rules=rules, history=history, max_moves=max_moves, threads=threads
    )
    starts, random = [under(rules, start) for start in starts], np.random.default_rng(seed)
    numbers, lengths, endings = list(range(size)), [0] * size, set()
    games = [starts[number % len(starts)].copy() for number in numbers]
    step = batch.reset()
    assert_shows(step, games, history)
    for _ in range(steps):
        moves = uniform_moves(step.legal, random, passes)
        step, finished, expected = batch.step(moves), {}, []
        for slot, game in enumerate(games):
            mover = game.to_play
            game.play(moves[slot])
            lengths[slot] += 1
            if game.is_over or lengths[slot] == max_moves:
                score = game.score()
                reward = mover * (score.winner or 0)
                expected.append((reward, score.margin, game.is_over, not game.is_over))
                finished[slot], lengths[slot] = game, 0
                numbers[slot] += size
                games[slot] = starts[numbers[slot] % len(starts)].copy()
                endings.add("passes" if game.is_over else "cap")
            else:
                expected.append((0, 0, False, False))
        assert list(zip(*step[4:], strict=True)) == expected
        assert_shows(step, games, history)
        assert {slot: snapshot(game) for slot, game in batch.finished().items()} == {
            slot: snapshot(game) for slot, game in finished.items()
        }
    for slot in {0, size // 2, size - 1, -1}:
        assert snapshot(batch.game(slot)) == snapshot(games[slot])
    return endings


@given(
    size=st.integers(1, 5),
    starts=st.lists(st.sampled_from(STARTS), min_size=1, max_size=4),
    seed=st.integers(0, 1000),
    passes=st.sampled_from([0.0, 0.1, 0.4]),
    rules=st.none() | RULES,
    history=st.sampled_from([1, 2, 3, 8, 64]),
    max_moves=st.sampled_from([400, 25, 7, 2, 1]),
    threads=st.integers(1, 3),
)
def test_a_batch_equals_one_game_for_each_slot(size, starts, **options):
    follow(size, starts, steps=min(30, 4 * options["max_moves"]), **options)


def test_a_batch_equals_whole_games():
    options = {"rules": None, "history": 3, "max_moves": 130, "threads": 2}
    assert follow(8, [Game()], steps=270, seed=1, passes=0, **options) == {"passes", "cap"}


def test_a_batch_on_threads_equals_its_games():
    options = {"rules": Rules(remove_dead=False), "history": 2, "max_moves": 3, "threads": 2}
    assert follow(THREADED, STARTS, steps=4, seed=1, passes=0.2, **options) == {"passes", "cap"}


def test_the_fields_have_their_types():
    step = Batch(3, history=2).step([0, 1, 2])
    assert {name: (array.dtype.name, array.shape) for name, array in step._asdict().items()} == {
        "observation": ("uint8", (3, 7, 9, 9)),
        "lead": ("float32", (3,)),
        "legal": ("bool", (3, 82)),
        "to_play": ("int8", (3,)),
        "reward": ("float32", (3,)),
        "margin": ("float32", (3,)),
        "terminated": ("bool", (3,)),
        "truncated": ("bool", (3,)),
    }


def test_the_reward_is_the_result_with_dead_stones_removed():
    start = diagram(". . . X . . O\n" * 4 + "O . . X . . O\n" + ". . . X . . O\n" * 4)
    batch = Batch(1, start=start)
    batch.step([PASS])
    step = batch.step([PASS])
    assert (step.margin[0], step.reward[0]) == (3.5, -1)
    assert batch.finished()[0].score().dead == {go9.parse_move("A5")}


def test_reset_starts_the_next_game_only_where_one_has_begun():
    starts = [played("A1"), played("B2"), played("C3")]
    batch = Batch(2, start=starts)
    assert_shows(batch.reset(), starts[:2], 1)
    batch.step([PASS, PASS])
    for _ in range(2):
        assert_shows(batch.reset(), [starts[2], starts[0]], 1)


def test_reset_forgets_the_finished_games():
    batch = Batch(2, max_moves=1)
    batch.step([0, 1])
    assert list(batch.finished()) == [0, 1]
    assert not np.any(batch.reset()[4:])
    assert batch.finished() == {}


def test_arrays_and_games_that_were_handed_out_are_the_callers():
    start = played("E5")
    batch, twin = (Batch(4, start=start, seed=1, max_moves=3, history=2) for _ in range(2))
    start.play("A1")
    kept = []
    for _ in range(8):
        step = batch.step(batch.random_moves())
        kept.append((step, contents(step)))
        scribbled = twin.step(twin.random_moves())
        assert contents(scribbled) == contents(step)
        for array in scribbled:
            array.fill(1)
        for game in [twin.game(0), *twin.finished().values()]:
            game.undo()
    assert all(contents(step) == before for step, before in kept)


@pytest.mark.parametrize(
    "moves",
    [
        [40, 0, 81],
        ("e5", "A9", "pass"),
        [np.int8(40), np.array(0), 81],
        np.array(["E5", "A9", "pass"]),
        np.array([40, 9, 0, 9, 81])[::2],
        np.array([81, 0, 40])[::-1],
        *(np.array([40, 0, 81], dtype) for dtype in ["i1", "u1", "i4", "u8", ">i8", object]),
    ],
    ids=repr,
)
def test_moves_may_be_any_integer_array_or_sequence(moves):
    assert contents(Batch(3).step(moves)) == contents(Batch(3).step(np.array([40, 0, 81])))


@pytest.mark.parametrize(
    ("moves", "error", "message"),
    [
        ([PASS, 0, "F5"], go9.IllegalMoveError, "slot 2: F5 is occupied"),
        (np.array([PASS, 40, 0]), go9.IllegalMoveError, "slot 1: E5 retakes the ko"),
        (["A1", 0, 0], go9.IllegalMoveError, "slot 0: A1 is suicide"),
        ([PASS, 0, 82], go9.GoError, "slot 2: 82 is not a move"),
        (np.array([PASS, -1, 0]), go9.GoError, "slot 1: -1 is not a move"),
        (np.array([PASS, 256, 0]), go9.GoError, "slot 1: 256 is not a move"),
        (np.array([PASS, 0, 2**64 - 1], np.uint64), go9.GoError, "slot 2: so large a number"),
        ([PASS, 10**30, 0], go9.GoError, "slot 1: so large a number"),
        ([PASS, "Z9", 0], go9.NotationError, "slot 1: "),
        ([PASS, 0, None], TypeError, "slot 2: .* not NoneType"),
        ([PASS, True, 0], TypeError, "slot 1: .* not bool"),
        ([PASS, 0, 1.0], TypeError, "slot 2: .* not float"),
        ([PASS, [0], 0], TypeError, "slot 1: .* not list"),
        (np.zeros(3), TypeError, "slot 0: .* not float"),
        (np.zeros(3, bool), TypeError, "slot 0: .* not bool"),
        ([0, 0], go9.GoError, "3 integers, one for each slot, not 2"),
        (np.zeros(4, int), go9.GoError, r"shape \(4,\)"),
        (np.zeros((3, 1), int), go9.GoError, r"shape \(3, 1\)"),
        (0, TypeError, "not int"),
        ("A1B", TypeError, "not str"),
        ({0, 1, 2}, TypeError, "not set"),
        (None, TypeError, "not NoneType"),
    ],
    ids=repr,
)
def test_a_bad_step_names_the_slot_and_changes_nothing(moves, error, message):
    starts = [played("A2 pass B1 C9 pass"), played(KO), played(KO)]
    starts[0].play("pass", color=BLACK)
    batch = Batch(3, start=starts, seed=1)
    before = pickle.dumps(batch)
    with pytest.raises(error, match=message):
        batch.step(moves)
    assert pickle.dumps(batch) == before
    assert batch.step([PASS, 0, 0]).terminated.tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"size": 0}, go9.GoError, "size"),
        ({"size": 10**12}, go9.GoError, "size"),
        ({"size": 2.0}, TypeError, "size"),
        ({"history": 0}, go9.GoError, "history"),
        ({"history": 65}, go9.GoError, "history"),
        ({"max_moves": 0}, go9.GoError, "max_moves"),
        ({"threads": 0}, go9.GoError, "threads"),
        ({"seed": -1}, go9.GoError, "seed"),
        ({"rules": "area"}, TypeError, "rules"),
        ({"start": []}, go9.GoError, "start"),
        ({"start": played("pass pass")}, go9.GameOverError, "start"),
    ],
    ids=repr,
)
def test_bad_settings_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        Batch(**{"size": 2, **options})


@pytest.mark.parametrize("slot", [2, -3])
def test_a_slot_must_exist(slot):
    with pytest.raises(go9.GoError, match="slot must be from -2 to 1"):
        Batch(2).game(slot)


def test_a_batch_too_large_for_memory_is_refused_before_it_is_allocated(monkeypatch):
    monkeypatch.setattr("go9._system.memory.left", lambda: 2**28)
    with pytest.raises(go9.GoError, match="a batch of 1,000,000 would take"):
        Batch(1_000_000)
    with pytest.raises(go9.GoError, match=r"use fewer slots or less history$"):
        Batch(50_000, history=64)
    assert len(Batch(10_000).reset().lead) == 10_000


@pytest.mark.parametrize("clone", COPIES)
def test_a_copy_goes_on_as_the_original_does(clone):
    batch = Batch(5, start=STARTS, max_moves=12, history=4)
    for _ in range(12):
        batch.step(batch.random_moves())
    twin = clone(batch)
    assert (twin.seed, len(twin)) == (batch.seed, 5)
    assert batch.finished()

    def future(one):
        finished = {slot: snapshot(game) for slot, game in one.finished().items()}
        return finished, [contents(one.step(one.random_moves())) for _ in range(26)]

    assert future(twin) == future(batch)
    batch.step(batch.random_moves())
    assert batch.game(0).moves != twin.game(0).moves


@pytest.mark.parametrize(
    "keep", [lambda a: a, lambda a: a[3:, 0], lambda a: a.view(bool).T, memoryview, np.from_dlpack]
)
def test_no_later_step_writes_under_any_view_of_an_observation(keep):
    batch, kept = Batch(6, seed=1, max_moves=9), []
    for number in range(60):
        view = keep(batch.step(batch.random_moves()).observation)
        if number % 7 < 2:
            kept.append((view, np.array(view)))
    assert all(np.array_equal(view, copy) for view, copy in kept)


def test_an_observation_that_the_caller_changed_leaves_no_trace():
    batch = Batch(3, seed=1, history=2)
    for _ in range(6):
        observation = batch.step(batch.random_moves()).observation
        assert np.array_equal(observation[2], batch.game(2).observe(history=2)[0])
        observation[:] = 7
