"""In these diagrams `*` is the gap that Black is shown, and `o` is a dead white stone."""

import re

import pytest

from go9 import Board, Color
from go9._core import find_gap

DIAGRAMS = {
    "a hole in a wall": """
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O O . . . .
        . . * . O . . . .
        . . X O O . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
    """,
    "a wall that stops short of the edge, around a dead stone": """
        . . * . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        o . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
    """,
    "a hole two points wide": """
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . * . . . O . .
        . . * . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
    """,
    "two holes far apart": """
        . . * O . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . * O . . . . .
    """,
    "three points are worth a warning": """
        . . . * O . . . .
        X X X X O . . . .
        . . . X O . . . .
        . . . X O . . . .
        . . . X O . . . .
        . . . X O . . . .
        . . . X O . . . .
        . . . X O . . . .
        . . . X O . . . .
    """,
    "two points are not": """
        . . . O O . . . .
        X X X X O . . . .
        . . . X O . . . .
        . . . X O . . . .
        . . . X O . . . .
        . . . X O . . . .
        . . . X O . . . .
        . . . X O . . . .
        . . . X O . . . .
    """,
    "neutral points between closed borders": """
        . . X . O . . . .
        . . X . O . . . .
        . . X O O . . . .
        . . X X O . . . .
        . X . . O . . . .
        . . X X O . . . .
        . . X . . O . . .
        . . X . . O . . .
        . . X . O . . . .
    """,
    "a wide strip of neutral points": ". . X . . . O . .\n" * 9,
    "only the opponent's border is open": """
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . . . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
    """,
    "fencing in an invader is a fight, not the closing of a border": """
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . O X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
        . . X . . . O . .
    """,
    "a stone on D9 could be captured at once, so the border closes behind it": """
        . . * . O . . . .
        . . X O O . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . X O . . . . .
    """,
    "an open board": """
        . . . . . . . . .
        . . . . . . . . .
        . . X . . . O . .
        . . . . . . . . .
        . . . X . O . . .
        . . . . . . . . .
        . . X . . . O . .
        . . . . . . . . .
        . . . . . . . . .
    """,
    "an empty board": ". . . . . . . . .\n" * 9,
}


@pytest.mark.parametrize("color", Color, ids=lambda color: color.name)
@pytest.mark.parametrize("case", DIAGRAMS)
def test_the_gap_is_the_one_drawn(case, color):
    symbols = re.sub(r"\s", "", DIAGRAMS[case])
    gap, dead = ([p for p, symbol in enumerate(symbols) if symbol == s] for s in "*o")
    stones = Board.from_diagram(DIAGRAMS[case].replace("*", ".")).to_numpy()
    assert find_gap(Board(stones * color), color, dead) == set(gap)
