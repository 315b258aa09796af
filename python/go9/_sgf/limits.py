"""The limits that bound the time and memory of reading. No real record comes near them."""

from go9._checks import MAX_RECORD_MOVES
from go9._errors import SgfError

FILE_BYTES = 256 * 2**20
# With the text that follows it, up to the next game.
GAME_BYTES = 8 * 2**20
# Nodes, values and parentheses, in all the variations of one game.
TOKENS = 500_000
# In one value. A regular expression keeps about 200 bytes for each.
ESCAPES = 1_000_000
# Some servers open a variation at every move.
NESTING = 2 * MAX_RECORD_MOVES


def file_too_large() -> SgfError:
    return SgfError(f"the file is larger than the limit of {FILE_BYTES // 2**20} MiB: split it")


def game_too_large() -> SgfError:
    return SgfError(f"the game is larger than the limit of {GAME_BYTES // 2**20} MiB")


def no_game_in_reach() -> SgfError:
    return SgfError(
        f"this is not SGF: no game starts within the limit of {GAME_BYTES // 2**20} MiB"
    )


def too_many_tokens() -> SgfError:
    return SgfError(f"the game has more than the limit of {TOKENS:,} nodes and values")


def too_many_escapes() -> SgfError:
    return SgfError(f"a value has more than the limit of {ESCAPES:,} escaped characters")


def too_deep() -> SgfError:
    return SgfError(f"the variations are nested deeper than the limit of {NESTING:,}")


def too_many_moves() -> SgfError:
    return SgfError(f"the game is longer than the limit of {MAX_RECORD_MOVES:,} moves")
