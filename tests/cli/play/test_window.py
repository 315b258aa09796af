"""The screen of `go9 play` and `go9 review`, through a pseudo-terminal and an emulator."""

import os
import re
import select
import signal
import time
from pathlib import Path

import pyte
import pytest
from cli.play.pseudo_terminal import PseudoTerminal, without_escapes
from playing import ALIVE, OPEN_WALL, TWO, moves, resume_arguments, saved

from go9 import PASS, Search, parse_move

pytestmark = pytest.mark.slow

UP, DOWN, RIGHT, LEFT, PAGE_DOWN = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[6~"
OTHER_SCREEN, MOUSE = "\x1b[?1049", "\x1b[?1000"


class Window(PseudoTerminal):
    """With the screen that a person would see."""

    def __init__(self, arguments, environment):
        super().__init__(arguments, environment)
        self.screen, self.raw = pyte.Screen(80, 24), b""
        self.stream = pyte.ByteStream(self.screen)

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        self.screen.reset()
        self.termios.tcsetwinsize(self.tty, (lines, columns))

    def see(self, pattern):
        """Waits until the screen shows `pattern`, and has come to rest."""
        while True:
            text = "\n".join(line.rstrip() for line in self.screen.display)
            is_there = re.search(pattern, text, re.S | re.M)
            if not select.select([self.keys], [], [], 0.01 if is_there else 60)[0]:
                assert is_there, text
                return text
            self.stream.feed(data := os.read(self.keys, 65536))
            self.raw += data

    def click(self, x, y):
        self.press(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def click_point(self, move):
        row, column = divmod(parse_move(move), 9)
        self.click(self.screen.display[1].index("ABCDEFGHJ"[column]), 2 + row)

    def click_button(self, label):
        for y, line in enumerate(self.screen.display):
            if (x := line.find(label)) >= 0 and self.screen.buffer[y][x].reverse:
                return self.click(x, y)
        pytest.fail(f"there is no button {label}")

    def insist_on_a_pass(self, number):
        self.press("p\r")
        if "anyway" in self.see(rf"\AMove {number} .*>$|anyway"):
            self.press("y\r")
        self.see(rf"\AMove {number} .*>$")

    def last_words(self, status):
        """What stays in view, on a terminal that must be as it was."""
        self.see("come back")
        self.assert_it_ends(status)
        self.see("")
        output = self.raw.decode()
        for mode in (OTHER_SCREEN, MOUSE):
            assert output.rindex(f"{mode}l") > output.rindex(f"{mode}h")
        return without_escapes(output.rpartition(f"{OTHER_SCREEN}l")[2])


@pytest.fixture
def window(start):
    def at_the_prompt(*arguments, **environment):
        screen = start(Window, *arguments, **environment)
        screen.see(r"^\w[\w ]*>$|Y/n\]$")
        return screen

    return at_the_prompt


def test_a_whole_game_by_mouse(window):
    screen, player = window("--save", "g.sgf", "--seed", "1"), Search.level(4, seed=1)
    while not (game := saved("g.sgf")).is_over:
        move = player(game)
        screen.click_button("pass") if move == PASS else screen.click_point(move)
        answered = rf"Move {len(game.moves) + 2} .*^Black>|^Game over>"
        if "anyway" in screen.see(f"{answered}|anyway"):
            screen.click_button("yes")
            screen.see(answered)
        assert saved("g.sgf").moves[len(game.moves)] == move
    assert f"({game.result})" in screen.see("Both players passed")

    stone = next(point for point in range(81) if game.board[point])
    screen.click_point(stone)
    screen.see("Marked")
    assert game.board.group(stone) <= saved("g.sgf").score().dead ^ game.score().dead
    screen.click_button("quit")
    words = screen.last_words(0)
    assert f"Move {len(game.moves)}  {saved('g.sgf').result}" in words
    assert words.endswith(
        "J    \nTo come back to this game:\n  go9 play --load g.sgf --save g.sgf\n"
    )


def test_a_whole_game_by_keys(window):
    screen, (row, column) = window(TWO, ALIVE, "--save", "g.sgf", NO_COLOR="1"), (4, 4)
    assert " 5  . . . .[+]. . . .  5" in screen.see("Move 0")
    for number, move in enumerate([*OPEN_WALL[:-1], "J1", "G5"], 1):
        down, right = (
            to - at for to, at in zip(divmod(parse_move(move), 9), (row, column), strict=True)
        )
        screen.press(UP * -down + DOWN * down + LEFT * -right + RIGHT * right + "\r")
        row, column = row + down, column + right
        screen.see(f"Move {number} .*played {move}")
    screen.press("a9\r")
    screen.insist_on_a_pass(20)
    screen.press("pass\r")
    screen.see("Black's border is still open at C5.*Pass anyway")
    screen.press("\r5\x01c\r")
    screen.insist_on_a_pass(22)
    screen.insist_on_a_pass(23)
    screen.see("Territory.*^Game over>")
    assert moves("g.sgf")[-7:] == ["J1", "G5", "A9", "pass", "C5", "pass", "pass"]
    screen.press("\x04")
    assert screen.last_words(0).isascii()


def test_the_screen_follows_a_resize(window):
    screen = window(TWO)
    screen.press("e5\r")
    screen.see("last move: E5")
    # The screen polls for its size, and must have seen the old one to notice a change.
    time.sleep(1)
    screen.resize(40, 20)
    assert "last move" not in screen.see(r"Move 1 .*help quit\nback\nBlack played E5.*^White>")
    screen.click_button("back")
    screen.see(r"\AMove 0 .*^help quit$")
    screen.click_button("done")
    screen.see("^White>")
    screen.click_point("J1")
    screen.see("White played J1")
    screen.press("help\r")
    screen.see("^  pass      play no stone;[^\n]*\n {12}\\w")
    screen.press("rules\r")
    screen.see("PLAYING.*more")
    screen.click_button("more")
    screen.see(r"\A(?!.*PLAYING).*territory")
    screen.press(PAGE_DOWN * 3)
    screen.see("Press Enter")
    screen.click_button("back")
    screen.see("A B C")
    screen.resize(80, 24)
    screen.see("last move: J1")
    for page, last in [("help", "shows the board"), ("rules", "go9 learn")]:
        screen.press(f"{page}\r")
        assert "Page Down" not in screen.see(last)


@pytest.mark.parametrize("status", [130, 143, 129, 131], ids=["Ctrl-C", "TERM", "HUP", "QUIT"])
def test_leaving_while_the_computer_thinks_keeps_the_move(window, status):
    Path("slow.py").write_text("import time\ndef player(game): time.sleep(600)")
    screen = window("--player", "slow:player")
    screen.click_point("E5")
    screen.see("thinking")
    screen.press("\x03") if status == 130 else screen.process.send_signal(status - 128)
    assert moves(resume_arguments(screen.last_words(status))[-1]) == ["E5"]


@pytest.mark.parametrize("how", ["kill", "close"])
def test_every_move_that_was_shown_is_on_disk_and_is_offered(window, temporary, how):
    screen = window(TWO)
    screen.press("e5\rc3\r")
    screen.see("White played C3")
    if how == "kill":
        screen.process.kill()
    else:
        os.close(screen.keys)
        screen.keys = os.open(os.devnull, os.O_RDONLY)
        screen.process.send_signal(signal.SIGHUP)
    screen.process.wait(60)
    [kept] = temporary.glob("*.sgf")
    assert moves(kept) == ["E5", "C3"]
    screen = window()
    screen.see("Move 2 .*Resume it")
    screen.click_button("yes")
    screen.see("^Black>")
    screen.click_point("G7")
    screen.see("Black played G7")
    assert moves(kept) == ["E5", "C3", "G7"]


def test_a_large_window_has_a_large_board(window):
    screen = window(TWO)
    time.sleep(1)
    screen.resize(160, 50)
    screen.see("A     B")
    y = next(y for y, line in enumerate(screen.screen.display) if line.startswith(" 2 "))
    screen.click(screen.screen.display[1].index("H") + 2, y + 1)
    screen.see("█████.*Black played H2")
    screen.press("\x1b[1;2D")
    screen.see("\\AMove 0 .*^Review>")


def test_a_review_is_stepped_through_and_played_on(window):
    record = "(;SZ[9]PB[\x1b[2J<b>]PW[[red\\]];B[ee];W[ai]C[\x1b[31m<b>%s{0}];B[cc];W[gg])"
    Path("f.sgf").write_text(record)
    screen = window("review", "f.sgf", "--simulations", "20")
    text = screen.see("Move 1 .*White's A1 loses.*The better line is.*Move 2, White's A1, loses")
    assert r"\x1b[2J<b> against [red]" in text
    assert text.count("◆") == 2
    screen.press(RIGHT)
    assert r"Comment: \x1b[31m<b>%s{0}" in screen.see("\\AMove 2 ")
    for keys, number in [(LEFT * 3, 0), (DOWN, 1), ("99\r", 4), ("b\r", 3)]:
        screen.press(keys)
        screen.see(f"\\AMove {number} ")
    screen.click_point("A1")
    screen.see("\\AMove 2 ")
    screen.press(LEFT)
    screen.see("\\AMove 1 ")
    screen.resize(35, 20)
    screen.see("retry hint.*B\\+.*^Review>")
    screen.click_button("retry")
    screen.see("Find a\\s+better\\s+move.*^White>")
    screen.click_point("J1")
    screen.see("The computer played.*^White>")
    screen.press("done\rplay\r")
    screen.see("You are White.*^White>")
    screen.press("c3\r")
    screen.see("The computer played.*^White>")
    screen.press("review\rdone\rquit\r")
    assert moves(resume_arguments(screen.last_words(0))[-1])[:2] == ["E5", "C3"]
    assert Path("f.sgf").read_text() == record


def test_a_review_under_other_rules_comes_back_with_them(window):
    Path("f.sgf").write_text("(;SZ[9]KM[6.5];B[ee])")
    screen = window("review", "f.sgf", "--simulations", "2", "--komi", "0.5")
    screen.press("quit\r")
    assert saved(resume_arguments(screen.last_words(0))[-1]).rules.komi == 0.5


def test_a_dumb_terminal_gets_lines(window):
    assert b"\x1b" not in window(TWO, TERM="dumb").raw
