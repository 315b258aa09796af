"""`go9.svg`, and what a notebook shows."""

from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import played

import go9
from go9 import Board, GoError


def shapes(picture, kind):
    return list(ElementTree.fromstring(picture).iter("{http://www.w3.org/2000/svg}" + kind))


def test_a_game_shows_its_last_move():
    game = played("E5 C3")
    *others, ring = shapes(go9.svg(game), "circle")
    assert (ring.get("cx"), ring.get("cy"), ring.get("fill")) == ("2", "6", "none")
    assert len(others) == len(shapes(go9.svg(game.board), "circle"))
    assert (go9.svg(game), go9.svg(game.board)) == (game._repr_svg_(), game.board._repr_svg_())


def test_a_dead_stone_is_faint_though_no_territory_holds_it():
    game = played("E5 C3 G7 G3 pass pass")
    game.settle(["C3"])
    circles = shapes(game._repr_svg_(), "circle")
    assert [(one.get("cx"), one.get("cy")) for one in circles if one.get("opacity") != "1"] == [
        ("2", "6")
    ]


def test_a_finished_game_shows_its_count():
    game = played("E5 C3 pass pass")
    game.settle(["C3"])
    picture = game._repr_svg_()
    assert shapes(picture, "text")[-1].text == "B+74.5 (Black 81, White 6.5)"
    assert [square.get("fill") for square in shapes(picture, "rect")[1:]] == ["black"] * 80
    assert [float(one.get("opacity")) < 1 for one in shapes(picture, "circle")[-2:]] == [
        False,
        True,
    ]
    game.resume()
    game.resign()
    assert shapes(game._repr_svg_(), "text")[-1].text == "W+R"


def test_heat_is_a_square_of_that_area():
    heat = np.zeros((9, 9))
    heat[0, 8], heat[8, 0] = 1, -0.25
    squares = shapes(go9.svg(Board(), heat=heat), "rect")[1:]
    assert [(one.get("fill"), float(one.get("x")), float(one.get("width"))) for one in squares] == [
        ("black", 7.75, 0.5),
        ("white", -0.125, 0.25),
    ]


@pytest.mark.parametrize(
    ("text", "shown"),
    [("</text><script>&amp;]]>", "</text><script>&amp;]]>"), ("碁\0\ud800", r"碁\x00\ud800")],
    ids=["markup", "control"],
)
def test_a_mark_stays_text(text, shown):
    mark = shapes(go9.svg(played("E5"), marks={"E5": text}), "text")[-1]
    assert (mark.text, mark.get("x"), mark.get("fill")) == (shown, "4", "white")


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"marks": ["E5"]}, TypeError, "marks must be a dict"),
        ({"marks": {"E5": 1}}, TypeError, "a mark must be a str"),
        ({"marks": {"pass": "a"}}, GoError, "not a point"),
        ({"marks": {"Z9": "a"}}, GoError, "Z9"),
        *[({"heat": np.full((9, 9), x)}, GoError, "heat") for x in (np.nan, -1.5, "a")],
        ({"heat": np.zeros(81)}, GoError, "9×9"),
    ],
)
def test_bad_arguments(options, error, cause):
    with pytest.raises(error, match=cause):
        go9.svg(Board(), **options)
