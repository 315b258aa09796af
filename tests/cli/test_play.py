import errno
import io
import os
import re
import select
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from go9 import Color, Game, Rules, Search, move_name, parse_move
from go9._cli import main
from go9._cli.play.computer import Computer
from go9._players import levels

# Walls on columns C and G, with holes at C5 and G5. It is White's turn.
OPEN_WALL = [f"{column}{row}" for row in "12346789" for column in "CG"] + ["pass"]
CLOSED_WALLS = [f"{column}{row}" for row in "123456789" for column in "CG"]
KO = ["D5", "G5", "E6", "F6", "E4", "F4", "pass", "E5", "F5"]
# Every stone counts as alive, so that no test here depends on the judge.
ALIVE = "--no-remove-dead"
TWO = "--two-players"


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """An empty working folder, and an empty temporary one, which is returned."""
    for name in ("work", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setenv("TMPDIR", tempfile.tempdir)
    return tmp_path / "temporary"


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


def saved(path):
    return Game.from_sgf(Path(path).read_bytes())


def moves(path):
    return [move_name(move) for move in saved(path).moves]


def resume_arguments(output):
    program, *arguments = shlex.split(output.splitlines()[-1], posix=sys.platform != "win32")
    assert program == "go9"
    return [argument.strip('"') for argument in arguments]


def screens(output):
    """What each line of input brought, with the prompt that follows."""
    return re.split(r"(?m)(?<=> ).*\n", output)


def test_moves_are_read_as_people_type_them(play):
    play(["\ufeffe5", " D 4 ", "i9", "h 5", "H4\r", "PASS"], "--save", "g.sgf")
    assert moves("g.sgf") == ["E5", "D4", "J9", "H5", "H4", "pass"]


@pytest.mark.parametrize(
    ("before", "line", "reason"),
    [
        (["E5"], "e5", "E5 is occupied"),
        (["A2", "pass", "B1"], "a1", "suicide"),
        (KO, "e5", "retakes the ko"),
        ([], "z5", "a column A to J and a row 1 to 9"),
        ([], "e10", "a column A to J and a row 1 to 9"),
        ([], "40", "a column A to J and a row 1 to 9"),
        ([], "e5 d4", "is not a move"),
        ([], "hello", "not a move or a command"),
        ([], "s", "could be score or save"),
        ([], "r", "could be resign or rules"),
        ([], "h", "could be hint or help"),
        (["resign"], "hint", "The game is over (W+R)"),
        (["E5"], "undo 2", "undo takes nothing after it"),
        ([], "undo", "no move to undo"),
        ([], "save a\0b", "null character"),
        (["resign"], "e5", "The game is over (W+R)"),
        (["resign"], "pass", "The game is over (W+R)"),
        (["pass", "pass"], "resign", "The game is over (W+6.5)"),
    ],
)
def test_a_mistake_says_why_and_asks_again(play, before, line, reason):
    *_, asked, answer, _ = screens(play([*before, line], "--save", "g.sgf"))
    *message, prompt = answer.splitlines()
    assert reason in " ".join(message)
    assert prompt == asked.splitlines()[-1]
    assert moves("g.sgf") == [move for move in before if move != "resign"]


def test_typed_bytes_stay_text(play):
    output = play(b"\x1b[2J\n\xff5\n\xff\nsave no/\x1b[2J\n" + b"x" * 10_000 + b"\ne5\n")
    assert "\x1b" not in output
    assert output.count("is not a move") == 4
    assert "Black played E5." in output


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("p", "White passed. If Black passes too, the game ends and is counted."),
        ("U", "Took back Black's E5."),
        ("re", "White resigned: Black wins (B+R)."),
        ("sc", "If play stopped here: B+73.5"),
        ("sa", "Saved to go9-game-1.sgf."),
        ("ru", "two separate eyes"),
        ("hi", "Hint: the computer would play"),
        ("he", "take back your last move"),
        ("?", "take back your last move"),
        ("q", "To come back to it"),
        ("", "last move: E5"),
    ],
)
def test_a_command_by_its_beginning(play, line, answer):
    assert answer in screens(play(["e5", line, ""]))[2]


def test_a_capture_is_announced_and_undone(play):
    *_, captured, undone, _ = screens(play([*KO, "undo"]))
    assert "Black played F5 and captured 1 stone." in captured
    assert "ko: White may not play E5" in captured
    assert "Black has taken 0 prisoners" in undone


def test_the_rules_page_follows_the_options(play):
    usual = play(["rules"])
    other = play(["rules"], "--scoring", "area", "--komi", "7", ALIVE)
    for phrase in ("adds 6.5 points", "each prisoner", "costs you a point", "are dead"):
        assert phrase in usual
        assert phrase not in other


def test_every_screen_is_ascii_and_fits_80_by_24(play):
    holes = [move for move in CLOSED_WALLS if move[1] != "5"]
    lines = [
        "help",
        "rules",
        *holes,
        "hint",
        "score",
        "pass",
        "pass",
        "score",
        "undo",
        "resign",
        "score",
    ]
    for options in ([], ["--scoring", "area", "--komi", "-999.75", ALIVE]):
        output = play([*lines, "quit"], *options)
        assert output.isascii()
        assert max(map(len, output.splitlines())) < 80
        assert max(len(screen.splitlines()) for screen in screens(output)) <= 24


def test_the_end_shows_dead_stones_and_the_sum(play):
    game = Game()
    for move in [*CLOSED_WALLS, "pass", "A5", "pass", "pass"]:
        game.play(move)
    game.settle(["A5"])
    Path("g.sgf").write_text(game.to_sgf(), encoding="utf-8")
    end, undone, _ = screens(play(["undo"], "--load", "g.sgf"))
    assert " 5  o b X . + . O w w  5" in end
    assert re.search(r"Dead stones +1 +0.*Total +19 +24.5\nWhite wins by 5.5 points", end, re.S)
    assert "border" not in end
    assert undone.endswith("If White passes too, the game ends and is counted.\nWhite> ")


def test_a_pipe_is_asked_nothing_and_learns_of_a_gap_from_the_count(play):
    output = play([*OPEN_WALL, "G5", "E9", "pass", "pass", "undo"], ALIVE)
    assert "An open border makes no territory: Black's at C5." in output
    assert "anyway" not in output
    assert "Took back Black's pass." in output


def test_an_unsaved_game_is_kept_out_of_the_way(play, temporary):
    first, second = (resume_arguments(play(lines)) for lines in (["e5"], ["c3", "g7", "quit"]))
    assert os.listdir() == []
    assert len(list(temporary.iterdir())) == 2
    assert "last move: E5" in play([], *first)
    assert "last move: G7" in play([], *second)
    assert len(list(temporary.iterdir())) == 2


@pytest.mark.parametrize("lines", [[], ["e5", "undo"], ["e5", "resign"], ["e5", "save", "quit"]])
def test_nothing_is_kept_without_need(play, temporary, lines):
    play(lines)
    assert list(temporary.iterdir()) == []


def test_a_copy_that_is_behind_is_not_offered(play, temporary):
    *_, path = resume_arguments(play(["e5", "save copy.sgf", "d4"]))
    assert Path(path).parent == temporary
    assert (moves("copy.sgf"), moves(path)) == (["E5"], ["E5", "D4"])


@pytest.mark.parametrize("name", ["my game.sgf", "-x.sgf", "碁.sgf"])
def test_the_printed_command_resumes_and_goes_on_saving(play, name):
    play(["d4"], *resume_arguments(play(["e5"], f"--save={name}", "--komi", "0.5")))
    assert moves(name) == ["E5", "D4"]
    assert saved(name).rules == Rules(komi=0.5)
    assert os.listdir() == [name]


def test_save_makes_copies_and_replaces_only_its_own(play):
    Path("go9-game-1.sgf").write_text("notes")
    output = play(["e5", "save", "d4", "save", "save go9-game-1.sgf", "c3", 'save "a b.sgf"'])
    assert "go9-game-1.sgf exists" in output
    assert Path("go9-game-1.sgf").read_text() == "notes"
    assert moves("go9-game-2.sgf") == ["E5", "D4"]
    assert moves("a b.sgf") == ["E5", "D4", "C3"]


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        ("notes", ["--save", "f"], "f exists"),
        ("(;SZ[9];B[aa])(;SZ[9];B[bb])", ["--load", "f", "--save", "f"], "f exists"),
        ("(;SZ[9];B[aa])(;SZ[19])", ["--load", "f", "--save", "f"], "f exists"),
        ("notes", ["--load", "f", "--save", "new"], "go9: f"),
        ("", ["--load", "f"], "go9: f"),
        ("(;SZ[19])", ["--load", "f"], "19×19"),
        ("(;SZ[9];B[aa];W[aa])", ["--load", "f"], "go9: f: move 2 (White): A9 is occupied"),
        ("", ["--save", "new", "--seed", "-1"], "seed"),
        ("", ["--load", "missing"], "missing: No such file"),
        ("", ["--save", "missing/new"], "missing/new: No such file"),
        ("", ["--save", "."], "directory"),
        ("", ["--save", "new", "--komi", "0.1"], "komi"),
    ],
)
def test_a_bad_start_names_the_cause_and_changes_no_file(play, content, arguments, cause):
    Path("f").write_text(content)
    assert cause in play(["e5"], *arguments, status=1).splitlines()[-1]
    assert os.listdir() == ["f"]
    assert Path("f").read_text() == content


def test_load_alone_never_writes_to_its_file(play):
    Path("f.sgf").write_text(record := "(;SZ[9]KM[6.5]C[a comment];B[ee])")
    play(["d4", "save f.sgf"], "--load", "f.sgf")
    assert Path("f.sgf").read_text() == record


def test_rule_options_override_those_of_the_file(play):
    play([*CLOSED_WALLS, "pass", "pass"], "--save", "g.sgf", "--scoring", "area", ALIVE)
    output = play([], "--load", "g.sgf", "--save", "g.sgf", "--komi", "-2")
    assert "Black wins by 2 points" in output
    assert saved("g.sgf").rules == Rules(komi=-2, scoring="area", remove_dead=False)
    assert saved("g.sgf").info["RE"] == "B+2"


@pytest.mark.parametrize(
    ("options", "komi"),
    [([], 2.5), (["--scoring", "territory"], 0.5), (["--scoring", "territory", "--komi", "3"], 3)],
)
def test_whites_points_for_a_handicap_go_with_area_scoring(play, options, komi):
    Path("g.sgf").write_text("(;SZ[9]RU[Chinese]KM[0.5]HA[2]AB[cg][gc])")
    play([], "--load", "g.sgf", "--save", "new.sgf", *options)
    assert saved("new.sgf").rules.komi == komi


def test_no_remove_dead_overrides_a_stored_verdict(play):
    game = Game()
    for move in ["C3", "G7", "pass", "pass"]:
        game.play(move)
    game.settle(["G7"])
    Path("g.sgf").write_text(game.to_sgf(), encoding="utf-8")
    assert "(B+74.5)" in play([], "--load", "g.sgf")
    assert "(W+6.5)" in play([], "--load", "g.sgf", ALIVE)


@pytest.mark.parametrize(
    ("result", "words"),
    [("B+T", "White ran out of time: Black wins"), ("W+2.5", "The record itself says W+2.5")],
)
def test_the_ending_of_another_programs_record(play, result, words):
    Path("g.sgf").write_text(f"(;SZ[9]KM[6.5]RE[{result}];B[ee])")
    assert words in play([], "--load", "g.sgf")


def test_a_full_disk_is_reported_and_loses_no_move(play, monkeypatch, temporary):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    play(["e5"], "--save", "g.sgf")
    monkeypatch.setattr(os, "fsync", full)
    output = play(["d4", "resign"], "--load", "g.sgf", "--save", "g.sgf")
    assert "White played D4. Not saved: g.sgf: No space left on device." in output
    assert os.listdir() == ["g.sgf"]
    assert moves("g.sgf") == ["E5"]
    assert moves(resume_arguments(output)[-1]) == ["E5", "D4"]


def test_with_nowhere_to_write_the_moves_are_printed(play, temporary):
    temporary.rmdir()
    assert play(["e5", "pass", "c3"]).endswith("were:\nE5 pass C3\n")


def test_go9_alone_is_black_at_level_1(run, answers):
    answers += ["A1", "B1"]
    start, first, second, _ = screens(run(["a2", "pass"]))
    assert "You are Black, against the computer at level 1 of 5." in start
    assert re.search(r"You played A2\..*The computer played A1\.\nBlack> $", first, re.S)
    assert "You passed. If the computer passes too, the game ends" in second


def test_the_computer_opens_for_a_player_of_white(run, answers):
    answers += ["E5"]
    start, undone, _ = screens(run(["undo"], "--color", "White"))
    assert start.endswith("The computer played E5.\nWhite> ")
    assert undone == "There is no move of yours to undo.\nWhite> "


@pytest.mark.parametrize(
    ("lines", "replies", "said", "undone"),
    [
        (["d4"], ["D5"], "The computer played D5.", "Black's D4 and White's D5"),
        (
            ["d4"],
            ["pass"],
            "The computer passed. If you pass too, the game ends and is counted.",
            "Black's D4 and White's pass",
        ),
        (["pass"], ["pass"], "Both players passed: you lose.", "Black's pass and White's pass"),
        (["d4"], [None], "The computer resigned: you win (B+R).", "Black's D4 and the result B+R"),
        (["resign"], [], "You resigned: you lose (W+R).", "the result W+R"),
    ],
)
def test_undo_goes_back_to_the_players_own_decision(run, answers, lines, replies, said, undone):
    answers += ["C3", *replies]
    *_, before, after, _ = screens(run(["e5", *lines, "undo"], "--save", "g.sgf", ALIVE))
    assert said in before
    assert after.endswith(f"Took back {undone}.\nBlack> ")
    assert moves("g.sgf") == ["E5", "C3"]
    assert not saved("g.sgf").is_over


def test_the_player_may_end_the_game_and_take_that_back(run, answers):
    answers += ["pass"]
    *_, end, undone, _ = screens(run(["e5", "pass", "undo"]))
    assert "(B+73.5).\nBoth players passed: you win." in end
    assert "Took back Black's pass.\nThe computer passed." in undone


@pytest.mark.parametrize(
    ("first", "then", "names", "level"),
    [
        (["--level", "3"], [], ("Human", "go9 level 3"), 3),
        (["--color", "white", "--level", "2"], [], ("go9 level 2", "Human"), 2),
        (["--level", "3"], ["--level", "4"], ("Human", "go9 level 4"), 4),
        (["--level", "3"], ["--color", "white"], ("go9 level 3", "Human"), 3),
        (["--level", "3"], [TWO], ("Human", "Human"), None),
        ([TWO], [], ("Human", "Human"), None),
        ([TWO], ["--level", "2"], ("Human", "go9 level 2"), 2),
    ],
)
def test_a_game_resumes_as_it_was_set_up(run, monkeypatch, first, then, names, level):
    asked, real = [], levels.computer
    monkeypatch.setattr(levels, "computer", lambda n, seed: asked.append(n) or real(1, seed))
    output = run([], *resume_arguments(run([], "--save", "g.sgf", *first)), *then)
    assert (saved("g.sgf").info["PB"], saved("g.sgf").info["PW"]) == names
    if level is None:
        assert "computer" not in output
    else:
        you = "Black" if names[0] == "Human" else "White"
        assert f"You are {you}, against the computer at level {level}" in output
        assert asked[-1] == level


@pytest.mark.parametrize("note", ["", "GONINEPLAY[computer=W level=9]"])
def test_in_another_programs_record_the_player_is_to_move(run, note):
    Path("f.sgf").write_text(f"(;SZ[9]PB[Black's name]{note};B[ee])")
    output = run([], "--load", "f.sgf")
    assert "You are White, against the computer at level 1" in output
    assert resume_arguments(output) == ["play", "--load", "f.sgf"]
    run([], "--load", "f.sgf", "--save", "g.sgf")
    assert saved("g.sgf").info["PB"] == "Black's name"


def test_ctrl_c_while_the_computer_thinks_loses_nothing(run, answers):
    answers += ["C3", KeyboardInterrupt(), "G3"]
    arguments = resume_arguments(run(["e5", "g7"], "--level", "2", status=130))
    assert moves(arguments[-1]) == ["E5", "C3", "G7"]
    assert re.search("You are Black.*level 2.*computer played G3", run([], *arguments), re.S)


def test_a_seed_repeats_a_game_and_advice_does_not_change_it(run):
    lines = ["e5", "a1", "j9", "a9"]
    run(lines, "--seed", "1", "--save", "a")
    run(["e5", "hint", "score", *lines[1:]], "--seed", "1", "--save", "b")
    run(lines, "--seed", "2", "--save", "c")
    assert moves("a") == moves("b") != moves("c")


def test_a_hint_is_marked_on_the_board(play):
    walls = [f"{column}{row}" for row in "12346789" for column in "EF"]
    close = screens(play([*walls, "pass", "F5", "hint"], "--komi", "-2.5", "--seed", "1"))[-2]
    assert "Hint: the computer would play E5." in close
    assert " 5  . . . . *(O). . .  5" in close


def test_the_hint_is_to_pass_when_that_wins(play):
    walls = [f"{column}{row}" for row in "123456789" for column in "CD"]
    assert "Hint: pass." in play([*walls, "pass", "hint"], "--seed", "1")


@pytest.mark.parametrize("last", [[], ["resign"]])
def test_the_estimate_shows_who_will_own_what(play, last):
    walls = [f"{column}{row}" for row in "123456789" for column in "DE"]
    lines = [*walls, "B2", "pass", "B8", "A5", "B5", "G3", "pass", "G7", *last, "score"]
    estimate = screens(play(lines, "--seed", "1"))[-2]
    assert " 5  o X b X O w w w w  5" in estimate
    assert "likely dead white stone" in estimate
    assert 12 <= int(re.search(r"White leads by about (\d+) points", estimate)[1]) <= 18


@pytest.mark.parametrize("option", [["--level", "2"], ["--color", "black"]])
def test_two_players_have_no_level_or_colour(play, option):
    assert "drop --two-players" in play([], *option, status=2)


class Terminal:
    """`go9` on a pseudo-terminal of 80×24."""

    def __init__(self, arguments, environment):
        pty, self.termios = pytest.importorskip("pty"), pytest.importorskip("termios")
        self.keys, self.tty = pty.openpty()
        self.termios.tcsetwinsize(self.tty, (24, 80))
        self.modes = self.termios.tcgetattr(self.tty)
        settings = {"TERM": "xterm", "NO_COLOR": "", "LC_ALL": "C.UTF-8", "PYTHONUTF8": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "go9", *arguments],
            stdin=self.tty,
            stdout=self.tty,
            stderr=self.tty,
            env={**os.environ, **settings, "INPUTRC": os.devnull, **environment},
            # A test run in the background would hand down that Ctrl-C is ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def read(self, until=r"(> |\] )$"):
        """The text up to the next prompt. `raw` keeps it with its colours."""
        data = b""
        while True:
            self.raw = data.decode(errors="replace")
            text = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]|\r", "", self.raw)
            if re.search(until, text):
                return text
            assert select.select([self.keys], [], [], 60)[0], f"stuck after {text!r}"
            data += os.read(self.keys, 4096)

    def type(self, *lines):
        for line in lines:
            os.write(self.keys, f"{line}\n".encode())
            screen = self.read(r"\n.*(> |\] )$")
        return screen

    def leave(self, keys, status):
        """Types `keys`, or interrupts without any, and returns the last words."""
        if keys:
            os.write(self.keys, keys.encode())
        else:
            # Python's readline loop sleeps through a signal that comes between its prompt and
            # its wait. The pause makes that rare, and a line wakes it.
            time.sleep(0.2)
            self.process.send_signal(signal.SIGINT)
            if not select.select([self.keys], [], [], 5)[0]:
                os.write(self.keys, b"\n")
        assert self.process.wait(60) == status
        assert self.termios.tcgetattr(self.tty) == self.modes
        os.write(self.tty, b"END")
        return self.read("END$").removesuffix("END")

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keys)
        os.close(self.tty)


@pytest.fixture
def terminal():
    opened = []

    def start(*arguments, **environment):
        opened.append(Terminal(arguments, environment))
        return opened[-1]

    yield start
    for each in opened:
        each.close()


def test_a_whole_game_with_mistakes_undo_save_and_resume(terminal):
    first = terminal("--save", "game.sgf", ALIVE, TWO)
    assert "┌─┬─┬" in first.read()
    assert "\x1b[48;5;" in first.raw
    assert "Black played C1." in first.type("c 1")
    assert moves("game.sgf") == ["C1"]
    assert "occupied" in first.type("c1")
    assert "not a move" in first.type("g0")
    assert "Took back White's A1." in first.type("a1", "u")
    assert moves("game.sgf") == ["C1"]
    first.type(*OPEN_WALL[1:8])
    assert "Saved to copy.sgf." in first.type("save copy.sgf")
    goodbye = first.leave("", 130)
    assert goodbye.endswith("\n  go9 play --load game.sgf --save game.sgf\n")

    second = terminal(*resume_arguments(goodbye))
    assert "last move: G4" in second.read()
    assert "Black passed. If White passes too" in second.type(*OPEN_WALL[8:])
    warning = second.type("G5", "E9", "pass", "pass")
    assert "Black's border is still open at C5." in warning
    assert "◆" in warning
    assert second.type("").endswith("Black> ")
    assert "Black played C5." in second.type("pass", "c5")
    end = second.type("pass", "pass")
    assert re.search(r"Territory +18 +18.*Total +18 +24.5\nWhite wins by 6.5 points", end, re.S)
    assert end.endswith("Game over> ")
    assert saved("game.sgf").result == "W+6.5"
    assert second.type("undo").endswith("Black> ")
    assert not saved("game.sgf").is_over
    assert "Black resigned" in second.type("resign")
    second.leave("quit\n", 0)
    assert saved("game.sgf").result == "W+R"
    assert moves("game.sgf") == [*OPEN_WALL, "G5", "E9", "pass", "C5", "pass"]
    assert moves("copy.sgf") == OPEN_WALL[:8]


def test_a_whole_game_against_the_computer(terminal):
    game = terminal("--save", "game.sgf", "--seed", "1", "--komi", "0.5")
    assert "You are Black" in game.read()
    assert re.search("You played E5.*thinking.*The computer played", game.type("E 5"), re.S)
    assert "occupied" in game.type("e5")
    assert "not a move" in game.type("e55")
    assert "Took back Black's E5 and White's" in game.type("u")
    assert moves("game.sgf") == []
    assert "◆" in game.type("hint")
    assert "Estimate" in game.type("sc")

    player = Search(simulations=300, seed=1)
    while not (record := saved("game.sgf")).is_over:
        if len(record.moves) == 10:
            assert "Saved to copy.sgf." in game.type("save copy.sgf")
            game = terminal(*resume_arguments(game.leave("", 130)), "--seed", "1")
            assert f"last move: {move_name(record.moves[-1])}" in game.read()
        screen = game.type(move_name(player(record)))
        if "Pass anyway?" in screen:
            screen = game.type("y")
        assert max(map(len, screen.splitlines())) < 80
        assert len(saved("game.sgf").moves) > len(record.moves)
    assert f"({record.result})" in screen
    assert f"you {'win' if record.winner is Color.BLACK else 'lose'}" in screen
    assert moves("copy.sgf") == moves("game.sgf")[:10]
    assert game.type("undo").endswith("Black> ")
    game.leave("q\n", 0)
    assert saved("game.sgf").turns == record.turns[: len(moves("game.sgf"))]
    assert record.turns[len(moves("game.sgf")) :][0][0] is Color.BLACK


def test_against_the_computer_a_first_pass_is_questioned(terminal, play):
    play([*OPEN_WALL, "G5", "E9", "H5"], "--save", "g.sgf", ALIVE)
    game = terminal("--load", "g.sgf", "--color", "black")
    game.read()
    assert "Your border is still open at C5. If the computer passes too" in game.type("pass")
    assert game.type("n") == "n\nBlack> "
    assert "You passed." in game.type("pass", "y")


def test_ctrl_c_stops_the_computers_search(terminal):
    game = terminal("--level", "5")
    game.read()
    os.write(game.keys, b"e5\n")
    game.read("thinking")
    assert moves(resume_arguments(game.leave("", 130))[-1])[0] == "E5"


def test_a_player_may_pass_in_spite_of_a_gap(terminal):
    game = terminal(ALIVE, TWO, NO_COLOR="1")
    assert game.read().isascii()
    assert "anyway" in game.type(*OPEN_WALL, "G5", "E9", "pass", "pass")
    assert "(W+24.5)" in game.type("y")
    assert "(W+24.5)" in game.type("undo", "pass", "p")


@pytest.mark.parametrize(("keys", "status"), [("", 130), ("\x04", 0)], ids=["Ctrl-C", "Ctrl-D"])
def test_leaving_without_save_keeps_the_game(terminal, keys, status):
    game = terminal(TWO)
    game.read()
    game.type("e5", "c3")
    assert moves(resume_arguments(game.leave(keys, status))[-1]) == ["E5", "C3"]
    assert os.listdir() == []


def test_a_line_can_be_edited(terminal):
    pytest.importorskip("readline")
    game = terminal()
    game.read()
    # Ctrl-A goes to the start of the line.
    assert "You played E5." in game.type("5\x01e")


def test_a_person_is_asked_before_a_file_is_replaced(terminal):
    Path("notes").write_text("notes")
    refused = terminal("--save", "notes")
    assert refused.read().endswith("notes exists. Replace it? [y/N] ")
    assert "left as it is" in refused.leave("\n", 1)
    assert Path("notes").read_text() == "notes"
    agreed = terminal("--save", "notes", TWO)
    agreed.read()
    agreed.type("y", "e5")
    assert moves("notes") == ["E5"]
