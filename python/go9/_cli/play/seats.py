"""Who plays which colour, and how a saved game remembers it."""

import re
from typing import NamedTuple

from go9._color import Color
from go9._game import Game
from go9._players.levels import LEVELS

_PROPERTY = "GONINEPLAY"
_PERSON = "Human"
_LAST_WITH_WARNINGS = 2


class Seats(NamedTuple):
    # The computer's colour, or `None` where two people play.
    computer: Color | None
    level: int
    # As --player names it, in place of the level. It is never read from a file, since it runs code.
    player: str | None = None

    @staticmethod
    def of(game: Game) -> "Seats":
        """As the game was saved. In any other game a person has the next move, at level 1."""
        note = game.info.get(_PROPERTY, "")
        if re.fullmatch(r"computer=\w+ level=[1-5]", note):
            # Version 1 has no number, and its level 5 is the strongest.
            note = "2 " + note.replace("level=5", "level=10")
        saved = re.fullmatch(r"2 computer=(B|W|none) level=(\d\d?)", note)
        if saved is None or int(saved[2]) not in LEVELS:
            return Seats(game.to_play.opponent, LEVELS[0])
        return Seats({"B": Color.BLACK, "W": Color.WHITE}.get(saved[1]), int(saved[2]))

    @staticmethod
    def played(game: Game) -> bool:
        """Whether it is a game of `go9 play`, and not another's record."""
        return _PROPERTY in game.info

    @staticmethod
    def can_resume(game: Game) -> bool:
        """Whether the record alone brings back an unfinished game and its players."""
        has_player = any(game.info.get(key, "").startswith("go9 player") for key in ("PB", "PW"))
        return bool(game.moves) and not (game.is_over or has_player)

    @property
    def is_for_a_beginner(self) -> bool:
        return self.computer is not None and not self.player and self.level <= _LAST_WITH_WARNINGS

    def note_in(self, game: Game) -> None:
        """Writes them into the game's record, and replaces no name that someone else gave."""
        info = game.info
        if game.is_over and not self.played(game):
            return
        computer = "none" if self.computer is None else self.computer.name[0]
        info[_PROPERTY] = f"2 computer={computer} level={self.level}"
        opponent = f"player {self.player}" if self.player else f"level {self.level}"
        for color in Color:
            key = f"P{color.name[0]}"
            if re.fullmatch(rf"|{_PERSON}|go9 (level \d+|player .*)", info.get(key, "")):
                info[key] = f"go9 {opponent}" if color is self.computer else _PERSON

    def introduction(self) -> list[str]:
        if self.computer is None:
            return []
        opponent = self.player or f"the computer at level {self.level} of {LEVELS[-1]}"
        return [f"You are {self.computer.opponent.name.title()}, against {opponent}."]

    def subject(self, color: Color) -> str:
        """How a sentence about this player begins."""
        if self.computer is None:
            return color.name.title()
        return "The computer" if color is self.computer else "You"
