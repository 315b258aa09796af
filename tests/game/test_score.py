"""Counting: the worked cases, a given verdict, and the options of the rules."""

import dataclasses
from fractions import Fraction

import numpy as np
import pytest
from helpers import BLACK, WHITE, diagram, played, points

from go9 import Game, Rules

TWO_WALLS = ". . X . . . O . .\n" * 9
DEAD_STONE = """
    . . . X . . O . .
    . . . X . . O . .
    . . . X . . O . .
    . . . X . . O . .
    O . . X . . O . .
    . . . X . . O . .
    . . . X . . O . .
    . . . X . . O . .
    . . . X . . O . .
"""
# Both sides live with two eyes, and White's C8 cannot.
SETTLED = """
    . X . X X O O . O
    X X O X X O O O O
    X X X X X O O . O
    X X X X X O O O O
    X X X X X O O O O
    X X X X X O O O O
    X X X X X O O O O
    X X X X X O O O O
    X X X X X O O O O
"""
# The two groups at the top left have an eye each, and share C9.
SEKI = """
    . X . O . O X . X
    X X X O O O X X X
    O O O X X X X . X
    O O O O X X X X X
    . O . O X X X X X
    O O O O X X X X X
    O O O O X X X X X
    O O O O X X X X X
    O O O O X X X X X
"""


def ended(text, prisoners=(0, 0), **rules):
    return played("pass pass", start=diagram(text, prisoners=prisoners), rules=Rules(**rules))


def columns(letters):
    return points(" ".join(f"{letter}{row}" for letter in letters for row in range(1, 10)))


def totals(score):
    return score.black, score.white, str(score)


def test_worked_case_empty_board():
    score = played("pass pass").score()
    assert totals(score) == (0, 6.5, "W+6.5")
    assert (score.margin, score.winner) == (-6.5, WHITE)
    assert score.territory(BLACK) == score.territory(WHITE) == frozenset()


def test_worked_case_two_walls():
    game = played("".join(f"C{row} G{row} " for row in range(1, 10)) + "pass pass")
    assert game.board == diagram(TWO_WALLS)
    score = game.score()
    assert totals(score) == (18, 24.5, "W+6.5")
    assert (score.territory(BLACK), score.territory(WHITE)) == (columns("AB"), columns("HJ"))


def test_worked_case_one_stone():
    score = played("E5 pass pass").score()
    assert totals(score) == (80, 6.5, "B+73.5")
    assert (score.margin, score.winner) == (73.5, BLACK)
    assert score.territory(BLACK) == set(range(81)) - {40}


def test_worked_case_open_board():
    score = played("C3 G7 pass pass").score()
    assert totals(score) == (0, 6.5, "W+6.5")
    assert score.dead == frozenset()


@pytest.mark.parametrize("dead", [None, ["A5"]], ids=["judged", "named"])
@pytest.mark.parametrize("to_play", [BLACK, WHITE], ids=["black", "white"])
def test_worked_case_dead_stone(dead, to_play):
    score = played("pass pass", start=diagram(DEAD_STONE, to_play)).score(dead=dead)
    assert score.dead == points("A5")
    assert (score.territory(BLACK), score.territory(WHITE)) == (columns("ABC"), columns("HJ"))
    assert (score.prisoners(BLACK), score.prisoners(WHITE)) == (1, 0)
    assert totals(score) == (28, 24.5, "B+3.5")


def test_a_stone_inside_a_group_that_cannot_be_captured_is_dead():
    score = ended(SETTLED).score()
    assert score.dead == points("C8")
    assert score.territory(BLACK) == points("A9 C9 C8")
    assert totals(score) == (4, 8.5, "W+4.5")


def test_prisoners_are_those_captured_in_play_and_the_dead():
    score = ended(SETTLED, prisoners=(10, 3)).score()
    assert (score.prisoners(BLACK), score.prisoners(WHITE)) == (11, 3)
    assert totals(score) == (14, 11.5, "B+2.5")


def test_area_scoring_counts_living_stones_and_no_prisoners():
    score = ended(SETTLED, prisoners=(10, 3), scoring="area").score()
    assert totals(score) == (45, 42.5, "B+2.5")


def test_without_remove_dead_every_stone_lives():
    score = ended(SETTLED, remove_dead=False).score()
    assert (score.dead, score.territory(BLACK)) == (frozenset(), points("A9"))
    assert totals(score) == (1, 8.5, "W+7.5")


def test_a_given_verdict_holds_without_remove_dead_too():
    assert str(ended(DEAD_STONE, remove_dead=False).score(dead=["A5"])) == "B+3.5"


def test_an_empty_verdict_is_a_verdict():
    assert totals(ended(SETTLED).score(dead=[])) == (1, 8.5, "W+7.5")


@pytest.mark.parametrize(
    "dead", [["G5"], ("G1", "g9", 6), {42}, np.array([42]), columns("G")], ids=type
)
def test_one_stone_names_its_group(dead):
    score = ended(TWO_WALLS).score(dead=dead)
    assert score.dead == columns("G")
    assert totals(score) == (81, 6.5, "B+74.5")


def test_a_verdict_may_be_a_generator():
    game = ended(TWO_WALLS)
    game.settle(dead=(name for name in ["G5"]))
    assert game.result == "B+74.5"


def test_a_running_game_is_counted_as_if_it_stopped():
    game = Game(start=diagram(SETTLED))
    assert game.score() == ended(SETTLED).score()
    assert (game.is_over, game.result) == (False, None)


def test_a_score_stays_as_it_was_when_the_game_goes_on():
    game = played("E5")
    score = game.score()
    game.play("C3")
    assert totals(score) == (80, 6.5, "B+73.5")
    assert game.score() != score


def test_groups_in_seki_live_and_their_eyes_are_territory():
    score = ended(SEKI).score()
    assert score.dead == frozenset()
    assert score.territory(BLACK) == points("A9 H9 H7")
    assert score.territory(WHITE) == points("E9 A5 C5")


def test_without_seki_territory_eyes_in_seki_are_nobodys():
    score = ended(SEKI, seki_territory=False).score()
    assert (score.territory(BLACK), score.territory(WHITE)) == (points("H9 H7"), points("A5 C5"))


def test_area_scoring_always_counts_eyes_in_seki():
    score = ended(SEKI, scoring="area", seki_territory=False).score()
    assert score == ended(SEKI, scoring="area").score()
    assert points("A9") < score.territory(BLACK)


def test_a_neutral_point_that_is_safe_to_fill_makes_no_seki():
    assert totals(ended(TWO_WALLS, seki_territory=False).score()) == (18, 24.5, "W+6.5")


def test_a_false_eye_is_territory():
    position = """
        . X O O O O O . O
        X O O O O O O O O
        X X X X X O O . O
    """
    assert 0 in ended(position).score(dead=[]).territory(BLACK)


@pytest.mark.parametrize(
    ("komi", "text", "winner"),
    [
        (0, "0", None),
        (-0.0, "0", None),
        (7, "W+7", WHITE),
        (0.25, "W+0.25", WHITE),
        (-6.75, "B+6.75", BLACK),
        (10, "W+10", WHITE),
        (1000, "W+1000", WHITE),
        (-1000, "B+1000", BLACK),
    ],
)
def test_every_margin_is_exact(komi, text, winner):
    score = Game(rules=Rules(komi=komi)).score()
    assert (score.margin, str(score), score.winner) == (-komi, text, winner)


def test_the_default_rules():
    assert Rules() == Rules(komi=6.5, scoring="territory", remove_dead=True, seki_territory=True)


@pytest.mark.parametrize("komi", [7, np.float32(7), np.int8(7), Fraction(7)], ids=type)
def test_komi_is_any_real_number_and_becomes_a_float(komi):
    rules = Rules(komi=komi)
    assert type(rules.komi) is float
    assert {rules} == {Rules(komi=7.0)}


def test_rules_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        Rules().komi = 7.5
