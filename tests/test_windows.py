"""Where Windows differs. Elsewhere, these tests take away what it lacks."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import complaint, output_of, run_python

import go9

pytestmark = [pytest.mark.slow, pytest.mark.windows]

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
if sys.platform == "win32":
    AS_ON_WINDOWS = "import sys\n"
COMMAND_AS_ON_WINDOWS = AS_ON_WINDOWS + "from go9._cli import main; sys.exit(main())"


def test_the_library_needs_nothing_that_windows_lacks():
    # A batch of this size asks how much memory there is.
    script = "from go9 import *; print(len(selfplay(100)), len(Batch(100_000)))"
    assert output_of(AS_ON_WINDOWS + script) == "100 100000"


def test_a_stored_run_is_resumed_on_many_threads(tmp_path):
    pytest.importorskip("pyarrow")
    script = """
import glob, os, go9
for _ in range(2):
    for shard in sorted(glob.glob("run/*.parquet"))[::2]:
        os.remove(shard)
    go9.selfplay_to("run", 96, shard_size=4, threads=4)
print(go9.Games.load("run").numbers.tolist())
"""
    assert output_of(AS_ON_WINDOWS + script, cwd=tmp_path) == str(list(range(96)))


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


@pytest.mark.parametrize("command", ["score", "review --simulations 1"])
def test_wildcards_are_expanded(command, tmp_path):
    (tmp_path / "[1]").mkdir()
    for name in ["[1]/b.sgf", "[1]/a.sgf", "[1]/c.txt", "[d].sgf", "d.sgf"]:
        (tmp_path / name).write_text("(;SZ[9];B[ee])")
    words = [*command.split(), "--json", "[1]/*.sgf", "[d].sgf"]
    process = run_python("-c", COMMAND_AS_ON_WINDOWS, *words, cwd=tmp_path)
    files = [Path(json.loads(line)["file"]).name for line in process.stdout.splitlines()]
    assert (process.returncode, files) == (0, ["a.sgf", "b.sgf", "[d].sgf"])


def test_a_pipe_gets_names_in_utf_8(tmp_path):
    (tmp_path / "a.sgf").write_text("(;SZ[9]CA[UTF-8]PB[本因坊 José];B[ee])", "utf-8")
    script = f"import sys; sys.stdout.reconfigure(encoding='cp1252')\n{COMMAND_AS_ON_WINDOWS}"
    process = run_python("-c", script, "score", "a.sgf", cwd=tmp_path, env={"PYTHONIOENCODING": ""})
    assert "本因坊 José" in process.stdout


@pytest.mark.parametrize("command", ["score", "review"])
def test_an_empty_folder_is_called_so(command, tmp_path):
    process = run_python("-c", COMMAND_AS_ON_WINDOWS, command, tmp_path)
    assert complaint(process, 1).endswith("the folder has no .sgf file")


def test_ctrl_c_does_not_wait_for_an_engine():
    # As on Windows, the signal wakes no wait. The engine's timeout is far past that of the test.
    script = """
        import _thread, sys, threading, go9.gtp
        mute = "for line in open(0): line.startswith('genmove') or print('=\\\\n', flush=True)"
        with go9.gtp.Engine([sys.executable, "-c", mute], timeout=3600) as engine:
            try:
                threading.Timer(0.2, _thread.interrupt_main).start()
                engine.ask("genmove black")
            except KeyboardInterrupt:
                print("interrupted")
    """
    assert output_of(script) == "interrupted"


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
