"""The package without what Windows lacks."""

import os
import subprocess
import sys

import pytest
from helpers import output_of, run_python

import go9

pytestmark = pytest.mark.slow

# Takes away what Windows lacks, and tells go9 alone that it runs there.
AS_ON_WINDOWS = """
import os, signal, subprocess, sys, types
import filelock, platformdirs  # They have their own code for Windows.

class Sys(types.ModuleType):
    @property
    def platform(self):
        asker = sys._getframe(1).f_globals["__name__"]
        return "win32" if asker.partition(".")[0] == "go9" else vars(self)["platform"]

sys.__class__ = Sys
sys.modules.update(dict.fromkeys(["fcntl", "pty", "pwd", "readline", "resource", "termios", "tty"]))
sys.modules["msvcrt"] = types.SimpleNamespace(LK_NBLCK=2, locking=lambda *_: None)
for name in ["fork", "sched_getaffinity", "sysconf", "SIGHUP", "SIGKILL", "SIGPIPE"]:
    vars(os).pop(name, None), vars(signal).pop(name, None)
"""
COMMAND_AS_ON_WINDOWS = AS_ON_WINDOWS + "from go9._cli import main; sys.exit(main())"


def test_the_library_needs_nothing_that_windows_lacks():
    # A batch of this size asks how much memory there is.
    script = "from go9 import *; print(len(selfplay(100)), len(Batch(100_000)))"
    assert output_of(AS_ON_WINDOWS + script) == "100 100000"


def test_a_stored_run_needs_nothing_that_windows_lacks(tmp_path):
    pytest.importorskip("pyarrow")
    script = (
        "import go9; go9.selfplay_to('run', 9, shard_size=4); print(len(go9.Games.load('run')))"
    )
    assert output_of(AS_ON_WINDOWS + script, cwd=tmp_path) == "9"


@pytest.mark.parametrize(
    ("command", "typed", "printed"),
    [
        ("play --two-players --save game.sgf", "e5\npass\npass\n", "B+73.5"),
        ("score -", "(;SZ[9];B[ee];W[];B[])", "B+73.5"),
        ("selfplay --games 99 --out games.sgf --json", "", '"games": 99'),
        ("gtp --simulations 9", "play b E5\nfinal_score\ngenmove w\n", "= B+73.5"),
    ],
)
def test_the_commands_need_nothing_that_windows_lacks(command, typed, printed, tmp_path):
    process = run_python("-c", COMMAND_AS_ON_WINDOWS, *command.split(), input=typed, cwd=tmp_path)
    assert (process.returncode, process.stderr) == (0, "")
    assert printed in process.stdout


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_game_at_a_terminal_needs_no_readline(tmp_path):
    ours, theirs = os.openpty()
    with open(ours, "wb", buffering=0) as keyboard, open(theirs, "wb") as terminal:
        keyboard.write(b"resign\nquit\n")
        process = subprocess.run(
            [sys.executable, "-c", COMMAND_AS_ON_WINDOWS, "--plain", "--save", "game.sgf"],
            cwd=tmp_path,
            stdin=terminal,
            stdout=terminal,
            # Nobody reads the screen, and plain text fits into its buffer.
            env={**os.environ, "NO_COLOR": "1"},
            timeout=60,
        )
    assert process.returncode == 0
    assert next(go9.read_sgf(tmp_path / "game.sgf")).result == "W+R"
