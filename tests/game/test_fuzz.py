"""Move names and diagrams: any text is read as a plain model reads it, or is a `NotationError`."""

import contextlib
import re
import unicodedata

import pytest
from helpers import fuzz_target
from hypothesis import given, settings
from hypothesis import strategies as st

import go9
from go9 import Board, Color, NotationError

# Unicode's white space. Python's own also has four control characters.
SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
# Some of these turn into a column, a digit or a stone when their case or width is folded.
ODD = "\0\x1b\x1c\x7f\x9b\u202e\ufeff\ud800\udcff\u0130\u0131\u017f\u212a\uff25\uff15\u0665²●|#{}%"
CHARACTERS = st.sampled_from(SPACES + ODD) | st.sampled_from("XOxo.+09AIJK") | st.characters()
PADDING = st.text(SPACES, max_size=2)
EDITS = st.lists(
    st.tuples(st.integers(0, 400), st.integers(0, 2), st.text(CHARACTERS, max_size=2)), max_size=3
)
POINTS = st.tuples(
    PADDING, st.sampled_from("ABCDEFGHIJKabcdefghijk"), PADDING, st.sampled_from("1234567890")
).map("".join)
NAMES = POINTS | st.sampled_from(["pass", " PASS\n", "resign", "E10", "40", "", "E5" * 1000])


@st.composite
def diagrams(draw):
    symbols = draw(st.sampled_from(["XO..", "XO......", "xo.+", "X.", "XO"]))
    points = [symbols[byte % len(symbols)] for byte in draw(st.binary(min_size=81, max_size=81))]
    between = draw(PADDING).strip("\r\n")
    layout = draw(st.sampled_from(["{row}", "{number} {row}", " {number}{row}{number}"]))
    lines = [
        layout.format(number=9 - row, row=between.join(points[9 * row : 9 * row + 9]))
        for row in range(9)
    ]
    heading = draw(st.sampled_from(["", "  A B C D E F G H J", "abcdefghi"]))
    return draw(st.sampled_from(["\n", "\r\n", "\r", "\n\n"])).join([heading, *lines, heading])


def edited(text, edits):
    for place, length, piece in edits:
        place %= len(text) + 1
        text = text[:place] + piece + text[place + length :]
    return text


def expected_move(text):
    name = text.strip(SPACES)
    if name.isascii() and name.lower() == "pass":
        return go9.PASS
    if point := re.fullmatch(f"([A-Ja-j])[{SPACES}]*([1-9])", name):
        return (9 - int(point[2])) * 9 + min("abcdefghij".index(point[1].lower()), 8)
    return None


def expected_board(text, to_play):
    lines = [re.sub(f"[{SPACES}]", "", line) for line in re.split("[\r\n]", text.lstrip("\ufeff"))]
    lines = [line for line in lines if re.fullmatch("[0-9]*[XOxo.+]{9}[0-9]*", line)]
    rows = [
        re.fullmatch(f"(?:0*{9 - row})?([XOxo.+]{{9}})(?:0*{9 - row})?", line)
        for row, line in enumerate(lines)
    ]
    if len(rows) != 9 or not all(rows):
        return None
    stones = [[{"X": 1, "O": -1}.get(symbol, 0) for symbol in row[1].upper()] for row in rows]
    try:
        return Board(stones, to_play=to_play)
    except go9.GoError:
        return None


def refuses(read, text):
    with pytest.raises(NotationError) as caught:
        read(text)
    message = str(caught.value)
    # Rust may know characters that are unassigned in Python's older Unicode.
    known = "".join(c for c in message if unicodedata.category(c) != "Cn")
    return known.isprintable() and len(message) < 400


@fuzz_target
@settings(max_examples=300)
@given(st.builds(edited, NAMES | diagrams(), EDITS), st.sampled_from(Color))
def test_any_text_is_read_as_the_model_reads_it(text, to_play):
    if (move := expected_move(text)) is None:
        assert refuses(go9.parse_move, text)
        assert refuses(go9.Game().play, text)
    else:
        assert go9.parse_move(text) == go9.parse_move(go9.move_name(move)) == move

    # The model knows nothing of frames, marks and notes.
    if re.search(r"[|#*,()>$bw]|[XOxo.+\d] +\S*[^\W\dXOxo]", text.replace("abc", "")):
        with contextlib.suppress(NotationError):
            Board.from_diagram(text)
    elif (board := expected_board(text, to_play)) is None:
        assert refuses(Board.from_diagram, text)
    else:
        assert Board.from_diagram(text, to_play=to_play) == board
        assert Board.from_diagram(str(board), to_play=to_play) == board
