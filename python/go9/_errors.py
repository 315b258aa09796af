"""go9's exceptions. The core raises these too."""

from typing import Literal


class GoError(ValueError):
    """A value that go9 cannot accept. The call that raised it changed nothing."""

    __module__ = "go9"


class IllegalMoveError(GoError):
    """A move that the rules forbid: `move` is its number, and `reason` names the rule."""

    __module__ = "go9"

    def __init__(
        self, message: str, move: int, reason: Literal["occupied", "suicide", "ko", "superko"]
    ) -> None:
        super().__init__(message, move, reason)
        self.move = move
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[0])


class GameOverError(GoError):
    """The game has ended, and the call needs one that goes on."""

    __module__ = "go9"


class NotationError(GoError):
    """Text that is not a move name or a diagram."""

    __module__ = "go9"


class SgfError(GoError):
    """Data that is not the SGF record of a legal 9×9 game, or a game that SGF cannot hold."""

    __module__ = "go9"


class SgfWarning(UserWarning):
    """A record's value is ambiguous. The message says how go9 has read it."""

    __module__ = "go9"


def describe(error: BaseException) -> str:
    """The cause of an error, with the notes that were added on its way."""
    if isinstance(error, OSError) and error.strerror:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    else:
        cause = str(error)
    return cause + "".join(f" ({note})" for note in getattr(error, "__notes__", ()))


def missing_extra(need: str, extra: str, error: ModuleNotFoundError) -> ModuleNotFoundError:
    # go9 is on no index, where its name could be a stranger's package.
    how = f'in its folder: pip install ".[{extra}]"'
    message = f'{need}: install go9 with the "{extra}" extra ({how})'
    return ModuleNotFoundError(message, name=error.name)
