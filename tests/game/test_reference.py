"""go9 against the slow twin in reference.py."""

import random
from collections import Counter

import numpy as np
import pytest
import reference
from helpers import BLACK, KO, WHITE, played, position_of, snapshot
from hypothesis import example, given, settings
from hypothesis import strategies as st

import go9


class Twins:
    """A Game and the reference, which take the same steps and must agree after each."""

    def __init__(self, start):
        self.game = go9.Game(start=start, rules=go9.Rules(remove_dead=False))
        self.position = position_of(start)
        # The passes since the last stone or the last end of the game, by colour.
        self.passes = ()
        self.past = []
        self.seen = Counter()

    @property
    def is_over(self):
        return self.passes[-2:] in [(BLACK, WHITE), (WHITE, BLACK)]

    def play(self, move, color=None):
        if self.is_over:
            self.game.resume()
            self.passes = ()
        before = snapshot(self.game)
        mover = self.position._replace(to_play=color or self.position.to_play)
        if reason := mover.refusal(move):
            with pytest.raises(go9.IllegalMoveError) as caught:
                self.game.play(move, color=color)
            assert (caught.value.move, caught.value.reason) == (move, reason)
            assert snapshot(self.game) == before
            self.seen[reason] += 1
            return
        self.past.append((self.position, self.passes, before))
        self.position, captured = mover.play(move)
        self.passes = (*self.passes, mover.to_play) if move == go9.PASS else ()
        assert self.game.play(move, color=color) == tuple(sorted(captured))
        assert self.game.turns == (*before["turns"], (mover.to_play, move))
        self.seen[f"captured {min(len(captured), 2)}"] += 1

    def undo(self):
        self.position, self.passes, before = self.past.pop()
        self.game.undo()
        assert snapshot(self.game) == before

    def compare(self):
        """Returns the rule that forbids each move."""
        board, refusals = self.game.board, self.position.refusals()
        assert position_of(board)[:3] == self.position[:3]
        assert board.legal_moves() == [move for move in range(82) if not refusals[move]]
        assert board.ko == (refusals.index("ko") if "ko" in refusals else None)
        assert self.game.is_over == self.is_over
        assert self.game.legal_moves() == ([] if self.is_over else board.legal_moves())
        assert np.flatnonzero(self.game.legal_mask()).tolist() == self.game.legal_moves()
        return refusals


def assert_counts_alike(game, dead):
    score = game.score(dead=dead)
    count = reference.count(position_of(game.board), dead, game.rules.komi, game.rules.scoring)
    assert score.dead == count.dead
    assert (score.territory(BLACK), score.territory(WHITE)) == count.territory
    assert (score.prisoners(BLACK), score.prisoners(WHITE)) == count.prisoners
    assert (score.black, score.white, score.margin) == (*count.totals, count.margin)


def board_in_game(seed, moves):
    return played(go9.selfplay(1, seed=seed)[0].moves[:-2][:moves]).board


boards = st.builds(board_in_game, st.integers(0, 2**32), st.sampled_from(range(0, 130, 10)))
# A number picks among the empty points, so that few steps are wasted on a crowded board.
choices = st.integers(0, 80) | st.sampled_from(["pass", "retake", "retake", "occupied"])
steps = st.tuples(choices, st.sampled_from([None, None, None, BLACK, WHITE])) | st.just("undo")


def chosen(choice, position):
    stones, earlier = position.stones, position.earlier or position.stones
    wanted = {
        "pass": [],
        "retake": [point for point in range(81) if earlier[point] and not stones[point]],
        "occupied": [point for point in range(81) if stones[point]],
    }
    if isinstance(choice, str):
        return next(iter(wanted[choice]), go9.PASS)
    empty = [point for point in range(81) if not stones[point]]
    return empty[choice % len(empty)]


def assert_steps_agree(start, steps):
    twins = Twins(start)
    for step in steps:
        if step != "undo":
            twins.play(chosen(step[0], twins.position), step[1])
        elif twins.past:
            twins.undo()
        twins.compare()
    assert_counts_alike(twins.game, [])
    while twins.past:
        twins.undo()
    assert twins.game.board == start


@pytest.mark.parametrize(
    "examples", [5, pytest.param(settings().max_examples, marks=pytest.mark.slow)]
)
def test_any_steps_agree_with_the_reference_and_undo_restores_everything(examples):
    check = given(boards | st.just(played(KO).board), st.lists(steps, min_size=25))
    settings(max_examples=examples)(check(assert_steps_agree))()


@pytest.mark.parametrize(("games", "least"), [(2, 1), pytest.param(12, 10, marks=pytest.mark.slow)])
def test_long_games_agree_with_the_reference_on_every_refusal(games, least):
    dice, seen = random.Random(9), Counter()
    for _ in range(games):
        twins = Twins(go9.Board())
        for _ in range(200):
            refusals = twins.compare()
            for move in range(81):
                if refusals[move] in ("ko", "suicide"):
                    twins.play(move)
            twins.play(dice.choice([move for move in range(81) if not refusals[move]] or [81]))
        assert_counts_alike(twins.game, [])
        seen += twins.seen
    assert min(seen[kind] for kind in ["ko", "suicide", "captured 1", "captured 2"]) >= least


@given(boards)
def test_groups_and_liberties_agree_with_the_reference(board):
    stones = position_of(board).stones
    for point in range(81):
        group = reference.connected(stones, point) if stones[point] else set()
        assert board[point] == (stones[point] or None)
        assert board.group(point) == group
        assert board.liberties(point) == reference.liberties(stones, group)


@given(
    boards,
    st.sets(st.integers(0, 80), max_size=6),
    st.integers(-4000, 4000),
    st.sampled_from(["territory", "area"]),
)
def test_any_verdict_is_counted_as_by_the_reference(board, marked, quarters, scoring):
    game = go9.Game(start=board, rules=go9.Rules(komi=quarters / 4, scoring=scoring))
    assert_counts_alike(game, [point for point in marked if board[point]])


@given(boards)
@example(played(KO).board)
def test_a_ko_can_be_set_up_exactly_where_a_move_could_have_left_one(board):
    position = position_of(board)._replace(earlier=None)
    for point in range(81):
        is_ko = False
        if position.refusal(point) is None:
            before, captured = position.play(point)
            is_ko = len(captured) == 1 and before.refusal(*captured) == "ko"
        if is_ko:
            assert go9.Board(board.to_numpy(), to_play=board.to_play, ko=point).ko == point
        else:
            with pytest.raises(go9.GoError, match="no ko point"):
                go9.Board(board.to_numpy(), to_play=board.to_play, ko=point)
