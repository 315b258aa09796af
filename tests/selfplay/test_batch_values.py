"""A batch as a value: `take`, `put`, and games that stay when they end."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from helpers import KO, played, snapshot
from hypothesis import given
from hypothesis import strategies as st

from go9 import PASS, Batch, Game, GoError, Rules

STARTS = [Game(), played(KO, rules=Rules(ko="positional")), played("E5 pass", rules=Rules(komi=0))]


def games_of(batch):
    return [snapshot(batch.game(slot)) for slot in range(len(batch))]


def step_beside(batch, slots, random, max_moves):
    """`slots` are pairs of a `Game` and its number of new moves, which this plays on."""
    moves, rewards = [], []
    for slot, (game, length) in enumerate(slots):
        if game.is_over or length == max_moves:
            moves.append(random.choice([-1, 40, 999]))
            rewards.append(0)
            continue
        moves.append(PASS if random.random() < 0.4 else random.choice(game.legal_moves()))
        mover, game = game.to_play, game.copy()
        game.play(moves[-1])
        slots[slot] = game, length + 1
        ends = game.is_over or length + 1 == max_moves
        rewards.append(mover * (game.score().winner or 0) if ends else 0)
    step = batch.step(np.array(moves))
    assert step.reward.tolist() == rewards
    for slot, (game, length) in enumerate(slots):
        assert all(map(np.array_equal, game.observe(history=3), (x[slot] for x in step[:3])))
        ended = game.is_over or length == max_moves
        assert (step.terminated[slot], step.truncated[slot]) == (game.is_over, ended > game.is_over)
        assert step.margin[slot] == (game.score().margin if ended else 0)


@given(st.randoms(use_true_random=True))
def test_take_and_put_are_as_on_a_list_of_games(random):
    batch = Batch(4, start=STARTS, history=3, max_moves=5, auto_reset=False)
    slots = [(STARTS[slot % 3], 0) for slot in range(4)]
    for _ in range(4):
        step_beside(batch, slots, random, 5)
        indices = random.choices(range(-4, 4), k=3)
        taken, copies = batch.take(indices), [slots[index] for index in indices]
        step_beside(taken, copies, random, 5)
        assert games_of(batch) == [snapshot(game) for game, _ in slots]
        places = random.sample(range(4), 3)
        batch.put(places, pickle.loads(pickle.dumps(taken)) if random.random() < 0.5 else taken)
        for place, copy in zip(places, copies, strict=True):
            slots[place] = copy
        step_beside(taken, copies, random, 5)


def test_a_game_is_finished_once_and_stays_until_a_reset():
    batch = Batch(2, auto_reset=False)
    batch.step([PASS, 0])
    batch.step([PASS, 1])
    assert list(batch.finished()) == [0]
    assert batch.step([None, 2]).terminated.tolist() == [True, False]
    assert (batch.finished(), batch.game(0).result) == ({}, "W+6.5")
    assert not batch.reset().terminated.any()
    assert batch.game(0).moves == ()


def test_each_take_draws_other_moves_and_leaves_the_originals():
    def draws(batch):
        return [batch.take([0] * 20).random_moves().tolist() for _ in range(2)]

    batch = Batch(20, seed=0)
    first, second = draws(batch)
    assert first != second
    assert draws(Batch(20, seed=0)) == [first, second]
    assert batch.random_moves().tolist() == Batch(20, seed=0).random_moves().tolist() != first
    assert draws(pickle.loads(pickle.dumps(batch))) == draws(batch)


def test_a_mask_names_slots_and_a_batch_may_be_put_into_itself():
    batch = Batch(3)
    batch.step([0, 1, 2])
    batch.put([1, 2, 0], batch)
    taken = batch.take(np.array([True, False, True]))
    assert [taken.game(slot).moves for slot in range(len(taken))] == [(2,), (1,)]


def ended():
    batch = Batch(1, auto_reset=False)
    batch.step([PASS])
    batch.step([PASS])
    return batch


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda batch: batch.take([2]), GoError, "out of range for 2 slots"),
        (lambda batch: batch.take([]), GoError, "size of a batch"),
        (lambda batch: batch.take([0.5]), TypeError, "list of indices"),
        (lambda batch: batch.take(0), TypeError, "list of indices"),
        (lambda batch: batch.put([0], Game()), TypeError, "must be a Batch"),
        (lambda batch: batch.put([0], Batch(2)), GoError, "2 slots cannot be put into 1"),
        (lambda batch: batch.put([0, -2], Batch(2)), GoError, "each slot once"),
        (lambda batch: batch.put([0], Batch(1, history=2)), GoError, "the same start"),
        (lambda batch: batch.put([0], Batch(1, max_moves=9)), GoError, "the same start"),
        (lambda batch: batch.put([0], Batch(1, rules=Rules(komi=0))), GoError, "the same start"),
        (lambda batch: batch.put([0], Batch(1, start=played("E5"))), GoError, "the same start"),
        (lambda batch: batch.put([0], ended()), GoError, "auto_reset=False"),
    ],
)
def test_a_bad_call_changes_nothing(call, error, message):
    batch = Batch(2)
    batch.step([0, 1])
    before = pickle.dumps(batch)
    with pytest.raises(error, match=message):
        call(batch)
    assert pickle.dumps(batch) == before


def test_a_stored_batch_keeps_its_ended_game():
    batch = pickle.loads((Path(__file__).parents[1] / "stored" / "batch-2.pickle").read_bytes())
    step = batch.step([0, 0])
    assert (step.terminated.tolist(), step.margin.tolist()) == ([True, False], [-6.5, 0])
    assert batch.game(1).moves == (40, 41, 0)
