import io
import sys

import pytest
from playing import TWO

from go9._cli import main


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
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        assert main(arguments) == status
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def play(run):
    """As `run`, with two players."""
    return lambda lines, *arguments, **options: run(lines, *arguments, TWO, **options)


@pytest.fixture
def start(request):
    """Starts `go9` on a kind of `PseudoTerminal`, which is closed after the test."""

    def start(kind, *arguments, **environment):
        terminal = kind(arguments, environment)
        request.addfinalizer(terminal.close)
        return terminal

    return start
