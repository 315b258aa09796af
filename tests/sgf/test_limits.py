"""The limits on text: each lets through what is at it, and names itself past it."""

import io
import os
import sys
import tempfile

import pytest
from helpers import complaint, run_go9

import go9
from go9 import Game, GoError, SgfError
from go9._cli import main
from go9._sgf import decoding, limits
from go9.gtp import serve

GAME = b"(;SZ[9];B[ee])"
ENDLESS = "/dev/zero"
endless = pytest.mark.skipif(not os.path.exists(ENDLESS), reason=f"needs {ENDLESS}")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.sgf"


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Pipes bytes to `go9`, and returns its status, its output and its errors."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def run(data, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


def game_of(size):
    return b"(;SZ[9]C[%b])" % (b"x" * (size - len(b"(;SZ[9]C[])")))


def outcomes(path):
    """The number of moves of each game, or its error."""
    found = []
    for game in go9.read_sgf(path, on_error=lambda error: found.append(str(error))):
        found.append(len(game.moves))
    return found


@endless
@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (["score", ENDLESS], "256 MiB"),
        (["score", "-"], "256 MiB"),
        (["play", "--load", ENDLESS], "256 MiB"),
        (["gtp", "--player", "random"], "16 MiB"),
        (["play", "--two-players"], "10,000 characters"),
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
def test_an_option_past_its_limit(arguments, limit):
    assert limit in complaint(run_go9(*arguments.split(), input=""), 1)


def test_a_game_at_the_size_limit_is_read(path):
    path.write_bytes(GAME + game_of(limits.GAME_BYTES) + GAME)
    assert outcomes(path) == [1, 0, 1]


@pytest.mark.parametrize("size", [limits.GAME_BYTES + extra for extra in (1, 2, 2**16, 2**23 + 2)])
def test_the_games_after_one_that_is_too_large_are_read(path, size):
    path.write_bytes(game_of(size) + GAME)
    assert outcomes(path) == [f"{path}, game 1: the game is larger than the limit of 8 MiB", 1]


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_a_refusal_does_not_wait_for_the_rest_of_the_file(path, monkeypatch, codec):
    path.write_bytes(game_of(3 * limits.GAME_BYTES).decode().encode(codec))
    blocks, is_utf8 = decoding.whole_file(path.read_bytes())
    monkeypatch.setattr(decoding, "whole_file", lambda _: (blocks, is_utf8))
    with pytest.raises(SgfError, match="limit of 8 MiB"):
        next(go9.read_sgf(path))
    assert sum(map(len, blocks)) > limits.GAME_BYTES


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_games_and_characters_may_span_blocks(path, monkeypatch, codec):
    monkeypatch.setattr(decoding, "_BLOCK", 3)
    path.write_text("(;SZ[9]PB[碁😀])" * 5, encoding=codec)
    assert [game.info["PB"] for game in go9.read_sgf(path)] == ["碁😀"] * 5


def test_the_search_for_a_first_game_has_a_limit():
    with pytest.raises(SgfError, match="no game starts within the limit of 8 MiB"):
        Game.from_sgf(b"x" * (limits.GAME_BYTES + 1) + GAME)


@pytest.mark.parametrize("move", [";B []", ";Black[]"])
def test_moves_count_towards_the_limit_however_they_are_written(move):
    with pytest.raises(SgfError, match="limit of 100,000 moves"):
        Game.from_sgf(f"(;SZ[9]{move * 100_001})")


def test_unescaped_brackets_count_as_values():
    with pytest.raises(SgfError, match="limit of 500,000 nodes and values"):
        Game.from_sgf(f"(;SZ[9]C[{'[a] b' * 500_000}])")


def test_the_limit_on_a_diagram(run):
    diagram = (b"." * 9 + b"\n") * 9
    assert run(diagram.ljust(2**16), "score", "-")[0] == 0
    assert run(diagram.ljust(2**16 + 1), "score", "-") == (
        1,
        "",
        "go9: standard input: the diagram is larger than the limit of 64 KiB\n",
    )
    assert run(diagram.ljust(2**16 + 1) + GAME, "score", "-")[0] == 0


def test_the_limit_on_a_gtp_command(run):
    longest = b"komi ".ljust(2**16, b"0")
    _, output, _ = run(b"%b\n%b0\nname" % (longest, longest), "gtp", "--player", "random")
    assert output == "=\n\n? the command is longer than the limit of 65,536 bytes\n\n= go9\n\n"


def test_serve_stops_at_a_line_past_the_limit(monkeypatch, capsys):
    line = b"name #".ljust(16 * 2**20 - 1) + b"\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(line + b" " + line)))
    with pytest.raises(GoError, match="limit of 16 MiB"):
        serve("random")
    assert capsys.readouterr().out == "= go9\n\n"


def test_a_line_past_the_limit_at_the_prompt_loses_no_game(run, path):
    lines = b"e5".ljust(10_000) + b"\n" + b"c3".ljust(10_001)
    status, output, errors = run(lines, "play", "--two-players", "--save", path)
    assert (status, outcomes(path)) == (1, [1])
    assert "To come back to this game" in output
    assert errors == "go9: a line of input is longer than the limit of 10,000 characters\n"


def test_the_longest_game_takes_no_further_move(run, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    monkeypatch.setattr("go9._game.MAX_GAME_MOVES", 2)
    path.write_bytes(b"(;SZ[9];B[aa];W[])")
    commands = b"loadsgf games.sgf\nplay b e5\ngenmove b\nundo\nplay w e5"
    _, output, errors = run(commands, "gtp", "--player", "random")
    assert [response[0] for response in output.split("\n\n")[:-1]] == list("=??==")
    assert "1,000,000" in output + errors

    status, output, _ = run(b"e5\nundo\ne5", "play", "--two-players", "--load", path)
    assert status == 0
    assert "1,000,000" in output
    assert "White played E5" in output


def test_a_game_too_large_to_save_is_refused_by_name(run, path):
    path.write_bytes(b"(;SZ[9]C[%b])" % (b"[" * (limits.ESCAPES + 1)))
    status, _, errors = run(b"", "play", "--load", path)
    assert status == 1
    assert errors.startswith(f"go9: {path}: a value has more than the limit of 1,000,000")
