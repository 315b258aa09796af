"""Every command with a stream that is closed, full or stalled."""

import json
import os
import select
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.slow
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs preexec_fn and signals")

COMMANDS = [
    "--version",
    "--help",
    "score --help",
    "score games.sgf",
    "play",
    "gtp --player random",
    "selfplay --games 10",
]
GO9 = [sys.executable, "-m", "go9"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Streams are buffered here, as a user's are."""
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games.sgf").write_text("(;SZ[9];B[ee])" * 3)
    (tmp_path / "doubtful.sgf").write_text("(;SZ[9]KM[?])" * 3)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def run(command, lines=b"name\n", program=GO9, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([*program, *command.split()], input=lines, timeout=120, **options)


@pytest.mark.windows
@pytest.mark.parametrize("command", COMMANDS)
def test_a_reader_that_has_left_ends_a_command_quietly(command, closed_pipe):
    process = run(command, stdout=closed_pipe)
    assert (process.returncode, process.stderr) == (0, b"")


@pytest.mark.windows
def test_serve_returns_when_the_controller_hangs_up(closed_pipe):
    program = [sys.executable, "-c", "import go9; go9.gtp.serve('random')"]
    process = run("", program=program, stdout=closed_pipe)
    assert (process.returncode, process.stderr) == (0, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_is_one_error(command):
    with open("/dev/full", "wb") as full:
        process = run(command, stdout=full)
    assert (process.returncode, process.stderr) == (1, b"go9: No space left on device\n")


@posix
@pytest.mark.parametrize("how", ["pipe", "descriptor"])
def test_results_and_status_do_not_depend_on_standard_error(how, closed_pipe):
    options = {"stderr": closed_pipe} if how == "pipe" else {"preexec_fn": lambda: os.close(2)}

    def outcome(command, lines=b""):
        process = run(command, lines, **options)
        return process.returncode, process.stdout.decode()

    status, output = outcome("score --json doubtful.sgf")
    assert (status, [json.loads(line)["moves"] for line in output.splitlines()]) == (0, [0] * 3)
    assert outcome("score missing.sgf") == (1, "")
    assert outcome("score") == (2, "")
    assert outcome("gtp", b"boardsize 19\nname") == (0, "? unacceptable size\n\n= go9\n\n")
    status, output = outcome("selfplay --games 10 --json")
    assert (status, json.loads(output)["games"]) == (0, 10)


@posix
@pytest.mark.parametrize(
    ("command", "status", "errors"),
    [
        ("play", 0, b""),
        ("gtp", 0, b""),
        ("score -", 1, b"go9: standard input: this is not SGF: it is empty\n"),
    ],
)
def test_closed_standard_input(command, status, errors):
    process = run(command, None, preexec_fn=lambda: os.close(0))
    assert (process.returncode, process.stderr) == (status, errors)


@posix
@pytest.mark.parametrize(
    ("command", "text"),
    [("score --json -", "(;SZ[9])"), ("gtp --player random", "showboard\n")],
)
def test_ctrl_c_does_not_wait_for_a_reader_that_has_stalled(command, text, tmp_path):
    (tmp_path / "input").write_text(text * 50_000)
    reader, writer = os.pipe()
    with (
        open(tmp_path / "input") as stdin,
        subprocess.Popen(
            [*GO9, *command.split()],
            stdin=stdin,
            stdout=writer,
            stderr=subprocess.PIPE,
            # A background job inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
    ):
        try:
            while process.poll() is None and select.select([], [writer], [], 0)[1]:
                time.sleep(0.05)
            # The pipe's last page takes a few more lines.
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
            assert process.stderr.read() == b"go9: interrupted\n"
        finally:
            process.kill()
            os.close(reader)
            os.close(writer)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_one_ctrl_d_ends_a_typed_record():
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"(;SZ[9];B[ee])\n\x04")
    process = run("score --json -", None, stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    assert json.loads(process.stdout)["moves"] == 1
