"""A diagram in a file, such as a `showboard`, as a game to count."""

import re

from go9._core import Board
from go9._data.sgf_files import Loaded
from go9._errors import GoError
from go9._game import Game
from go9._record import COUNTED, Record
from go9._rules import Rules
from go9._sgf import Reading

# Enough of a row to tell that a diagram was meant.
_ROW = re.compile(r"(?:[XOxo#.+,][^\w\n.+,#]{0,3}){9}|(?:[XO.] +){4}")
# Black's or White's prisoners, as go9, GNU Go and Leela Zero state them.
_TAKEN = r"(?i){}(?: \([XO]\))? (?:has (?:captured|taken)|prisoners:) (\d[\d,]{{0,8}})"
_SOME_PRISONERS = re.compile(r"(?i)(?:captur|prisoner)[^\n]{0,30}?\b[1-9]")


def load(label: str, text: str, rules: Rules) -> Loaded | GoError:
    if not _ROW.search(text):
        return GoError(f"{label}: this is not SGF, nor a diagram of nine rows of X, O and .")
    black, white = (re.findall(_TAKEN.format(side), text) for side in ("black", "white"))
    doubts = []
    try:
        board = Board.from_diagram(text)
        if len(black) == len(white) == 1:
            first, second = (int(found[0].replace(",", "")) for found in (black, white))
            board = Board(board.to_numpy(), prisoners=(first, second))
        elif rules.scoring == "territory" and (black or white or _SOME_PRISONERS.search(text)):
            doubts.append("the text speaks of prisoners, which are not counted")
    except GoError as error:
        return GoError(f"{label}: {error}")
    record = Record(rules, board, b"", COUNTED, None, {})
    return Loaded(label, Game._from_record(record), Reading(record, doubts))
