"""A network as a function of positions, and its inputs in samples."""

from pathlib import Path

import numpy as np
import pytest
from helpers import played

import go9
from go9 import Board, Game, Games, GoError, Network, Rules, Search
from go9._system import memory

STORED = Path(__file__).parents[1] / "stored"
NETWORK = Network(STORED / "network-2.bin")


def assert_same(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize("threads", [1, 3])
def test_the_rows_of_games_are_their_positions_after_the_start(threads):
    rules = Rules(komi=-3, scoring="area", remove_dead=False, ko="positional")
    first = go9.selfplay(2, seed=1)
    later = go9.selfplay(2, start=played("E5 C3 pass"), rules=rules, seed=1)
    positions = [one for game in first for one in game.positions()]
    positions += [one for game in later for one in list(game.positions())[3:]]
    found = NETWORK.evaluate(Games([first, later]), threads=threads)
    assert_same(found, NETWORK.evaluate(positions, threads=1))
    assert [array.shape[1:] for array in found] == [(82,), (), (), (9, 9)]


@pytest.mark.slow
def test_a_row_does_not_depend_on_how_many_come_before_it():
    games = go9.selfplay(1300, seed=1)
    last = NETWORK.evaluate(games[-1:])
    assert_same((array[-len(last.value) :] for array in NETWORK.evaluate(games)), last)


def test_stored_weights_answer_as_when_they_were_saved():
    logits, value, margin, _ = NETWORK.evaluate([played("E5 C3")])
    assert [logits.argmax(), *value, *margin] == pytest.approx([40, -0.02448463, -62.99069])


def test_a_board_is_the_start_of_a_game_and_a_game_has_its_last_moves():
    game = played("E5 C3")
    logits = NETWORK.evaluate([game.board, Game(start=game.board), game]).logits
    assert (logits[0] == logits[1]).all()
    assert (logits[0] != logits[2]).any()


def test_the_answers_are_the_movers_also_out_of_turn():
    stones = Board.from_diagram("...X..O..\n" * 9).to_numpy()
    boards = [Board(stones, to_play=color) for color in go9.Color]
    found = Network().evaluate([Game(rules=Rules(komi=-30), start=board) for board in boards])
    signs = [board.to_play for board in boards]
    for figures in found.value, found.margin, found.ownership[:, 4, 3], -found.ownership[:, 4, 6]:
        assert np.sign(figures).tolist() == signs
    twice = Games([Game.from_sgf("(;SZ[9]KM[-30];B[ee];B[cc];W[gg])")])
    assert np.sign(Network().evaluate(twice).margin).tolist() == [1, 1, -1]


def test_it_gives_the_priors_of_a_search_under_one_of_the_symmetries():
    game = played("E5 C3 G4")
    best, other, *_ = Search(simulations=0).analyze(game, moves=["A1", "J8"]).candidates
    logits = np.concatenate([Network().evaluate([game], symmetry=k).logits for k in range(8)])
    gaps = logits[:, best.move] - logits[:, other.move]
    assert np.argmax(logits.mean(0)) != other.move
    assert abs(gaps - np.log(best.prior / other.prior)).min() < 0.01


def test_a_symmetry_turns_the_board_and_turns_the_answers_back():
    board = played("E5 C3 G4 B7").board
    each = [NETWORK.evaluate([board], symmetry=k) for k in range(8)]
    for k, found in enumerate(each):
        moves = [go9.transform_move(move, k) for move in range(82)]
        logits, value, margin, ownership = NETWORK.evaluate([board.transformed(k)])
        turned = ownership.ravel()[moves[:81]].reshape(1, 9, 9)
        assert_same(found, [logits[:, moves], value, margin, turned])
    mean = NETWORK.evaluate([board], symmetry="mean")
    for found, arrays in zip(mean, zip(*each, strict=True), strict=True):
        np.testing.assert_allclose(found, np.mean(arrays, 0), atol=1e-5)


@pytest.mark.parametrize("nothing", [[], Games(), Games([Game()])])
def test_no_position_gives_no_row(nothing):
    assert [array.shape for array in NETWORK.evaluate(nothing)] == [(0, 82), (0,), (0,), (0, 9, 9)]


@pytest.mark.parametrize(
    ("positions", "options", "error", "cause"),
    [
        (Game(), {}, TypeError, "a list of Game or Board, or a Games, not Game"),
        ([Game(), "E5"], {}, TypeError, "a Game or a Board, not str"),
        ([], {"symmetry": 8}, GoError, "from 0 to 7"),
        ([], {"symmetry": "all"}, GoError, '"mean"'),
        ([], {"symmetry": None}, TypeError, "symmetry"),
        ([], {"threads": 0}, GoError, "threads"),
    ],
)
def test_bad_arguments_are_named(positions, options, error, cause):
    with pytest.raises(error, match=cause):
        NETWORK.evaluate(positions, **options)


def test_more_rows_than_fit_in_memory_are_refused(monkeypatch):
    games = Games([go9.selfplay(300, seed=1)] * 10)
    monkeypatch.setattr(memory, "left", lambda: 10**8)
    with pytest.raises(GoError, match="evaluate a slice"):
        NETWORK.evaluate(games)
