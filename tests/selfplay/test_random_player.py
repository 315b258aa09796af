"""The random player chooses uniformly among the moves that fill no eye."""

import random
from collections import Counter

import numpy as np
import pytest
import reference
from helpers import (
    KO,
    WHITE,
    diagram,
    played,
    points,
    position_of,
)

import go9
from go9 import Batch, Rules, _core, selfplay

NO_JUDGE = Rules(remove_dead=False)


@pytest.mark.parametrize("games", [10, pytest.param(100, marks=pytest.mark.slow)])
def test_the_random_player_fills_no_eye_and_passes_only_without_a_move(games, random_games):
    for game in random_games[:games]:
        position = reference.Position()
        for move in game.moves:
            if move == go9.PASS:
                assert position.random_choices() == [go9.PASS]
            else:
                assert position.refusal(move) is None
                assert not reference.is_eye(position.stones, move, position.to_play)
            position, _ = position.play(move)


def is_uniform(choices, options):
    """The chi-square test, which uniform choices fail once in 30,000 times."""
    counts, expected, freedom = Counter(choices), len(choices) / len(options), len(options) - 1
    assert set(counts) == set(options)
    chi_square = sum((count - expected) ** 2 / expected for count in counts.values())
    # Wilson and Hilferty's approximation, at four standard deviations.
    spread = 2 / (9 * freedom)
    return chi_square < freedom * (1 - spread + 4 * spread**0.5) ** 3


def test_the_chi_square_test_sees_a_bias():
    assert not is_uniform([*range(81)] * 200 + [*range(40)] * 50, range(81))


def test_the_first_moves_are_uniform_and_independent():
    games = [game.moves for game in selfplay(16_200, rules=NO_JUDGE, max_moves=2, seed=4)]
    firsts, seconds = zip(*games, strict=True)
    assert is_uniform(firsts, range(81))
    assert is_uniform(seconds, range(81))
    assert is_uniform([(second - first) % 81 for first, second in games], range(1, 81))


def test_the_choice_is_uniform_among_eyes_suicides_and_a_ko():
    # White has five eyes on the right, a false eye at A2, four suicides, and the ko at E5.
    position = """
        . X . X X O O O .
        X X X X X O . O O
        . . X X X O O O O
        X X X X X O O O O
        . X . X . X O O .
        X X X X X O O O O
        O X X X X O . . .
        . O . X X O O O O
        O O . X X O . O .
    """
    start = diagram(position, WHITE, ko="E5")
    options = position_of(start).random_choices()
    assert set(options) == points("A7 B7 G3 H3 J3 A2 C2 C1")
    games = selfplay(10_000, start=start, rules=NO_JUDGE, max_moves=1, seed=4)
    assert is_uniform([game.moves[0] for game in games], options)


@pytest.mark.slow
def test_the_choice_is_uniform_late_in_whole_games(random_games):
    dice, tenths = random.Random(4), []
    for game in random_games:
        moves, board = game.moves, go9.Board()
        for number, move in enumerate(moves):
            if number in (75, 85, 95):
                options = position_of(board).random_choices()
                tenths.append(int(10 * (options.index(move) + dice.random()) / len(options)))
            board.play(move)
    assert is_uniform(tenths, range(10))


def test_random_games_have_their_known_length_and_winner():
    games = selfplay(50_000, seed=6)
    assert games.lengths.mean() == pytest.approx(111.1, abs=0.3)
    assert (games.margins > 0).mean() == pytest.approx(0.427, abs=0.01)


def test_random_moves_depend_only_on_the_seed():
    def draws(**options):
        batch = Batch(50, **options)
        return [batch.random_moves().tolist() for _ in range(2)]

    first, second = draws(seed=1)
    assert draws(seed=1, threads=3) == [first, second]
    assert len({tuple(moves) for moves in [first, second, *draws(seed=2)]}) == 4
    assert Batch(1).seed != Batch(1).seed


@pytest.mark.parametrize("left", [100, 40, 20, 10, 1])
def test_random_moves_are_uniform_over_those_of_the_random_player(random_games, left):
    for start in [played(random_games[0].moves[:-left]), played(f"A2 J9 B1 pass {KO}")]:
        player = _core.RandomPlayer(1, 0)
        choices = {player.choose(start._history) for _ in range(2000)}
        batch = Batch(200, start=start, seed=left)
        draws = np.array([batch.random_moves() for _ in range(100)])
        assert set(draws.ravel().tolist()) == choices
        # Neither the next slot nor the next draw follows from this one.
        for repeats in (draws[1:] == draws[:-1], draws[:, 1:] == draws[:, :-1]):
            assert repeats.mean() == pytest.approx(1 / len(choices), rel=0.3)
        counts = np.unique(draws, return_counts=True)[1]
        chi_squared = ((counts - counts.mean()) ** 2 / counts.mean()).sum()
        assert chi_squared < len(choices) + 5 * (2 * len(choices)) ** 0.5
