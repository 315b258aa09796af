"""`go9 play` with two players: what a typed line does, and what the screen shows."""

import re
from pathlib import Path

import pytest
from playing import ALIVE, CLOSED_WALLS, KO, OPEN_WALL, moves, screens

from go9 import Game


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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_hint_is_marked_on_the_board(play):
    walls = [f"{column}{row}" for row in "12346789" for column in "EF"]
    close = screens(play([*walls, "pass", "F5", "hint"], "--komi", "-2.5", "--seed", "1"))[-2]
    assert "Hint: the computer would play E5." in close
    assert " 5  . . . . *(O). . .  5" in close


@pytest.mark.slow
def test_the_hint_is_to_pass_when_that_wins(play):
    walls = [f"{column}{row}" for row in "123456789" for column in "CD"]
    assert "Hint: pass." in play([*walls, "pass", "hint"], "--seed", "1")


@pytest.mark.parametrize("last", [[], ["resign"]])
@pytest.mark.slow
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
