"""What the tests of `go9 play` share."""

import re
import shlex
import sys
from pathlib import Path

from go9 import Game, move_name

# Walls on columns C and G, with holes at C5 and G5. It is White's turn.
OPEN_WALL = [f"{column}{row}" for row in "12346789" for column in "CG"] + ["pass"]
CLOSED_WALLS = [f"{column}{row}" for row in "123456789" for column in "CG"]
KO = ["D5", "G5", "E6", "F6", "E4", "F4", "pass", "E5", "F5"]
# Every stone counts as alive, so that no test here depends on the judge.
ALIVE = "--no-remove-dead"
TWO = "--two-players"


def saved(path):
    return Game.from_sgf(Path(path).read_bytes())


def moves(path):
    return [move_name(move) for move in saved(path).moves]


def resume_arguments(output):
    program, *arguments = shlex.split(output.splitlines()[-1], posix=sys.platform != "win32")
    assert program == "go9"
    return [argument.strip('"') for argument in arguments]


def screens(output):
    """What each line of input brought, with the prompt that follows."""
    return re.split(r"(?m)(?<=> ).*\n", output)
