"""`Game.observe`: a game as a network's input."""

import numpy as np
import pytest
from helpers import BLACK, KO, WHITE, played

from go9 import Game, Rules


@pytest.mark.parametrize("history", [1, 3, 12])
def test_an_observation_is_the_last_positions_from_the_movers_side(history):
    game, boards = Game(), [np.zeros((9, 9))] * history
    for move in [*KO.split(), "A1", "pass", "E5"]:
        game.play(move)
        board, mover = game.board, game.to_play
        boards = [board.to_numpy(), *boards[:-1]]
        planes, lead, legal = game.observe(history=history)
        assert np.array_equal(planes[:-3:2], np.array(boards) == mover)
        assert np.array_equal(planes[1:-3:2], np.array(boards) == -mover)
        assert np.flatnonzero(planes[-3]).tolist() == ([] if board.ko is None else [board.ko])
        assert (planes[-2] == (mover is BLACK)).all()
        assert (planes[-1] == (move == "pass")).all()
        assert lead == mover * (board.prisoners(BLACK) - board.prisoners(WHITE) - 6.5)
        assert np.flatnonzero(legal).tolist() == game.legal_moves()


def test_prisoners_are_no_lead_under_area_scoring():
    assert played(KO).observe()[1] == 5.5
    assert played(KO, rules=Rules(scoring="area")).observe()[1] == 6.5


def test_a_finished_game_shows_no_legal_move():
    resigned = Game()
    resigned.resign()
    assert not resigned.observe()[2].any()
    assert not played("pass pass").observe()[2].any()
