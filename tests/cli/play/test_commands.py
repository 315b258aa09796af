"""`go9 play` with two players: what a typed line does, and what the screen shows."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from playing import ALIVE, CLOSED_WALLS, KO, OPEN_WALL, TWO, moves, saved, screens

from go9 import Board, Game, parse_move
from go9._cli.play.computer import Computer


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
        ([], "redo", "nothing to redo"),
        ([], "e5 d4", "is not a move"),
        ([], "hello", "not a move or a command"),
        ([], "s", "could be score or save"),
        ([], "r", "could be resign or rules"),
        ([], "h", "could be hint or help"),
        (["resign"], "hint", "The game is over (W+R)"),
        (["E5"], "undo 2", "undo takes nothing after it"),
        ([], "undo", "no move to undo"),
        ([], "e", "not a move or a command"),
        ([], "review", "no move to review"),
        (["E5"], "continue", "Nobody has resigned"),
        (["E5"], "dead e5", "after the count"),
        (["E5", "pass", "pass"], "dead", "Name a stone"),
        (["E5", "pass", "pass"], "dead e5 d4", "Name a stone"),
        (["E5", "pass", "pass"], "alive pass", "Name a stone"),
        (["E5", "pass", "pass"], "alive z5", "a column A to J"),
        (["E5", "pass", "pass"], "e5", "The game is over"),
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
        ("sa", "Saved to g.sgf."),
        ("ru", "two separate eyes"),
        ("hi", "Hint: the computer would play"),
        ("he", "take back your last move"),
        ("?", "take back your last move"),
        ("q", "To come back to this game"),
        ("ex", "To come back to this game"),
        ("ne", "The last game is in"),
        ("b", "A stone here starts a variation"),
        ("rev", "The margin over 1 move"),
        ("", "last move: E5"),
    ],
)
def test_a_command_by_its_beginning(play, line, answer):
    assert answer in screens(play(["e5", line, ""], "--save", "g.sgf"))[2]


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
    move = re.search(r"would play (..)\. A move here is worth about \d+", close)[1]
    assert re.search(rf"{move} +wins +\d+% +[BW]\+[\d.]+ +{move}", close)
    row, column = divmod(parse_move(move), 9)
    assert close.splitlines()[2 + row][4 + 2 * column] == "*"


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


@pytest.mark.parametrize("options", [[], [ALIVE]])
def test_the_estimate_counts_as_it_draws(play, monkeypatch, options):
    """The advice gives most of one black group to White, and leaves a lone white stone alive."""
    ownership = np.zeros(81)
    ownership[[parse_move(name) for name in ("C1", "C2", "C3", "A5")]] = [-1, -1, 0, -1]
    advice = SimpleNamespace(ownership=ownership, margin=0)
    monkeypatch.setattr(Computer, "advice", lambda *_: advice)
    lines = ["C1", "A5", "C2", "G7", "C3", "score"]
    estimate = screens(play(lines, "--save", "g.sgf", *options))[-2]
    dead = [] if options else ["C1", "C2", "C3"]
    assert len(re.findall(r"(?m)^ \d  \S \S.x", estimate)) == len(dead)
    assert f"If play stopped here: {saved('g.sgf').score(dead=dead)}" in estimate


def test_a_disputed_group_is_counted_again_and_saved(play):
    lines = [*CLOSED_WALLS, "J5", "A5", "pass", "A4", "pass", "pass"]
    play([*lines, "dead a 4, J5"], "--save", "g.sgf", ALIVE)
    assert saved("g.sgf").score().dead == set(map(parse_move, ["A4", "A5", "J5"]))
    output = play(["alive a5"], "--load", "g.sgf", "--save", "g.sgf")
    assert "Marked 2 stones as alive." in output
    assert saved("g.sgf").score().dead == {parse_move("J5")}
    assert f"({saved('g.sgf').result})" in screens(output)[1]


@pytest.mark.parametrize(("options", "komi"), [([], 0.5), (["--komi", "3"], 3)])
def test_a_handicap(play, options, komi):
    assert "White played E5" in play(["e5"], "--handicap", "4", "--save", "g.sgf", *options)
    game = saved("g.sgf")
    assert (game.start, game.rules.komi, game.info["HA"]) == (Board.handicap(4), komi, "4")


@pytest.mark.parametrize(
    ("options", "color"),
    [([], "Black"), (["--level", "2"], "Black"), (["--color", "white"], "White")],
)
def test_the_person_takes_the_handicap_unless_told(run, options, color):
    assert f"You are {color}," in run([], "--handicap", "4", *options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([TWO, "--level", "2"], "drop --two-players"),
        ([TWO, "--color", "black"], "drop --two-players"),
        ([TWO, "--player", "random"], "drop --two-players"),
        (["--level", "2", "--player", "random"], "give one"),
        (["--load", "f", "--handicap", "2"], "drop --load"),
        (["--move", "0"], "needs --load"),
    ],
)
def test_options_that_contradict_each_other(run, options, cause):
    assert cause in run([], *options, status=2)


def test_a_handicap_of_one_is_only_the_komi(play):
    assert "Black played E5" in play(["e5"], "--handicap", "1", "--save", "g.sgf")
    assert (saved("g.sgf").start, saved("g.sgf").rules.komi) == (Board(), 0.5)


def test_the_rules_of_a_handicap_game(play):
    output = play(["rules"], "--handicap", "4")
    assert "White begins" in output
    assert "moving second" not in output


@pytest.mark.slow
def test_a_hint_does_not_take_the_whole_lead_for_a_moves_worth(play):
    output = play(["e5", "hint"], "--handicap", "4", "--seed", "1")
    assert 3 <= int(re.search(r"worth about (\d+)", output)[1]) <= 25


def load(rows, dead=None):
    """A file with this position, which is counted if it has a verdict."""
    game = Game(start=Board.from_diagram("\n".join(rows)))
    if dead is not None:
        game.play("pass")
        game.play("pass")
        game.settle(dead)
    Path("g.sgf").write_text(game.to_sgf(), encoding="utf-8")
    return ["--load", "g.sgf", "--save", "g.sgf"]


def test_a_dispute_takes_all_chains_of_a_group(play):
    options = load([".X.XO....", "X.X.XO...", "XXXXXO...", "OOOOOO...", *["." * 9] * 5], [])
    assert "Marked 10 stones as dead." in play(["dead b9"], *options)
    assert len(saved("g.sgf").score().dead) == 10
    play(["alive d9"], *options)
    assert not saved("g.sgf").score().dead


def test_the_count_names_a_seki(play):
    rows = [".OOO.XO..", "XXXXXXO..", "OOOOOOO..", "." * 9, "OOOOOOOO.", "XXXXXXXOO", "......XXX"]
    assert "Seki at B9 and F9" in play([], *load([*rows, "." * 9, "." * 9], []))


def test_two_players_are_asked_before_the_first_pass_beside_a_gap(play, person):
    output = play([*OPEN_WALL[:-1], "E9", "G5", "pass", "n"], ALIVE, "--save", "g.sgf")
    assert "Black's border is still open at C5. If White passes too" in output
    assert moves("g.sgf")[-1] == "G5"


def test_a_person_is_asked_before_a_pass_that_throws_the_lead_away(play, person):
    output = play(["e5", "pass", "n"], "--handicap", "4", "--save", "g.sgf")
    assert "is counted as W+0.5" in output
    assert moves("g.sgf") == ["E5"]


@pytest.mark.parametrize(("row", "asks"), [(".X.XO....", True), (".X.X.XO..", False)])
def test_a_beginner_is_asked_before_filling_a_second_eye(run, person, answers, row, asks):
    width = row.index("O")
    walls = [("X" * width + "O").ljust(9, "."), ("O" * (width + 1)).ljust(9, ".")]
    answers += ["J1"] * (not asks)
    assert ("A9 fills your own eye" in run(["a9"], *load([row, *walls, *["." * 9] * 6]))) is asks
