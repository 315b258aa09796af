"""`go9 play --plain` in a process of its own, with a person at the keyboard."""

import os
import re
import select
import signal
import time
from functools import partial
from pathlib import Path

import pytest
from cli.play.pseudo_terminal import PseudoTerminal, without_escapes
from playing import ALIVE, OPEN_WALL, TWO, moves, resume_arguments, saved

from go9 import Color, Search, move_name

pytestmark = pytest.mark.slow


class Terminal(PseudoTerminal):
    def __init__(self, arguments, environment):
        super().__init__([*arguments, "--plain"], environment)

    def read(self, until=r"(> |\] )$"):
        """The text up to the next prompt. `raw` keeps it with its colours."""
        data = b""
        while True:
            self.raw = data.decode(errors="replace")
            text = without_escapes(self.raw)
            if re.search(until, text):
                return text
            assert select.select([self.keys], [], [], 60)[0], f"stuck after {text!r}"
            data += os.read(self.keys, 4096)

    def type(self, *lines):
        for line in lines:
            self.press(f"{line}\n")
            screen = self.read(r"\n.*(> |\] )$")
        return screen

    def insist(self, *lines):
        """Says yes to every question."""
        for line in lines:
            if "anyway" in (screen := self.type(line)):
                screen = self.type("y")
        return screen

    def leave(self, keys, status):
        """Types `keys`, or interrupts without any, and returns the last words."""
        if keys:
            self.press(keys)
        else:
            # Python's readline loop sleeps through a signal that comes between its prompt and
            # its wait. The pause makes that rare, and a line wakes it.
            time.sleep(0.2)
            self.process.send_signal(signal.SIGINT)
            if not select.select([self.keys], [], [], 5)[0]:
                self.press("\n")
        self.assert_it_ends(status)
        os.write(self.tty, b"END")
        return self.read("END$").removesuffix("END")


@pytest.fixture
def terminal(start):
    return partial(start, Terminal)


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
    assert "Black passed. If White passes too" in second.insist(*OPEN_WALL[8:])
    second.insist("G5", "E9", "pass")
    warning = second.type("pass")
    assert "Black's border is still open at C5." in warning
    assert "◆" in warning
    assert second.type("").endswith("Black> ")
    assert "Black played C5." in second.type("pass", "c5")
    end = second.insist("pass", "pass")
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
        screen = game.insist(move_name(player(record)))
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
    game = terminal("--level", "10")
    game.read()
    game.press("e5\n")
    game.read("thinking")
    assert moves(resume_arguments(game.leave("", 130))[-1])[0] == "E5"


def test_a_player_may_pass_in_spite_of_a_gap(terminal):
    game = terminal(ALIVE, TWO, NO_COLOR="1")
    assert game.read().isascii()
    game.insist(*OPEN_WALL, "G5", "E9", "pass")
    assert "anyway" in game.type("pass")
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


def test_ctrl_d_at_the_first_question_leaves_the_file(terminal):
    Path("notes").write_text("notes")
    game = terminal("--save", "notes")
    game.read()
    assert game.leave("\x04", 0) == "\n"
    assert Path("notes").read_text() == "notes"
