"""When a search with a user's network passes, and when it plays on."""

import numpy as np
import pytest
from helpers import diagram

import go9
from go9 import PASS, Color, Game, Rules, Search, parse_move


def blacks(observation, figure):
    """A figure of Black's, for each row's mover."""
    return np.where(observation[:, 3, 0, 0], 1, -1) * figure


@pytest.mark.parametrize("with_margin", [False, True])
@pytest.mark.parametrize("explore", [False, True])
@pytest.mark.parametrize("simulations", [1, 16])
def test_no_pass_lets_the_opponent_end_the_game_and_win(simulations, explore, with_margin):
    def likes_to_pass(observation, lead, legal):
        even = np.zeros(len(lead))
        return (np.tile(8 * np.eye(82)[PASS], (len(lead), 1)), even, even)[: 2 + with_margin]

    player = Search(evaluate=likes_to_pass, simulations=simulations, explore=explore)
    passes = 0
    for game in go9.selfplay(3, player=player, seed=1, max_moves=10):
        for before, move in zip(game.positions(), game.moves, strict=True):
            assert move != PASS or before.score().winner is before.to_play
            passes += move == PASS
    assert passes > 0


OPEN_BORDER = """
    . . . . . X O . .
    . . . . . X O . .
    . . . . . X O . .
    . . . . . X O . .
    . . . . . . O . .
    . . . . . X O . .
    . . . . . X O . .
    . . . . . X O . .
    . . . . . X O . .
"""
GAP = parse_move("F5")


def open_border(has_passed):
    """B+1.5 as it stands, and B+46.5 with a black stone in the gap."""
    start = diagram(OPEN_BORDER, Color.WHITE if has_passed else Color.BLACK)
    game = Game(rules=Rules(komi=-19.5), start=start)
    if has_passed:
        game.play(PASS)
    return game


def knows_the_border(observation, lead, legal):
    is_black = observation[:, 3, 0, 0] == 1
    theirs = observation[:, 1].reshape(-1, 81)[:, GAP]
    is_closed = np.where(is_black, theirs == 0, theirs == 1)
    logits = np.tile(4 * np.eye(82)[GAP] + 2 * np.eye(82)[PASS], (len(lead), 1))
    margin = np.where(is_closed, 46.5, 10)
    return logits, blacks(observation, 0.96), blacks(observation, margin)


@pytest.mark.parametrize("with_margin", [False, True])
@pytest.mark.parametrize("has_passed", [False, True])
@pytest.mark.parametrize(("simulations", "explore"), [(16, True), (16, False), (100, False)])
def test_it_closes_a_border_for_the_larger_win(simulations, explore, has_passed, with_margin):
    def evaluate(*arrays):
        return knows_the_border(*arrays)[: 2 + with_margin]

    game = open_border(has_passed)
    search = Search(evaluate=evaluate, simulations=simulations, explore=explore, seed=1)
    assert game.score().margin == 1.5
    move = search(game)
    # With noise and no margin, any move that keeps the win will do, as long as the game goes on.
    assert move == GAP or (explore and not with_margin and not has_passed and move != PASS)
    game.play(GAP)
    game.play(PASS)
    assert search(game) == PASS


def test_the_margin_alone_shows_it_the_border():
    def evaluate(observation, lead, legal):
        return np.zeros(legal.shape), *knows_the_border(observation, lead, legal)[1:]

    assert Search(evaluate=evaluate, simulations=400, seed=1)(open_border(True)) == GAP


def test_a_certain_win_is_not_given_up_for_a_likely_larger_one():
    def doubtful(*arrays):
        logits, value, margin = knows_the_border(*arrays)
        return logits, value / 2, margin

    assert Search(evaluate=doubtful, simulations=16, seed=1)(open_border(True)) == PASS


LOST = """
    . . X . . X O . O
    X X X X X X O O O
    . . X . . X O . O
    X X X X X X O O O
    . . X . . X O . O
    X X X X X X O . O
    . . X . . X O O O
    X X X X X X O . O
    . . X . . X O O O
"""


@pytest.mark.parametrize("with_margin", [False, True])
@pytest.mark.parametrize("explore", [False, True])
@pytest.mark.parametrize("pass_logit", [0, 3])
def test_the_loser_passes_where_no_move_does_better(pass_logit, explore, with_margin):
    def knows_the_result(observation, lead, legal):
        logits = np.tile(pass_logit * np.eye(82)[PASS], (len(lead), 1))
        return (logits, blacks(observation, 0.99), blacks(observation, 7.5))[: 2 + with_margin]

    game = Game(start=diagram(LOST, Color.WHITE))
    for seed in range(4):
        search = Search(evaluate=knows_the_result, simulations=32, explore=explore, seed=seed)
        assert search(game) == PASS
