from enum import IntEnum


class Color(IntEnum):
    """A player. The value is the sign of that player's stones, margins and ownership."""

    __module__ = "go9"

    BLACK = 1
    WHITE = -1

    @property
    def opponent(self) -> "Color":
        """The other player."""
        return Color.WHITE if self is Color.BLACK else Color.BLACK
