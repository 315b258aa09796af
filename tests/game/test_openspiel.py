"""go9 against OpenSpiel, which numbers the rows from the bottom."""

import random

import pytest

import go9

pyspiel = pytest.importorskip("pyspiel")
pytestmark = pytest.mark.slow

FLIPPED = [(8 - point // 9) * 9 + point % 9 for point in range(81)] + [go9.PASS]
RULES = go9.Rules(komi=7.5, scoring="area", remove_dead=False)
MAX_MOVES = 250


def rows(text):
    """The nine rows of either program's diagram, from the top."""
    lines = text.replace(" ", "").replace("+", ".").splitlines()
    return [line[1:] for line in lines if line[:1].isdigit()]


def new_state():
    settings = {"board_size": 9, "komi": RULES.komi, "max_game_length": MAX_MOVES}
    return pyspiel.load_game("go", settings).new_initial_state()


def test_boards_and_legal_moves_over_100_000_positions():
    dice, positions, kos = random.Random(1), 0, 0
    while positions < 100_000:
        state, board = new_state(), go9.Board()
        while not state.is_terminal():
            legal = board.legal_moves()
            assert legal == sorted([FLIPPED[action] for action in state.legal_actions()])
            move = dice.choice(legal)
            board.play(move)
            state.apply_action(FLIPPED[move])
            assert rows(str(board)) == rows(str(state))
            positions += 1
            kos += board.ko is not None
    assert len(rows(str(board))) == 9
    assert kos > 500


def test_area_scoring_without_removal_names_the_same_winner():
    dice, winners = random.Random(2), []
    for _ in range(300):
        state, game = new_state(), go9.Game(rules=RULES)
        # OpenSpiel calls a repeated position a draw. These games stop before one is likely.
        for _ in range(dice.randrange(50, 80)):
            game.play(dice.choice(game.legal_moves()[:-1]))
        game.play("pass")
        game.play("pass")
        for move in game.moves:
            state.apply_action(FLIPPED[move])
        assert state.is_terminal()
        assert state.returns()[0] == game.winner
        winners.append(game.winner)
    assert set(winners) == set(go9.Color)
