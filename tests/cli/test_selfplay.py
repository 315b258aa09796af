"""`go9 selfplay`, run as a user runs it."""

import json
import os
import re
import select
import signal
import subprocess
import sys
import weakref

import pytest
from helpers import complaint, contents, run_go9

import go9
from go9._cli import main
from go9._selfplay import Setup

PLAYERS = """
def passer(game):
    return "pass"

def lowest(game):
    return game.legal_moves()[0]

def stubborn(game):
    return "E5"

def lost(game):
    return None

def broken(game):
    raise RuntimeError("no\\nidea\\x1b[2J")

number = 3
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `go9 selfplay` in this process, in a working folder with a user's players in it."""
    (tmp_path / "mine.py").write_text(PLAYERS)
    (tmp_path / "unfinished.py").write_text("def player(:")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            sys.exit(main(["selfplay", *map(str, arguments)]))
        sys.modules.pop("mine", None)
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def summary(command):
    def run(*arguments):
        process = command("--json", *arguments)
        assert (process.returncode, process.stderr) == (0, "")
        (line,) = process.stdout.splitlines()
        return json.loads(line)

    return run


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


def figures(games):
    return {
        "games": len(games),
        "moves": games.lengths.sum(),
        "black_wins": (games.margins > 0).sum(),
        "white_wins": (games.margins < 0).sum(),
        "truncated": games.truncated.sum(),
        "seed": games.seed,
    }


@pytest.mark.parametrize("threads", [1, 3])
def test_json_sums_up_the_games_that_python_plays(threads, random_games, summary):
    found = summary("--games", 1000, "--seed", random_games.seed, "--threads", threads)
    assert found.pop("seconds") > 0
    assert found == {**figures(random_games), "threads": threads}


def test_the_summary_for_people(random_games, command):
    process = command("--games", "1,000", "--seed", random_games.seed)
    assert (process.returncode, process.stderr) == (0, "")
    expected = figures(random_games)
    for name in ["games", "moves", "black_wins", "white_wins"]:
        label = name.replace("_", " ").capitalize()
        assert re.search(rf"^{label} +{expected[name]:,} ", process.stdout, re.MULTILINE)
    assert f"seed {random_games.seed}" in process.stdout


def test_a_drawn_seed_is_told_and_survives_a_json_reader_with_floats(summary):
    found = summary("--games", 100)
    assert found["seed"] < 2**53
    assert figures(go9.selfplay(100, seed=found["seed"])).items() <= found.items()


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs processor affinity")
def test_the_default_threads_are_the_cores_that_the_process_may_use(summary):
    cores = os.sched_getaffinity(0)
    assert summary("--games", 1)["threads"] == len(cores)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert summary("--games", 1)["threads"] == 1
    finally:
        os.sched_setaffinity(0, cores)


@pytest.fixture
def calls(monkeypatch):
    """For each part that is played: its size, its rules and how many results were still held."""
    seen, results, parts = [], [], Setup._parts

    def spy(setup, numbers, threads):
        held = sum(result() is not None for result in results)
        seen.append({"size": len(numbers), "rules": setup.starts[0].rules, "held": held})
        for part in parts(setup, numbers, threads):
            results.append(weakref.ref(part.moves))
            yield part

    monkeypatch.setattr(Setup, "_parts", spy)
    return seen


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ("--komi 0", {"komi": 0}),
        ("--komi 20,5", {"komi": 20.5}),
        ("--komi -30,25", {"komi": -30.25}),
        ("--komi=-30.5 --scoring area", {"komi": -30.5, "scoring": "area"}),
        ("--no-remove-dead", {"remove_dead": False}),
        ("--no-seki-territory", {"seki_territory": False}),
    ],
)
def test_the_rule_options(options, rules, calls, capsys):
    assert main(["selfplay", "--games", "500", "--seed", "1", "--json", *options.split()]) == 0
    assert {call["rules"] for call in calls} == {go9.Rules(**rules)}
    expected = figures(go9.selfplay(500, seed=1, rules=go9.Rules(**rules)))
    assert expected.items() <= json.loads(capsys.readouterr().out).items()


@pytest.mark.slow
def test_a_long_run_holds_only_a_part_of_its_games_at_a_time(calls):
    assert main(["selfplay", "--games", "250000", "--threads", "1"]) == 0
    assert sum(call["size"] for call in calls) == 250_000
    assert max(call["size"] for call in calls) <= 65_536
    assert max(call["held"] for call in calls) <= 1


def test_a_users_player_takes_both_colours(summary):
    found = summary("--games", 3, "--player", "mine:passer")
    assert (found["moves"], found["black_wins"], found["white_wins"]) == (6, 0, 3)


def test_a_users_opponent_takes_white(summary):
    found = summary("--games", 3, "--opponent", "mine:passer")
    assert (found["black_wins"], found["white_wins"]) == (3, 0)


def test_games_that_reach_the_cap_are_reported(summary):
    found = summary("--games", 2, "--player", "mine:lowest")
    assert (found["truncated"], found["moves"]) == (2, 2 * go9.MAX_MOVES)


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("--games 0", 1, "--games"),
        ("--games -5", 1, "--games"),
        ("--games " + "9" * 25, 1, "--games"),
        ("--games many", 2, "many"),
        ("--games 1.5", 2, "1.5"),
        ("--games", 2, "--games"),
        ("--seed -1", 1, "seed"),
        ("--threads 0", 1, "threads"),
        ("--komi 6.3", 1, "0.25"),
        ("--komi 5000", 1, "1000"),
        ("--komi nan", 2, "nan"),
        ("--scoring chinese", 2, "chinese"),
        ("--colour\x1b[2J", 2, "--colour"),
        ("--ray local", 1, "--ray needs --out FOLDER"),
        ("--ray local --out a.parquet", 1, "--ray needs --out FOLDER"),
        ("--shard-size 5", 1, "--shard-size needs --out FOLDER"),
        ("--games 1 --out absent/a.sgf", 1, "absent/a.sgf"),
        ("--player best", 1, "best"),
        ("--player absent:player", 1, "absent"),
        ("--player unfinished:player", 1, "SyntaxError"),
        ("--player mine:absent", 1, "absent"),
        ("--player mine:number", 1, "callable"),
        ("--player mine:stubborn", 1, "E5 is occupied"),
        ("--player mine:lost", 1, "NoneType"),
        ("--opponent mine:broken", 1, "idea"),
    ],
)
def test_bad_input_gives_one_line_that_names_the_cause(options, status, cause, command):
    assert cause in complaint(command(*options.split()), status)


@pytest.mark.parametrize("name", ["games.sgf", *slow("run", "run.parquet/", "games.parquet")])
def test_out_stores_the_games_that_python_plays(name, tmp_path, random_games, summary):
    if name != "games.sgf":
        pytest.importorskip("pyarrow")
    found = summary("--games", 30, "--seed", random_games.seed, "--out", name)
    path = tmp_path / name
    games = go9.Games(go9.read_sgf(path)) if name == "games.sgf" else go9.Games.load(path)
    assert contents(games) == contents(random_games[:30])
    assert figures(random_games[:30]).items() <= found.items()
    assert path.is_dir() == name.startswith("run")


@pytest.mark.parametrize("name", ["mine.sgf", *slow("mine.parquet", "mine")])
def test_out_replaces_no_file(name, tmp_path, command):
    if name != "mine.sgf":
        pytest.importorskip("pyarrow")
    (tmp_path / name).write_text("mine")
    assert name in complaint(command("--out", name), 1)
    assert (tmp_path / name).read_text() == "mine"
    assert {path.name for path in tmp_path.iterdir()} == {name, "mine.py", "unfinished.py"}


@pytest.mark.slow
def test_a_resumed_runs_summary_covers_the_whole_set(tmp_path, command, summary):
    pytest.importorskip("pyarrow")
    options = ["--games", 10, "--shard-size", 4, "--opponent", "mine:passer", "--out", "run"]
    first = summary(*options)
    (tmp_path / "run" / "games-000001.parquet").unlink()
    assert {**summary(*options), "seconds": 0} == {**first, "seconds": 0}
    assert "10 were already there" in command(*options).stdout
    other = command(*options, "--opponent", "mine:lowest")
    assert 'opponent is "mine:passer" there and "mine:lowest" here' in complaint(other, 1)


@pytest.mark.slow
def test_an_unknown_command_is_wrong_usage():
    assert "selfplay" in complaint(run_go9("selfpaly"), 2)


def test_an_option_of_another_command_points_to_this_ones_help():
    line = complaint(run_go9("selfplay", "--seconds", "1"), 2)
    assert line.endswith("--seconds 1 (see go9 selfplay --help)")


@pytest.mark.slow
def test_a_reader_that_has_left_causes_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "go9", "selfplay", "--games", "10"]
    process = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (process.returncode, process.stderr) == (0, b"")


def read_until(terminal, pattern):
    shown = b""
    while not re.search(pattern, shown):
        assert select.select([terminal], [], [], 60)[0], shown
        shown += os.read(terminal, 4096)
    return shown


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_stops_the_command():
    terminal, screen = os.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "go9", "selfplay", "--games", "1000000000000", "--threads", "2"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=screen,
        env={**os.environ, "TERM": "xterm", "COLUMNS": "120"},
        # A background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            shown = read_until(terminal, rb"\d,\d{3} of 1,000,000,000,000 games")
            process.send_signal(signal.SIGINT)
            shown += read_until(terminal, rb"go9: interrupted")
            assert process.wait(timeout=60) == 130
            assert process.stdout.read() == b""
        finally:
            process.kill()
            os.close(terminal)
            os.close(screen)
    assert b"Traceback" not in shown
    assert shown.rfind(b"\x1b[?25h") > shown.rfind(b"\x1b[?25l"), "the cursor is still hidden"


def test_a_search_plays_fewer_games_than_the_random_player_unless_told(capsys):
    assert main(["selfplay", "--player", "network@0", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["games"] == 100


@pytest.mark.slow
def test_a_mistyped_ending_is_said_to_make_a_folder(capsys, tmp_path):
    pytest.importorskip("pyarrow")
    assert main(["selfplay", "--games", "2", "--out", str(tmp_path / "x.parqet")]) == 0
    assert "writing a folder" in capsys.readouterr().err
