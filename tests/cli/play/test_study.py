"""Stepping through a game, variations, `redo` and `retry`."""

import re
from pathlib import Path

import pytest
from playing import moves, saved, screens

from go9 import Game, move_name, review

GAME = ["e5", "c3", "g7"]


def tree():
    """The moves of `g.sgf`, with their variations."""
    return "".join(Path("g.sgf").read_text().split()).partition("PW[Human]")[2][:-1]


def test_stepping_changes_nothing(play):
    *_, back, first, on, end, _ = screens(play([*GAME, "b", "0", "n", "99", ""], "--save", "g.sgf"))
    assert "last move: C3" in back
    assert "last move" not in first
    assert on.endswith("Review> ")
    assert end.endswith("White> ")
    assert tree() == ";B[ee];W[cg];B[gc]"


def test_a_stone_at_an_earlier_move_is_a_variation_in_the_file(play):
    lines = [*GAME, "1", "e5", "a1", "b1", "undo", "c1", "done", "done", "j9"]
    output = play(lines, "--save", "g.sgf")
    assert "E5 is occupied" in output
    assert tree() == ";B[ee](;W[cg];B[gc];W[ia])(;W[ai](;B[ci])(;B[bi]))"


def test_the_computer_does_not_answer_in_a_variation(run, answers):
    answers += ["C3", "G3"]
    output = run(["e5", "0", "a1", "b1", "done", "done", "g7"], "--save", "g.sgf")
    assert "White played B1" in output
    assert moves("g.sgf") == ["E5", "C3", "G7", "G3"]


def test_a_variation_leaves_a_records_result_and_marks(play):
    Path("g.sgf").write_text("(;SZ[9]RE[W+2.5];B[ee]TR[aa];W[cc]C[why];B[];W[]TW[aa])")
    play(["0", "a1", "pass", "pass"], "--load", "g.sgf", "--save", "g.sgf")
    assert (saved("g.sgf").result, saved("g.sgf").comments) == ("W+2.5", {2: "why"})
    text = "".join(Path("g.sgf").read_text().split())
    assert text.endswith("(;B[ee]TR[aa];W[cc]C[why];B[];W[]TW[aa])(;B[ai];W[];B[]))")


def test_redo_undoes_each_undo(run, answers):
    answers += ["C3", "G3"]
    output = run(["e5", "g7", "resign", *["undo"] * 3, *["redo"] * 4], "--save", "g.sgf")
    assert output.count("nothing to redo") == 1
    assert (moves("g.sgf"), saved("g.sgf").result) == (["E5", "C3", "G7", "G3"], "W+R")
    assert "(;B" not in Path("g.sgf").read_text()


def test_moves_that_were_taken_back_stay_in_the_file(play):
    output = play([*GAME, "undo", "undo", "a1", "redo"], "--save", "g.sgf")
    assert "nothing to redo" in output
    assert tree().startswith(";B[ee](;W[ai])(;W[cg]")
    assert tree().count("B[gc]") == 1


def test_play_goes_on_in_a_new_game(play):
    play([*GAME, "1", "p", "a1"], "--save", "g.sgf")
    assert (moves("g.sgf"), moves("g-2.sgf")) == (["E5", "C3", "G7"], ["E5", "A1"])


@pytest.mark.slow
def test_retry_is_a_puzzle(play):
    game = Game.from_sgf("(;SZ[9];B[ee];W[ai])")
    best = move_name(review(game)[1].best)
    lines = ["e5", "a1", "retry", "j9", "retry", best, "done", ""]
    *_, asked, wrong, again, right, done, _, _ = screens(play(lines, "--save", "g.sgf"))
    assert re.search(r"White played A1 here, and lost [\d.]+ points. Find a better move", asked)
    assert best not in asked
    assert again == asked
    assert re.search(r"You played J9. No: it loses.*The computer played", wrong, re.S)
    assert re.search(r"Right!.*The computer played", right, re.S)
    assert f"against {best}" in done
    assert moves("g.sgf") == ["E5", "A1"]
