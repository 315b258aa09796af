"""The limits on what a command reads: each lets through what is at it, and names itself past it."""

import io
import os
import sys

import pytest
from helpers import run_go9

import go9
from go9._cli import main

GAME = b"(;SZ[9];B[ee])"
ENDLESS = "/dev/zero"
endless = pytest.mark.skipif(not os.path.exists(ENDLESS), reason=f"needs {ENDLESS}")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.sgf"


@pytest.fixture
def run(monkeypatch, capsys):
    """Pipes bytes to `go9`, and returns its status, its output and its errors."""

    def run(data, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


@pytest.mark.slow
@endless
@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (["score", ENDLESS], "8 MiB"),
        (["score", "-"], "8 MiB"),
        (["play", "--load", ENDLESS], "8 MiB"),
    ],
)
def test_an_endless_stream_is_refused(arguments, limit):
    with open(ENDLESS, "rb") as stream:
        process = run_go9(*arguments, stdin=stream)
    [line] = process.stderr.splitlines()
    assert process.returncode == 1
    assert f"the limit of {limit}" in line


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ("score - --komi 1000.25", "±1000"),
        (f"play --komi -{'9' * 400}", "±1000"),
        ("gtp --simulations 100,000,001", "100,000,000"),
        ("gtp --seconds 86401", "86,400"),
        ("selfplay --player search --simulations 100000001", "100,000,000"),
        ("selfplay --threads 1025", "1,024"),
    ],
    ids=range(6),
)
def test_an_option_past_its_limit(run, arguments, limit):
    status, output, errors = run(b"", *arguments.split())
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert limit in errors


@pytest.mark.slow
def test_the_longest_game_takes_no_further_move(run, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    # No file may hold so many moves.
    packed = bytes([go9.PASS + 128] * 999_998 + [0, go9.PASS])
    build = go9.Game._from_record
    monkeypatch.setattr(go9.Game, "_from_record", lambda one: build(one._replace(turns=packed)))
    path.write_bytes(b"(;SZ[9];B[aa];W[])")
    commands = b"loadsgf games.sgf\nplay b e5\ngenmove b\nundo\nplay w e5"
    _, output, errors = run(commands, "gtp", "--player", "random")
    assert [response[0] for response in output.split("\n\n")[:-1]] == list("=??==")
    assert "1,000,000" in output + errors
