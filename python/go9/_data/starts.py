"""A game's start, with its rules and its info, as plain values."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from go9._color import Color
from go9._core import Board
from go9._errors import GoError
from go9._game import Game
from go9._record import Record, stones_text
from go9._rules import POINTS, Rules

_NO_KO = -1


class StartRow(NamedTuple):
    """Each field is a column of the file."""

    komi: float
    scoring: Any
    remove_dead: bool
    seki_territory: bool
    start_stones: str
    start_to_play: str
    start_ko: int
    start_black_prisoners: int
    start_white_prisoners: int
    start_colors: str
    start_moves: bytes
    info: str

    @classmethod
    def of(cls, start: Game) -> "StartRow":
        rules, board = start.rules, start.start
        return cls(
            rules.komi,
            rules.scoring,
            rules.remove_dead,
            rules.seki_territory,
            stones_text(board),
            board.to_play.name[0],
            _NO_KO if board.ko is None else board.ko,
            board.prisoners(Color.BLACK),
            board.prisoners(Color.WHITE),
            "".join([color.name[0] for color, _ in start.turns]),
            bytes(start.moves),
            _info_text(start.info),
        )

    def game(self) -> Game:
        rules = Rules(
            komi=self.komi,
            scoring=self.scoring,
            remove_dead=self.remove_dead,
            seki_territory=self.seki_territory,
        )
        if len(self.start_colors) != len(self.start_moves):
            raise GoError("start_colors must have a letter for each of start_moves")
        turns = list(zip(_colors(self.start_colors), self.start_moves, strict=True))
        return Game._from_record(Record(rules, self._board(), turns, None, None, _info(self.info)))

    def _board(self) -> Board:
        if len(self.start_stones) != POINTS or self.start_stones.strip("XO."):
            raise GoError("start_stones must be 81 of X, O and .")
        if self.start_to_play not in ("B", "W"):
            raise GoError("start_to_play must be B or W")
        prisoners = (self.start_black_prisoners, self.start_white_prisoners)
        if not all(0 <= count < 2**32 for count in prisoners):
            raise GoError("a start has an impossible number of prisoners")
        letters = np.frombuffer(self.start_stones.encode(), np.uint8).reshape(9, 9)
        board = Board(
            (letters == ord("X")).astype(np.int8) - (letters == ord("O")),
            to_play=_colors(self.start_to_play)[0],
            ko=None if self.start_ko == _NO_KO else self.start_ko,
        )
        if any(prisoners):
            # Play can take a board past the prisoners that its constructor allows.
            state: Any = board.__reduce__()[2]
            board.__setstate__((*state[:-1], prisoners))
        return board


def _colors(letters: str) -> list[Color]:
    if letters.strip("BW"):
        raise GoError("a colour must be B or W")
    return [Color.BLACK if letter == "B" else Color.WHITE for letter in letters]


def _are_texts(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)


def _info_text(info: dict[str, str]) -> str:
    if not _are_texts([*info, *info.values()]):
        raise TypeError("the keys and values of a game's info must be str")
    # A lone surrogate is no UTF-8, and becomes JSON's escape for it.
    return json.dumps(info, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _info(text: str) -> dict[str, str]:
    try:
        info = json.loads(text)
    except (ValueError, RecursionError):
        info = None
    if not isinstance(info, dict) or not _are_texts(info.values()):
        raise GoError("info must be a JSON object of strings")
    return info
