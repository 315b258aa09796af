"""The judge on finished games of each kind. Lower-case letters are the dead stones."""

import itertools

import pytest

from go9 import Board, Game


def cases(positions):
    return pytest.mark.parametrize("drawing", positions.values(), ids=positions)


def rows_of(drawing):
    return ["".join(line.split()) for line in drawing.strip().splitlines()]


def forms(rows):
    """A drawing in its eight symmetries, each with either side in each colour."""
    swap = str.maketrans("XOxo", "OXox")
    for _ in range(4):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
        for form in (rows, rows[::-1]):
            yield form
            yield [row.translate(swap) for row in form]


def judged(rows):
    """The same stones, with those that the judge removes in lower case."""
    stones = "\n".join(rows).upper()
    dead = Game(start=Board.from_diagram(stones)).score().dead
    return [
        "".join(mark.lower() if 9 * r + c in dead else mark for c, mark in enumerate(row))
        for r, row in enumerate(stones.splitlines())
    ]


def assert_judged_as_drawn(drawing):
    for rows in forms(rows_of(drawing)):
        assert "\n".join(judged(rows)) == "\n".join(rows)


MANY_LIBERTIES = {
    "three in a row on each side": """
        . . . X O . . . .
        . . . X O . O . .
        . X . X O . . O .
        . o X X X O O x .
        . o X . X O . x .
        . o X X O O . x .
        . X . X X O O O .
        . . X . X O . . .
        . . . X X O . . .
    """,
    "scattered invaders": """
        . . . . . . . . .
        . X X . . o X . .
        . o . X X . X X X
        X X X . X X X O O
        O O X X O X O O .
        . O O X O O . . .
        . . . O O . O x .
        . x O . . O . O .
        . . . . . . . . .
    """,
    "six on the second line": """
        . . . . . . . . .
        X o o o o o o X .
        X X X X X X X X .
        . . . . . X . X X
        X X X X X X X O O
        X O O O O O O O .
        O O . . . . . . .
        . . . O . . O . .
        . . . . . . . . .
    """,
    "a side with no living stone": """
        . . . . . . . . .
        . . X . . X . X .
        . X . X X o X . .
        . . X o o o o X .
        . X . o . . o X .
        . . X o X . X . .
        . . X . X . . X .
        . . . X . . X . .
        . . . . . . . . .
    """,
}


@cases(MANY_LIBERTIES)
def test_trapped_stones_are_dead_however_many_liberties_they_have(drawing):
    assert_judged_as_drawn(drawing)


DEAD_SHAPES = {
    "the L group": """
        . . . . . . X O .
        . . . o X . X O .
        . o o o X . X O .
        . X X X X X X O .
        . . . X O O O O .
        . X . X O . . . .
        X X X X O . O . .
        O O O O O . . . .
        . . . . . . . . .
    """,
    # Black's square is in atari, but taking it leaves one eye.
    "a bulky five almost filled with a square": """
        X X . o . X . X O
        X X o o . X . X O
        o o o . . X . X O
        . . . X X X X X O
        X X X X O O O O O
        . . X O O . . . .
        . X X O . . O . .
        . . X O . O . . .
        . . X O . . . . .
    """,
    "a crossed five with its vital point taken": """
        . . X X X X X . .
        . X X o o o X X .
        . X o o . o o X .
        . X o . X . o X .
        . X o o . o o X .
        X X X o o o X X X
        O O X X X X X O O
        . O O O O O O O .
        . . . . . . . . .
    """,
    # No seki: Black adds a third stone, and three make one eye.
    "two stones in a straight four": """
        . X X . o X . . .
        o o o o o X . X .
        X X X X X X . . .
        . . . X . X X X X
        X X X X X O O O O
        O O X O O O . . .
        . O O O . . . O .
        . . . . . O . . .
        . . . . . . . . .
    """,
}


@cases(DEAD_SHAPES)
def test_one_big_eye_is_not_two(drawing):
    assert_judged_as_drawn(drawing)


DEAD_AND_LIVING_SHAPES = {
    "square four and straight four": """
        . . o . X . . . .
        . . o X X . X . .
        o o o X . . . X .
        X X X X X X X X X
        O O X O O O X O O
        . O O O . O O O .
        . . O O O O O O O
        . O . O X X X X X
        . . . O X . . . .
    """,
    "flowered six and bent four on the side": """
        o . . o o X . . .
        o . X . o X . X .
        o o . o o X . . .
        X o o o X X X X X
        X X X X X O O O O
        O O O O O O X X X
        . . . O X X X . X
        . O . O X X X . X
        . . . O X X . . X
    """,
    # White's F1 is off the middle, and Black answers it at G1.
    "straight three and straight five": """
        . X . o . X . . .
        o o o o X X . X .
        X X X X X . . . .
        . . X . X X X X X
        X X X X O O X O O
        O O O O O . O O .
        . . O O O O O O O
        . O O X X X X X X
        . . O X . o . . .
    """,
}


@cases(DEAD_AND_LIVING_SHAPES)
def test_a_living_shape_stays_while_the_dead_one_beside_it_goes(drawing):
    assert_judged_as_drawn(drawing)


LIVING_SHAPES = {
    "straight four on the side": """
        . X O . . . . O X
        . X O O O O O O X
        . X X X X X X X X
        . . . X . . X . .
        X X X X X X X X X
        O O X O O O X O O
        . O O O . O O O .
        . . . . . . . . .
        . . . . . . . . .
    """,
    "twisted four": """
        . X O . . O O X .
        . X O O . . O X .
        . X X O O O O X .
        . . X X X X X X .
        X X X . X . . X X
        O O X X X X X X O
        . O O O O O O O O
        . . . . . . . . .
        . . . . . . . . .
    """,
    "eight points in the corner": """
        . . . . O X . . .
        . . . . O X . X .
        O O O O O X . . .
        X X X X X X X X X
        X O O X O O X O O
        O O . O O . O O .
        . . . . . . . . .
        . . O . . . O . .
        . . . . . . . . .
    """,
}


@cases(LIVING_SHAPES)
def test_a_big_eye_that_can_be_divided_lives(drawing):
    assert_judged_as_drawn(drawing)


FALSE_EYES = {
    "on the edge": """
        . o . o o . X O .
        o o o X X X X O .
        X X X X . X O O .
        . . . . X X O . .
        . X . X X O O . .
        . . . X O O . O .
        . X X X O . . . .
        . . X O O . O . .
        . . X O . . . . .
    """,
    "in the centre": """
        . . . . . . . . .
        . X X X X X X . .
        . X o o o o X X .
        . X o . o . o X .
        . X o o o o X X .
        X X X X X X X X X
        O O X O O O X O O
        . O O O . O O O .
        . . . . . . . . .
    """,
    # Taking D9 leaves a false eye there.
    "after a throw-in": """
        . o . X o . X O .
        o o o o X X X O .
        X X X X X . X O .
        . . . . . X O O .
        . X . X X X O . .
        . . X X O O . O .
        . X X O O . . . .
        . X O O . . O . .
        . X X O . . . . .
    """,
    # E9 and E1 look false, but both white groups touch both.
    "the two-headed dragon": """
        O O O O . O O O O
        O X X O O X X X O
        O X X X X X . X O
        O X . . . X X X O
        O X . X . . X . O
        O X . . . X X . O
        O X X X X X X X O
        O X X X O O X X O
        O O O O . O O O O
    """,
}


@cases(FALSE_EYES)
def test_a_false_eye_gives_no_life_unless_it_cannot_be_taken(drawing):
    assert_judged_as_drawn(drawing)


SEKI_WITHOUT_EYES = {
    "two shared liberties": """
        . X O . X O . . .
        . X O . X O . O .
        . X O O X O . . .
        . X X X O O . O .
        . . . X O . . . .
        . X . X X O O . .
        . . . . X O . . .
        . . X . X O . O .
        . . . X X O . . .
    """,
    "three shared liberties": """
        . X O . X O . . .
        . X O . X O . O .
        . X O . X O . . .
        . X O O X O . O .
        . X X X O O . . .
        . . . X X O O . .
        . X . . X O . . .
        . . X . X O . O .
        . . . X X O . . .
    """,
    "in the centre": """
        . . . . X O . . .
        . . X X X O O . .
        . . X O O X O . .
        . . X O . X O . .
        . . X O . X O . .
        . . X O X X O . .
        . . X X O O O . .
        . . . X O . . . .
        . . . X O . . . .
    """,
    "three stones in a straight five": """
        O . X X X . O X .
        O O O O O O O X .
        X X X X X X X X .
        . . . X . . X . .
        X X X X X X X X X
        O O X O O O X O O
        . O O O . O O O .
        . . . . . . . . .
        . . . . . . . . .
    """,
}


@cases(SEKI_WITHOUT_EYES)
def test_groups_in_seki_without_eyes_live(drawing):
    assert_judged_as_drawn(drawing)


SEKI_WITH_EYES = {
    "an eye each, and a dead stone elsewhere": """
        . X . O . O X . .
        X X X O O O X . .
        O O O X X X X X .
        . . O O X . . . .
        . . . O X . X . .
        . O . O O X . o .
        . . . O X X . X .
        . . O O X . . . .
        . . O X X . . . .
    """,
    "an eye each and two shared liberties": """
        . X . O . O X . .
        X X . O O O X . .
        X X X O X X X X .
        O O O X X . . . .
        . . O O X . X . .
        . O . O X X . . .
        . . . O O X . X .
        . . O . O X . . .
        . . . . O X . . .
    """,
    "an eyeless group between two with eyes": """
        . X . O O O . X .
        X X X X O X X X X
        O O O O X O O O O
        . . O X X X O . .
        . O O X . X O O .
        . . O X . X O . .
        . O X X . X X O .
        . O X . . . X O .
        . O X . . . X O .
    """,
    "a false eye that need not be filled": """
        . O . O O O X . .
        X X O O . O X . .
        X X X X X O X X .
        O O O O O X X . .
        . . . . O X . X .
        . O . O O X . . .
        . . . O X X . X .
        . . O O X . . . .
        . . O X X . . . .
    """,
}


@cases(SEKI_WITH_EYES)
def test_groups_in_seki_with_eyes_live(drawing):
    assert_judged_as_drawn(drawing)


# Only Black can start the ko, and may wait until White has no threat left.
BENT_FOUR = {
    "three stones around the corner": """
        X X . o X . . . .
        X o o o X . X . .
        . o X X X . . X X
        o o X . X X X X O
        X X X X X O O O O
        X O O X O O . . .
        O O . O O . . O .
        . . . . . O . . .
        . . . . . . . . .
    """,
    "three stones along the edge": """
        X X X . o X . . .
        . o o o o X . X .
        o o X X X X . . .
        X X X . . X X X X
        . . X X X X O O O
        X X X O O O O . .
        O O O O . . . O .
        . . . . . O . . .
        . . . . . . . . .
    """,
    "around the corner, with outside liberties": """
        X X . o . X . . .
        X o o o . X . X .
        . o . X X X . . .
        o o . X . X X X X
        X X X X X O O O O
        X O O X O O . . .
        O O . O O . . O .
        . . . . . O . . .
        . . . . . . . . .
    """,
    "along the edge, with outside liberties": """
        X X X . o . X . .
        . o o o o . X . .
        o o . X X X X X .
        . . X X . . X . .
        X X X X X X X X X
        O O X O O O X O O
        . O O O . O O O .
        . . . . . . . . .
        . . . . . . . . .
    """,
}


@cases(BENT_FOUR)
def test_bent_four_in_the_corner_is_dead(drawing):
    assert_judged_as_drawn(drawing)


NOT_BENT_FOUR = {
    "with another eye": """
        x x . O . O X . .
        x O O O O O X . .
        . O X X X X X X .
        O O X . . X . . .
        X X X X X X X X X
        X O O X O O X O O
        O O . O O . O O .
        . . . . . . . . .
        . . . . . . . . .
    """,
    "empty, with two outside liberties": """
        . . . O . X . . .
        . O O O . X . X .
        O O X X X X . . .
        X X X . . X X X X
        . . X X X X O O O
        X X X O O O O . .
        O O O O . . . O .
        . . . . . O . . .
        . . . . . . . . .
    """,
    "a seki on the side": """
        X O . X X O X . .
        X O O O X O X . .
        X X X O . O X X .
        . . X O O O X . .
        . X X X X X X X X
        X X O O O X O O O
        O O O . O O O . .
        . . . . . . . O .
        . . . O . . . . .
    """,
}


@cases(NOT_BENT_FOUR)
def test_what_only_looks_like_bent_four_in_the_corner_lives(drawing):
    assert_judged_as_drawn(drawing)


# Each race has the same winner whoever moves first.
RACES = {
    "four liberties against two": """
        . X . o X . O . .
        . X . o X . O . .
        . X X o X . O O .
        . . X o X . O . .
        . X X X O O O . .
        . . . X O . . O .
        . X . X O O . . .
        . . . X X O . O .
        . . . . X O . . .
    """,
    "five liberties against three": """
        . X . o X . O . .
        . X . o X . O . .
        . X . o X . O O .
        . X X o X . O . .
        . . X o X . O . .
        . X X X O O O O .
        . . . X O . . . .
        . X . X O O . O .
        . . . X X O . . .
    """,
}


@cases(RACES)
def test_the_loser_of_a_capturing_race_is_dead(drawing):
    assert_judged_as_drawn(drawing)


# The shared liberties count for the group with the eye alone.
EYE_AGAINST_NO_EYE = {
    "two shared liberties": """
        . X . o X . . . .
        X X . o X . . X .
        X X X o X X . . .
        O O O X X . X X X
        . . O O X X X O O
        . O . O O O O O .
        . . . . . . . . .
        . . O . . . O . .
        . . . . . . . . .
    """,
    "two shared and two outside": """
        . X . o . X . . .
        X X . o . X . X .
        X X X o X X . . .
        O O O X X . X X X
        . . O O X X X O O
        . O . O O O O O .
        . . . . . . . . .
        . . O . . . O . .
        . . . . . . . . .
    """,
    "three shared and three outside": """
        . X . o . X . . .
        X X . o . X . X .
        X X . o . X . . .
        X X X o X X X X .
        O O O X X . X . .
        . . O O X X X X X
        . O . O O O O O O
        . . . . . . . . .
        . . . . . . . . .
    """,
    "inside a group": """
        . X . o . X . . .
        X X o o . X . X .
        o o o X X X . . .
        X X X X . X X X X
        . . X X X X O O O
        X X X O O O O . .
        O O O O . . . O .
        . . . . . O . . .
        . . . . . . . . .
    """,
}


@cases(EYE_AGAINST_NO_EYE)
def test_an_eye_beats_no_eye(drawing):
    assert_judged_as_drawn(drawing)


NEUTRAL_POINTS = {
    "all along the border": """
        . . X . O . . . .
        . . X X O . O . .
        . X . X . O . x .
        . o X X . O . O .
        . . X . O O . . .
        . X X . O . O . .
        . . X X X O . . .
        . . . X . O . O .
        . . . X . O . . .
    """,
    "stones that can connect in two ways": """
        . . X . X X O . .
        . . X . X X O . .
        . X X O O O O O .
        . . X . O . . . .
        . . X X O . O . .
        . X . X . O . . .
        . . . X . O . O .
        . . X X X O . . .
        . . . X . O . . .
    """,
    "a bamboo joint": """
        . . X O O . . . .
        . . X X O O O O .
        . . X . X X . O .
        . X X . X X . O .
        . . X O O O O O .
        . . X . O . . . .
        . X X X O . O . .
        . . . X O . . . .
        . . . X O . . . .
    """,
    "around a small living group": """
        . X . X . O . . .
        X X X X . O . O .
        . . . . O O . . .
        O O O O O . O O O
        . . . O O O O . .
        O O O O . . . X X
        X X X . . X X X .
        . . X X X X . . .
        . . . . . . . . .
    """,
}


@cases(NEUTRAL_POINTS)
def test_unfilled_neutral_points_change_no_verdict(drawing):
    assert_judged_as_drawn(drawing)


# A stone on the border is in nobody's territory, even in atari.
LAST_KO = {
    "on the edge": """
        . . X . X O . . .
        . . . X O O . O .
        . X . X O . . . .
        . . X X O . O . .
        . . X O O . . . .
        . . X X O . O x .
        . X . X O . . O .
        . . . X X O O . .
        . . . . X O . . .
    """,
    "in the centre": """
        . . . X O . . . .
        . . . X O . O . .
        . X . X O O . . .
        . . X X X O O . .
        . . X X . X O . .
        . o X X X O O . .
        . X . X O O . O .
        . . . X O . . . .
        . . . X O . . . .
    """,
    "in the corner": """
        X . X . . . . . .
        O X X . . X . . .
        O O X X . . X X .
        . O O X X X X X X
        . . O O X O O O X
        . . . O O O . O O
        . . O . . . . . .
        . . . . O . O . .
        . . . . . . . . .
    """,
    "beside a group that winning it would not save": """
        . o . o X . X O .
        o o o X . X X O .
        X X X X X X O O .
        . . . . X O O . .
        . X . X X O . . .
        . . . X O O . O .
        . X X X O . . . .
        . . X O O . O . .
        . . X O . . . . .
    """,
}


@cases(LAST_KO)
def test_the_stone_in_a_last_ko_is_dead_only_with_its_group(drawing):
    assert_judged_as_drawn(drawing)


# Playing on would gain something here, but both players chose to stop.
WEAK_BORDERS = {
    "cutting points": """
        . . . X O . . . .
        . . . X O . O . .
        . . X O O . . . .
        . . . X O . . . .
        . . X . X O O . .
        . . . X X O . . .
        . . X X O O . . .
        . . . X O . O . .
        . . . X O . . . .
    """,
    "a stone that can be cut off": """
        . . . . X O . . .
        . . . X X O . . .
        . . X O O O . O .
        . . . X O . . . .
        . . X O O . O . .
        . . . X O . . . .
        . . . X O . O . .
        . . X X O . . . .
        . . X O O . . . .
    """,
    "two stones in atari": """
        . . X . X X O . .
        . . X X O O O . .
        . . . X O . . O .
        . X . X O . . . .
        . . X X O . O . .
        . . X O O . . . .
        . . X X O . O . .
        . . . X O . . . .
        . . . X O . . . .
    """,
    "loose stones on both edges": """
        . . . . X X O . .
        . . . X O O O . .
        . . . X O . . O .
        . . X X O . . . .
        . . X O O . O . .
        . . X O . . . . .
        . . X X O O O . .
        . . . . X X O . .
        . . . . X O O . .
    """,
}


@cases(WEAK_BORDERS)
def test_a_weak_border_that_both_accepted_stands(drawing):
    assert_judged_as_drawn(drawing)


UNFINISHED = {
    "an opening of 14 stones": """
        . . . . . . . . .
        . . . O . . . . .
        . . . X O O . . .
        . . . . X X . . .
        . . . . . . . . .
        . . . X . O O . .
        . . X O . O X . .
        . . . . X . . . .
        . . . . . . . . .
    """,
    "an opening of 15 stones": """
        . . . . . . . . .
        . . O . . . . . .
        . . X O . X . . .
        . . X . . . O . .
        . . . X . . . . .
        . . . . X X X . .
        . . O . X O . . .
        . . . . O O . . .
        . . . . . . . . .
    """,
    "four stones that fence off a corner": """
        O . X . . . . . .
        . X . . . . . . .
        X . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
    """,
}


@cases(UNFINISHED)
def test_an_open_board_loses_no_stone_that_has_a_chance(drawing):
    assert_judged_as_drawn(drawing)


DELICATE = {
    "six on the side lives": """
        . X O . . . O X .
        . X O . . . O X .
        . X O O O O O X .
        . X X X X X X X .
        . . . X . . X . .
        X X X X X X X X X
        O O X O O O X O O
        . O O O . O O O .
        . . . . . . . . .
    """,
    "six in the corner lives with outside liberties": """
        . . . O . X . . .
        . . . O . X . X .
        O O O O . X . . .
        X X X X X X X X X
        X O O X O O X O O
        O O . O O . O O .
        . . . . . . . . .
        . . O . . . O . .
        . . . . . . . . .
    """,
    "a seki around three stones, with outside liberties": """
        O . X X X . O X .
        O O O O O O O X .
        X X X . . X X X .
        . . X X X X . . .
        . X X O O X X X X
        X X O O . O O O O
        O O O . . . . . .
        . . . . O . O x .
        . . . . . . . O .
    """,
    "a seki with an eye each, and outside liberties": """
        . X . O . O . X .
        X X X O O O X X .
        O . O X X X X . .
        O O O O X . . . .
        . . . O X . X . .
        . O . O X X . . .
        . . . O O X . X .
        . . O . O X . . .
        . . . . O X . . .
    """,
    "an eye loses to many liberties": """
        . o o o o . X O .
        o o o o o X X O .
        X X X X X X . O .
        . . . O O O O O .
        O O O O . . . . .
        . . . O O O O O O
        O O O O X X O X X
        X X X X X . X X .
        . . . . . . . . .
    """,
    "a bent four whose corner is still open": """
        . X . o X . . . .
        X o o o X . X . .
        . o X X X . . X X
        o o X . X X X X O
        X X X X X O O O O
        X O O X O O . . .
        O O . O O . . O .
        . . . . . O . . .
        . . . . . . . . .
    """,
    "two halves that can join in two ways": """
        . X . X . X O . .
        X X . X X X O . .
        O O O O O O O O .
        . . . . . . . . .
        O O O . O O O O O
        X X O O O X X O X
        . X X X X X . X X
        . . . . . . . . .
        . . . . . . . . .
    """,
}


@cases(DELICATE)
def test_groups_whose_fate_one_careless_move_would_change(drawing):
    assert_judged_as_drawn(drawing)


def test_one_invader_does_not_make_a_finished_board_look_open():
    for width, row in itertools.product([2, 3], range(9)):
        for column in range(width):
            rows = [list("." * width + "XO" + "." * (7 - width)) for _ in range(9)]
            rows[row][column] = "o"
            drawn = ["".join(marks) for marks in rows]
            assert judged(drawn) == drawn


HUGE_GROUPS = {
    "one eye of one point": """
        . O . O x x x x x
        O O O O x x x x x
        x x x x x x x x x
        x x x x x x x x x
        x x x x x x x x x
        x x x x x x x x x
        x x x x x x x x x
        x x x x x x x x x
        x x x x x x x x .
    """,
    "a straight four": """
        . O . O X X X X X
        O O O O X X X X X
        X X X X X X X X X
        X X X X X X X X X
        X X X X X X X X X
        X X X X X X X X X
        X X X X X X X X X
        X X X X X X X X X
        X X . . . . X X X
    """,
}


@cases(HUGE_GROUPS)
def test_a_huge_group_needs_two_eyes_like_any_other(drawing):
    assert_judged_as_drawn(drawing)


READ_OUT = {
    "a seki with eyes of two points": """
        . . X . O O O . .
        X X X X X O O O O
        O O O O O X X X X
        . . . . O X . . .
        . . . . O X . . .
        . . . . O X . . .
        . . . . O X . . .
        . . . . O X . . .
        . . . . O X . . .
    """,
    "a seki with open points around it": """
        . . . . . . . . .
        O O O O O O O O O
        X X X X X X X X X
        . . . . . . . . .
        . . X X X . . . .
        . X X . X X X X .
        . X O O O O O X .
        . X O X X X O X .
        . X O . O . O X .
    """,
    "a race that the cut stones lose": """
        . O x . O X . . .
        O O x O O X . . .
        . O x . O X . . .
        . X O O O X . . .
        X X . . X X . . .
        X X X X X X X X X
        O O O O O O O O O
        . . . . . . . . .
        . . . . . . . . .
    """,
    "a row that a stone in the corner kills": """
        X . . . X . . . .
        o o o o X . . . .
        X X X X X . . . .
        O O X X X . . . .
        . O O X . . . . .
        . . O X . . . . .
        . . O X . . . . .
        . . O X . . . . .
        . . O X . . . . .
    """,
    "a stone in the eye of a seki": """
        o . X . O O O O .
        X X X X X O O O O
        O O O O O X X X X
        . . . . O X . . .
        . . . . O X . . .
        . . . . O X . . .
        . . . . O X . . .
        . . . . O X . . .
        . . . . O X . . .
    """,
}


@cases(READ_OUT)
def test_a_small_fight_is_read_to_its_end(drawing):
    assert_judged_as_drawn(drawing)
