"""`go9 play` against the computer."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from playing import ALIVE, TWO, moves, resume_arguments, saved, screens

from go9._players import levels


def test_go9_alone_is_black_at_level_1(run, answers):
    answers += ["A1", "B1"]
    start, first, second, _ = screens(run(["a2", "pass"]))
    assert "You are Black, against the computer at level 1 of 10." in start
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
        (["--level", "5"], [], ("Human", "go9 level 5"), 5),
        (["--player", "level10"], [], ("Human", "go9 level 10"), 10),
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
    asked, real = [], levels.options_of
    monkeypatch.setattr(levels, "options_of", lambda n: asked.append(n) or real(1))
    output = run([], *resume_arguments(run([], "--save", "g.sgf", *first)), *then)
    assert (saved("g.sgf").info["PB"], saved("g.sgf").info["PW"]) == names
    if level is None:
        assert "computer" not in output
    else:
        you = "Black" if names[0] == "Human" else "White"
        assert f"You are {you}, against the computer at level {level}" in output
        assert asked[-1] == level


@pytest.mark.parametrize(
    "note", ["", "GONINEPLAY[computer=W level=9]", "GONINEPLAY[3 computer=W level=2]"]
)
def test_in_another_programs_record_the_player_is_to_move(run, note):
    Path("f.sgf").write_text(f"(;SZ[9]PB[Black's name]{note};B[ee])")
    output = run([], "--load", "f.sgf")
    assert "You are White, against the computer at level 1" in output
    assert resume_arguments(output) == ["play", "--load", "f.sgf"]
    run([], "--load", "f.sgf", "--save", "g.sgf")
    assert saved("g.sgf").info["PB"] == "Black's name"


@pytest.mark.parametrize(("level", "warns"), [("1", True), ("2", True), ("3", False)])
def test_a_beginner_is_told_of_an_atari(run, answers, level, warns):
    answers += ["B1", "J1", "J9"]
    _, first, second, third, _ = screens(run(["a1", "a2", "h1"], "--level", level))
    assert ("Atari: your group at A1 has one liberty left." in first) is warns
    assert "Atari" not in second
    assert ("Atari: the computer's group at J1 has one liberty left." in third) is warns


@pytest.fixture
def player(monkeypatch):
    """Gives the options that seat a player with one answer to everything."""

    def options(answer):
        monkeypatch.setitem(sys.modules, "mine", SimpleNamespace(player=lambda game: answer))
        monkeypatch.setattr(sys, "path", sys.path.copy())
        return ["--player", "mine:player"]

    return options


def test_a_resignation_can_be_declined_for_the_rest_of_the_game(run, player):
    output = run(["e5", "continue", "d4", "new", "c3"], *player("resign"), "--save", "g.sgf")
    assert "You are Black, against mine:player." in output
    assert moves("g.sgf") == ["E5", "pass", "D4", "pass"]
    assert saved("g-2.sgf").result == "B+R"


def test_a_player_is_named_again_to_resume_and_never_by_the_file(run, player):
    arguments = resume_arguments(run(["e5"], *player("pass"), "--save", "g.sgf"))
    assert arguments == ["play", "--player", "mine:player", "--load", "g.sgf", "--save", "g.sgf"]
    assert "against the computer at level 1" in run([], "--load", "g.sgf")
    assert "at level 2" in run([], "--load", "g.sgf", "--player", "level2")


@pytest.mark.parametrize("budget", ["--simulations", "--effort"])
def test_a_networks_budget_is_named_again_to_resume(run, budget):
    options = ["--player", "network", budget, "4"]
    assert resume_arguments(run(["e5"], *options, "--save", "g.sgf"))[1:5] == options


@pytest.mark.parametrize(("answer", "cause"), [("E5", "chose the illegal E5"), (None, "failed")])
def test_a_player_that_fails_loses_no_move(run, person, player, answer, cause):
    *lines, error = run(["e5"], *player(answer), status=1).splitlines()
    assert error.startswith(f"go9: the player mine:player {cause}")
    assert moves(resume_arguments(lines[-1])[-1]) == ["E5"]


def test_ctrl_c_while_the_computer_thinks_loses_nothing(run, person, answers):
    answers += ["C3", KeyboardInterrupt(), "G3"]
    arguments = resume_arguments(run(["e5", "g7"], "--level", "2", status=130))
    assert moves(arguments[-1]) == ["E5", "C3", "G7"]
    assert re.search("You are Black.*level 2.*computer played G3", run([], *arguments), re.S)


@pytest.mark.slow
def test_a_seed_repeats_a_game_and_advice_does_not_change_it(run):
    lines = ["e5", "a1", "j9", "a9"]
    run(lines, "--seed", "1", "--save", "a")
    run(["e5", "hint", "score", *lines[1:]], "--seed", "1", "--save", "b")
    run(lines, "--seed", "2", "--save", "c")
    assert moves("a") == moves("b") != moves("c")


@pytest.mark.parametrize(
    ("options", "wins", "suggested"),
    [
        ("--level 2", True, "a harder game: go9 --level 3"),
        ("--handicap 4", True, "a harder game: go9 --level 1 --handicap 3"),
        ("--handicap 2", True, "a harder game: go9 --level 1"),
        ("--level 3", False, "an easier game: go9 --level 2"),
        ("--level 1", False, "an easier game: go9 --level 1 --handicap 2"),
        ("--handicap 3 --color white", False, "go9 --level 1 --handicap 2 --color white"),
    ],
)
def test_a_clear_result_suggests_the_next_opponent(run, answers, options, wins, suggested):
    answers += ["A1"] * (options.startswith("--handicap") and "white" not in options)
    answers += [None] * wins
    assert f"{suggested}\n" in run(["b1" if wins else "resign"], *options.split())


def test_a_close_result_suggests_nothing(run, answers):
    answers += ["pass"]
    assert "game: go9" not in run(["pass"])


def test_nobody_wins_anothers_record(run):
    Path("f.sgf").write_text("(;SZ[9]RE[B+R];B[ee])")
    for _ in range(2):
        output = run(["back", "done"], "--load", "f.sgf", "--save", "f.sgf")
        assert "White resigned: Black wins" in output
        assert "you" not in output.lower().replace("you can", "")


@pytest.mark.parametrize(("version", "level"), [(1, 10), (2, 5)])
def test_a_game_that_was_saved_at_level_5_keeps_its_opponent(run, version, level):
    path = Path(__file__).parents[2] / "stored" / f"play-{version}.sgf"
    assert f"at level {level} of 10" in run([], "--load", str(path), "--save", "g.sgf")
    assert saved("g.sgf").info["PW"] == f"go9 level {level}"
