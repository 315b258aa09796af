"""Diagrams as other programs draw them, with text around them."""

import pytest
from helpers import KO, WHITE, diagram, played

from go9 import Board, NotationError
from go9._draw.terminal import draw_board

BOARD = diagram("XO.\n.X.\n...O")
ROWS = [line[2:] for line in str(BOARD).splitlines()[1:]]


def drawn(layout, rows=ROWS):
    return "".join(layout.format(n=9 - i, row=row) + "\n" for i, row in enumerate(rows))


def wiki(top, heading="$$B Problem 12"):
    rows = [row.ljust(9, ".") for row in top] + ["..,...,.."] * (9 - len(top))
    edge = "$$ +-------------------+\n"
    return heading + "\n" + edge + drawn("$$ | {row} |", map(" ".join, rows)) + edge


@pytest.mark.parametrize(
    "text",
    [
        f"Black to play... and live!\n\n{BOARD}\n\nX is Black, O is White.",
        f"# Box 10\n```text\n{BOARD}\n```\n",
        drawn("> {row}"),
        "=\n   A B C D E F G H J\n" + drawn(" {n} {row} {n}     WHITE (O) has captured 0 stones"),
        drawn("{row}   a note"),
        "  +-------------------+\n" + drawn("{n} | {row} |  {n} | x x o o |"),
        drawn("{n} {row} {n}").replace("X", "#"),
        drawn("{row}").replace("X", "#"),
        wiki(["XO", ".X", "...O"]),
        wiki(["B@axo", "CY", "..,Q"]),
    ],
    ids=range(10),
)
def test_a_diagram_is_the_nine_lines_that_look_like_rows(text):
    assert Board.from_diagram(text) == BOARD


@pytest.mark.parametrize("moves", [KO, "A1", "E5 J9", "E5 C3 pass"])
def test_the_boards_that_go9_draws(moves):
    game = played(moves)
    for extras in [{}, {"score": game.score(), "marks": {"hint": [8 * 9 + 8]}}]:
        text = draw_board(game.board, fancy=False, last=game.moves[-1], **extras)
        assert Board.from_diagram(text) == Board(game.board.to_numpy())


def test_numbered_moves_are_played():
    assert Board.from_diagram(wiki(["21", "3"])) == diagram(".X\nX")
    assert Board.from_diagram(wiki(["........1"], "$$W"), to_play=WHITE) == diagram(
        "........O", WHITE
    )
    with pytest.raises(NotationError, match="numbered move at A9"):
        Board.from_diagram(wiki(["21", "X"]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{BOARD}\n{BOARD}", "18 rows"),
        (f"A title\n{BOARD}".replace("5 .", "5 . ."), "line 7 .* 10 points"),
        (drawn("{n} {row} X {n}"), "10 points"),
        (drawn("{n} {row} {n}").replace("O", "#"), "'#'"),
        (drawn("{n} {row} {n}").replace("X", "*"), "'\\*'"),
        (drawn("{n} {row} {n}").replace("X", "b").replace("O", "w"), "'b'"),
        (drawn("{row}").replace("X", "b"), "'b'"),
    ],
    ids=range(7),
)
def test_no_stone_is_dropped_in_silence(text, cause):
    with pytest.raises(NotationError, match=cause):
        Board.from_diagram(text)
