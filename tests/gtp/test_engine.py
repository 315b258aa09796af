"""`go9.gtp.Engine`: another program as a player, in Python and on the command line."""

import copy
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from helpers import KO, WHITE, diagram, output_of, played, points

import go9
from go9 import Game, GoError
from go9._cli import main
from go9.gtp import Engine

TOY = [sys.executable, "-S", str(Path(__file__).with_name("toy_engine.py"))]
GO9 = [sys.executable, "-m", "go9", "gtp", "--player", "random"]
GNUGO = shutil.which("gnugo") or shutil.which("gnugo", path="/usr/games")


def logged():
    return Path("log").read_text().splitlines() if Path("log").exists() else []


def started():
    return [int(line[4:]) for line in logged() if line.startswith("pid ")]


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


@pytest.fixture(autouse=True)
def no_process_is_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # An engine must get as far as to log its `quit`, however busy the machine is.
    monkeypatch.setattr("go9.gtp._engine._SECONDS_TO_QUIT", 60)
    yield
    assert eventually(lambda: not any(map(is_running, started())))


def test_an_engine_is_told_only_what_it_does_not_know():
    with Engine([*TOY, "c3", "PASS", "Resign"]) as engine:
        assert engine.name == "Toy 1"
        games = [played("E5"), played("E5 C3 G7"), played("E5")]
        assert list(map(engine, games)) == [go9.parse_move("C3"), go9.PASS, "resign"]
    first = ["boardsize 9", "clear_board", "komi 6.5", "play black E5", "genmove white"]
    assert logged()[3:] == [*first, "play black G7", "genmove white", *first, "quit"]
    with pytest.raises(GoError, match="is closed"):
        engine(Game())


def test_a_start_is_set_up_with_its_prisoners_in_the_komi():
    with Engine([*TOY, "pass"]) as engine:
        engine(Game(start=diagram("O X", WHITE, prisoners=(3, 1))))
    assert logged()[5:-1] == ["komi 4.5", "play white A9", "play black B9", "genmove white"]


CHINESE = "(;SZ[9]RU[Chinese]KM[0.5]HA[2]{};W[ee])"


@pytest.mark.parametrize("stones", ["AB[cg][gc]", ";B[cg];B[gc]", ";B[cg];W[];B[gc]"])
def test_a_handicap_is_given_as_one_with_the_bare_komi(stones):
    with Engine(TOY) as engine:
        engine.set_up(Game.from_sgf(CHINESE.format(stones)))
    told = ["set_free_handicap G7 C3", "kata-get-rules", "komi 0.5", "play white E5"]
    assert logged()[5:-1] == told


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", ["--rules chinese", "--rules aga", "--rules nz", "--scoring area"]
)
def test_a_program_counts_a_handicap_once_whatever_it_adds_itself(rules):
    game = Game.from_sgf(CHINESE.format("AB[cg][gc]"))
    with Engine([*GO9, *rules.split()]) as engine:
        engine.set_up(game)
        assert engine.ask("final_score") == str(game.score()) == "W+1.5"


@pytest.mark.slow
def test_a_program_knows_the_ko_and_the_prisoners_of_a_start():
    with Engine(GO9) as engine:
        for first, retake in [("", "white D4"), ("pass", "black D4")]:
            game = Game(start=played(f"{first} D5 E5 C4 F4 D3 E3 A1 D4 E4").board)
            engine.set_up(game)
            assert engine.ask("final_score") == str(game.score())
            with pytest.raises(GoError, match="illegal move"):
                engine.ask(f"play {retake}")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_neither_end_its_parents_engine_nor_talk_to_it():
    script = f"""
        import os, sys, go9
        engine = go9.gtp.Engine({[*TOY, "E5"]})
        if not os.fork():
            try:
                engine(go9.Game())
            except go9.GoError as error:
                print("copy.copy" in str(error))
            sys.exit()
        print(os.wait()[1], engine(go9.Game()))
    """
    assert output_of(script) == "True\n0 40"


def test_a_command_of_ones_own_cannot_put_it_out_of_step():
    with Engine([*TOY, "refuse", "E5"]) as engine:
        engine.set_up(Game())
        with pytest.raises(GoError, match="refused 'genmove b': tired"):
            engine.ask("genmove b")
        for command in ("", "name\nname"):
            with pytest.raises(GoError, match="one line"):
                engine.ask(command)
        assert engine(Game()) == 40
    assert logged().count("clear_board") == 2


def test_a_copy_runs_the_program_again_and_a_forgotten_one_ends():
    with Engine([*TOY, "E5"]) as engine:
        assert copy.deepcopy(engine)(Game()) == engine(Game()) == 40
    assert len(started()) == 2


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("die", "ended with status 1 at 'genmove black': out of memory"),
        ("refuse", "refused 'genmove black': tired"),
        ("babble", "does not speak GTP: it wrote 'hello'"),
        ("A1", "played an illegal move: A1 is occupied"),
        ("T19", "played an illegal move"),
        pytest.param("hang", "did not answer 'genmove black' in 3 s", marks=pytest.mark.slow),
    ],
)
def test_a_failure_names_the_engine_and_ends_it_and_the_games_are_kept(answer, cause, monkeypatch):
    if answer == "hang":
        monkeypatch.setattr("go9.gtp._engine._SECONDS_TO_QUIT", 0.2)
    engine = Engine([*TOY, "resign", "resign", answer], timeout=3 if answer == "hang" else 60)
    with pytest.raises(GoError, match=f"the engine .*toy_engine.py.* {cause}") as caught:
        go9.match(engine, "random", 4, start=played("A1 A2"))
    assert not is_running(started()[0])
    assert [game.info["PB"] for game in caught.value.result.games] == ["Toy 1", "random"]


@pytest.mark.parametrize(
    ("command", "timeout", "error", "cause"),
    [
        ("gnugo --mode gtp", 1, TypeError, "list of words"),
        ([], 1, GoError, "empty"),
        (["./missing"], 1, GoError, "the engine ./missing cannot be started"),
        ([sys.executable, "-Sc", ""], 60, GoError, "ended with status 0"),
        (TOY, 0, GoError, "timeout"),
    ],
)
def test_a_bad_start(command, timeout, error, cause):
    with pytest.raises(error, match=cause):
        Engine(command, timeout=timeout)


@pytest.mark.slow
def test_a_response_that_never_ends_runs_out_of_time(monkeypatch):
    monkeypatch.setattr("go9.gtp._engine._SECONDS_TO_QUIT", 0.2)
    endless = "import time\nwhile True: print('= on', flush=True), time.sleep(0.02)"
    with pytest.raises(GoError, match="did not answer 'name'"):
        Engine([sys.executable, "-Sc", endless], timeout=0.5)


def match_against(*answers):
    toy = "gtp:" + shlex.join([*TOY, *answers])
    return ["match", "--player", "random", "--opponent", toy, "--games", "4", "--out", "a.sgf"]


def test_the_command_line_takes_an_engine(capsys):
    assert main([*match_against(*["resign"] * 4), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["wins"] == 4


@pytest.mark.parametrize("command", ["play", "gtp", "selfplay", "match --opponent random"])
def test_every_command_takes_a_timeout(capsys, command):
    mute = "gtp:" + shlex.join([sys.executable, "-Sc", "import sys; sys.stdin.read()"])
    assert main([*command.split(), "--player", mute, "--timeout", "0.01"]) == 1
    assert "did not answer 'name' in 0.01 s" in capsys.readouterr().err


def test_the_command_saves_the_games_before_a_failure(capsys):
    assert main(match_against("resign", "die")) == 1
    standing, failure = capsys.readouterr().err.splitlines()
    assert standing.startswith("go9: stopped after 1 game: won 1,")
    assert "toy_engine.py" in failure
    assert len(list(go9.read_sgf("a.sgf"))) == 1


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_command_saves_the_games_before_a_signal(number):
    # A test run in the background would hand down that Ctrl-C is ignored.
    def listen():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [sys.executable, "-m", "go9", *match_against("resign", "resign", "hang")]
    with subprocess.Popen(command, preexec_fn=listen) as process:
        assert eventually(lambda: len(started()) == 2)
        process.send_signal(number)
    assert process.returncode == 128 + number
    assert len(list(go9.read_sgf("a.sgf"))) == 2


@pytest.mark.slow
@pytest.mark.skipif(GNUGO is None, reason="needs GNU Go")
def test_gnu_go_holds_the_same_position():
    game = played(KO, start=diagram("X O"))
    with Engine([GNUGO, "--mode", "gtp", "--level", "0", "--seed", "1"]) as gnugo:
        game.play(gnugo(game))
        white = points(gnugo.ask("list_stones white"))
    assert gnugo.name.startswith("GNU Go")
    assert white == {point for point in range(81) if game.board[point] is WHITE}
