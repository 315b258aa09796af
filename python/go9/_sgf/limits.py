"""The limits that bound the time and memory of reading. No real record comes near them."""

from go9._checks import MAX_RECORD_MOVES

MAX_FILE_BYTES = 256 * 2**20
# With the text that follows it, up to the next game.
MAX_GAME_BYTES = 8 * 2**20

FILE_TOO_LARGE = f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB: split it"
GAME_TOO_LARGE = f"the game is larger than the limit of {MAX_GAME_BYTES >> 20} MiB"
NO_GAME_IN_REACH = f"this is not SGF: no game starts within the limit of {MAX_GAME_BYTES >> 20} MiB"
TOO_MANY_MOVES = f"the game is longer than the limit of {MAX_RECORD_MOVES:,} moves"
