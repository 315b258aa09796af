"""The options of the rules on judged positions.

In a drawing `x` and `o` are dead stones, `b` and `w` are territory, and `B` and `W` are territory
that a group in seki encloses.
"""

import pytest
from helpers import BLACK, WHITE, points

from go9 import Board, Game, Rules

SEKI = {
    "no eyes": """
        b X O . X O w w w
        b X O . X O w O w
        b X O O X O w w w
        b X X X O O w O w
        b b b X O w w w w
        b X b X X O O w w
        b b b b X O w w w
        b b X b X O w O w
        b b b X X O w w w
    """,
    "an eye each, and a dead stone elsewhere": """
        B X . O W O X b b
        X X X O O O X b b
        O O O X X X X X b
        w w O O X b b b b
        w w w O X b X b b
        w O w O O X b o b
        w w w O X X b X b
        w w O O X b b b b
        w w O X X b b b b
    """,
    "an eye each and two shared liberties": """
        B X . O W O X b b
        X X . O O O X b b
        X X X O X X X X b
        O O O X X b b b b
        w w O O X b X b b
        w O w O X X b b b
        w w w O O X b X b
        w w O w O X b b b
        w w w w O X b b b
    """,
    "an eye of two points": """
        B B X . O W O X b
        X X X . O O O X b
        O O X X O X X X b
        w O O O X X b b b
        w w w O X b X b b
        w O w O X X b b b
        w w w O O X b X b
        w w O w O X b b b
        w w w w O X b b b
    """,
    "an eyeless group between two with eyes": """
        B X . O O O . X B
        X X X X O X X X X
        O O O O X O O O O
        w w O X X X O w w
        w O O X b X O O w
        w w O X b X O w w
        w O X X b X X O w
        w O X b b b X O w
        w O X b b b X O w
    """,
    "a false eye": """
        . O W O O O X b b
        X X O O . O X b b
        X X X X X O X X b
        O O O O O X X b b
        w w w w O X b X b
        w O w O O X b b b
        w w w O X X b X b
        w w O O X b b b b
        w w O X X b b b b
    """,
    "beside a neutral point": """
        B X . O W O X b b
        X X X O O O X b b
        O O O X X X X X b
        w w O . X b b b b
        w w O O X b X b b
        w O w O . X b b b
        w w w O X X b X b
        w w O O X b b b b
        w w O X X b b b b
    """,
}
NO_SEKI = {
    "neutral points and dead stones": """
        b b X . O w w w w
        b b X X O w O w w
        b X b X . O w x w
        b o X X . O w O w
        b b X . O O w w w
        b X X . O w O w w
        b b X X X O w w w
        b b b X . O w O w
        b b b X . O w w w
    """,
    "a neutral point between groups with two small eyes": """
        b X b X . O w O w
        X X X X X O O O O
        O O O O O X X X X
        w w w w O X b b b
        w w O w O X b X b
        w w w O O X b b b
        w O w O X X b X b
        w w w O X b b b b
        w w w O X b b b b
    """,
    "a neutral point between groups with one big eye": """
        b b b b X . O w w
        X X X X X O O O w
        O O O O O X X O w
        w w w w O X X O O
        w w O w O X X X X
        w w w O O X b b b
        w O w O X X b X b
        w w w O X b b b b
        w w w O X b b b b
    """,
    "eyeless stones that can connect": """
        b b X . X X . O w
        b b X . X X . O w
        b X X O O O O O w
        b b X X X O w w w
        b b b X O O w w w
        b X b X O w w O w
        b b b X O w w w w
        b b X X O w O w w
        b b X O O w w w w
    """,
    "a false eye of a living group": """
        w O w O w O O . X
        O O O O O X X X X
        X X X X X X b b b
        b b b b b X X X X
        b X b X X X O O O
        X X X X O O O w w
        O O X O O w w w w
        w O O O w w O w w
        w w w w w w w w w
    """,
    "a last ko beside a neutral point": """
        b b X b X O w w w
        b b b X O O w O w
        b X b X . O w w w
        b b X X O w O w w
        b b X O O w w w w
        b b X X O w O x w
        b X b X O w w O w
        b b b X X O O w w
        b b b b X O w w w
    """,
    "bent four in the corner": """
        X X b o X b b b b
        X o o o X b X b b
        b o X X X b b X X
        o o X b X X X X O
        X X X X X O O O O
        X O O X O O w w w
        O O w O O w w O w
        w w w w w O w w w
        w w w w w w w w w
    """,
}
ALL = SEKI | NO_SEKI


class Drawing:
    def __init__(self, text, swapped=False):
        self.marks = "".join(text.split())
        if swapped:
            self.marks = self.marks.translate(str.maketrans("XOxoBWbw", "OXoxWBwb"))

    def at(self, marks):
        return {point for point, mark in enumerate(self.marks) if mark in marks}

    def game(self, **rules):
        """The game after two passes, with 3 prisoners for Black and 5 for White."""
        stones = [{"X": 1, "O": -1}.get(mark.upper(), 0) for mark in self.marks]
        board = Board([stones[row : row + 9] for row in range(0, 81, 9)], prisoners=(3, 5))
        game = Game(start=board, rules=Rules(**rules))
        game.play("pass")
        game.play("pass")
        return game


def drawings(positions):
    return pytest.mark.parametrize(
        "drawing",
        [
            pytest.param(Drawing(text, swapped), id=name + ", swapped" * swapped)
            for name, text in positions.items()
            for swapped in (False, True)
        ],
    )


def territories(score):
    return score.territory(BLACK), score.territory(WHITE)


@drawings(ALL)
def test_by_default_every_enclosed_point_is_territory(drawing):
    score = drawing.game().score()
    black, white = drawing.at("bBo"), drawing.at("wWx")
    assert score.dead == drawing.at("xo")
    assert territories(score) == (black, white)
    assert score.black == len(black) + 3 + len(drawing.at("o"))
    assert score.white == len(white) + 5 + len(drawing.at("x")) + 6.5


@drawings(SEKI)
def test_without_seki_territory_only_the_groups_in_seki_lose_their_points(drawing):
    game = drawing.game(seki_territory=False)
    score, usual = game.score(), drawing.game().score()
    assert score.dead == drawing.at("xo")
    assert territories(score) == (drawing.at("bo"), drawing.at("wx"))
    assert score.black == usual.black - len(drawing.at("B"))
    assert score.white == usual.white - len(drawing.at("W"))
    assert game.score(dead=drawing.at("xo")) == score


@drawings(NO_SEKI)
def test_where_there_is_no_seki_the_option_changes_nothing(drawing):
    assert drawing.game(seki_territory=False).score() == drawing.game().score()


@pytest.mark.parametrize("seki_territory", [True, False])
@drawings(ALL)
def test_area_is_living_stones_and_all_that_they_enclose(drawing, seki_territory):
    score = drawing.game(scoring="area", seki_territory=seki_territory).score()
    assert score.dead == drawing.at("xo")
    assert (score.black, score.white) == (len(drawing.at("XbBo")), len(drawing.at("OwWx")) + 6.5)


def test_without_remove_dead_an_invader_spoils_the_whole_region():
    drawing = Drawing(NO_SEKI["neutral points and dead stones"])
    score = drawing.game(remove_dead=False).score()
    assert score.dead == frozenset()
    assert territories(score) == (points("C7"), points("F4"))
    assert (score.black, score.white) == (1 + 3, 1 + 5 + 6.5)


def test_without_remove_dead_area_counts_the_invaders_as_stones():
    drawing = Drawing(NO_SEKI["bent four in the corner"])
    score = drawing.game(remove_dead=False, scoring="area").score()
    assert score.dead == frozenset()
    assert territories(score) == (drawing.at("b") - points("C9 A7"), drawing.at("w"))
    assert (score.black, score.white) == (len(drawing.at("Xb")) - 2, len(drawing.at("Oow")) + 6.5)


def test_without_remove_dead_a_seki_still_loses_its_eyes():
    drawing = Drawing(SEKI["an eye each and two shared liberties"])
    score = drawing.game(remove_dead=False, seki_territory=False).score()
    assert territories(score) == (drawing.at("b"), drawing.at("w"))


def test_a_verdict_that_ends_a_seki_gives_the_survivor_its_eye():
    drawing = Drawing(SEKI["an eye each and two shared liberties"])
    game = drawing.game(seki_territory=False)
    game.settle(dead=["D9"])
    score = game.score()
    assert score.dead == points("D9 F9 D8 E8 F8 D7")
    assert score.territory(BLACK) == drawing.at("bBW.") | score.dead
    assert score.territory(WHITE) == drawing.at("w")


def test_players_may_call_a_bent_four_a_seki():
    drawing = Drawing(NO_SEKI["bent four in the corner"])
    game = drawing.game(seki_territory=False)
    game.settle(dead=[])
    assert territories(game.score()) == (drawing.at("b") - points("C9 A7"), drawing.at("w"))
