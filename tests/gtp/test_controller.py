"""`go9 gtp` in a process of its own, driven as a controller does: it waits for every response."""

import os
import queue
import re
import shutil
import signal
import subprocess
import sys
import threading

import pytest
from helpers import complaint, output_of, run_go9, run_python

from go9 import Game, Rules

pytestmark = pytest.mark.slow

GO9 = [sys.executable, "-m", "go9", "gtp"]
GNUGO = shutil.which("gnugo") or shutil.which("gnugo", path="/usr/games")
NOISY = """
import atexit, logging, os, subprocess, sys
print("on import")
logging.basicConfig(stream=sys.stdout, level="INFO")
def player(game):
    print("by print")
    logging.info("by logging")
    os.write(1, b"by descriptor")
    subprocess.run([sys.executable, "-c", "print('by a child')"], stdin=subprocess.DEVNULL)
    return "E5"
atexit.register(print, "at exit")
"""


class Engine:
    def __init__(self, command, **options):
        # An engine must flush for itself.
        env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen(command, env=env, **pipes, **options)
        self.lines, self.number = queue.Queue(), 0
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def read(self):
        for line in self.process.stdout:
            self.lines.put(line)
        self.lines.put(b"")

    def send(self, command):
        self.number += 1
        self.process.stdin.write(f"{self.number} {command}\r\n".encode())
        self.process.stdin.flush()

    def ask(self, command, sign="="):
        self.send(command)
        response = b""
        while not response.endswith(b"\n\n"):
            line = self.lines.get(timeout=60)
            assert line, self.process.stderr.read().decode()
            response += line.replace(b"\r", b"")
        found = re.fullmatch(rf"\{sign}{self.number}(?: (.*))?\n\n", response.decode(), re.DOTALL)
        assert found, (command, response)
        return found[1] or ""

    def close(self):
        self.process.kill()
        self.reader.join()
        with self.process:
            pass


@pytest.fixture
def start():
    engines = []

    def start(*command, **options):
        engines.append(Engine(command, **options))
        return engines[-1]

    yield start
    for engine in engines:
        engine.close()


def referee(black, white, komi=6.5):
    """Plays one game between two engines, and checks each move."""
    for engine in (black, white):
        assert engine.ask("protocol_version") == "2"
        for command in ("boardsize 9", "clear_board", f"komi {komi}", "time_settings 600 30 5"):
            engine.ask(command)
    game = Game(rules=Rules(komi=komi))
    while not game.is_over:
        assert len(game.moves) < 400
        color = game.to_play.name.lower()
        mover, other = (black, white) if color == "black" else (white, black)
        mover.ask(f"time_left {color} {600 - len(game.moves)} 0")
        move = mover.ask(f"genmove {color}")
        if move == "resign":
            game.resign()
        else:
            game.play(move)
            other.ask(f"play {color} {move}")
    return game


def test_a_match_from_the_handshake_to_quit(start):
    search = start(*GO9, "--simulations", "100", "--seed", "1")
    random = start(*GO9, "--player", "random", "--seed", "1")
    assert search.ask("name") == "go9"
    assert "genmove" in search.ask("list_commands").split("\n")
    assert search.ask("kgs-chat private hello", "?") == "unknown command"
    assert search.ask("boardsize 19", "?") == "unacceptable size"
    for black, white, winner in [(search, random, "B"), (random, search, "W")]:
        game = referee(black, white, komi=5.5)
        assert game.result[0] == winner
        assert search.ask("final_score") == random.ask("final_score") == game.result
        assert game.score(dead=search.ask("final_status_list dead").split()) == game.score()
    for engine in (search, random):
        assert engine.ask("quit") == ""
        assert engine.process.wait(60) == 0
        assert engine.lines.get(timeout=60) == b""


@pytest.mark.skipif(GNUGO is None, reason="needs GNU Go")
def test_gnu_go_takes_every_move_and_agrees_on_the_handicap(start):
    ours = start(*GO9, "--simulations", "50", "--seed", "1")
    theirs = start(GNUGO, "--mode", "gtp", "--level", "0", "--seed", "1")
    game = referee(ours, theirs)
    black = set(theirs.ask("list_stones black").split())
    listed = " ".join(ours.ask(f"final_status_list {s}") for s in ("alive", "seki", "dead"))
    assert {name for name in listed.split() if game.board[name] > 0} == black != set()
    for stones in range(2, 10):
        for engine in (ours, theirs):
            engine.ask("clear_board")
        command = f"fixed_handicap {stones}"
        assert sorted(ours.ask(command).split()) == sorted(theirs.ask(command).split())


@pytest.mark.parametrize("player", [["--player", "random"], ["--simulations", "30"]])
def test_a_seed_repeats_a_game(player):
    first, again, other = (
        run_go9("gtp", *player, "--seed", seed, input="genmove b\ngenmove w\n" * 8).stdout
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_the_rule_options():
    commands = "play b e5\nfinal_score\n"
    process = run_go9("gtp", "--scoring", "area", "--komi", "7", input=commands)
    assert (process.returncode, process.stdout, process.stderr) == (0, "=\n\n= B+74\n\n", "")


def test_nothing_but_protocol_goes_to_standard_output(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    process = run_go9("gtp", "--player", "noisy:player", input="genmove b\nquit\n", cwd=tmp_path)
    assert process.stdout == "= E5\n\n=\n\n"
    for way in ("on import", "by print", "by logging", "by descriptor", "by a child", "at exit"):
        assert way in process.stderr


def test_serve_gives_standard_output_back():
    script = f"import go9\n{NOISY}\ngo9.gtp.serve(player)"
    process = run_python("-c", script, input="genmove b\n")
    assert process.stdout == "on import\n= E5\n\nat exit\n"


def test_the_other_commands_start_without_the_protocol_or_sgf():
    script = "import sys, go9._cli; print({'go9.gtp', 'go9._sgf', 'numpy'} & set(sys.modules))"
    assert output_of(script) == "set()"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--player", "nobody:home"], 1, "cannot load the player"),
        (["--seed", "-1"], 1, "seed"),
        (["--seconds", "soon"], 2, "--seconds"),
    ],
)
def test_a_bad_start(arguments, status, cause):
    assert cause in complaint(run_go9("gtp", *arguments, input="name\n"), status)


@pytest.mark.skipif(sys.platform == "win32", reason="needs preexec_fn")
def test_a_closed_stream(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY.replace("atexit.register", "# "))

    def without(descriptor):
        options = {"input": "genmove b\n", "preexec_fn": lambda: os.close(descriptor)}
        return run_go9("gtp", "--player", "noisy:player", cwd=tmp_path, **options)

    assert "standard output is closed" in complaint(without(1), 1)
    assert without(2).stdout == "= E5\n\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_stops_a_search(start):
    # A test run in the background would hand down that Ctrl-C is ignored.
    def listen():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    engine = start(*GO9, "--seconds", "1000", preexec_fn=listen)
    engine.ask("name")
    engine.send("genmove b")
    with pytest.raises(queue.Empty):
        engine.lines.get(timeout=0.3)
    engine.process.send_signal(signal.SIGINT)
    assert engine.process.wait(60) == 130
    assert engine.process.stderr.read() == b"go9: interrupted\n"


def test_the_clock_cuts_a_long_search_short(start):
    engine = start(*GO9, "--seconds", "1000")
    engine.ask("time_settings 0 1 5")
    assert re.fullmatch("[A-HJ][1-9]", engine.ask("genmove b"))
