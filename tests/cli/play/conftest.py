import io
import sys

import pytest
from playing import TWO

from go9 import parse_move
from go9._cli import main
from go9._cli.play.computer import Computer

Input = io.TextIOWrapper


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """An empty working folder, and an empty one for the user's games, which is returned."""
    for name in ("work", "go9"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    return tmp_path / "go9"


@pytest.fixture
def run(monkeypatch, capsys):
    """Pipes lines to `go9`, checks its status, and returns all that it printed."""

    def run(lines, *arguments, status=0):
        data = lines if isinstance(lines, bytes) else "\n".join(lines).encode()
        monkeypatch.setattr(sys, "stdin", Input(io.BytesIO(data), encoding="utf-8"))
        assert main(arguments) == status
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def play(run):
    """As `run`, with two players."""
    return lambda lines, *arguments, **options: run(lines, *arguments, TWO, **options)


@pytest.fixture
def person(monkeypatch):
    """From now on, the lines that `run` is given come from a terminal."""

    class Keyboard(io.TextIOWrapper):
        def isatty(self):
            return True

    monkeypatch.setitem(globals(), "Input", Keyboard)


@pytest.fixture
def answers(monkeypatch):
    """The computer's coming moves, for a test to list. `None` resigns."""
    moves = []

    def move(self, game):
        if isinstance(name := moves.pop(0), BaseException):
            raise name
        return name and parse_move(name)

    monkeypatch.setattr(Computer, "move", move)
    yield moves
    assert moves == []


@pytest.fixture
def start(request):
    """Starts `go9` on a kind of `PseudoTerminal`, which is closed after the test."""

    def start(kind, *arguments, **environment):
        terminal = kind(arguments, environment)
        request.addfinalizer(terminal.close)
        return terminal

    return start
