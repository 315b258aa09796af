"""A game's rules, start, info and comments as plain values, named as the columns of a data set."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from go9 import _rules
from go9._color import Color
from go9._core import Board, stones_text
from go9._errors import GoError
from go9._game import Game
from go9._record import Record

_NO_KO = -1


def to_fields(start: Game) -> dict[str, Any]:
    """A run's digest takes these in this order."""
    if not _are_texts([*start.info, *start.info.values()]):
        raise TypeError("the keys and values of a game's info must be str")
    # The info holds the first.
    later = {str(number): text for number, text in start.comments.items() if number != 0}
    if not _are_comments(later):
        raise TypeError("a game's comments must be str, each under a number of moves")
    board = start.start
    return {
        **vars(start.rules),
        "start_stones": stones_text(board),
        "start_to_play": board.to_play.name[0],
        "start_ko": _NO_KO if board.ko is None else board.ko,
        "start_black_prisoners": board.prisoners(Color.BLACK),
        "start_white_prisoners": board.prisoners(Color.WHITE),
        "start_colors": "".join([color.name[0] for color, _ in start.turns]),
        "start_moves": bytes(start.moves),
        "info": _json(start.info),
        "comments": _json(later),
    }


def _json(texts: dict[str, str]) -> str:
    # A lone surrogate is no UTF-8, and becomes JSON's escape for it.
    return json.dumps(texts, ensure_ascii=False).encode(errors="backslashreplace").decode()


def from_fields(row: Mapping[str, Any]) -> Game:
    colors, moves = row["start_colors"], row["start_moves"]
    if len(colors) != len(moves):
        raise GoError("start_colors must have a letter for each of start_moves")
    turns = list(zip(map(_color, colors), moves, strict=True))
    if (info := json_object(row["info"])) is None or not _are_texts(info.values()):
        raise GoError("info must be a JSON object of strings")
    if (later := json_object(row.get("comments", "{}"))) is None or not _are_comments(later):
        raise GoError("comments must be a JSON object of strings, by the number of moves")
    texts = info, {int(number): text for number, text in later.items()}
    return Game._from_record(
        Record(_rules.from_fields(row), _board(row), turns, None, None, *texts)
    )


def cycle(starts: list[Game]) -> list[Game]:
    """As few of these as give them all when they are taken in turn."""
    # Equal games may differ in their info, so only the same object is the same start.
    ids = list(map(id, starts))
    period = ids.index(ids[0], 1) if ids.count(ids[0]) > 1 else len(ids)
    return starts[:period] if ids[period:] == ids[:-period] else starts


def distinct(starts: list[Game], games: int) -> tuple[list[Game], NDArray[np.int32]]:
    """Each start once, and the index into those for each of the `games` that take them in turn."""
    found = {id(start): start for start in starts}
    places = {key: place for place, key in enumerate(found)}
    which = np.array([places[id(start)] for start in starts], np.int32)
    return list(found.values()), np.tile(which, -(-games // len(which)))[:games]


def _board(row: Mapping[str, Any]) -> Board:
    stones, ko = row["start_stones"], row["start_ko"]
    prisoners = (row["start_black_prisoners"], row["start_white_prisoners"])
    if len(stones) != _rules.POINTS or stones.strip("XO."):
        raise GoError("start_stones must be 81 of X, O and .")
    if not all(0 <= count < 2**32 for count in prisoners):
        raise GoError("a start has an impossible number of prisoners")
    letters = np.frombuffer(stones.encode(), np.uint8).reshape(9, 9)
    signs = (letters == ord("X")).astype(np.int8) - (letters == ord("O"))
    board = Board(signs, to_play=_color(row["start_to_play"]), ko=None if ko == _NO_KO else ko)
    if any(prisoners):
        # Play can take a board past the prisoners that its constructor allows.
        state: Any = board.__reduce__()[2]
        board.__setstate__((*state[:-1], prisoners))
    return board


def _color(letter: str) -> Color:
    if letter not in ("B", "W"):
        raise GoError("a colour must be B or W")
    return Color.BLACK if letter == "B" else Color.WHITE


def _are_texts(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)


def _are_comments(texts: Mapping[str, object]) -> bool:
    return all(re.fullmatch("[0-9]{1,9}", key) for key in texts) and _are_texts(texts.values())


def json_object(text: str | bytes) -> dict[str, Any] | None:
    """The JSON object that a file holds, or `None` for anything else."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
