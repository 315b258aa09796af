"""The limits that bound the time and memory of reading. No real record comes near them."""

from go9._checks import MAX_RECORD_MOVES
from go9._errors import SgfError

MAX_FILE_BYTES = 256 * 2**20
# With the text that follows it, up to the next game.
MAX_GAME_BYTES = 8 * 2**20


def file_too_large() -> SgfError:
    return SgfError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB: split it")


def game_too_large() -> SgfError:
    return SgfError(f"the game is larger than the limit of {MAX_GAME_BYTES >> 20} MiB")


def no_game_in_reach() -> SgfError:
    return SgfError(
        f"this is not SGF: no game starts within the limit of {MAX_GAME_BYTES >> 20} MiB"
    )


def too_many_moves() -> SgfError:
    return SgfError(f"the game is longer than the limit of {MAX_RECORD_MOVES:,} moves")
