import io
import re
import sys
import textwrap

import pytest

from go9 import PASS, Board, Game, Rules
from go9._draw.terminal import draw_board, draw_sum, is_fancy, point_at

WALLS = "...X..O..\n"
DEAD_STONE = Board.from_diagram(WALLS * 4 + "O..X..O..\n" + WALLS * 4)


def picture(text):
    return textwrap.dedent(text).strip("\n")


def uncolored(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def ko():
    game = Game()
    for move in ["D5", "G5", "E6", "F6", "E4", "F4", "pass", "E5", "F5"]:
        game.play(move)
    return game.board


def sum_of(board, dead=(), final=True, **options):
    rules = Rules(**options)
    return draw_sum(board, Game(rules=rules, start=board).score(dead=dead), rules, final=final)


def test_a_plain_board_shows_the_last_move_the_ko_marks_and_prisoners():
    drawn = draw_board(ko(), fancy=False, last=41, marks={"look here": [8], "nowhere": []})
    assert drawn.splitlines() == [
        "    A B C D E F G H J",
        " 9  . . . . . . . . *  9     X  Black has taken 1 prisoner",
        " 8  . . . . . . . . .  8     O  White has taken 0 prisoners",
        " 7  . . + . . . + . .  7    ( ) last move: F5",
        " 6  . . . . X O . . .  6     #  ko: White may not play E5 this turn",
        " 5  . . . X #(X)O . .  5     *  look here",
        " 4  . . . . X O . . .  4",
        " 3  . . + . . . + . .  3",
        " 2  . . . . . . . . .  2",
        " 1  . . . . . . . . .  1",
        "    A B C D E F G H J",
    ]


def test_a_fancy_board_has_lines_and_star_points():
    lines = uncolored(draw_board(ko(), fancy=True, last=41)).splitlines()
    assert [line[1:24] for line in lines[1:10]] == [
        "9  ┌─┬─┬─┬─┬─┬─┬─┬─┐  9",
        "8  ├─┼─┼─┼─┼─┼─┼─┼─┤  8",
        "7  ├─┼─╋─┼─┼─┼─╋─┼─┤  7",
        "6  ├─┼─┼─┼─● ●─┼─┼─┤  6",
        "5  ├─┼─┼─● □(●)●─┼─┤  5",
        "4  ├─┼─┼─┼─● ●─┼─┼─┤  4",
        "3  ├─┼─╋─┼─┼─┼─╋─┼─┤  3",
        "2  ├─┼─┼─┼─┼─┼─┼─┼─┤  2",
        "1  └─┴─┴─┴─┴─┴─┴─┴─┘  1",
    ]


def test_stones_are_black_and_white_on_wood_whatever_the_theme():
    lines = draw_board(ko(), fancy=True).splitlines()
    assert re.findall(r"38;5;(\d+)m●", lines[4])[:2] == ["16", "231"]
    for line in lines:
        assert line.startswith("\x1b[48;5;179m\x1b[38;5;")
        assert re.findall(r"\x1b\[[\d;]*m", line)[-1] == "\x1b[0m"


@pytest.mark.parametrize("last", [0, 8, 72, 80, PASS])
def test_the_last_move_shifts_no_point(last):
    marked = draw_board(Board(), fancy=False, last=last).splitlines()
    plain = draw_board(Board(), fancy=False).splitlines()
    assert [re.sub("[()]", " ", line[:24]) for line in marked] == [line[:24] for line in plain]
    brackets = [(row, line.find("(", 0, 24)) for row, line in enumerate(marked)]
    expected = [] if last == PASS else [(last // 9 + 1, last % 9 * 2 + 3)]
    assert [place for place in brackets if place[1] >= 0] == expected


@pytest.mark.parametrize("scale", [1, 2, 3])
def test_a_click_finds_the_point_that_is_drawn_there(scale):
    for point in range(81):
        lines = draw_board(Board(), fancy=False, cursor=point, scale=scale).splitlines()
        [(x, y)] = [(line.index("["), y) for y, line in enumerate(lines) if "[" in line]
        assert {point_at(x + step, y, scale) for step in range(2 * scale)} == {point}
    assert {point_at(*place) for place in [(4, 0), (4, 10), (1, 1), (23, 1)]} == {None}


def test_a_line_is_numbered_on_empty_points():
    drawn = draw_board(ko(), fancy=False, line=[0, PASS, 41, 1, 0], beside="\ntext")
    assert drawn.splitlines()[1] == " 9  1 4 . . . . . . .  9    text"
    assert drawn.splitlines()[5] == " 5  . . . X # X O . .  5"


def test_a_lines_stones_are_black_and_white_in_turn():
    drawn = draw_board(ko(), fancy=True, line=[0, 1, 2])
    assert re.findall(r"48;5;(16|231)m\S{8,11}m[123]\x1b", drawn) == ["231", "16", "231"]


def test_stones_in_atari_are_flagged():
    drawn = draw_board(ko(), fancy=False, atari=[41])
    assert " 5  . . . X # X!O . .  5" in drawn
    assert "!  atari" in drawn


def test_a_count_shows_territory_and_dead_stones_with_a_legend():
    score = Game(start=DEAD_STONE).score(dead=["A5"])
    assert draw_board(DEAD_STONE, fancy=False, score=score).splitlines()[1:7] == [
        " 9  b b b X . . O w w  9     X  Black has taken 0 prisoners",
        " 8  b b b X . . O w w  8     O  White has taken 0 prisoners",
        " 7  b b b X . . O w w  7     b  Black's territory",
        " 6  b b b X . . O w w  6     w  White's territory",
        " 5  o b b X + . O w w  5     o  dead white stone",
        " 4  b b b X . . O w w  4",
    ]


def test_the_sum_by_territory():
    assert sum_of(DEAD_STONE, ["A5"]) == picture("""
                      Black    White
        Territory        27       18   points surrounded, also under dead stones
        Prisoners         0        0   stones captured in play
        Dead stones       1        0   the other side's trapped stones
        Komi                     6.5   White's extra points
        Total            28     24.5
        Black wins by 3.5 points (B+3.5).
    """)


def test_the_sum_by_area_counts_living_stones_and_no_prisoners():
    assert sum_of(DEAD_STONE, ["A5"], scoring="area", komi=10) == picture("""
                      Black    White
        Territory        27       18   points surrounded, also under dead stones
        Stones            9        9   living stones on the board
        Komi                      10   White's extra points
        Total            36       37
        White wins by 1 point (W+1).
    """)


def test_the_sum_keeps_prisoners_apart_from_dead_stones():
    board = Board(DEAD_STONE.to_numpy(), prisoners=(2, 5))
    rows = [line[12:28].split() for line in sum_of(board, ["A5"]).splitlines()[2:6]]
    assert rows == [["2", "5"], ["1", "0"], ["6.5"], ["30", "29.5"]]


@pytest.mark.parametrize(
    ("komi", "final", "line"),
    [
        (0, True, "The game is a draw."),
        (0, False, "The game is level."),
        (-0.25, False, "Black leads by 0.25 points."),
    ],
)
def test_the_last_line_of_the_sum(komi, final, line):
    assert sum_of(Board(), komi=komi, final=final).splitlines()[-1] == line


@pytest.mark.parametrize("fancy", [False, True])
def test_the_fullest_picture_fits_the_screen(fancy):
    stones = DEAD_STONE.to_numpy()
    stones[4, 8] = 1
    board = Board(stones, prisoners=(99_999, 99_999))
    rules = Rules(komi=-999.75)
    score = Game(rules=rules, start=board).score(dead=["A5", "J5"])
    drawn = draw_board(board, fancy=fancy, last=3, score=score, marks={"a": [4], "b": [5]})
    text = f"{uncolored(drawn)}\n{draw_sum(board, score, rules)}"
    assert len(text.splitlines()) == 18
    assert max(map(len, text.splitlines())) < 80
    assert text.isascii() is not fancy


@pytest.mark.skipif(sys.platform == "win32", reason="there the console decides")
@pytest.mark.parametrize(
    ("terminal", "encoding", "environment", "fancy"),
    [
        (True, "UTF8", {}, True),
        (True, "utf-8", {"NO_COLOR": ""}, True),
        (False, "utf-8", {}, False),
        (True, "latin-1", {}, False),
        (True, "utf-8", {"NO_COLOR": "1"}, False),
        (True, "utf-8", {"TERM": "dumb"}, False),
    ],
)
def test_only_a_capable_terminal_gets_colour(monkeypatch, terminal, encoding, environment, fancy):
    for name in ("NO_COLOR", "TERM"):
        monkeypatch.delenv(name, raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    stream.isatty = lambda: terminal
    assert is_fancy(stream) is fancy
